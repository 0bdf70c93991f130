//! Many steep places, for a set of baked patches.

use super::ground::view_floor_m;
use super::probes::{ProbePoint, best_places, by_turns, is_scouted};
use crate::drainage::Sought;
use crate::terrain::Terrain;
use crate::{Place, Result};

/// 45 degrees, where the default mask is well open.
const STEEP: f64 = 1.0;
/// These come a district at a time, and so many give two dozen districts to choose from.
const LEAST_SCOUTED_PROBES: usize = 1000;

/// The centres of up to `count` squares that have walls on dry land and do not overlap: the steepest of each district first.
pub fn steep_places(terrain: &Terrain, count: usize, extent_m: f64) -> Result<Vec<Place>> {
    let (floor_m, radius_m) = (view_floor_m(terrain), terrain.surface.radius_m);
    let spacing_m = (extent_m / 32.0)
        .clamp(8.0 * terrain.surface.cliff_scale, 24.0 * terrain.surface.cliff_scale);
    // Land that drains has whole mountainsides of scree at just that slope, so there only what is over it counts.
    let ordinary = if is_scouted(terrain) { STEEP } else { 0.0 };
    let walled = |points: &[ProbePoint]| {
        let walls = points.iter().filter(|point| point.slope > STEEP && point.altitude_m > floor_m);
        let steepest = walls.clone().max_by(|a, b| a.slope.total_cmp(&b.slope))?;
        Some((walls.map(|point| point.slope.min(3.0) - ordinary).sum(), steepest.position))
    };
    let mut places: Vec<Place> = Vec::new();
    let probes = (100 + 20 * count).max(if is_scouted(terrain) { LEAST_SCOUTED_PROBES } else { 0 });
    for effort in [1, 4] {
        places.clear();
        let sought = (Some(Sought::Cliffs), effort * probes, 0.0..70.0);
        for place in by_turns(terrain, best_places(terrain, sought, spacing_m, walled)?, 1) {
            let apart =
                |other: &Place| other.up().distance(place.up()) * radius_m > 1.42 * extent_m;
            if places.iter().all(apart) {
                places.push(place);
            }
            if places.len() == count {
                return Ok(places);
            }
        }
    }
    Ok(places)
}
