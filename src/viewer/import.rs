//! What a dropped image or sprite can be used for, and adding it to the scene as that.

use super::editing::{Drawn, DrawnId};
use crate::formats::has_extension;
use crate::formats::raster::extensions::{DEM_EXTENSIONS, PICTURE_EXTENSIONS, RAW_EXTENSIONS};
use crate::formats::raster::{RasterFile, RasterLayout};
use crate::formats::rsi::Rsi;
use crate::formats::text::read_text;
use crate::scene::edits::{Edits, Region};
use crate::scene::{ElevationFile, FromGeometry, MAX_ELEVATION_FILES, SharedList, SpriteLayer};
use crate::{Error, Place, Result, Scene, Technique};
use std::path::{Path, PathBuf};

/// The side of the square that a dropped model runs over, where no file gives it one.
const DROPPED_MODEL_M: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Tile,
    Dem,
    Map,
    Mask,
    RegionMask,
    Roads,
    Cliffs,
    Regions,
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
    /// The first of its regions, cliffs or roads.
    Drawn(DrawnId),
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
            () if is_geojson(file) => (vec![Roads, Cliffs, Regions], Vec::new()),
            () if named(&DEM_EXTENSIONS) => (vec![Dem], Vec::new()),
            () if named(&["tif", "tiff"]) => (vec![Dem, Tile, Map, Mask, RegionMask], Vec::new()),
            () if named(&["png"]) || named(&PICTURE_EXTENSIONS) => {
                (vec![Tile, Dem, Map, Mask, RegionMask, Billboard], Vec::new())
            }
            () if named(&["exr", "npy"]) => (vec![Tile, Dem, Map], Vec::new()),
            () if named(&RAW_EXTENSIONS) => (vec![Tile, Dem], Vec::new()),
            () => {
                return Err(Error::file(
                    file,
                    "is not a scene, an elevation file, a map, a model, a shader, GeoJSON, an RSI or a flight",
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
            Role::RegionMask => {
                let region = Region { mask: self.file.clone(), ..Region::default() };
                return Drawn::Region(region).put(None, scene).map(Imported::Drawn);
            }
            Role::Roads => {
                return self.add_features(scene, |edits| &mut edits.roads, DrawnId::Road);
            }
            Role::Cliffs => {
                return self.add_features(scene, |edits| &mut edits.cliffs, DrawnId::Cliff);
            }
            Role::Regions => {
                return self.add_features(scene, |edits| &mut edits.regions, DrawnId::Region);
            }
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

    /// Their points are copied in, so that handles can move them.
    fn add_features<T: FromGeometry>(
        &self,
        scene: &mut Scene,
        list: fn(&mut Edits) -> &mut SharedList<T>,
        id: fn(usize) -> DrawnId,
    ) -> Result<Imported> {
        let (mut edits, radius_m) = (scene.edits.clone(), scene.radius_m());
        let first = list(&mut edits).len();
        list(&mut edits)
            .extend(T::default().of_file(&self.file, radius_m)?.into_iter().map(Into::into));
        edits.check_totals(radius_m).map_err(|cause| Error::file(&self.file, cause))?;
        scene.edits = edits;
        Ok(Imported::Drawn(id(first)))
    }
}

/// A flight is a `.json` file too, but has no coordinates.
pub fn is_geojson(file: &Path) -> bool {
    let has_coordinates =
        || read_text(file, "a file").is_ok_and(|text| text.contains("\"coordinates\""));
    has_extension(file, "geojson") || has_extension(file, "json") && has_coordinates()
}

pub fn set_file(scene: &mut Scene, key: &str, file: &Path) -> Result<()> {
    scene.set(key, toml_edit::Value::from(file.to_string_lossy().as_ref()))
}

/// It keeps the area of the model before it. With none, and no elevation file, it runs around `here`.
pub fn add_model(scene: &mut Scene, file: &Path, here: Option<Place>) -> Result<()> {
    let model = &mut scene.settings.displacement.model;
    if model.at.is_none() && scene.elevation.is_empty() {
        model.at = here.map(|place| [place.lat_deg(), place.lon_deg()]);
        model.width_m.get_or_insert(DROPPED_MODEL_M);
    }
    set_file(scene, "displacement.model.file", file)
}
