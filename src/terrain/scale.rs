//! How landforms, cliffs and lattices shrink on a small planet.

use super::shared::SCALE_RATIO_LOG2;
use crate::scene::Settings;

/// Below this radius continents and mountains shrink with the planet.
const FULL_RELIEF_RADIUS_M: f64 = 100_000.0;
/// Below this radius cliffs and displacement do too.
const FULL_CLIFFS_RADIUS_M: f64 = 12_000.0;
/// The cell of the lattice that the base surface is interpolated from up close.
const GROUND_CELL_M: f64 = 4.0;

pub fn relief_scale(radius_m: f64) -> f64 {
    (radius_m / FULL_RELIEF_RADIUS_M).min(1.0)
}

pub fn cliff_scale(radius_m: f64) -> f64 {
    (radius_m / FULL_CLIFFS_RADIUS_M).min(1.0)
}

pub fn ground_cell_log2(radius_m: f64) -> i32 {
    (GROUND_CELL_M * cliff_scale(radius_m)).log2().round() as i32
}

/// Of the guide for the largest walls. Much finer, and its normals would cross within one displacement.
pub fn guide_cell_log2(radius_m: f64) -> i32 {
    ground_cell_log2(radius_m) + SCALE_RATIO_LOG2 as i32
}

/// A tile holds a whole number of wavelengths. The cap keeps 14 octaves within 32 bits.
pub fn cells_in_tile(settings: &Settings, wavelength_m: f64) -> u32 {
    (f64::from(settings.noise.tile_m) / wavelength_m).round().clamp(1.0, 131_072.0) as u32
}
