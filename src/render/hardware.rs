//! Drawing with the hardware rasteriser.

use super::targets::{DEPTH_FORMAT, Recording};
use crate::Result;
use crate::gpu::{Buffer, Gpu, Texture, bind};
use crate::sphere::{CHUNK_CELLS, cell_triangles};
use wgpu::{LoadOp, RenderPipeline};

const INDEX_COUNT: u32 = CHUNK_CELLS * CHUNK_CELLS * 6;
/// A chunk's indices go cluster by cluster, so the first ones serve to draw any cluster.
pub const CLUSTER_INDICES: u32 = INDEX_COUNT / 16;

/// What a pipeline over `passes/raster_hardware.wgsl` does.
pub struct Recipe {
    pub vertex: &'static str,
    /// The fragment entry point and its target, unless only depth is drawn.
    pub fragment: Option<(&'static str, wgpu::ColorTargetState)>,
    pub cull: Option<wgpu::Face>,
    pub write_depth: bool,
}

pub struct Hardware {
    module: wgpu::ShaderModule,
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
        Ok(Self { module: super::shared::declarations().pass(gpu, "raster_hardware")?, indices })
    }

    pub fn pipeline(&self, gpu: &Gpu, recipe: Recipe) -> RenderPipeline {
        let (fragment, target) = recipe.fragment.unzip();
        let targets = [target];
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(recipe.vertex),
            layout: None,
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(recipe.vertex),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState { cull_mode: recipe.cull, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(recipe.write_depth),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Draws every chunk of the frame, in one instanced call.
    pub fn draw_chunks(
        &self,
        recording: &mut Recording,
        pipeline: &RenderPipeline,
        to: Attachments,
    ) {
        let (bindings, instances) = (recording.chunk_bindings(), 0..recording.draws.count());
        self.begin(recording, pipeline, &bindings, to).draw_indexed(0..INDEX_COUNT, 0, instances);
    }

    /// Draws the clusters that `passes/clusters.wgsl` has picked.
    pub fn draw_clusters(
        &self,
        recording: &mut Recording,
        pipeline: &RenderPipeline,
        picked: &Buffer,
        to: Attachments,
    ) {
        let bindings = [recording.chunk_bindings(), vec![(6, picked.binding())]].concat();
        self.begin(recording, pipeline, &bindings, to).draw_indexed_indirect(&picked.raw, 0);
    }

    fn begin<'r>(
        &self,
        recording: &'r mut Recording,
        pipeline: &RenderPipeline,
        bindings: &[(u32, wgpu::BindingResource)],
        to: Attachments,
    ) -> wgpu::RenderPass<'r> {
        let group = bind(recording.gpu, &pipeline.get_bind_group_layout(0), bindings);
        let mut pass = to.begin(recording);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_index_buffer(self.indices.raw.slice(..), wgpu::IndexFormat::Uint16);
        pass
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
    pub fn begin<'r>(self, recording: &'r mut Recording) -> wgpu::RenderPass<'r> {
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
                view: &recording.targets.hardware(recording.gpu).depth.view,
                depth_ops: Some(wgpu::Operations { load, ..Default::default() }),
                stencil_ops: None,
            }),
            ..Default::default()
        };
        recording.commands.render(self.name, descriptor)
    }
}
