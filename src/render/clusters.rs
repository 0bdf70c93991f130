//! The hardware rasteriser's occlusion culling; `render/clusters.wgsl` tells how it works.
//!
//! The compute rasteriser has none: testing a cluster costs it as much as drawing it.

use super::context::FrameContext;
use super::hardware::{Attachments, CLUSTER_INDICES, Hardware, Keep};
use super::shared;
use crate::Result;
use crate::gpu::{Buffer, Gpu, Kernel, RenderPipeline};
use wgpu::BufferUsages;

const CLUSTERS_PER_CHUNK: usize = 16;
/// The start of a `Picked` with no clusters.
const NONE_PICKED: [u32; 5] = [CLUSTER_INDICES, 0, 0, 0, 0];

pub struct ClusterCulling {
    pipeline: RenderPipeline,
    /// For the clusters that showed before, and for those that show anew.
    pub rounds: [(Kernel, Buffer); 2],
    showed: Buffer,
}

impl ClusterCulling {
    pub fn new(gpu: &Gpu, pipeline: RenderPipeline) -> Result<Self> {
        let shader = shared::shader(gpu, "render/clusters.wgsl")?;
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        let round = |name| (shader.kernel(name), gpu.buffer::<u32>("clusters", 1, usage));
        Ok(Self {
            pipeline,
            rounds: [round("pick_last_shown"), round("pick_newly_shown")],
            showed: gpu.buffer::<u32>("clusters shown", 1, BufferUsages::STORAGE),
        })
    }

    /// There must be some chunk to draw.
    pub fn record(&mut self, context: &mut FrameContext, hardware: &Hardware) -> Result<()> {
        let (gpu, draws) = (context.gpu, context.draws);
        let visibility = &context.targets.hardware(gpu).visibility;
        let clusters = context.vertex_cache.capacity * CLUSTERS_PER_CHUNK;
        gpu.make_room::<u32>(&mut self.showed, clusters);
        for ((kernel, picked), keep) in self.rounds.iter_mut().zip([Keep::Nothing, Keep::Both]) {
            gpu.make_room::<u32>(picked, NONE_PICKED.len() + clusters);
            gpu.write(picked, &NONE_PICKED);
            let own = [("picked", picked.binding()), ("showed", self.showed.binding())];
            let workgroups = match keep {
                Keep::Both => [CLUSTERS_PER_CHUNK as u32, draws.count(), 1],
                _ => [(draws.count() * CLUSTERS_PER_CHUNK as u32).div_ceil(64), 1, 1],
            };
            context.dispatch("raster", kernel, &[], &own, workgroups)?;
            let to = Attachments { name: "raster", color: Some(visibility), keep };
            hardware.draw_clusters(context, &self.pipeline, picked, to)?;
        }
        Ok(())
    }
}
