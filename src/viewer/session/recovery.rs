//! Going on after a device is lost or out of memory. The document is on the CPU, so it is untouched:
//! the render thread starts again on a new device, with the same camera.

use super::state::Session;
use crate::camera::Viewpoint;
use crate::gpu::DeviceError;
use crate::viewer::jobs::Jobs;
use crate::viewer::render_thread::{RenderClient, RenderSetup};

use crate::{Gpu, Result};

/// With no finished picture between them. Running out of memory takes four to reach the least quality.
const MOST_RECOVERIES: u32 = 6;

impl Session {
    /// With no `gpu`, it draws on devices of its own.
    pub fn recover(&mut self, gpu: Option<&Gpu>, device_error: DeviceError) -> Result<()> {
        self.recoveries += 1;
        if self.recoveries > MOST_RECOVERIES {
            self.document.autosave(self.camera())?;
            self.renderer.setup.gpu.check()?;
        }
        let RenderSetup { mut scene, mut viewpoint, mut fov_deg, .. } = self.renderer.setup.clone();
        if let Some(frame) = self.renderer.frame() {
            (scene, viewpoint, fov_deg) =
                (frame.planet.scene().clone(), Viewpoint::of_camera(&self.camera()), None);
        }
        let setup = RenderSetup::new(gpu, scene, viewpoint, fov_deg)?;
        self.jobs = Jobs::new(&setup.background, &self.wake);
        self.renderer = RenderClient::start(setup, &self.wake);
        (self.tools.recording, self.display.frozen) = (false, false);
        self.viewport.forget_render_thread();
        self.editor.forget_render_thread();
        let news = match (device_error, self.display.options.quality.lower()) {
            (DeviceError::Lost, _) => "The GPU was reset. Your edits are kept.".to_owned(),
            (DeviceError::OutOfMemory, Some(lower)) => {
                self.display.options.quality = lower;
                format!("The GPU ran out of memory, so the quality is lowered to {lower}.")
            }
            (DeviceError::OutOfMemory, None) => {
                self.display.resolution /= 2.0;
                "The GPU ran out of memory, so the resolution is halved.".to_owned()
            }
        };
        log::warn!("{news}");
        self.notices.tell(news);
        Ok(())
    }
}
