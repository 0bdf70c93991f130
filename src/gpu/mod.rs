//! The device, and the small tools that every pass shares.

mod bindings;
mod commands;
mod compiled;
mod device;
mod failure;
mod layout;
mod pipeline;
mod precompile;
mod readback;
mod resources;
pub mod source;
mod specialise;
#[cfg(test)]
mod tests;
mod timer;
mod tracker;

pub use bindings::Binding;
pub use commands::Commands;
pub use compiled::{Author, Override};
pub use device::Gpu;
#[cfg(test)]
pub use device::test_gpu;
#[cfg(feature = "viewer")]
pub use failure::DeviceError;
pub(crate) use layout::gpu_struct;
pub use layout::{Fixed3, StructLayout, WgslType};
pub use pipeline::{Kernel, PipelineSpec, RenderPipeline, Shader};
pub use precompile::{Precompiler, Variant, compile_all};
pub use readback::Readback;
pub use resources::{Buffer, Texture};
pub use source::{Declarations, Source};
#[cfg(test)]
pub use tests::test_kernel;
pub use timer::Timer;

#[cfg(test)]
pub use device::WAITS;
