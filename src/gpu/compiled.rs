//! What a device has compiled, so that another planet or renderer on it starts at once.
//!
//! Each step is taken on first use, by whichever thread comes first, and others that need it wait for that one.

use super::source::Source;
use super::specialise::specialise;
use crate::sync::lock;
use crate::{Error, Result};
use naga::valid::ModuleInfo;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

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
/// Its error is kept as text, since every caller is given it.
type Step<T> = OnceLock<Result<T, String>>;

pub struct CompiledModule {
    label: String,
    source: Source,
    author: Author,
    parsed: Step<(naga::Module, ModuleInfo)>,
    /// With all its entry points, and no override set.
    whole: OnceLock<wgpu::ShaderModule>,
    /// Each is compiled outside the lock, so that no other pipeline waits for it.
    pipelines: Mutex<FxHashMap<PipelineKey, Arc<Step<Arc<ComputePipeline>>>>>,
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
    ) -> Arc<CompiledModule> {
        if device.features().contains(wgpu::Features::SHADER_INT64) {
            source.enable_int64();
        }
        let mut all = lock(&self.0);
        let known = all.entry(source.wgsl.clone()).or_insert_with(|| {
            let (label, (parsed, whole, pipelines)) = (label.to_owned(), Default::default());
            Arc::new(CompiledModule { label, source, author, parsed, whole, pipelines })
        });
        Arc::clone(known)
    }

    /// Every compute pipeline that has been begun.
    #[cfg(test)]
    pub fn pipelines(&self) -> std::collections::BTreeSet<PipelineKey> {
        let of =
            |module: &Arc<CompiledModule>| Vec::from_iter(lock(&module.pipelines).keys().cloned());
        lock(&self.0).values().flat_map(of).collect()
    }
}

impl CompiledModule {
    fn parsed(&self) -> Result<&(naga::Module, ModuleInfo)> {
        let parse = || {
            let parsed = self.source.parse(naga::valid::Capabilities::all());
            parsed.map_err(|fault| self.source.error(fault).to_string())
        };
        self.parsed.get_or_init(parse).as_ref().map_err(|cause| Error::Gpu(cause.clone()))
    }

    pub fn whole(&self, device: &wgpu::Device) -> Result<&wgpu::ShaderModule> {
        let (module, _) = self.parsed()?;
        Ok(self.whole.get_or_init(|| create(device, &self.label, module.clone(), self.author)))
    }

    /// The resources that an entry point uses.
    pub fn slots(&self, entry_point: &str) -> Result<Vec<Slot>> {
        self.parsed().and_then(|(module, info)| slots_of(module, info, entry_point))
    }

    pub fn has_begun(&self, entry_point: &'static str, overrides: &[Override]) -> bool {
        lock(&self.pipelines).contains_key(&(entry_point, overrides.to_vec()))
    }

    pub fn compute_pipeline(
        &self,
        device: &wgpu::Device,
        entry_point: &'static str,
        overrides: &[Override],
    ) -> Result<Arc<ComputePipeline>> {
        let cell =
            Arc::clone(lock(&self.pipelines).entry((entry_point, overrides.to_vec())).or_default());
        let compile = || {
            let started = Instant::now();
            let compiled = self.compile(device, entry_point, overrides);
            log::debug!("compiled {entry_point} in {:.0?}", started.elapsed());
            compiled.map(Arc::new).map_err(|error| error.to_string())
        };
        cell.get_or_init(compile).clone().map_err(Error::Gpu)
    }

    fn compile(
        &self,
        device: &wgpu::Device,
        entry_point: &str,
        overrides: &[Override],
    ) -> Result<ComputePipeline> {
        let ((module, info), constants) = (self.parsed()?, as_constants(overrides));
        // If that fails, the whole module lets wgpu say why.
        let (slots, module, constants) = match specialise(module, info, entry_point, &constants) {
            Some((own, info)) => (
                slots_of(&own, &info, entry_point)?,
                create(device, entry_point, own, self.author),
                Vec::new(),
            ),
            None => (self.slots(entry_point)?, self.whole(device)?.clone(), constants),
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
        Ok(ComputePipeline { layout: raw.get_bind_group_layout(0), raw, slots })
    }
}

fn slots_of(module: &naga::Module, info: &ModuleInfo, entry_point: &str) -> Result<Vec<Slot>> {
    let index = module.entry_points.iter().position(|entry| entry.name == entry_point);
    let missing = || Error::Gpu(format!("the shader has no entry point `{entry_point}`"));
    let uses = info.get_entry_point(index.ok_or_else(missing)?);
    let used = module.global_variables.iter().filter(|&(handle, _)| !uses[handle].is_empty());
    Ok(used
        .filter_map(|(_, global)| Some((global.name.clone()?, global.binding?.binding)))
        .collect())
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
