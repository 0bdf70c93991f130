//! The clouds: their weather map and noise, and the pass that marches them.

use super::Quality;
use super::context::FrameContext;
use super::resolve::Sample;
use super::shared::{self, CloudParams, GROUND_SAMPLES};
use crate::drainage::fade;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Override, Texture, Variant};
use crate::sphere::{CHUNK_CELLS, ChunkId, Face};
use crate::sync::{JobQueue, Pending};
use crate::terrain::{Detail, Grid, Invalidation, Surface, Terrain, ground_attributes};
use crate::{Result, View};
use glam::{DVec2, DVec3, Vec2};
use std::sync::Arc;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

const NOISE_SIDE: u32 = 64;
/// On Earth a texel every 25 km or so. It is the same for any picture, so that a preview has the final still's clouds.
const WEATHER_SIDE: u32 = 1024;
/// The level of the chunks that the country's height is taken from: on Earth, every 100 km.
const GROUND_LEVEL: u8 = 2;
const _: () = assert!(GROUND_SAMPLES == CHUNK_CELLS << GROUND_LEVEL);
/// The RMS of the field that is cloud where it is over 0; see `clouds/field.wgsl`.
const FIELD_RMS: f64 = 2.3;

/// Land is desert under this range of moisture.
const DRY_MOISTURE: [f32; 2] = [0.15, 0.55];

/// From higher, on a planet of full size, clouds are too fine for blocks of pixels to share a march.
const BLOCKS_UNDER_M: f64 = 30e3;

/// Which pixels march the clouds.
#[derive(Clone, Copy, PartialEq)]
pub enum Marchers {
    All,
    /// See `clouds/blocks.wgsl`.
    OneInFour,
}

impl Marchers {
    /// Only a sample that is added to a moving history can leave some out.
    pub fn of(sample: &Sample, surface: &Surface, view: &View) -> Self {
        let is_low = view.eye.length() - surface.radius_m < BLOCKS_UNDER_M * surface.relief_scale;
        if sample.before.is_some() && is_low { Self::OneInFour } else { Self::All }
    }

    fn overrides(self, quality: Quality) -> [Override; 3] {
        let [lit, most] = if quality == Quality::Low { [16, 64] } else { [28, 110] };
        [("LIT_STEPS", lit), ("MOST_STEPS", most), Self::as_override(Some(self))]
    }

    pub fn as_override(marchers: Option<Self>) -> Override {
        ("IN_BLOCKS", (marchers == Some(Self::OneInFour)).into())
    }
}

impl CloudParams {
    pub fn new(surface: &Surface, view: &View) -> Self {
        let (clouds, scale) = (surface.scene.settings.clouds, surface.relief_scale);
        let cover = clouds.cover.clamp(1e-3, 1.0 - 1e-3);
        // With no clearing, one at the planet's centre.
        let [from, to] =
            view.clearing.unwrap_or([DVec3::ZERO; 2]).map(|end| (end - view.eye).as_vec3());
        Self {
            clearing_from_m: from,
            clearing_to_m: to,
            base_m: (clouds.base_m * scale) as f32,
            thickness_m: (clouds.thickness_m * scale) as f32,
            drift: DVec2::from_angle(-clouds.drift * scale * view.time_s / surface.radius_m)
                .as_vec2(),
            // The logistic curve is near enough to the normal distribution's.
            bias: (FIELD_RMS * (cover / (1.0 - cover)).ln() / 1.702) as f32,
            padding: 0.0,
        }
    }
}

pub struct CloudPass {
    fill_noise: Kernel,
    fill_weather: Kernel,
    march: Kernel,
    repeat: wgpu::Sampler,
    /// The surface that the country's samples are of, and those samples.
    ground: Option<(Arc<Surface>, Ground)>,
    queue: JobQueue,
    /// Each is a single texel until there are clouds.
    noise: Texture,
    weather: Texture,
    marched: Texture,
    /// See `clouds/at_eye.wgsl`.
    at_eye: Buffer,
    /// Whether the weather map is that of the ground.
    is_ready: bool,
}

enum Ground {
    Sampling(Pending<Vec<Vec2>>),
    Known(Buffer),
}

fn computed(gpu: &Gpu, label: &str, size: [u32; 2]) -> Texture {
    gpu.target(label, size, TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING)
}

impl CloudPass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let kernel =
            |path, entry_point| shared::shader(gpu, path).map(|all| all.kernel(entry_point));
        Ok(Self {
            fill_noise: kernel("render/cloud_noise.wgsl", "fill_cloud_noise")?,
            fill_weather: kernel("render/weather.wgsl", "fill_weather")?,
            march: kernel("render/clouds.wgsl", "march_clouds")?,
            repeat: gpu.linear_sampler(wgpu::AddressMode::Repeat),
            ground: None,
            queue: JobQueue::default(),
            noise: gpu.volume("cloud noise", 1, TextureFormat::Rgba16Float),
            weather: computed(gpu, "weather", [1, 1]),
            marched: computed(gpu, "clouds", [1, 1]),
            at_eye: gpu.buffer::<glam::Vec4>("clouds at the eye", 1, BufferUsages::STORAGE),
            is_ready: false,
        })
    }

    pub fn variants(&self, marchers: Marchers, quality: Quality) -> [Variant; 3] {
        let march = self.march.variant(&marchers.overrides(quality));
        [march, self.fill_noise.variant(&[]), self.fill_weather.variant(&[])]
    }

    /// Samples the ground on another thread if it has changed. Returns whether it is known.
    pub fn follow(&mut self, terrain: &Terrain, waits: bool) -> Result<bool> {
        let surface = &terrain.surface;
        if self.ground.as_ref().is_none_or(|(of, _)| Invalidation::between(of, surface).views) {
            let terrain = terrain.clone();
            let sampling = self.queue.push(move || sample_country(&terrain));
            self.ground = Some((Arc::clone(surface), Ground::Sampling(sampling)));
        }
        let ground = match self.ground.take().map(|(_, ground)| ground) {
            Some(Ground::Sampling(pending)) if waits || pending.is_ready() => {
                let samples = pending.wait()?;
                let buffer =
                    surface.gpu.buffer::<Vec2>("country", samples.len(), BufferUsages::STORAGE);
                surface.gpu.write(&buffer, &samples);
                self.is_ready = false;
                Some(Ground::Known(buffer))
            }
            other => other,
        };
        self.ground = ground.map(|ground| (Arc::clone(surface), ground));
        Ok(matches!(self.ground, Some((_, Ground::Known(_)))))
    }

    /// Brings the textures up to date. Returns whether there are any to draw.
    pub fn record_textures(&mut self, context: &mut FrameContext) -> Result<bool> {
        let gpu = context.gpu;
        let Some((_, Ground::Known(country))) = &self.ground else { return Ok(self.is_ready) };
        if self.noise.raw.width() != NOISE_SIDE {
            self.noise = gpu.volume("cloud noise", NOISE_SIDE, TextureFormat::Rgba16Float);
            let workgroups = [NOISE_SIDE / 8, NOISE_SIDE / 8, NOISE_SIDE];
            context.dispatch("clouds", &self.fill_noise, &[], &self.bindings(), workgroups)?;
        }
        if !self.is_ready {
            (self.weather, self.is_ready) = (computed(gpu, "weather", [WEATHER_SIDE; 2]), true);
            let own = [("weather", self.weather.binding()), ("country", country.binding())];
            context.dispatch(
                "clouds",
                &self.fill_weather,
                &[],
                &own,
                [WEATHER_SIDE / 8, WEATHER_SIDE / 8, 1],
            )?;
        }
        Ok(true)
    }

    pub fn record_march(
        &mut self,
        context: &mut FrameContext,
        marchers: Marchers,
        quality: Quality,
    ) -> Result<()> {
        let overrides = marchers.overrides(quality);
        let block_px = if marchers == Marchers::All { 1 } else { 2 };
        let size = context.targets.size.map(|side| side.div_ceil(block_px));
        if [self.marched.raw.width(), self.marched.raw.height()] != size {
            self.marched = computed(context.gpu, "clouds", size);
        }
        let [across, down] = size.map(|side| side.div_ceil(8));
        context.dispatch("clouds", &self.march, &overrides, &self.bindings(), [across, down, 1])
    }

    pub fn bindings(&self) -> [Binding<'_>; 5] {
        [
            ("clouds_at_eye", self.at_eye.binding()),
            ("cloud_noise", self.noise.binding()),
            ("weather", self.weather.binding()),
            ("marched_clouds", self.marched.binding()),
            ("cloud_sampler", BindingResource::Sampler(&self.repeat)),
        ]
    }
}

/// For each face in turn, rows of `GROUND_SAMPLES` cells: the highest of the base surface around each, or the sea's height; and the land's dryness.
fn sample_country(terrain: &Terrain) -> Result<Vec<Vec2>> {
    let (surface, across) = (&*terrain.surface, 1 << GROUND_LEVEL);
    let chunks = |face| {
        (0..across * across)
            .map(move |n| ChunkId::root(face).descendant(GROUND_LEVEL, n % across, n / across))
    };
    let ids: Vec<_> = Face::ALL.into_iter().flat_map(chunks).collect();
    let grids: Vec<_> = ids.iter().map(|&id| Grid::of_chunk(surface, id)).collect();
    let (side, cells) = (GROUND_SAMPLES as usize, CHUNK_CELLS as usize);
    let mut samples = vec![Vec2::ZERO; 6 * side * side];
    terrain.generate_grids(&grids, Detail::Base, |index, vertices| {
        let ChunkId { face, x, y, .. } = ids[index];
        for (i, j) in (0..cells * cells).map(|n| (n % cells, n / cells)) {
            let corners = [(i, j), (i + 1, j), (i, j + 1), (i + 1, j + 1)];
            let highest_m = corners
                .map(|at| vertices.position(at).length() - surface.radius_m)
                .into_iter()
                .fold(0.0, f64::max);
            let moisture = ground_attributes(vertices.attributes((i, j)))[0];
            let dryness = f32::from(highest_m > 0.0) * (1.0 - fade(DRY_MOISTURE, moisture));
            samples
                [(face.index() * side + y as usize * cells + j) * side + x as usize * cells + i] =
                Vec2::new(highest_m as f32, dryness);
        }
    })?;
    Ok(samples)
}
