//! The device that jobs and the refiner work on.

use crate::gpu::DeviceError;
use crate::sync::lock;
use crate::{Gpu, Planet, Result};
use std::sync::Mutex;

/// At most two sets of files are on screen at once: the edited scene's and the pinned one's.
const KEPT_MIRRORS: usize = 2;

/// A device runs one submission at a time, and a software one can take seconds over each. So there,
/// the window, the render thread and the background each have their own.
pub struct BackgroundDevice {
    is_separate: bool,
    /// Planets on the separate device, newest first, by the revision of their originals' files.
    mirrors: Mutex<Vec<(u64, Planet)>>,
}

impl BackgroundDevice {
    pub fn new(is_separate: bool) -> Self {
        Self { is_separate, mirrors: Mutex::default() }
    }

    /// The same planet on this device.
    pub fn mirror(&self, planet: &Planet) -> Result<Planet> {
        if !self.is_separate {
            return Ok(planet.clone());
        }
        let (files, known) = (planet.surface().files.revision, lock(&self.mirrors).clone());
        let mut mirror = match (known.iter().find(|mirror| mirror.0 == files), known.first()) {
            (Some((_, same)), _) => same.clone(),
            (None, Some((_, other))) => Planet::new(other.gpu(), planet.scene())?,
            (None, None) => Planet::new(&Gpu::new()?, planet.scene())?,
        };
        mirror.set_scene(planet.scene())?;
        mirror.views = planet.views.clone();
        let mut mirrors = lock(&self.mirrors);
        // Two threads may each have opened the first device, and a renderer works with only one.
        if mirrors.first().is_some_and(|first| !first.1.gpu().is_same_device(mirror.gpu())) {
            drop(mirrors);
            return self.mirror(planet);
        }
        mirrors.retain(|other| other.0 != files);
        mirrors.insert(0, (files, mirror.clone()));
        mirrors.truncate(KEPT_MIRRORS);
        Ok(mirror)
    }

    pub fn device_error(&self) -> Option<DeviceError> {
        lock(&self.mirrors).first()?.1.gpu().device_error()
    }

    pub fn own_memory_mib(&self) -> f64 {
        lock(&self.mirrors).first().map_or(0.0, |first| first.1.gpu().allocated_mib())
    }
}
