//! The passes that draw shadow maps, and look each pixel up in them.
//!
//! One set of maps faces the sun. Another looks straight down, and tells the materials what lies
//! under an overhang.

use super::cascades::{CascadeConfig, Cascades};
use super::clouds::CloudPass;
use super::context::FrameContext;
use super::draws::DrawList;
use super::props::PropPass;
use super::shared::{self, CASTERS_PER_LAYER, DrawItem, Frame, OVERHEAD_MAPS, SUN_MAPS};
use super::{Quality, RenderOptions};
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Variant};
use crate::streaming::ChunkStreamer;
use crate::terrain::Surface;
use crate::{Result, View};
use wgpu::BufferUsages;

pub struct ShadowPass {
    draw: Kernel,
    look_up: Kernel,
    /// The sun's, and the overhead ones.
    sets: Vec<Cascades>,
    /// The chunks' `ground_version` when they were begun.
    ground_version: u64,
    texels: Buffer,
    casters: DrawList,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            draw: shared::shader(gpu, "render/shadow_maps.wgsl")?.kernel("draw_casters"),
            look_up: shared::shader(gpu, "render/shadows.wgsl")?.kernel("shadows"),
            sets: Vec::new(),
            ground_version: 0,
            texels: gpu.buffer::<u32>("shadow maps", 1, BufferUsages::STORAGE),
            casters: DrawList::new(gpu)?,
        })
    }

    pub fn variants(&self, has_clouds: bool) -> [Variant; 3] {
        let look_up = self.look_up.variant(&[("CLOUDS", has_clouds.into())]);
        [look_up, self.draw.variant(&[]), self.casters.variant()]
    }

    /// Makes the next frame draw all its maps afresh.
    pub fn forget(&mut self) {
        self.sets.clear();
    }

    /// Whether another frame of the same view would have the same shadows.
    pub fn is_settled(&self, chunks: &ChunkStreamer, props: &PropPass) -> bool {
        self.sets.iter().zip(versions(chunks, props)).all(|(set, version)| set.hold(version))
    }

    /// Brings the maps up to date, and describes them in `frame`.
    pub fn record_maps(
        &mut self,
        context: &mut FrameContext,
        (surface, view, chunks): (&Surface, &View, &ChunkStreamer),
        props: &mut PropPass,
        options: &RenderOptions,
        frame: &mut Frame,
    ) -> Result<()> {
        let gpu = context.gpu;
        let configs = configs(surface, options);
        if !self.sets.iter().map(|set| set.config).eq(configs)
            || self.ground_version != chunks.ground_version
        {
            (self.sets, self.ground_version) =
                (configs.map(Cascades::new).into(), chunks.ground_version);
            let texels =
                configs.iter().map(|config| config.count * config.side.pow(2) as usize).sum();
            gpu.make_room::<u32>(&mut self.texels, texels);
        }

        let sea_m = (view.eye.length() - surface.radius_m).abs();
        let sea_m = if surface.has_sea { sea_m } else { f64::MAX };
        let distances_m =
            [chunks.tree.clearance_m(view.eye).min(sea_m), chunks.tree.farthest_m(view.eye)];
        self.casters.items.clear();
        let mut described = [shared::Cascades::default(); 2];
        let ([of_all, of_terrain], mut sun_maps_due) = (versions(chunks, props), Vec::new());
        let lights = [(view.sun, 0, of_all), (view.eye, SUN_MAPS, of_terrain)];
        for ((set, (light, first, version)), described) in
            self.sets.iter_mut().zip(lights).zip(&mut described)
        {
            let due = set.follow(
                light.normalize(),
                view,
                distances_m,
                (version, chunks.is_catching_up()),
            );
            *described = set.describe(view.eye, &mut frame.shadow_maps[first..]);
            for index in due {
                sun_maps_due.extend((first == 0).then_some(index));
                let map = frame.shadow_maps[first + index];
                let bytes = 4 * u64::from(map.side.pow(2));
                context.commands.encoder().clear_buffer(
                    &self.texels.raw,
                    4 * u64::from(map.first),
                    Some(bytes),
                );
                set.casters(index, &chunks.tree, |leaf| {
                    self.casters.items.push(DrawItem::new(leaf, (first + index) as u32))
                });
            }
        }
        [frame.sun_maps, frame.overhead_maps] = described;
        gpu.write(&context.targets.frame, &[*frame]);
        if self.casters.count() > 0 {
            self.draw_casters(context)?;
        }
        props.record_shadows(context, (&frame.shadow_maps, &sun_maps_due), &self.texels)
    }

    pub fn binding(&self) -> Binding<'_> {
        ("shadow_texels", self.texels.binding())
    }

    pub fn record_look_up(
        &self,
        context: &mut FrameContext,
        (clouds, has_clouds): (&CloudPass, bool),
    ) -> Result<()> {
        let own = [&clouds.bindings()[..], &[self.binding()]].concat();
        context.for_each_pixel("shadows", &self.look_up, &[("CLOUDS", has_clouds.into())], &own)
    }

    fn draw_casters(&mut self, context: &mut FrameContext) -> Result<()> {
        self.casters.upload(context.gpu);
        let (shared, count) = (context.bindings(), self.casters.count());
        self.casters.expand(context.commands.compute("shadows"), &shared)?;
        let own = [&self.casters.bindings()[..], &[self.binding()]].concat();
        let workgroups = [16, count.min(CASTERS_PER_LAYER), count.div_ceil(CASTERS_PER_LAYER)];
        context.dispatch("shadows", &self.draw, &[], &own, workgroups)
    }
}

/// Of what the sun's maps hold, and of what the overhead ones do. A crown is no roof.
fn versions(chunks: &ChunkStreamer, props: &PropPass) -> [u64; 2] {
    [props.version_with(chunks.version), chunks.version]
}

fn configs(surface: &Surface, options: &RenderOptions) -> [CascadeConfig; 2] {
    let per_row = if options.quality == Quality::Low { 0.5 } else { 0.94 };
    // The largest still fit the 128 MiB that any adapter can bind.
    let side = ((f64::from(options.whole_size()[1]) * per_row) as u32)
        .next_multiple_of(128)
        .clamp(256, 1280);
    let least_log2 = (8.0 * surface.cliff_scale).log2().round() as i32;
    let sun = CascadeConfig {
        count: if surface.scene.settings.light.shadows { SUN_MAPS } else { 0 },
        ratio_log2: 1,
        least_log2,
        unbounded: true,
        side,
        first_texel: 0,
        edge_texels: 3.0,
        refresh_frames: 1,
    };
    let overhead = CascadeConfig {
        count: OVERHEAD_MAPS,
        ratio_log2: 2,
        least_log2: least_log2 + 1,
        unbounded: false,
        side: side / 2,
        first_texel: sun.count as u32 * side * side,
        edge_texels: 3.0,
        refresh_frames: 3,
    };
    [sun, overhead]
}
