//! Going on after a device is lost or out of memory. The document is on the CPU, so it is untouched:
//! the stage starts again on a new device, with the same camera.

use super::errands::Errands;
use super::session::Session;
use super::stage::{Opening, Stage};
use crate::camera::Viewpoint;
use crate::gpu::Mishap;
use crate::{Gpu, Result};

/// With no finished picture between them. Running out of memory takes four to reach the least quality.
const MOST_REVIVALS: u32 = 6;

impl Session {
    pub fn mishap(&self) -> Option<Mishap> {
        self.opening.gpu.mishap().or_else(|| self.opening.studio.mishap())
    }

    /// With no `gpu`, it draws on devices of its own.
    pub fn revive(&mut self, gpu: Option<&Gpu>, mishap: Mishap) -> Result<()> {
        self.revivals += 1;
        if self.revivals > MOST_REVIVALS {
            self.document.keep_safe(self.camera())?;
            self.opening.gpu.check()?;
        }
        let Opening { mut scene, mut viewpoint, mut fov_deg, .. } = self.opening.clone();
        if let Some(frame) = &self.frame {
            (scene, viewpoint, fov_deg) =
                (frame.blueprint.scene.clone(), Viewpoint::of_camera(&self.camera()), None);
        }
        self.opening = Opening::new(gpu, scene, viewpoint, fov_deg)?;
        self.errands = Errands::new(self.opening.studio.clone(), &self.wake);
        self.forget_stage();
        self.stage = Stage::start(self.opening.clone(), &self.wake);

        let news = match (mishap, self.options.quality.lower()) {
            (Mishap::Lost, _) => "The GPU was reset. Your edits are kept.".to_owned(),
            (Mishap::OutOfMemory, Some(lower)) => {
                self.options.quality = lower;
                format!("The GPU ran out of memory, so the quality is lowered to {lower}.")
            }
            (Mishap::OutOfMemory, None) => {
                self.resolution /= 2.0;
                "The GPU ran out of memory, so the resolution is halved.".to_owned()
            }
        };
        log::warn!("{news}");
        self.tell(news);
        Ok(())
    }
}
