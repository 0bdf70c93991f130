//! The device, and the small tools that every pass shares.

mod bindings;
mod commands;
mod device;
mod failure;
mod kernel;
mod layout;
mod memory;
mod readback;
pub(crate) mod shader;
mod timer;

pub(crate) use bindings::bind;
pub(crate) use commands::Commands;
pub use device::Gpu;
#[cfg(test)]
pub(crate) use device::test_gpu;
pub(crate) use failure::Mishap;
pub(crate) use kernel::{Constants, Kernel};
pub(crate) use layout::{Fixed3, Layout, WgslType, gpu_struct};
pub(crate) use memory::{Buffer, Texture};
pub(crate) use readback::Readback;
pub(crate) use timer::Timer;
