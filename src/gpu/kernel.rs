//! Compute pipelines.

use super::Gpu;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Values for a shader's `override` constants.
pub type Constants = Vec<(&'static str, u32)>;

/// What a device has compiled, so that another planet or renderer on it starts at once.
#[derive(Default)]
pub struct Compiled {
    /// By their source.
    pub modules: FxHashMap<String, wgpu::ShaderModule>,
    pipelines: FxHashMap<(wgpu::ShaderModule, &'static str, Constants), Pipeline>,
}

type Pipeline = (wgpu::ComputePipeline, wgpu::BindGroupLayout);

impl Compiled {
    pub fn lock(shared: &Mutex<Self>) -> MutexGuard<'_, Self> {
        shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A compute entry point, compiled on first use for each set of constants.
///
/// Choices are constants rather than uniforms because lavapipe runs both sides of every branch.
pub struct Kernel {
    module: wgpu::ShaderModule,
    entry_point: &'static str,
}

impl Kernel {
    pub fn new(module: &wgpu::ShaderModule, entry_point: &'static str) -> Self {
        Self { module: module.clone(), entry_point }
    }

    /// Sets the pipeline and its bindings on the pass, which is then ready to dispatch.
    pub fn set(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        constants: &Constants,
        resources: &[(u32, wgpu::BindingResource)],
    ) {
        let key = (self.module.clone(), self.entry_point, constants.clone());
        let known = Compiled::lock(&gpu.compiled).pipelines.get(&key).cloned();
        let (pipeline, layout) = known.unwrap_or_else(|| {
            let compiled = self.compile(gpu, constants);
            let pipeline = (compiled.clone(), compiled.get_bind_group_layout(0));
            Compiled::lock(&gpu.compiled).pipelines.insert(key, pipeline.clone());
            pipeline
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &gpu.ledger.groups.get(gpu, &layout, resources), &[]);
    }

    fn compile(&self, gpu: &Gpu, constants: &Constants) -> wgpu::ComputePipeline {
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
    }
}
