//! All that decides the network.

use super::cell::{Level, ROOT};
use glam::DVec3;
use std::sync::Arc;

/// The finest cells are between this and twice this, at the middle of a face.
const FINEST_CELL_M: f64 = 40.0;

#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub seed: u32,
    /// At least 100 km: a smaller planet is that one, shrunk.
    pub radius_m: f64,
    pub land_share: f32,
    pub ocean_depth_m: f32,
    pub mountains: Landform,
    pub canyons: Landform,
    pub mesas: Landform,
    pub hills: Landform,
    pub cliff_coast_share: f32,
    pub rain: f32,
    pub lakes: f32,
    pub glaciers: f32,
    pub surveys: Surveys,
    /// Takes their heights to the network's.
    pub survey_scale: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Landform {
    pub share: f32,
    pub height_m: f32,
    /// About the distance between its main valleys.
    pub wavelength_m: f32,
}

/// An elevation file. Lengths along the ground are in the planet's radius, and heights in true metres.
pub struct Survey {
    pub centre: DVec3,
    /// From there to the end of its blend into the land around.
    pub reach: f64,
    /// The mean height of its edge, and the standard deviation of those inside.
    pub level_m: f32,
    pub relief_m: f32,
    /// Whether the sea stays out of it, however low it lies.
    pub is_dry: bool,
    pub pixel: f64,
    /// For a coarse file.
    pub sound: Option<Box<Sounder>>,
}

/// Gives a file's height in a direction, and its share of the relief there.
pub type Sounder = dyn Fn(DVec3) -> Option<[f32; 2]> + Send + Sync;

/// From the bottom up. Two are equal only if they are one.
#[derive(Clone, Default)]
pub struct Surveys(pub Arc<[Survey]>);

impl PartialEq for Surveys {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.is_empty() && other.0.is_empty()
    }
}

impl Recipe {
    pub fn finest(&self) -> Level {
        self.level_for(0.0)
    }

    /// The coarsest level whose cells are no larger than this, or else the finest that there is.
    pub fn level_for(&self, cell_m: f64) -> Level {
        let fits = |level: &Level| level.cell_m(self.radius_m) <= cell_m.max(2.0 * FINEST_CELL_M);
        (ROOT.0..).map(Level).find(fits).unwrap_or(ROOT)
    }
}
