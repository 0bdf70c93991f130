//! Keeping the mesh of `--cliffs-only` off protected ground.

use super::area::{Area, GridWindow};
use crate::elevation::Protection;
use glam::{DVec2, IVec2};
use rayon::prelude::*;

/// A mask that is finer still is looked at only so often along a cell's side.
const MOST_SAMPLES: f64 = 32.0;

/// Those of a heightmap's cells that have any white paint on them.
pub fn painted_cells(
    area: &Area,
    heightmap: GridWindow,
    cells: Vec<IVec2>,
    mask: &Protection,
) -> Vec<IVec2> {
    let cell_m = area.extent_m() / heightmap.cells.as_dvec2();
    let steps = (2.0 * cell_m / mask.georeference.pixel_m.min_element())
        .ceil()
        .min(DVec2::splat(MOST_SAMPLES));
    let samples = GridWindow { first: IVec2::ZERO, cells: steps.as_ivec2() };
    let is_painted = |cell: &IVec2| {
        let place = |at: IVec2| {
            area.place((cell.as_dvec2() + at.as_dvec2() / steps) / heightmap.cells.as_dvec2())
        };
        samples.vertices().any(|at| mask.is_white_at(place(at)))
    };
    cells.into_par_iter().filter(is_painted).collect()
}
