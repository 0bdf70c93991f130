//! Puts elevation files on the cube's faces.
//!
//! `atan2` in f32 steps by metres at Earth's radius, so a file is resampled here, in f64, onto six
//! grids that the shader addresses with integers. Each grid looks straight down a planet axis: a
//! point's column and row are just its other two coordinates.

mod world_map;

use crate::Result;
use crate::scene::ElevationFile;
use crate::sphere::{Face, Place};
use std::f64::consts::FRAC_1_SQRT_2;
use world_map::WorldMap;

/// Keeps the six grids within 200 MiB.
const MAX_HALF_SIDE: usize = 1000;
/// Cells past a face's edge, for interpolation and for the blend into the next face.
const MARGIN: usize = 4;

/// Heights on six square grids, each centred on its face.
pub struct FaceGrids {
    /// Nodes along a side; odd.
    pub side: usize,
    /// Cells in one metre. A whole multiple of 2^-32, so that the shader holds it exactly.
    pub cells_per_m: f64,
    /// The size of a pixel of the file: the ground holds nothing finer.
    pub pixel_m: f64,
    /// Height and ruggedness (the height range nearby) in metres, by face, row and column.
    pub nodes: Vec<[f32; 2]>,
}

impl FaceGrids {
    /// Later files lie over earlier ones, and each covers the planet, so the last one shows.
    pub fn load(files: &[ElevationFile], radius_m: f64) -> Result<Option<Self>> {
        let mut top = None;
        for file in files {
            top = Some(WorldMap::read(file)?);
        }
        Ok(top.map(|map| Self::resample(&map, radius_m)))
    }

    fn resample(map: &WorldMap, radius_m: f64) -> Self {
        let pixel_m = map.pixel_rad() * radius_m;
        let half_face_m = radius_m * FRAC_1_SQRT_2;
        // Half a pixel, since cells grow by up to root 3 toward a face's corners.
        let wanted_cells = (half_face_m / (pixel_m / 2.0)).ceil() as usize;
        if wanted_cells > 2 * MAX_HALF_SIDE {
            let cell_m = half_face_m / MAX_HALF_SIDE as f64;
            log::warn!("the elevation file is finer than {cell_m:.0} m; it is resampled to that");
        }
        let half_side = wanted_cells.clamp(64, MAX_HALF_SIDE);
        let fixed_one = 2_f64.powi(32);
        let cells_per_m = (half_side as f64 / half_face_m * fixed_one).floor() / fixed_one;

        let side = 2 * (half_side + MARGIN) + 1;
        let along = |index: usize| (index as f64 - (side / 2) as f64) / cells_per_m;
        let mut nodes = Vec::with_capacity(6 * side * side);
        for face in Face::ALL {
            nodes.extend((0..side * side).map(|node| {
                let (column_m, row_m) = (along(node % side), along(node / side));
                let outward_m = (radius_m.powi(2) - column_m.powi(2) - row_m.powi(2)).max(0.0);
                map.sample(Place::under(face.compose(column_m, row_m, outward_m.sqrt())))
            }));
        }
        Self { side, cells_per_m, pixel_m: pixel_m.max(1.0 / cells_per_m), nodes }
    }
}
