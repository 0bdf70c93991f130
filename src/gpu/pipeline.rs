//! Shaders, and the compute and render pipelines that run their entry points.

use super::compiled::{Author, CompiledModule, ComputePipeline, Override, Slot, as_constants};
use super::{Binding, Declarations, Gpu, Source};
use crate::Result;
use std::sync::Arc;

#[derive(Clone)]
pub struct Shader {
    gpu: Gpu,
    module: Arc<CompiledModule>,
}

impl Shader {
    /// A file of `shaders`. It is parsed on first use.
    pub fn new(gpu: &Gpu, declarations: &Declarations, path: &str) -> Result<Self> {
        Self::from_source(gpu, path, declarations.source(path)?, Author::Overhang)
    }

    /// A user's is checked at once.
    pub fn from_source(gpu: &Gpu, label: &str, source: Source, author: Author) -> Result<Self> {
        let module = gpu.modules.get(&gpu.device, label, source, author);
        if author == Author::User {
            module.whole(&gpu.device)?;
        }
        gpu.check().map(|()| Self { gpu: gpu.clone(), module })
    }

    pub fn kernel(&self, entry_point: &'static str) -> Kernel {
        Kernel { shader: self.clone(), entry_point }
    }

    pub fn render_pipeline(&self, spec: PipelineSpec) -> Result<RenderPipeline> {
        let (fragment, target) = spec.fragment.unzip();
        let mut slots = self.module.slots(spec.vertex)?;
        slots.extend(fragment.map_or(Ok(Vec::new()), |name| self.module.slots(name))?);
        slots.sort();
        slots.dedup();
        let (module, constants, targets) =
            (self.module.whole(&self.gpu.device)?, as_constants(spec.overrides), [target]);
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let raw = self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(spec.vertex),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(spec.vertex),
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: options,
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode: spec.cull, ..Default::default() },
            depth_stencil: spec.depth.map(|(format, compare, writes)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(writes),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: spec.samples.unwrap_or(1),
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        });
        let layout = raw.get_bind_group_layout(0);
        Ok(RenderPipeline { gpu: self.gpu.clone(), label: spec.vertex, raw, layout, slots })
    }
}

/// A compute entry point, compiled on first use for each set of overrides.
///
/// Choices are overrides rather than uniforms because lavapipe runs both sides of every branch.
#[derive(Clone)]
pub struct Kernel {
    shader: Shader,
    entry_point: &'static str,
}

impl Kernel {
    pub(super) fn has_begun(&self, overrides: &[Override]) -> bool {
        self.shader.module.has_begun(self.entry_point, overrides)
    }

    pub(super) fn compile(&self, overrides: &[Override]) -> Result<Arc<ComputePipeline>> {
        self.shader.module.compute_pipeline(&self.shader.gpu.device, self.entry_point, overrides)
    }

    /// The `bindings` may hold more than the shader uses. Of two with one name, the first counts.
    pub fn dispatch(
        &self,
        pass: &mut wgpu::ComputePass,
        overrides: &[Override],
        bindings: &[&[Binding]],
        [x, y, z]: [u32; 3],
    ) -> Result<()> {
        let (gpu, pipeline) = (&self.shader.gpu, self.compile(overrides)?);
        let group = gpu.memory.bind_groups.get(
            &gpu.device,
            self.entry_point,
            (&pipeline.layout, &pipeline.slots),
            bindings,
        )?;
        pass.set_pipeline(&pipeline.raw);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(x, y, z);
        Ok(())
    }

    /// The same, in a submission of its own.
    pub fn submit(
        &self,
        overrides: &[Override],
        bindings: &[&[Binding]],
        workgroups: [u32; 3],
    ) -> Result<()> {
        let mut encoder = self.shader.gpu.encoder();
        self.dispatch(
            &mut encoder.begin_compute_pass(&Default::default()),
            overrides,
            bindings,
            workgroups,
        )?;
        self.shader.gpu.submit(encoder)
    }
}

#[derive(Default)]
pub struct PipelineSpec<'a> {
    pub vertex: &'static str,
    /// The entry point and its target, unless only depth is drawn.
    pub fragment: Option<(&'static str, wgpu::ColorTargetState)>,
    pub overrides: &'a [Override],
    pub cull: Option<wgpu::Face>,
    /// The format, the test, and whether depth is written.
    pub depth: Option<(wgpu::TextureFormat, wgpu::CompareFunction, bool)>,
    pub samples: Option<u32>,
}

pub struct RenderPipeline {
    gpu: Gpu,
    label: &'static str,
    pub raw: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    slots: Vec<Slot>,
}

impl RenderPipeline {
    /// From `bindings` as [`Kernel::dispatch`] takes them.
    pub fn bind_group(&self, bindings: &[&[Binding]]) -> Result<wgpu::BindGroup> {
        self.gpu.memory.bind_groups.get(
            &self.gpu.device,
            self.label,
            (&self.layout, &self.slots),
            bindings,
        )
    }

    /// Makes a pass ready to draw.
    pub fn set(&self, pass: &mut wgpu::RenderPass, bindings: &[&[Binding]]) -> Result<()> {
        pass.set_pipeline(&self.raw);
        self.bind_group(bindings).map(|group| pass.set_bind_group(0, &group, &[]))
    }
}
