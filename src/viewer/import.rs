//! What a dropped image or sprite can be used for, and adding it to the scene as that.

use crate::formats::has_extension;
use crate::formats::raster::extensions::{DEM_EXTENSIONS, PICTURE_EXTENSIONS, RAW_EXTENSIONS};
use crate::formats::raster::{RasterFile, RasterLayout};
use crate::formats::rsi::Rsi;
use crate::scene::{ElevationFile, MAX_ELEVATION_FILES, SpriteLayer};
use crate::{Error, Result, Scene, Technique};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Tile,
    Dem,
    Map,
    Mask,
    Billboard,
    SpriteMap,
    Edited,
}

#[derive(Clone)]
pub struct Import {
    pub file: PathBuf,
    pub roles: Vec<Role>,
    pub role: Role,
    pub width_m: f64,
    pub height_m: f64,
    /// The names of an RSI's states.
    pub states: Vec<String>,
    pub state: usize,
}

/// What an import leaves for the session to do.
pub enum Imported {
    Done,
    Billboard(SpriteLayer),
    /// An RSI and its state, for the sprite tab.
    MapToEdit(PathBuf, String),
}

impl Import {
    pub fn new(file: &Path) -> Result<Self> {
        use Role::*;
        let named = |extensions: &[&str]| extensions.iter().any(|one| has_extension(file, one));
        let (roles, states) = match () {
            () if file.is_dir() => (
                vec![Billboard, SpriteMap, Edited],
                Rsi::open(file)?.meta.states.into_iter().map(|state| state.name).collect(),
            ),
            () if named(&DEM_EXTENSIONS) => (vec![Dem], Vec::new()),
            () if named(&["tif", "tiff"]) => (vec![Dem, Tile, Map, Mask], Vec::new()),
            () if named(&["png"]) || named(&PICTURE_EXTENSIONS) => {
                (vec![Tile, Dem, Map, Mask, Billboard], Vec::new())
            }
            () if named(&["exr", "npy"]) => (vec![Tile, Dem, Map], Vec::new()),
            () if named(&RAW_EXTENSIONS) => (vec![Tile, Dem], Vec::new()),
            () => {
                return Err(Error::file(
                    file,
                    "is not a scene, an elevation file, a map, a shader, an RSI or a flight",
                ));
            }
        };
        let is_placed = RasterFile::read_header(file, RasterLayout::default())
            .is_ok_and(|header| header.georeference.is_some());
        Ok(Self {
            file: file.to_owned(),
            role: if is_placed { Dem } else { roles[0] },
            roles,
            width_m: 4000.0,
            height_m: 1200.0,
            states,
            state: 0,
        })
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<Imported> {
        let state = self.states.get(self.state).cloned().unwrap_or_default();
        match self.role {
            Role::Tile | Role::Dem if scene.elevation.len() >= MAX_ELEVATION_FILES => {
                return Err(Error::Invalid(format!(
                    "a scene has at most {MAX_ELEVATION_FILES} elevation files"
                )));
            }
            Role::Dem => scene.add_elevation(&self.file),
            Role::Tile => {
                let mut entry = ElevationFile {
                    height_m: Some(self.height_m),
                    ..ElevationFile::new(&self.file)
                };
                entry.tile.0.width_m = Some(self.width_m);
                scene.elevation.push(entry);
            }
            Role::Map => {
                let layer = match scene.settings.displacement.technique {
                    Technique::SeparateAxis => "separate_axis.x".to_owned(),
                    other => other.to_string(),
                };
                set_file(scene, &format!("displacement.{layer}.map.file"), &self.file)?;
            }
            Role::Mask => set_file(scene, "protect.file", &self.file)?,
            Role::SpriteMap => {
                let map = &mut scene.settings.displacement.sprite_map;
                (map.file, map.state) = (self.file.clone(), state);
            }
            Role::Billboard => {
                let layer =
                    SpriteLayer { sprite: self.file.clone(), state, ..SpriteLayer::default() };
                return Ok(Imported::Billboard(layer));
            }
            Role::Edited => return Ok(Imported::MapToEdit(self.file.clone(), state)),
        }
        Ok(Imported::Done)
    }
}

pub fn set_file(scene: &mut Scene, key: &str, file: &Path) -> Result<()> {
    scene.set(key, toml_edit::Value::from(file.to_string_lossy().as_ref()))
}
