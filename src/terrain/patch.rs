//! A square of terrain as a mesh on the CPU.

use super::{Detail, Grid, Surface, Terrain};
use crate::sphere::{CHUNK_CELLS, Place, cell_triangles};
use crate::{Error, Result};
use glam::{DVec3, IVec2};

/// 33 million triangles, in about 540 MB.
const MAX_CELLS: f64 = 4096.0;

/// A square grid of displaced vertices. Columns run east and rows north.
#[derive(Clone, Debug)]
pub struct Patch {
    side: usize,
    positions: Vec<DVec3>,
    masks: Vec<f32>,
    water_depths_m: Vec<f32>,
}

impl Patch {
    /// Vertices along a side.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Metres from the planet's centre, row by row from the south-west corner.
    pub fn positions(&self) -> &[DVec3] {
        &self.positions
    }

    /// The slope mask at each vertex.
    pub fn masks(&self) -> &[f32] {
        &self.masks
    }

    /// The depth of the sea, a lake or a river over each vertex, and 0 where it is dry.
    pub fn water_depths_m(&self) -> &[f32] {
        &self.water_depths_m
    }

    /// Indices into the positions, anticlockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + Clone + use<> {
        let (side, cells) = (self.side, self.side - 1);
        (0..cells * cells)
            .flat_map(move |cell| cell_triangles(cell % cells, cell / cells))
            .map(move |corners| corners.map(|(i, j)| j * side + i))
    }
}

/// Refuses a size that is past the limits.
pub fn patch(terrain: &Terrain, centre: Place, extent_m: f64, spacing_m: f64) -> Result<Patch> {
    let cells = (extent_m / spacing_m).round();
    let fits = spacing_m >= 1e-3 && extent_m <= terrain.surface.radius_m;
    if !(fits && (1.0..=MAX_CELLS).contains(&cells)) {
        return Err(Error::Invalid(format!(
            "cannot make a patch {extent_m} m wide at a spacing of {spacing_m} m: it needs \
                 1 to {MAX_CELLS} cells of 1 mm or more, and a width within the planet's radius"
        )));
    }
    patch_of(terrain, centre, cells as usize, spacing_m, Detail::Spacing)
}

pub fn patch_of(
    terrain: &Terrain,
    centre: Place,
    cells: usize,
    spacing_m: f64,
    detail: Detail,
) -> Result<Patch> {
    let side = cells + 1;
    let mut patch = Patch {
        side,
        positions: vec![DVec3::ZERO; side * side],
        masks: vec![0.0; side * side],
        water_depths_m: vec![0.0; side * side],
    };
    let tile_cells = CHUNK_CELLS as usize;
    let across = cells.div_ceil(tile_cells);
    let first = |tile: usize| (tile % across * tile_cells, tile / across * tile_cells);
    terrain.generate_grids(
        &patch_grids(&terrain.surface, centre, cells, spacing_m),
        detail,
        |index, tile| {
            let (x, y) = first(index);
            for j in 0..=tile_cells.min(cells - y) {
                for i in 0..=tile_cells.min(cells - x) {
                    patch.positions[(y + j) * side + x + i] = tile.position((i, j));
                    patch.masks[(y + j) * side + x + i] = tile.mask((i, j));
                    patch.water_depths_m[(y + j) * side + x + i] =
                        tile.water_depth_m(&terrain.surface, (i, j));
                }
            }
        },
    )?;
    Ok(patch)
}

/// The grids that cover a patch, row by row.
pub fn patch_grids(surface: &Surface, centre: Place, cells: usize, spacing_m: f64) -> Vec<Grid> {
    let frame = centre.frame();
    let steps = [frame.east * spacing_m, frame.north * spacing_m];
    let corner = frame.up * surface.radius_m - (steps[0] + steps[1]) * (cells as f64 / 2.0);
    let firsts = || (0..cells as i32).step_by(CHUNK_CELLS as usize);
    let grid = |x, y| Grid::on_plane(corner, steps, IVec2::new(x, y));
    firsts().flat_map(|y| firsts().map(move |x| grid(x, y))).collect()
}
