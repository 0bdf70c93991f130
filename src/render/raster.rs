//! The pass that fills the visibility buffer, with either rasteriser.

use super::clusters::ClusterCulling;
use super::hardware::{Attachments, Hardware, Keep, Recipe};
use super::shared::{self, Frame, LargeTriangle};
use super::targets::{Recording, Targets, VISIBILITY_FORMAT};
use crate::Result;
use crate::gpu::{Buffer, Gpu, Kernel, bind};
use wgpu::{BufferUsages, RenderPipeline};

/// Triangles that the compute rasteriser can pass to the hardware in one frame.
const LARGE_TRIANGLES: usize = 1 << 17;
/// `LargeCounts` at the start of a frame: one instance of no vertices.
const NO_LARGE_TRIANGLES: [u32; 5] = [0, 1, 0, 0, 0];

pub struct RasterPass {
    /// These two are made on first use.
    chunks: Option<RenderPipeline>,
    clusters: Option<ClusterCulling>,
    /// Absent without 64-bit atomics.
    compute: Option<ComputeRaster>,
}

struct ComputeRaster {
    small: Kernel,
    unclipped: Kernel,
    large: RenderPipeline,
    large_counts: Buffer,
    large_triangles: Buffer,
}

impl RasterPass {
    pub fn new(gpu: &Gpu, hardware: &Hardware) -> Result<Self> {
        let mut compute = None;
        if gpu.has_64_bit_atomics() {
            let storage = BufferUsages::STORAGE;
            let module = shared::declarations().pass(gpu, "raster_compute")?;
            compute = Some(ComputeRaster {
                small: Kernel::new(&module, "raster_small"),
                unclipped: Kernel::new(&module, "raster_large"),
                large: pipeline(gpu, hardware, "large_corner"),
                large_counts: gpu.buffer::<[u32; 5]>(
                    "large counts",
                    1,
                    storage | BufferUsages::INDIRECT,
                ),
                large_triangles: gpu.buffer::<LargeTriangle>(
                    "large triangles",
                    LARGE_TRIANGLES,
                    storage,
                ),
            });
        }
        Ok(Self { chunks: None, clusters: None, compute })
    }

    /// With `cull_hidden`, which of two triangles at the very same depth shows depends on earlier frames.
    pub fn record(
        &mut self,
        recording: &mut Recording,
        hardware: &Hardware,
        frame: &Frame,
        cull_hidden: bool,
    ) -> Result<()> {
        let (gpu, targets) = (recording.gpu, recording.targets);
        if let Some(compute) = self.compute.as_mut().filter(|_| targets.compute_raster) {
            compute.record(recording, frame.hardware_raster == 1);
            return Ok(());
        }
        let pass = recording.commands.compute("raster");
        recording.draws.expand(gpu, pass, &targets.frame, recording.vertex_cache);
        if cull_hidden && recording.draws.count() > 0 {
            let clusters = match &mut self.clusters {
                Some(made) => made,
                none => none
                    .insert(ClusterCulling::new(gpu, pipeline(gpu, hardware, "cluster_corner"))?),
            };
            clusters.record(recording, hardware);
        } else {
            let chunks = self.chunks.get_or_insert_with(|| pipeline(gpu, hardware, "chunk_corner"));
            hardware.draw_chunks(recording, chunks, cleared(gpu, targets));
        }
        Ok(())
    }
}

#[cfg(test)]
impl RasterPass {
    /// In the last frame that culled hidden ones.
    pub fn clusters_drawn(&self, gpu: &Gpu) -> u32 {
        let count = |(_, picked): &(Kernel, Buffer)| {
            let mut encoder = gpu.encoder();
            let start = crate::gpu::Readback::<u32>::of(gpu, &mut encoder, picked, 2);
            gpu.submit(encoder).unwrap();
            start.wait(gpu).unwrap()[1]
        };
        self.clusters.as_ref().unwrap().rounds.iter().map(count).sum()
    }
}

fn pipeline(gpu: &Gpu, hardware: &Hardware, vertex: &'static str) -> RenderPipeline {
    let fragment = Some(("write_visibility", VISIBILITY_FORMAT.into()));
    hardware.pipeline(gpu, Recipe { vertex, fragment, cull: None, write_depth: true })
}

fn cleared<'a>(gpu: &Gpu, targets: &'a Targets) -> Attachments<'a> {
    Attachments {
        name: "raster",
        color: Some(&targets.hardware(gpu).visibility),
        keep: Keep::Nothing,
    }
}

impl ComputeRaster {
    /// Without the hardware, it fills the large triangles itself.
    fn record(&mut self, recording: &mut Recording, with_hardware: bool) {
        let (gpu, targets) = (recording.gpu, recording.targets);
        gpu.write(&self.large_counts, &NO_LARGE_TRIANGLES);
        recording.commands.encoder().clear_buffer(&targets.compute_visibility.raw, 0, None);

        let mut bindings = recording.chunk_bindings();
        bindings.extend([
            (3, targets.compute_visibility.binding()),
            (4, self.large_counts.binding()),
            (5, self.large_triangles.binding()),
        ]);
        let pass = recording.commands.compute("raster");
        recording.draws.expand(gpu, pass, &targets.frame, recording.vertex_cache);
        self.small.set(gpu, pass, &Vec::new(), &bindings);
        pass.dispatch_workgroups(16, recording.draws.count(), 1);
        if !with_hardware {
            bindings.retain(|(binding, _)| ![1, 2].contains(binding));
            self.unclipped.set(gpu, pass, &Vec::new(), &bindings);
            pass.dispatch_workgroups(if gpu.is_software() { 8 } else { 512 }, 1, 1);
            return;
        }

        let bindings = [(0, targets.frame.binding()), (5, self.large_triangles.binding())];

        let mut pass = cleared(gpu, targets).begin(recording);
        pass.set_pipeline(&self.large);
        pass.set_bind_group(0, &bind(gpu, &self.large.get_bind_group_layout(0), &bindings), &[]);
        pass.draw_indirect(&self.large_counts.raw, 0);
    }
}
