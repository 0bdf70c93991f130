//! A scene as a command line or a script asks for it: a preset or a file, with files and settings over that.

use crate::elevation::{alien_radius_m, is_same_body};
use crate::formats::raster::HeightArray;
use crate::formats::raster::extensions::is_named_as_terrain;
use crate::scene::{PRESETS, Pose};
use crate::{Error, Result, Scene};
use std::path::{Path, PathBuf};

/// What the program's scene options say.
///
/// ```
/// let mut source = overhang::SceneSource::default();
/// source.scene = Some("canyon".into());
/// source.settings.push(("planet.seed".into(), "7".into()));
/// let scene = source.load()?;
/// # Ok::<(), overhang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneSource {
    /// As for [`Scene::open`]. With none it is `earth`, unless the first elevation file maps another body.
    pub scene: Option<PathBuf>,
    /// Files to lay over it.
    pub elevation: Vec<PathBuf>,
    /// And heights to lay over those.
    pub heights: Option<HeightArray>,
    /// Keys and values for [`Scene::set`], in order.
    pub settings: Vec<(String, String)>,
}

impl SceneSource {
    /// Reads the scene, and changes it. It logs a warning of any setting that can have no effect.
    ///
    /// # Errors
    /// As [`Scene::open`] and [`Scene::set`].
    pub fn load(&self) -> Result<Scene> {
        let scene = self.applied_to(match (&self.scene, self.elevation.first()) {
            (Some(file), _) if is_named_as_terrain(file) => {
                let cause = format!("{0} is no scene; write `--elevation {0}`", file.display());
                return Err(Error::Invalid(cause));
            }
            (Some(file), _) => Scene::open(file)?,
            (None, Some(file)) => planet_of(file)?,
            (None, None) => Scene::default(),
        })?;
        let displacement = &scene.settings.displacement;
        let mapped = displacement.mapped_techniques();
        if let Some(other) = mapped.first().filter(|_| !mapped.contains(&displacement.technique)) {
            log::warn!(
                "the map is on the layer of {other}, but the technique is {}",
                displacement.technique
            );
        }
        let pose = scene.settings.camera.pose.0;
        if pose.at.is_none() && pose != Pose::default() {
            log::warn!(
                "the scene's camera is unused without `camera.at`; --fov and --time-of-day work in any view"
            );
        }
        Ok(scene)
    }

    /// Makes its changes to another scene than its own. One that becomes another planet loses its camera, which might be inside a mountain.
    ///
    /// # Errors
    /// As [`Scene::set`].
    pub fn applied_to(&self, mut scene: Scene) -> Result<Scene> {
        let before = (scene.settings.planet, scene.elevation.len());
        let assign =
            |scene: &mut Scene| self.settings.iter().try_for_each(|(key, to)| scene.set(key, to));
        self.elevation.iter().for_each(|file| scene.add_elevation(file));
        self.heights.iter().for_each(|heights| scene.add_heights(heights.clone()));
        assign(&mut scene)?;
        if (scene.settings.planet, scene.elevation.len()) != before {
            scene.settings.camera.pose = Default::default();
            assign(&mut scene)?;
        }
        Ok(scene)
    }
}

/// For a file that comes with no scene: Earth, unless it maps another body.
pub fn planet_of(file: &Path) -> Result<Scene> {
    let Some(radius_m) = alien_radius_m(file) else { return Ok(Scene::default()) };
    let mut presets = PRESETS.iter().filter_map(|(name, _)| Scene::open(name).ok());
    match presets.find(|preset| is_same_body(preset.radius_m(), radius_m)) {
        Some(preset) => Ok(preset),
        None => Scene::open("moon")
            .and_then(|mut airless| airless.set("planet.radius_m", radius_m).map(|()| airless)),
    }
}
