//! What a user sets: the settings, and scene files that hold them.

#[cfg(feature = "export")]
pub(crate) mod changes;
mod colour;
mod declare;
#[cfg(test)]
mod edit_tests;
pub(crate) mod edits;
mod entries;
mod features;
mod files;
mod hosts;
mod landforms;
mod life;
mod look;
mod migrate;
mod points;
pub(crate) mod polyline;
mod presets;
mod read;
#[cfg(feature = "viewer")]
mod rewrite;
mod rock;
mod settings;
mod shared;
pub(crate) mod strokes_file;
#[cfg(test)]
mod tests;
mod value;
pub(crate) mod viewpoints;
mod windows_paths;
mod write;

pub(crate) use colour::Colour;
pub(crate) use declare::Group;
#[cfg(feature = "viewer")]
pub(crate) use declare::{Setting, Value};
#[cfg(feature = "cli")]
pub(crate) use entries::MAX_MAP_SIZE;
pub(crate) use entries::{
    Billboard, Datum, MAX_BILLBOARDS, MAX_LAYERS, SpriteLayer, SpriteMap, SpriteNoise, Stand,
    state_name,
};
pub(crate) use features::FromGeometry;
pub(crate) use files::{
    AUTO_AXES, ElevationFile, MAX_ELEVATION_FILES, Map, Protect, Space, TileExtent, TrainedModel,
};
pub(crate) use life::{Kind, MAX_SPECIES, Plants, Species};
pub(crate) use look::{Atmosphere, Materials, Projection, Toggle};
pub(crate) use points::Point;
pub(crate) use presets::{PRESETS, preset};
pub(crate) use rock::{ROCK_TYPES, RockType};
pub use settings::Technique;
pub(crate) use settings::{DisplacementLayer, Settings, VectorSource};
pub(crate) use shared::{Shared, SharedList};
pub(crate) use value::set_key;
pub(crate) use viewpoints::{Bookmark, Camera, Layer, Pose};

use crate::formats::raster::HeightArray;
use crate::formats::text::read_text;
use crate::names::same_name;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// The newest scene format that this build reads, and the one it writes.
const FORMAT_VERSION: i64 = 2;

/// A planet's description: its settings, elevation files, edits, species, billboards and bookmarks. Always valid.
///
/// The default is the `earth` preset. Keys are those of a scene file:
///
/// ```
/// let mut scene = overhang::Scene::default();
/// scene.set("displacement.technique", "vector")?;
/// scene.set("displacement.vector.amplitude_m", 12.5)?;
/// assert!(scene.set("planet.radius_m", -1).is_err());
/// # Ok::<(), overhang::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub(crate) settings: Settings,
    pub(crate) elevation: Vec<ElevationFile>,
    pub(crate) edits: edits::Edits,
    pub(crate) billboards: Vec<Billboard>,
    pub(crate) bookmarks: Vec<Bookmark>,
    pub(crate) species: Vec<Species>,
    pub(crate) names_technique: NamesTechnique,
}

/// Whether the user has chosen the technique. It decides only what a later map does to it, so two
/// scenes that differ in nothing else are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NamesTechnique(bool);

impl PartialEq for NamesTechnique {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

const TECHNIQUE_KEY: &str = "displacement.technique";

impl Scene {
    /// With default displacement and rock, but for the rock's type and `small_walls`.
    pub(crate) fn with_usual_displacement(&self) -> Self {
        let (mut scene, own) = (self.clone(), &self.settings);
        let small_walls = own.displacement.small_walls;
        scene.settings.displacement = settings::Displacement { small_walls, ..Default::default() };
        scene.settings.rock = rock::Rocks { r#type: own.rock.r#type, ..Default::default() };
        scene
    }

    /// The preset of this name (`earth`, `canyon`, `alpine`, `mars` or `moon`), or else
    /// the scene file at this path.
    ///
    /// # Errors
    /// If the file cannot be read, or holds an unknown key, a value out of range, or a path on
    /// another machine than its own.
    pub fn open(preset_or_file: impl AsRef<Path>) -> Result<Self> {
        let path = preset_or_file.as_ref();
        if let Some(preset) = path.to_str().and_then(preset) {
            return preset;
        }
        if path.extension().is_none() && !path.exists() {
            let names = PRESETS.map(|(name, _)| name).join(", ");
            return Err(Error::file(
                path,
                format!("no such scene file or preset; the presets are {names}"),
            ));
        }
        Self::from_text(&read_text(path, "the scene")?, path)
    }

    /// Sets one key, to a value spelled as in a scene file. Names need no quotes. `elevation.KEY`
    /// is a key of the last elevation file, and `elevation.1.KEY` one of the first. Until a
    /// technique is named, the scene uses that of its map.
    ///
    /// # Errors
    /// If the key is unknown or the value does not fit it. The scene is then unchanged.
    pub fn set(&mut self, key: &str, value: impl ToString) -> Result<()> {
        let Some((_, rest)) = key.split_once('.').filter(|key| same_name(key.0, "elevation"))
        else {
            let mapped = self.settings.displacement.mapped_techniques();
            set_key(&mut self.settings, key, &value.to_string())?;
            self.names_technique.0 |= same_name(key, TECHNIQUE_KEY);
            if self.settings.displacement.mapped_techniques() != mapped {
                self.follow_map();
            }
            return Ok(());
        };
        let count = self.elevation.len();
        let numbered = rest.split_once('.').and_then(|(n, name)| Some((n.parse().ok()?, name)));
        let (number, name): (usize, _) = numbered.unwrap_or((count, rest));
        let entry = self.elevation.get_mut(number.wrapping_sub(1)).ok_or_else(|| {
            Error::Invalid(format!("cannot set `{key}`: the scene has {count} elevation file(s)"))
        })?;
        let mut changed = entry.clone();
        let key = format!("elevation.{name}");
        value::set_key_in(("elevation", &mut changed), &key, &value.to_string())?;
        changed.check().map(|()| *entry = changed).map_err(Error::Invalid)
    }

    /// With no technique named, takes that of the only one that has a map.
    fn follow_map(&mut self) {
        let displacement = &mut self.settings.displacement;
        if let ([only], false) = (&displacement.mapped_techniques()[..], self.names_technique.0) {
            displacement.technique = *only;
        }
    }

    /// Lays an elevation file over the terrain, and over earlier files. It is read when a
    /// [`Planet`](crate::Planet) is made from the scene.
    ///
    /// ```
    /// let mut scene = overhang::Scene::default();
    /// scene.add_elevation("tile.r16");
    /// scene.set("elevation.width_m", 4000)?;
    /// scene.set("elevation.height_m", 1200)?;
    /// # Ok::<(), overhang::Error>(())
    /// ```
    pub fn add_elevation(&mut self, file: impl Into<PathBuf>) {
        self.elevation.push(ElevationFile::new(file));
    }

    /// The same for heights in metres that are in memory. They need `elevation.width_m`.
    ///
    /// ```
    /// let mut scene = overhang::Scene::default();
    /// scene.add_heights(overhang::HeightArray::new([2, 2], vec![10.0, 20.0, 30.0, 40.0])?);
    /// scene.set("elevation.width_m", 100)?;
    /// # Ok::<(), overhang::Error>(())
    /// ```
    pub fn add_heights(&mut self, heights: HeightArray) {
        let (array, scale_m) = (Some(heights), Some(1.0));
        self.elevation.push(ElevationFile { array, scale_m, ..ElevationFile::new("<heights>") });
    }

    /// What its camera shows.
    pub fn layer(&self) -> Layer {
        self.settings.camera.layer
    }

    /// The radius of the sea-level sphere.
    pub fn radius_m(&self) -> f64 {
        self.settings.planet.radius_m
    }

    /// Every file that the scene names.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        self.clone().each_path(|path| files.push(path.clone()));
        files
    }

    /// The scene with paths that hold wherever it is saved.
    pub(crate) fn with_absolute_paths(mut self) -> Self {
        self.each_path(|path| *path = std::path::absolute(&path).unwrap_or(path.clone()));
        self
    }

    /// Lends the path of every file that it names.
    pub(crate) fn each_path(&mut self, mut visit: impl FnMut(&mut PathBuf)) {
        let no_file = ["", crate::formats::rsi::BUILTIN].map(Path::new);
        self.each_setting(&mut |setting| match setting.value {
            declare::Value::Path(path) if !no_file.contains(&path.as_path()) => visit(path),
            _ => {}
        });
    }

    /// Lends every setting, those in lists too, but for the edits that name no file.
    fn each_setting(&mut self, visit: declare::Visitor) {
        self.settings.each(visit);
        self.elevation.iter_mut().for_each(|entry| entry.each(visit));
        self.edits.each_with_a_file(visit);
        self.species.iter_mut().for_each(|entry| entry.each(visit));
        for billboard in &mut self.billboards {
            billboard.stand.each(visit);
            billboard.layers.iter_mut().for_each(|layer| layer.each(visit));
        }
    }
}
