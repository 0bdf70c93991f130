//! What to export, and the options of the library that follow from it.

use crate::bake::{Bake, BakeOptions};
use crate::export::level::LevelOptions;
use crate::export::{AreaOptions, Engine, Export, ExportOptions, Level, Pieces, Site};
use crate::{Planet, Result, Scene};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Mesh,
    Level,
    Maps,
}

#[derive(Clone, Copy)]
pub struct Choices {
    pub product: Product,
    pub is_footprint: bool,
    pub extent_m: f64,
    /// `None` is what the command takes when it is not told.
    pub spacing_m: Option<f64>,
    pub triangles: Option<u32>,
    pub textures: Option<u32>,
    pub simplify_m: Option<f64>,
    pub weights: bool,
    pub tiles: u32,
    pub cliffs_only: bool,
    pub engine: Engine,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            product: Product::Mesh,
            is_footprint: false,
            extent_m: AreaOptions::USUAL_EXTENT_M,
            spacing_m: None,
            triangles: None,
            textures: None,
            simplify_m: None,
            weights: false,
            tiles: 1,
            cliffs_only: false,
            engine: Engine::default(),
        }
    }
}

impl Choices {
    /// `site` is where a square would lie.
    pub fn area(&self, site: Site) -> AreaOptions {
        let (site, extent_m) = match self.is_footprint {
            true => (Site::Footprint { from_sea_level: false }, None),
            false => (site, Some(self.extent_m)),
        };
        AreaOptions { site, extent_m, spacing_m: self.spacing_m, size: None }
    }

    /// Along a side.
    pub fn tiles(&self) -> u32 {
        let is_whole =
            self.product == Product::Maps || self.product == Product::Mesh && self.cliffs_only;
        if is_whole { 1 } else { self.tiles }
    }

    /// All that needs no planet and no file.
    pub fn check(&self) -> Result<()> {
        match self.product {
            Product::Level => self.level(Site::Camera).check(),
            Product::Mesh | Product::Maps => self.area(Site::Camera).grid(self.tiles()).map(drop),
        }
    }

    /// Fails at once if its files could not be written. Returns the long work.
    pub fn plan(&self, path: &Path, scene: &Scene, site: Site) -> Result<Work> {
        Ok(match self.product {
            Product::Mesh => {
                let export = Export::new(path, scene, &self.mesh(site))?;
                Box::new(move |planet| export.write(planet))
            }
            Product::Level => {
                let level = Level::new(path, scene, &self.level(site))?;
                Box::new(move |planet| level.write(planet))
            }
            Product::Maps => {
                let options = BakeOptions { area: self.area(site), ..BakeOptions::default() };
                let bake = Bake::new(path, scene, &options)?;
                Box::new(move |planet| bake.write(planet))
            }
        })
    }

    fn mesh(&self, site: Site) -> ExportOptions {
        ExportOptions {
            area: self.area(site),
            pieces: if self.cliffs_only { Pieces::Walls } else { Pieces::Tiles(self.tiles) },
            simplify_m: self.simplify_m.filter(|_| self.triangles.is_none()),
            triangles: self.triangles,
            textures: self.textures,
            weights: self.weights && self.textures.is_some(),
            ..ExportOptions::default()
        }
    }

    fn level(&self, site: Site) -> LevelOptions {
        let Self { engine, triangles, textures, weights, tiles, .. } = *self;
        let (area, tiles) = (self.area(site), Some(tiles));
        LevelOptions { engine, area, triangles, textures, weights, tiles, ..Default::default() }
    }
}

pub type Work = Box<dyn FnOnce(&Planet) -> Result<()> + Send>;
