//! The hardware rasteriser's occlusion culling; `passes/clusters.wgsl` tells how it works.
//!
//! The compute rasteriser has none: testing a cluster costs it as much as drawing it.

use super::hardware::{Attachments, CLUSTER_INDICES, Hardware, Keep};
use super::shared;
use super::targets::Recording;
use crate::Result;
use crate::gpu::{Buffer, Gpu, Kernel};
use wgpu::{BufferUsages, RenderPipeline};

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
        let module = shared::declarations().pass(gpu, "clusters")?;
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        let round = |name| (Kernel::new(&module, name), gpu.buffer::<u32>("clusters", 1, usage));
        Ok(Self {
            pipeline,
            rounds: ["pick_last_shown", "pick_newly_shown"].map(round),
            showed: gpu.buffer::<u32>("clusters shown", 1, BufferUsages::STORAGE),
        })
    }

    /// There must be some chunk to draw.
    pub fn record(&mut self, recording: &mut Recording, hardware: &Hardware) {
        let (gpu, draws) = (recording.gpu, recording.draws);
        let visibility = &recording.targets.hardware(gpu).visibility;
        let clusters = recording.vertex_cache.capacity * CLUSTERS_PER_CHUNK;
        gpu.make_room::<u32>(&mut self.showed, clusters);
        for ((kernel, picked), keep) in self.rounds.iter_mut().zip([Keep::Nothing, Keep::Both]) {
            gpu.make_room::<u32>(picked, NONE_PICKED.len() + clusters);
            gpu.write(picked, &NONE_PICKED);
            let mut bindings =
                vec![(3, picked.binding()), (5, draws.listed()), (6, self.showed.binding())];
            let mut groups = [(draws.count() * CLUSTERS_PER_CHUNK as u32).div_ceil(64), 1];
            if keep == Keep::Both {
                bindings.extend(recording.chunk_bindings());
                bindings.push((4, visibility.binding()));
                groups = [CLUSTERS_PER_CHUNK as u32, draws.count()];
            }
            let pass = recording.commands.compute("raster");
            kernel.set(gpu, pass, &Vec::new(), &bindings);
            pass.dispatch_workgroups(groups[0], groups[1], 1);
            let to = Attachments { name: "raster", color: Some(visibility), keep };
            hardware.draw_clusters(recording, &self.pipeline, picked, to);
        }
    }
}
