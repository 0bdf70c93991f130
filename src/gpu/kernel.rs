//! Compute pipelines and their bindings.

use super::Gpu;
use rustc_hash::FxHashMap;

/// Values for a shader's `override` constants.
pub type Constants = Vec<(&'static str, u32)>;

/// A compute entry point, compiled on first use for each set of constants.
///
/// Choices are constants rather than uniforms because lavapipe runs both sides of every branch.
pub struct Kernel {
    module: wgpu::ShaderModule,
    entry_point: &'static str,
    variants: FxHashMap<Constants, wgpu::ComputePipeline>,
}

impl Kernel {
    pub fn new(module: &wgpu::ShaderModule, entry_point: &'static str) -> Self {
        Self { module: module.clone(), entry_point, variants: FxHashMap::default() }
    }

    /// Sets the pipeline and its bindings on the pass, which is then ready to dispatch.
    pub fn set(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        constants: &Constants,
        resources: &[(u32, wgpu::BindingResource)],
    ) {
        let pipeline = self.variants.entry(constants.clone()).or_insert_with(|| {
            let constants: Vec<_> = constants.iter().map(|&(name, n)| (name, n.into())).collect();
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(self.entry_point),
                layout: None,
                module: &self.module,
                entry_point: Some(self.entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), resources), &[]);
    }
}

/// A bind group from binding numbers and their resources.
pub fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: &[(u32, wgpu::BindingResource)],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.iter().cloned().map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}
