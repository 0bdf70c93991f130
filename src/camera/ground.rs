//! How low a camera may go.

use super::heightfield::Heightfield;
use crate::terrain::Terrain;
use crate::{Place, Result};
use glam::{DVec2, DVec3};

/// The height of the ground without its displacement.
pub fn base_altitude_m(terrain: &Terrain, place: Place) -> Result<f64> {
    Ok(Heightfield::new(terrain, place, 2, 0.01)?.altitude_m(DVec2::ZERO))
}

/// No named view goes below this altitude: the sea's, if there is one where they are.
pub fn view_floor_m(terrain: &Terrain) -> f64 {
    floor_at_m(terrain, terrain.surface.region().map_or(DVec3::X, |region| region.centre.up()))
}

pub fn floor_at_m(terrain: &Terrain, up: DVec3) -> f64 {
    if terrain.surface.has_sea_under(up) { 0.0 } else { -terrain.surface.radius_m }
}
