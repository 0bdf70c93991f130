//! What a device has compiled, so that another planet or renderer on it starts at once.

use super::source::Source;
use super::specialise::specialise;
use crate::Result;
use crate::sync::lock;
use naga::valid::ModuleInfo;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};

/// The value for one of a shader's `override` constants.
pub type Override = (&'static str, u32);

/// Who wrote a shader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Overhang,
    /// A user wrote all or part of it.
    User,
}

/// A resource that an entry point uses: its name, and its binding's number.
pub type Slot = (String, u32);

pub struct ComputePipeline {
    pub raw: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub slots: Vec<Slot>,
}

type PipelineKey = (&'static str, Vec<Override>);

pub struct CompiledModule {
    pub raw: wgpu::ShaderModule,
    /// The resources that each entry point uses.
    pub slots: FxHashMap<String, Vec<Slot>>,
    parsed: (naga::Module, ModuleInfo),
    author: Author,
    /// Each is compiled outside the lock, so that no other pipeline waits for it.
    pipelines: Mutex<FxHashMap<PipelineKey, Arc<OnceLock<Arc<ComputePipeline>>>>>,
}

/// Modules by their source.
#[derive(Default)]
pub struct ModuleCache(Mutex<FxHashMap<String, Arc<CompiledModule>>>);

impl ModuleCache {
    pub fn get(
        &self,
        device: &wgpu::Device,
        label: &str,
        mut source: Source,
        author: Author,
    ) -> Result<Arc<CompiledModule>> {
        if device.features().contains(wgpu::Features::SHADER_INT64) {
            source.enable_int64();
        }
        if let Some(known) = lock(&self.0).get(&source.wgsl) {
            return Ok(Arc::clone(known));
        }
        let compiled = CompiledModule::new(device, label, &source, author)?;
        Ok(Arc::clone(lock(&self.0).entry(source.wgsl).or_insert(Arc::new(compiled))))
    }
}

impl CompiledModule {
    fn new(device: &wgpu::Device, label: &str, source: &Source, author: Author) -> Result<Self> {
        let (module, info) =
            source.parse(naga::valid::Capabilities::all()).map_err(|fault| source.error(fault))?;
        let (slots, raw) =
            (slots_of(&module, &info), create(device, label, module.clone(), author));
        Ok(Self { raw, slots, parsed: (module, info), author, pipelines: Mutex::default() })
    }

    pub fn compute_pipeline(
        &self,
        device: &wgpu::Device,
        entry_point: &'static str,
        overrides: &[Override],
    ) -> Arc<ComputePipeline> {
        let compile = || {
            let ((module, info), constants) = (&self.parsed, as_constants(overrides));
            // If that fails, the whole module lets wgpu say why.
            let (mut slots, module, constants) =
                match specialise(module, info, entry_point, &constants) {
                    Some((own, info)) => (
                        slots_of(&own, &info),
                        create(device, entry_point, own, self.author),
                        Vec::new(),
                    ),
                    None => (self.slots.clone(), self.raw.clone(), constants),
                };
            let raw = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: None,
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            });
            let (layout, slots) =
                (raw.get_bind_group_layout(0), slots.remove(entry_point).unwrap_or_default());
            Arc::new(ComputePipeline { raw, layout, slots })
        };
        let cell =
            Arc::clone(lock(&self.pipelines).entry((entry_point, overrides.to_vec())).or_default());
        cell.get_or_init(compile).clone()
    }
}

/// The resources that each entry point uses.
fn slots_of(module: &naga::Module, info: &ModuleInfo) -> FxHashMap<String, Vec<Slot>> {
    let of_entry = |(index, entry): (usize, &naga::EntryPoint)| {
        let globals = module.global_variables.iter();
        let used = globals.filter(|&(handle, _)| !info.get_entry_point(index)[handle].is_empty());
        let slots =
            used.filter_map(|(_, global)| Some((global.name.clone()?, global.binding?.binding)));
        (entry.name.clone(), slots.collect())
    };
    module.entry_points.iter().enumerate().map(of_entry).collect()
}

fn create(
    device: &wgpu::Device,
    label: &str,
    module: naga::Module,
    author: Author,
) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
    // wgpu counts the turns of every loop, which keeps drivers from unrolling any.
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: author == Author::User,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source };
    // SAFETY: every loop in `shaders/` ends, whatever the uniforms hold, and all other checks stay on.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}

pub fn as_constants(overrides: &[Override]) -> Vec<(&'static str, f64)> {
    overrides.iter().map(|&(name, value)| (name, value.into())).collect()
}
