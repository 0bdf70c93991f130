//! Opening an adapter, and turning its failures into errors.

use super::compiled::ModuleCache;
#[cfg(feature = "viewer")]
use super::failure::DeviceError;
use super::failure::Failure;
use super::tracker::MemoryTracker;
use crate::{Error, Result};

use std::sync::{Arc, PoisonError, RwLock};
use wgpu::Features;

const ATOMICS_64: Features = Features::SHADER_INT64.union(Features::SHADER_INT64_ATOMIC_MIN_MAX);

const MEMORY_VARIABLE: &str = "OVERHANG_GPU_MEMORY_MIB";

/// A graphics device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(super) failure: Arc<Failure>,
    /// Held for writing while no thread may submit.
    turnstile: Arc<RwLock<()>>,
    is_software: bool,
    /// The adapter's PCI vendor, and the most threads that a workgroup may have in a row.
    pub(crate) vendor: u32,
    pub(crate) largest_group: u32,
    pub(super) memory: Arc<MemoryTracker>,
    pub(crate) modules: Arc<ModuleCache>,
}

impl Gpu {
    /// Opens the fastest adapter, with no window. `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow
    /// the choice. Past `OVERHANG_GPU_MEMORY_MIB` of buffers and textures, it is out of memory.
    ///
    /// # Errors
    /// If there is no adapter, or it refuses to make a device.
    pub fn new() -> Result<Self> {
        Self::open(&Self::instance(), None, Features::all())
    }

    /// The optional features that make drawing faster. A host should ask for those of them that
    /// its adapter has.
    pub const WANTED_FEATURES: Features = ATOMICS_64;

    /// Shares a host's own device, which needs no more than WebGPU's default limits. The host
    /// keeps its error handlers, so it is there that the device's own failures are reported.
    pub fn from_wgpu(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let limits = device.limits();
        Self {
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
            failure: Arc::default(),
            turnstile: Arc::default(),
            is_software: adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            vendor: adapter.get_info().vendor,
            largest_group: limits
                .max_compute_invocations_per_workgroup
                .min(limits.max_compute_workgroup_size_x),
            memory: Arc::default(),
            modules: Arc::default(),
        }
    }

    pub(crate) fn instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Debug names in shaders and the check of indirect calls cost time in every build.
        descriptor.flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(descriptor.with_env())
    }

    /// Uses those of the `allowed` optional features that the adapter has.
    pub(crate) fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        allowed: Features,
    ) -> Result<Self> {
        let adapter = pick_adapter(instance, surface)?;
        let optional = ATOMICS_64 | Features::TIMESTAMP_QUERY;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & optional & allowed,
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|cause| Error::Gpu(format!("cannot open {}: {cause}", adapter.get_info().name)))?;

        let gpu = Self::from_wgpu(&adapter, &device, &queue);
        gpu.failure.listen_to(&device);
        if let Some(text) = std::env::var(MEMORY_VARIABLE).ok().filter(|text| !text.is_empty()) {
            let refusal = |_| {
                Error::Invalid(format!("{MEMORY_VARIABLE} must be a whole number, not `{text}`"))
            };
            gpu.limit_memory(text.trim().parse().map_err(refusal)?);
        }
        Ok(gpu)
    }

    /// The adapter's name, graphics API and driver.
    pub fn description(&self) -> String {
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = self.adapter.get_info();
        format!("{name}, {backend:?}, {}", format!("{driver} {driver_info}").trim())
    }

    pub(crate) fn is_software(&self) -> bool {
        self.is_software
    }

    /// The samples of anti-aliasing that `overhang render` gives a still on this adapter, unless told otherwise.
    pub fn usual_samples(&self) -> u32 {
        if self.is_software() { 1 } else { 8 }
    }

    /// Whether the compute rasteriser can run here.
    pub(crate) fn has_64_bit_atomics(&self) -> bool {
        self.device.features().contains(ATOMICS_64)
    }

    pub(crate) fn is_same_device(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.failure, &other.failure)
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let commands = encoder.finish();
        let _passing = self.turnstile.read().unwrap_or_else(PoisonError::into_inner);
        self.queue.submit([commands]);
        self.check()
    }

    /// wgpu refuses to configure a surface while other threads keep the queue busy.
    #[cfg(feature = "viewer")]
    pub(crate) fn configure(
        &self,
        surface: &wgpu::Surface,
        config: &wgpu::SurfaceConfiguration,
    ) -> Result<()> {
        let _closed = self.turnstile.write().unwrap_or_else(PoisonError::into_inner);
        surface.configure(&self.device, config);
        self.check()
    }

    /// Blocks until all submitted work is done.
    pub(crate) fn wait(&self) -> Result<()> {
        #[cfg(test)]
        WAITS.set(WAITS.get() + 1);
        self.poll(wgpu::PollType::wait_indefinitely())
    }

    pub(crate) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        self.device.poll(how).map_err(|cause| Error::Gpu(format!("the GPU failed: {cause}")))?;
        self.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.check()
    }

    #[cfg(feature = "viewer")]
    pub(crate) fn device_error(&self) -> Option<DeviceError> {
        self.failure.device_error()
    }

    /// Loses the device, as a driver reset does.
    #[cfg(feature = "viewer")]
    pub(crate) fn destroy(&self) {
        self.failure.lose("it was reset");
        self.device.destroy();
    }
}

fn pick_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter> {
    let name = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default();
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let help = if adapters.is_empty() || name.is_empty() {
        "install a Vulkan, Metal or DirectX 12 driver. \
         Without a GPU, Mesa's lavapipe works (Debian: mesa-vulkan-drivers)"
            .to_owned()
    } else {
        let names: Vec<String> = adapters.iter().map(|one| one.get_info().name).collect();
        format!("WGPU_ADAPTER_NAME is `{name}`, but there is only {}", names.join(", "))
    };
    adapters
        .into_iter()
        .filter(|adapter| adapter.get_info().name.to_lowercase().contains(&name.to_lowercase()))
        .filter(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)))
        .min_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        })
        .ok_or_else(|| Error::Gpu(format!("no graphics adapter found; {help}")))
}

/// The one device that all unit tests share. Without an adapter they fail.
#[cfg(test)]
pub fn test_gpu() -> &'static Gpu {
    static GPU: std::sync::OnceLock<Gpu> = std::sync::OnceLock::new();
    GPU.get_or_init(|| Gpu::new().expect("the tests need an adapter"))
}

#[cfg(test)]
thread_local! {
    /// How often this thread has waited for a device.
    pub static WAITS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}
