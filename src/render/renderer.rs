//! The frame.

use super::billboards::BillboardPass;
use super::chunks::Chunks;
use super::folds::FoldPass;
use super::hardware::Hardware;
use super::raster::RasterPass;
use super::shade::ShadePass;
use super::shared::Frame;
use super::survey::{Counts, SurveyPass};
use super::targets::{Recording, Targets};
use super::{Layer, Raster, RenderOptions};
use crate::gpu::{Gpu, Texture, Timer};
use crate::lod::Sight;
use crate::sphere::CHUNK_CELLS;
use crate::{Error, Planet, Result, View};
use glam::DVec3;

/// The roots, and room to split them twice.
const LEAST_CACHE_CHUNKS: u32 = 128;

/// What one frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Chunks drawn, after culling.
    pub chunks: usize,
    /// Their triangles.
    pub triangles: usize,
    /// Chunks generated for this frame.
    pub generated: usize,
    /// Chunks in the cache.
    pub resident: usize,
    /// Whether the view has all its detail, so that drawing it again would give the same picture.
    pub settled: bool,
    /// Whether a billboard in the picture would look different at another time.
    pub animated: bool,
}

/// Draws planets into a picture of its own, and keeps their chunks from frame to frame.
pub struct Renderer {
    gpu: Gpu,
    options: RenderOptions,
    pub(super) chunks: Chunks,
    pub(super) targets: Targets,
    hardware: Hardware,
    raster: RasterPass,
    folds: FoldPass,
    shade: ShadePass,
    billboards: BillboardPass,
    survey: SurveyPass,
    pub(crate) timer: Timer,
    draw_count: u32,
}

impl Renderer {
    /// A renderer with an empty cache.
    ///
    /// # Errors
    /// If the adapter cannot do what the options ask, or the GPU fails.
    pub fn new(gpu: &Gpu, options: RenderOptions) -> Result<Self> {
        let (compute_raster, capacity) = resolve(gpu, &options)?;
        let hardware = Hardware::new(gpu)?;
        let renderer = Self {
            gpu: gpu.clone(),
            options,
            chunks: Chunks::new(gpu, capacity),
            targets: Targets::new(gpu, options.size, compute_raster, capacity as usize),
            raster: RasterPass::new(gpu, &hardware)?,
            hardware,
            folds: FoldPass::new(gpu),
            shade: ShadePass::new(gpu)?,
            billboards: BillboardPass::new(gpu)?,
            survey: SurveyPass::new(gpu)?,
            timer: Timer::default(),
            draw_count: 0,
        };
        gpu.check().map(|()| renderer)
    }

    /// The options in force.
    pub fn options(&self) -> RenderOptions {
        self.options
    }

    /// Changes the options for later frames. The cache is kept unless it has to grow, or
    /// `cache_chunks` asks for another size.
    ///
    /// # Errors
    /// If the adapter cannot do what they ask. The old ones then stay.
    pub fn set_options(&mut self, options: RenderOptions) -> Result<()> {
        let (compute_raster, wanted) = resolve(&self.gpu, &options)?;
        let held = self.chunks.cache.capacity() as u32;
        let capacity = if options.cache_chunks.is_some() { wanted } else { wanted.max(held) };
        if capacity != held {
            self.chunks = Chunks::new(&self.gpu, capacity);
        }
        if (options.size, compute_raster, capacity)
            != (self.targets.size, self.targets.compute_raster, held)
        {
            self.targets = Targets::new(&self.gpu, options.size, compute_raster, capacity as usize);
        }
        self.options = options;
        self.gpu.check()
    }

    /// Draws one frame of a flight. Detail streams in over later frames, within the budget.
    /// Returns once the work is submitted, unless the planet has changed or the camera has jumped
    /// close to coarse terrain: then it waits for the chunks that it cannot do without.
    ///
    /// # Errors
    /// If the view is not finite, a billboard's file cannot be read, or the GPU fails.
    pub fn draw(&mut self, planet: &mut Planet, view: &View) -> Result<FrameStats> {
        let sight = self.begin(planet, view)?;
        let placed = !self.shows_billboards(planet) || self.billboards.follow(planet, false)?;
        let budget = self.options.chunks_per_frame.max(1) as usize;
        let generated = self.chunks.advance(planet, &sight, budget, &mut self.timer)?;
        let stats = self.draw_chunks(planet, view, &sight)?;
        Ok(FrameStats { generated, settled: stats.settled && placed, ..stats })
    }

    /// Draws a view in full detail. The picture does not depend on what was drawn before.
    ///
    /// # Errors
    /// If the view is not finite, a billboard's file cannot be read, or the GPU fails.
    pub fn draw_still(&mut self, planet: &mut Planet, view: &View) -> Result<FrameStats> {
        let sight = self.begin(planet, view)?;
        if self.shows_billboards(planet) {
            self.billboards.follow(planet, true)?;
        }
        let generated = self.chunks.settle(planet, &sight, &mut self.timer)?;
        Ok(FrameStats { generated, ..self.draw_chunks(planet, view, &sight)? })
    }

    /// The last frame as sRGB RGBA8, in rows from the top. Blocks.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn read_picture(&self) -> Result<Vec<u8>> {
        Ok(self.gpu.read_texture::<[u8; 4]>(self.picture())?.into_flattened())
    }

    /// For each pixel of the last frame, metres from the eye to the terrain along the ray through
    /// its centre, or infinity. Water does not count. Blocks.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn read_depth(&mut self) -> Result<Vec<f32>> {
        let timer = &mut Timer::default();
        self.survey.depth_m(record(&self.gpu, timer, &self.targets, &self.chunks, self.draw_count))
    }

    /// Counts of what the last frame shows. Counting folds draws it twice more. Blocks.
    pub(crate) fn read_counts(&mut self, folds: bool) -> Result<Counts> {
        let timer = &mut Timer::default();
        let mut recording = record(&self.gpu, timer, &self.targets, &self.chunks, self.draw_count);
        self.folds.record(&mut recording, &self.hardware, folds);
        self.survey.counts(recording, &self.folds.front_faces)
    }

    /// The rasteriser that `Auto` came to.
    pub(crate) fn raster_in_use(&self) -> Raster {
        if self.targets.compute_raster { Raster::Compute } else { Raster::Hardware }
    }

    /// About how far a point near the last frame's eye is from the terrain, in any direction.
    #[cfg(feature = "viewer")]
    pub(crate) fn clearance_m(&self, from: DVec3) -> f64 {
        let leaves = self.chunks.leaves(None).into_iter();
        leaves.map(|leaf| leaf.anchor.to_f64().distance(from)).reduce(f64::min).unwrap_or(1.0)
    }

    pub(crate) fn picture(&self) -> &Texture {
        if self.billboards.has_drawn() { &self.targets.overlaid } else { &self.targets.picture }
    }

    /// Draws billboards over the last frame's terrain. Alone, it moves them on to another time.
    pub(crate) fn draw_billboards(&mut self, planet: &Planet, view: &View) -> Result<()> {
        let shown = self.shows_billboards(planet);
        let mut frame =
            record(&self.gpu, &mut self.timer, &self.targets, &self.chunks, self.draw_count);
        self.billboards.record(&mut frame, planet, view, shown);
        if self.billboards.has_drawn() { self.gpu.submit(frame.encoder) } else { Ok(()) }
    }

    /// The other layers are for judging the terrain.
    fn shows_billboards(&self, planet: &Planet) -> bool {
        self.options.layer == Layer::Color && planet.scene().settings.billboards.enabled
    }

    fn draw_chunks(&mut self, planet: &Planet, view: &View, sight: &Sight) -> Result<FrameStats> {
        let Self { gpu, options, targets, chunks, hardware, .. } = self;
        let leaves = chunks.leaves(options.culling.then_some(sight));
        gpu.write(
            &targets.frame,
            &[Frame::new(planet, view, options.size, targets.compute_raster)],
        );
        gpu.write(&targets.draws, &chunks.draws(planet, &leaves, view.eye));
        self.draw_count = leaves.len() as u32;

        let mut frame = record(gpu, &mut self.timer, targets, chunks, self.draw_count);
        self.raster.record(&mut frame, hardware);
        self.folds.record(&mut frame, hardware, options.layer == Layer::Folds);
        self.shade.record(&mut frame, options.layer, &self.folds.front_faces);
        gpu.submit(frame.encoder)?;
        // Apart, so that they are laid out while the GPU is busy with the terrain.
        self.draw_billboards(planet, view)?;

        Ok(FrameStats {
            chunks: leaves.len(),
            triangles: leaves.len() * (2 * CHUNK_CELLS * CHUNK_CELLS) as usize,
            generated: 0,
            resident: self.chunks.cache.resident(),
            settled: !self.chunks.is_changing(),
            animated: self.billboards.is_animated(),
        })
    }

    fn begin(&mut self, planet: &Planet, view: &View) -> Result<Sight> {
        view.check()?;
        if !planet.gpu.is_same_device(&self.gpu) {
            return Err(Error::Invalid(
                "a planet and its renderer must share one `Gpu`".to_owned(),
            ));
        }
        self.timer.reset();
        let focal_px = view.focal_px(self.options.size);
        // A pixel wider than the picture, since vertices are snapped.
        let [across, down] = self.options.size.map(|side| f64::from(side) / 2.0 + 1.0);
        let plane = |x: f64, y: f64, z: f64| {
            view.planet_from_view() * DVec3::new(x * focal_px, y * focal_px, z).normalize()
        };
        Ok(Sight {
            eye: view.eye,
            planes: [
                plane(1.0, 0.0, across),
                plane(-1.0, 0.0, across),
                plane(0.0, 1.0, down),
                plane(0.0, -1.0, down),
            ],
            split_rad: self.options.quality.split_px() / focal_px,
            close_m: 10.0 * planet.surface.cliff_scale,
        })
    }
}

fn record<'a>(
    gpu: &'a Gpu,
    timer: &'a mut Timer,
    targets: &'a Targets,
    chunks: &'a Chunks,
    draw_count: u32,
) -> Recording<'a> {
    Recording {
        gpu,
        encoder: gpu.encoder(),
        timer,
        targets,
        vertex_cache: &chunks.vertex_cache,
        draw_count,
    }
}

/// Whether to rasterise in compute, and the cache's capacity.
fn resolve(gpu: &Gpu, options: &RenderOptions) -> Result<(bool, u32)> {
    let limits = gpu.device.limits();
    let [width, height] = options.size;
    let longest = limits.max_texture_dimension_2d.min(16_384);
    if !options.size.iter().all(|side| (1..=longest).contains(side)) {
        let cause = format!("each side must be from 1 to {longest} pixels on this adapter");
        return Err(Error::Invalid(format!("cannot draw at {width}x{height}: {cause}")));
    }

    let pixels = u64::from(width) * u64::from(height);
    let obstacle = if !gpu.has_64_bit_atomics() {
        Some("has no 64-bit atomics")
    } else if pixels * 8 > limits.max_storage_buffer_binding_size {
        Some("has no buffer large enough for this picture")
    } else {
        None
    };
    if let (Raster::Compute, Some(obstacle)) = (options.raster, obstacle) {
        let cause = format!("{} {obstacle}; use the hardware one", gpu.description());
        return Err(Error::Invalid(format!("cannot use the compute rasteriser: {cause}")));
    }

    let greatest = Chunks::greatest_capacity(gpu);
    let capacity = match options.cache_chunks {
        Some(chunks) if (LEAST_CACHE_CHUNKS..=greatest).contains(&chunks) => chunks,
        Some(chunks) => {
            let range = format!("from {LEAST_CACHE_CHUNKS} to {greatest}");
            return Err(Error::Invalid(format!(
                "the cache must hold {range} chunks, not {chunks}"
            )));
        }
        // Fitted to the foot of a cliff, the dearest view. The steps spare a window being resized.
        None => ((3000.0 + 0.22 * pixels as f64 / options.quality.split_px().powi(2)) as u32)
            .next_multiple_of(2048)
            .min(greatest),
    };
    Ok((options.raster != Raster::Hardware && obstacle.is_none(), capacity))
}
