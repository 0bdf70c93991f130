//! What became of a device.

use crate::{Error, Result};
use std::sync::{Arc, OnceLock};

/// A failure that a new device may not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceError {
    Lost,
    OutOfMemory,
}

/// The first error that the device reported; later ones only follow from it.
#[derive(Default)]
pub struct Failure(OnceLock<(Option<DeviceError>, String)>);

impl Failure {
    pub fn listen_to(self: &Arc<Self>, device: &wgpu::Device) {
        let (on_error, on_loss) = (Arc::clone(self), Arc::clone(self));
        device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => on_error.run_out_of_memory(),
            other => on_error.record(None, format!("the GPU failed: {other}")),
        }));
        device.set_device_lost_callback(move |_, cause| match cause.contains("memory") {
            true => on_loss.run_out_of_memory(),
            false => on_loss.lose(&cause),
        });
    }

    pub fn lose(&self, cause: &str) {
        self.record(Some(DeviceError::Lost), format!("the GPU's device was lost: {cause}"));
    }

    pub fn run_out_of_memory(&self) {
        let advice = "the GPU is out of memory; try a smaller size, a lower quality, `render --tiles`, or fewer or smaller files";
        self.record(Some(DeviceError::OutOfMemory), advice.to_owned());
    }

    fn record(&self, device_error: Option<DeviceError>, message: String) {
        self.0.get_or_init(|| (device_error, message));
    }

    #[cfg(feature = "viewer")]
    pub fn device_error(&self) -> Option<DeviceError> {
        self.0.get()?.0
    }

    pub fn check(&self) -> Result<()> {
        self.0.get().map_or(Ok(()), |(_, message)| Err(Error::Gpu(message.clone())))
    }
}
