//! The passes that draw shadow maps, and look each pixel up in them.
//!
//! One set of maps faces the sun. Another looks straight down, and tells the materials what lies
//! under an overhang.

use super::cascades::{Cascades, Plan};
use super::chunks::Chunks;
use super::draws::DrawList;
use super::shared::{self, CASTERS_PER_LAYER, Frame, Listed, OVERHEAD_MAPS, SUN_MAPS};
use super::targets::Recording;
use super::{Quality, RenderOptions};
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::{Planet, Result, View};
use wgpu::BufferUsages;

pub struct ShadowPass {
    draw: Kernel,
    look_up: Kernel,
    /// The sun's, and the overhead ones.
    sets: Vec<Cascades>,
    /// The planet's revision when they were begun.
    revision: u64,
    texels: Buffer,
    casters: DrawList,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shared = shared::declarations();
        Ok(Self {
            draw: Kernel::new(&shared.pass(gpu, "shadow_maps")?, "draw_casters"),
            look_up: Kernel::new(&shared.pass(gpu, "shadows")?, "shadows"),
            sets: Vec::new(),
            revision: 0,
            texels: gpu.buffer::<u32>("shadow maps", 1, BufferUsages::STORAGE),
            casters: DrawList::new(gpu)?,
        })
    }

    /// Makes the next frame draw all its maps afresh.
    pub fn forget(&mut self) {
        self.sets.clear();
    }

    /// Whether another frame of the same view would have the same shadows.
    pub fn is_settled(&self, chunks: &Chunks) -> bool {
        self.sets.iter().all(|set| set.hold(chunks.version))
    }

    /// Brings the maps up to date, and describes them in `frame`.
    pub fn record_maps(
        &mut self,
        recording: &mut Recording,
        (planet, view, chunks): (&Planet, &View, &Chunks),
        options: &RenderOptions,
        frame: &mut Frame,
    ) {
        let gpu = recording.gpu;
        let plans = plans(planet, options);
        if !self.sets.iter().map(|set| set.plan).eq(plans) || self.revision != planet.revision {
            (self.sets, self.revision) = (plans.map(Cascades::new).into(), planet.revision);
            let texels = plans.iter().map(|plan| plan.count * plan.side.pow(2) as usize).sum();
            gpu.make_room::<u32>(&mut self.texels, texels);
        }

        let sea_m = (view.eye.length() - planet.surface.radius_m).abs();
        let sea_m = if planet.surface.has_sea { sea_m } else { f64::MAX };
        let distances_m =
            [chunks.tree.clearance_m(view.eye).min(sea_m), chunks.tree.farthest_m(view.eye)];
        self.casters.listed.clear();
        let mut described = [shared::Cascades::default(); 2];
        let lights = [(view.sun, 0), (view.eye, SUN_MAPS)];
        for ((set, (light, first)), described) in
            self.sets.iter_mut().zip(lights).zip(&mut described)
        {
            let due = set.follow(light.normalize(), view.eye, distances_m, chunks.version);
            *described = set.describe(view.eye, &mut frame.shadow_maps[first..]);
            for index in due {
                let map = frame.shadow_maps[first + index];
                let bytes = 4 * u64::from(map.side.pow(2));
                recording.commands.encoder().clear_buffer(
                    &self.texels.raw,
                    4 * u64::from(map.first),
                    Some(bytes),
                );
                set.casters(index, &chunks.tree, |leaf| {
                    self.casters.listed.push(Listed::new(leaf, (first + index) as u32))
                });
            }
        }
        [frame.sun_maps, frame.overhead_maps] = described;
        gpu.write(&recording.targets.frame, &[*frame]);
        if self.casters.count() > 0 {
            self.draw_casters(recording);
        }
    }

    pub fn record_look_up(&mut self, recording: &mut Recording) {
        let own = [(5, recording.targets.exposures().binding()), (6, self.texels.binding())];
        recording.for_each_surface("shadows", &self.look_up, &Vec::new(), &own);
    }

    fn draw_casters(&mut self, recording: &mut Recording) {
        let gpu = recording.gpu;
        self.casters.upload(gpu);
        let bindings = [
            (0, recording.targets.frame.binding()),
            (1, self.casters.draws.binding()),
            (2, recording.vertex_cache.vertices.binding()),
            (5, self.texels.binding()),
            (6, self.casters.listed()),
        ];
        let pass = recording.commands.compute("shadows");
        self.casters.expand(gpu, pass, &recording.targets.frame, recording.vertex_cache);
        self.draw.set(gpu, pass, &Vec::new(), &bindings);
        let count = self.casters.count();
        pass.dispatch_workgroups(
            16,
            count.min(CASTERS_PER_LAYER),
            count.div_ceil(CASTERS_PER_LAYER),
        );
    }
}

fn plans(planet: &Planet, options: &RenderOptions) -> [Plan; 2] {
    let per_row = if options.quality == Quality::Low { 0.5 } else { 0.94 };
    // The largest still fit the 128 MiB that any adapter can bind.
    let side = ((f64::from(options.whole_size()[1]) * per_row) as u32)
        .next_multiple_of(128)
        .clamp(256, 1280);
    let least_log2 = (8.0 * planet.surface.cliff_scale).log2().round() as i32;
    let sun = Plan {
        count: if planet.scene().settings.light.shadows { SUN_MAPS } else { 0 },
        ratio_log2: 1,
        least_log2,
        unbounded: true,
        side,
        first_texel: 0,
        edge_texels: 3.0,
        refresh_frames: 1,
    };
    let overhead = Plan {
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
