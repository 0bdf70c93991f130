//! Copies of a planet, for other threads and other devices.

use super::planet::{FoundViews, Planet};
use super::scene_files::SceneFiles;
use crate::{Gpu, Result, Scene};

/// A planet as it stood. It holds the files as they were read, whatever has become of them on disk.
#[derive(Clone)]
pub struct Blueprint {
    pub gpu: Gpu,
    pub scene: Scene,
    files: SceneFiles,
    files_revision: u64,
    found_views: FoundViews,
}

impl Planet {
    pub(crate) fn blueprint(&self) -> Blueprint {
        Blueprint {
            gpu: self.gpu.clone(),
            scene: self.scene.clone(),
            files: self.files.clone(),
            files_revision: self.files_revision,
            found_views: self.found_views.clone(),
        }
    }

    /// Spares one of the two a search, if they have one base surface.
    pub(crate) fn share_views_with(&mut self, other: &Blueprint) {
        if self.has_base_of(&other.scene.settings, &other.files) {
            self.found_views = other.found_views.clone();
        }
    }

    /// Becomes the blueprint's planet if that has the same files, and says whether it has.
    /// Renderers then keep what chunks they can.
    pub(crate) fn catch_up(&mut self, blueprint: &Blueprint) -> Result<bool> {
        if self.files_revision != blueprint.files_revision {
            return Ok(false);
        }
        self.set_scene(&blueprint.scene)?;
        self.found_views = blueprint.found_views.clone();
        Ok(true)
    }
}

impl Blueprint {
    /// On another device, the files are read again.
    pub fn build(&self, gpu: &Gpu) -> Result<Planet> {
        let mut planet = match gpu.is_same_device(&self.gpu) {
            true => Planet::with_files(gpu, &self.scene, self.files.clone())?,
            false => Planet::new(gpu, &self.scene)?,
        };
        (planet.files_revision, planet.found_views) =
            (self.files_revision, self.found_views.clone());
        Ok(planet)
    }

    pub fn has_files_of(&self, other: &Self) -> bool {
        self.files_revision == other.files_revision
    }
}
