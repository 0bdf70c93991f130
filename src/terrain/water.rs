//! The height of the sea, lake or river at a place.

use super::patch::patch_grids;
use super::{Detail, Terrain};
use crate::{Place, Result};

/// Fine enough that the grid reads the same lattice as the nearest chunks.
const SPACING_M: f64 = 0.01;

/// Above the radius, or `None` where the ground is dry. Rock that hangs over the water does not count.
pub fn water_levels(terrain: &Terrain, places: &[Place]) -> Result<Vec<Option<f64>>> {
    let surface = &terrain.surface;
    let grids: Vec<_> =
        places.iter().flat_map(|&place| patch_grids(surface, place, 2, SPACING_M)).collect();
    let mut levels_m = Vec::with_capacity(places.len());
    terrain.generate_grids(&grids, Detail::Base, |_, grid| {
        let (ground, depth_m) =
            (grid.position((1, 1)), f64::from(grid.water_depth_m(surface, (1, 1))));
        let level_m = (ground.length() - surface.radius_m + depth_m).max(0.0);
        // The sea is at 0 exactly, whatever the depth's rounding.
        levels_m.push((depth_m > 0.0).then_some(if level_m < 1e-3 { 0.0 } else { level_m }));
    })?;
    Ok(levels_m)
}
