//! The pass that fills the visibility buffer, with either rasteriser.

use super::clusters::ClusterCulling;
use super::context::FrameContext;
use super::hardware::{Attachments, Hardware, Keep};
use super::shared::{self, Frame, LargeTriangle};
use super::targets::{Targets, VISIBILITY_FORMAT};
use crate::Result;
use crate::gpu::{Buffer, Gpu, Kernel, PipelineSpec, RenderPipeline, Variant};
use wgpu::BufferUsages;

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
            let shader = shared::shader(gpu, "render/raster_compute.wgsl")?;
            compute = Some(ComputeRaster {
                small: shader.kernel("raster_small"),
                unclipped: shader.kernel("raster_large"),
                large: pipeline(hardware, "large_corner")?,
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

    /// Those of the compute rasteriser.
    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        let kernels = self.compute.iter().flat_map(|own| [&own.small, &own.unclipped]);
        kernels.map(|kernel| kernel.variant(&[]))
    }

    /// With `cull_hidden`, which of two triangles at the very same depth shows depends on earlier frames.
    pub fn record(
        &mut self,
        context: &mut FrameContext,
        hardware: &Hardware,
        frame: &Frame,
        cull_hidden: bool,
    ) -> Result<()> {
        let (gpu, targets) = (context.gpu, context.targets);
        if let Some(compute) = self.compute.as_ref().filter(|_| targets.compute_raster) {
            return compute.record(context, (frame.hardware_raster == 1).then_some(hardware));
        }
        expand_draws(context)?;
        if cull_hidden && context.draws.count() > 0 {
            let clusters = match &mut self.clusters {
                Some(made) => made,
                none => {
                    none.insert(ClusterCulling::new(gpu, pipeline(hardware, "cluster_corner")?)?)
                }
            };
            return clusters.record(context, hardware);
        }
        let chunks = match &mut self.chunks {
            Some(made) => made,
            none => none.insert(pipeline(hardware, "chunk_corner")?),
        };
        hardware.draw_chunks(context, chunks, cleared(gpu, targets))
    }
}

#[cfg(test)]
impl RasterPass {
    /// How many clusters the last frame that culled hidden ones drew.
    pub fn clusters_drawn(&self, gpu: &Gpu) -> u32 {
        let count = |(_, picked): &(Kernel, Buffer)| gpu.read_buffer::<u32>(picked, 2).unwrap()[1];
        self.clusters.as_ref().unwrap().rounds.iter().map(count).sum()
    }
}

fn expand_draws(context: &mut FrameContext) -> Result<()> {
    let shared = context.bindings();
    context.draws.expand(context.commands.compute("raster"), &shared)
}

fn pipeline(hardware: &Hardware, vertex: &'static str) -> Result<RenderPipeline> {
    let fragment = Some(("write_visibility", VISIBILITY_FORMAT.into()));
    hardware.pipeline(PipelineSpec { vertex, fragment, ..Default::default() }, true)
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
    fn record(&self, context: &mut FrameContext, hardware: Option<&Hardware>) -> Result<()> {
        let (gpu, targets) = (context.gpu, context.targets);
        gpu.write(&self.large_counts, &NO_LARGE_TRIANGLES);
        context.commands.encoder().clear_buffer(&targets.compute_visibility.raw, 0, None);

        expand_draws(context)?;
        let own = [
            ("large_counts", self.large_counts.binding()),
            ("large_triangles", self.large_triangles.binding()),
        ];
        context.dispatch("raster", &self.small, &[], &own, [16, context.draws.count(), 1])?;
        let Some(hardware) = hardware else {
            let workgroups = if gpu.is_software() { 8 } else { 512 };
            return context.dispatch("raster", &self.unclipped, &[], &own, [workgroups, 1, 1]);
        };
        let mut pass = hardware.begin(context, &self.large, &own, cleared(gpu, targets))?;
        pass.draw_indirect(&self.large_counts.raw, 0);
        Ok(())
    }
}
