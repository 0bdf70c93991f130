//! Drawing with the hardware rasteriser.

use super::context::FrameContext;
use super::targets::DEPTH_FORMAT;
use crate::Result;
use crate::gpu::{Binding, Buffer, Gpu, PipelineSpec, RenderPipeline, Shader, Texture};
use crate::sphere::{CHUNK_CELLS, cell_triangles};
use wgpu::LoadOp;

const INDEX_COUNT: u32 = CHUNK_CELLS * CHUNK_CELLS * 6;
/// A chunk's indices go cluster by cluster, so the first ones serve to draw any cluster.
pub const CLUSTER_INDICES: u32 = INDEX_COUNT / 16;

pub struct Hardware {
    shader: Shader,
    indices: Buffer,
}

impl Hardware {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let cells = CHUNK_CELLS as usize;
        let cell_indices = |cell: usize| {
            let (i, j) = (cell / 64 % 4 * 8 + cell % 8, cell / 256 * 8 + cell / 8 % 8);
            let halves = cell_triangles(i, j).into_iter().enumerate();
            // Only a triangle's first vertex needs to say which half it is.
            halves.flat_map(|(upper, [a, b, c])| [(a, upper), (b, 0), (c, 0)])
        };
        let index = |((i, j), upper): ((usize, usize), usize)| (j << 7 | i << 1 | upper) as u16;
        let list: Vec<u16> = (0..cells * cells).flat_map(cell_indices).map(index).collect();
        let indices = gpu.buffer::<u16>("chunk indices", list.len(), wgpu::BufferUsages::INDEX);
        gpu.write(&indices, &list);
        Ok(Self { shader: super::shared::shader(gpu, "render/raster_hardware.wgsl")?, indices })
    }

    /// Over `render/raster_hardware.wgsl`, with the depth test for reversed Z.
    pub fn pipeline(&self, spec: PipelineSpec, writes_depth: bool) -> Result<RenderPipeline> {
        let depth = Some((DEPTH_FORMAT, wgpu::CompareFunction::GreaterEqual, writes_depth));
        self.shader.render_pipeline(PipelineSpec { depth, ..spec })
    }

    /// Draws every chunk of the frame, in one instanced call.
    pub fn draw_chunks(
        &self,
        context: &mut FrameContext,
        pipeline: &RenderPipeline,
        to: Attachments,
    ) -> Result<()> {
        let instances = 0..context.draws.count();
        self.begin(context, pipeline, &[], to)
            .map(|mut pass| pass.draw_indexed(0..INDEX_COUNT, 0, instances))
    }

    /// Draws the clusters that `render/clusters.wgsl` has picked.
    pub fn draw_clusters(
        &self,
        context: &mut FrameContext,
        pipeline: &RenderPipeline,
        picked: &Buffer,
        to: Attachments,
    ) -> Result<()> {
        let own = [("picked", picked.binding())];
        self.begin(context, pipeline, &own, to)
            .map(|mut pass| pass.draw_indexed_indirect(&picked.raw, 0))
    }

    pub fn begin<'r>(
        &self,
        context: &'r mut FrameContext,
        pipeline: &RenderPipeline,
        own: &[Binding],
        to: Attachments,
    ) -> Result<wgpu::RenderPass<'r>> {
        let shared = context.bindings();
        let mut pass = to.begin(context);
        pass.set_index_buffer(self.indices.raw.slice(..), wgpu::IndexFormat::Uint16);
        pipeline.set(&mut pass, &[own, &shared]).map(|()| pass)
    }
}

/// What a render pass keeps of its targets; the rest is cleared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    Depth,
    Both,
}

/// Where a render pass draws.
pub struct Attachments<'a> {
    pub name: &'static str,
    pub color: Option<&'a Texture>,
    pub keep: Keep,
}

impl Attachments<'_> {
    fn begin<'r>(self, context: &'r mut FrameContext) -> wgpu::RenderPass<'r> {
        let color = self.color.map(|target| wgpu::RenderPassColorAttachment {
            view: &target.view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: match self.keep {
                    Keep::Both => LoadOp::Load,
                    _ => LoadOp::Clear(wgpu::Color::TRANSPARENT),
                },
                ..Default::default()
            },
        });
        let load = if self.keep == Keep::Nothing { LoadOp::Clear(0.0) } else { LoadOp::Load };
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &color.into_iter().map(Some).collect::<Vec<_>>(),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &context.targets.hardware(context.gpu).depth.view,
                depth_ops: Some(wgpu::Operations { load, ..Default::default() }),
                stencil_ops: None,
            }),
            ..Default::default()
        };
        context.commands.render(self.name, descriptor)
    }
}
