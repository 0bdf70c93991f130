//! The uniforms of the sphere and its landforms.

use crate::gpu::Fixed3;
use crate::scene::Settings;
use crate::sphere::{FixedVec, fixed_from_f64};
use crate::terrain::scale::{cells_in_tile, cliff_scale, ground_cell_log2, relief_scale};
use crate::terrain::shared::SurfaceParams;
use glam::{DVec3, I64Vec3};

/// Lengths on a full-size planet. Near a cube's edge, two or three lattices blend over this distance.
const FACE_BLEND_M: f64 = 128.0;
const BUMP_WAVELENGTH_M: f64 = 14.0;
/// The wavelength of the bays and buttresses along a cliff.
const BAY_WAVELENGTH_M: f64 = 480.0;
/// The largest boulders lie one to a cell of this size.
const STONE_CELL_M: f64 = 13.0;
/// Wavelengths in the planet's radius, which makes a handful of continents.
const CONTINENT_CELLS: f64 = 1.3;

pub fn base_params(settings: &Settings) -> SurfaceParams {
    let radius_m = settings.planet.radius_m;
    let terrain = &settings.terrain;
    // On a small planet, landforms of kilometres shrink by the first, and those of metres by the second.
    let (relief_scale, cliff_scale) = (relief_scale(radius_m), cliff_scale(radius_m));
    let relief = terrain.relief;
    let cliff_slope = terrain.cliffs.slope_deg.to_radians().tan();
    let mut params = sphere_params(settings);

    params.face_blend_m = (FACE_BLEND_M * cliff_scale) as f32;
    params.continent_cells_per_m = (CONTINENT_CELLS / radius_m) as f32;
    params.relief_scale = relief_scale as f32;
    params.land_share = terrain.continents.land as f32;
    params.plain_share = terrain.plains.share as f32;
    params.ocean_depth_m = (terrain.continents.depth_m * relief_scale * relief) as f32;
    params.mountain_cells_per_m = (1.0 / (terrain.mountains.wavelength_m * relief_scale)) as f32;
    params.mountain_height_m = (terrain.mountains.height_m * relief_scale * relief) as f32;
    params.mountain_share = terrain.mountains.share as f32;
    params.mountain_erosion = terrain.mountains.erosion as f32;
    params.hill_erosion = terrain.hills.erosion as f32;
    params.hill_cells_per_m = (1.0 / (terrain.hills.wavelength_m * relief_scale)) as f32;
    params.hill_height_m = (terrain.hills.height_m * relief_scale * relief) as f32;
    params.bump_cells = cells_in_tile(settings, BUMP_WAVELENGTH_M * cliff_scale);
    params.bump_height_m = (terrain.bumps.height_m * cliff_scale * relief) as f32;
    params.cliff_cells_per_m = (1.0 / (terrain.cliffs.wavelength_m * cliff_scale)) as f32;
    params.bay_cells_per_m = (1.0 / (BAY_WAVELENGTH_M * cliff_scale)) as f32;
    params.cliff_height_m = (terrain.cliffs.height_m * cliff_scale * relief) as f32;
    params.cliff_slope = cliff_slope as f32;
    params.cliff_scale = cliff_scale as f32;
    params.mesa_share = terrain.cliffs.mesa_share as f32;
    params.sea_cliff_share = terrain.cliffs.coast_share as f32;
    params.canyon_share = terrain.canyons.share as f32;
    params.canyon_cells_per_m = (1.0 / (terrain.canyons.wavelength_m * relief_scale)) as f32;
    params.canyon_depth_m = (terrain.canyons.depth_m * relief_scale * relief) as f32;
    // A crater is at most about half as wide as its cell.
    let widest_m = (terrain.craters.diameter_m * relief_scale).min(0.3 * radius_m);
    params.crater_cells_per_m = (0.48 / widest_m) as f32;
    params.crater_density = terrain.craters.density as f32;
    params.crater_depth = (terrain.craters.depth * relief) as f32;
    params.stone_cells = cells_in_tile(settings, STONE_CELL_M * cliff_scale);
    params.stone_density = (terrain.stones.density * relief.min(1.0)) as f32;
    params.dune_height_m = terrain.drainage.dunes_m as f32;
    params.ground_cell_log2 = ground_cell_log2(radius_m);
    (params.detail, params.relief) = (terrain.detail as f32, relief as f32);
    params
}

/// Without any, as where a user's shader makes all the ground, they are left out of the pipeline.
/// A landform with no relief still counts, since it places the materials.
pub fn has_any(settings: &Settings) -> bool {
    let terrain = &settings.terrain;
    let shares = [
        terrain.mountains.share,
        terrain.canyons.share,
        terrain.cliffs.mesa_share,
        terrain.cliffs.coast_share,
    ];
    terrain.relief > 0.0 || shares.iter().any(|&share| share > 0.0)
}

fn sphere_params(settings: &Settings) -> SurfaceParams {
    let radius_m = settings.planet.radius_m;
    let tile_m = settings.noise.tile_m;
    let sixteenth = i128::from(fixed_from_f64(radius_m) >> 4);
    // Wraps, as the shader's squares do.
    let square = ((sixteenth * sixteenth) >> 32) as i64;
    let per = |length_m: f64| Fixed3::from(DVec3::splat(2_f64.powi(24) / length_m));
    SurfaceParams {
        sixteenth_radius_squared: FixedVec(I64Vec3::splat(square)).into(),
        per_radius: per(radius_m),
        per_tile: per(f64::from(tile_m)),
        radius_m: radius_m as f32,
        // Spread out, so that the small numbers added for each landform never meet the next seed's.
        seed: settings.planet.seed.wrapping_mul(0x2545_f491),
        tile_m,
        tile_lift_m: (1 << 30) / tile_m * tile_m,
        ..Default::default()
    }
}
