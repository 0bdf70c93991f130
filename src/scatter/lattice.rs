//! The lattices that sites are drawn from: one site somewhere in each cell, and 32 x 32 cells in a tile.
//!
//! Cells take up equal angles on a cube's face, so their areas differ by under a third. A chunk's differ fivefold.

use crate::drainage::Random;
use crate::names::choice;
use crate::sphere::{CHUNK_CELLS, Face};
use crate::terrain::Surface;
use glam::{DVec2, DVec3, IVec2};
use std::f64::consts::FRAC_PI_2;

/// A site strays up to this share of a cell from its middle, each way.
const JITTER: f64 = 0.42;

choice! {
    /// A storey of the vegetation, with boulders of its size.
    pub enum Stratum: "stratum" {
        #[default]
        Trees = "trees",
        Brush = "brush",
        Herbs = "herbs",
    }
}

impl Stratum {
    /// Trees have the widest cell that still reads the ground's lattice, and so stands on the exact surface.
    pub fn cell_m(self, surface: &Surface) -> f64 {
        2_f64.powi(surface.ground_cell_log2) * [1.0, 0.35, 0.075][self as usize]
    }

    pub fn tile_m(self, surface: &Surface) -> f64 {
        self.cell_m(surface) * f64::from(CHUNK_CELLS)
    }

    fn tiles_across(self, surface: &Surface) -> f64 {
        (surface.radius_m * FRAC_PI_2 / self.tile_m(surface)).ceil()
    }

    /// The tiles that may have a site within `reach_m` of a point's vertical, in a fixed order.
    pub fn tiles_near(self, surface: &Surface, point: DVec3, reach_m: f64) -> Vec<TileId> {
        let (across, up) = (self.tiles_across(surface), point.normalize());
        let reach_rad = (reach_m + 0.75 * self.tile_m(surface)) / surface.radius_m;
        let mut near = Vec::new();
        for face in Face::ALL {
            let outward = up[face.axis()] * face.sign() as f64;
            let angles = DVec2::from(face.grid_axes().map(|axis| up[axis].atan2(outward)));
            // Toward a face's corners, a step on the ground turns these angles half as much again.
            let [low, high] = [-1.5, 1.5]
                .map(|way| (((angles + way * reach_rad) / FRAC_PI_2 + 0.5) * across).floor());
            let (low, high) =
                (low.as_ivec2().max(IVec2::ZERO), high.min(DVec2::splat(across - 1.0)));
            for y in low.y..=high.y as i32 {
                let row = (low.x..=high.x as i32).map(|x| TileId { stratum: self, face, x, y });
                near.extend(row.filter(|tile| tile.up(surface).distance(up) <= reach_rad));
            }
        }
        near
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileId {
    pub stratum: Stratum,
    face: Face,
    x: i32,
    y: i32,
}

impl TileId {
    /// At its middle.
    pub fn up(self, surface: &Surface) -> DVec3 {
        self.direction(surface, DVec2::splat(f64::from(CHUNK_CELLS) / 2.0))
    }

    /// The first tile of the square of `side` tiles that it lies in.
    pub fn district(self, side: i32) -> Self {
        Self { x: self.x / side * side, y: self.y / side * side, ..self }
    }

    /// The random numbers of a cell, which may lie outside the tile.
    pub(super) fn random(self, surface: &Surface, cell: IVec2) -> Random {
        let on_face = IVec2::new(self.x, self.y) * CHUNK_CELLS as i32 + cell;
        let sheet = self.face.index() as i32 + 6 * self.stratum as i32;
        Random::at(surface.params.seed, on_face.extend(sheet))
    }

    /// Straight up at a cell's site. It takes the cell's first two random numbers.
    pub(super) fn site_up(self, surface: &Surface, cell: IVec2, random: &mut Random) -> DVec3 {
        let stray = DVec2::new(random.signed().into(), random.signed().into());
        self.direction(surface, cell.as_dvec2() + 0.5 + JITTER * stray)
    }

    fn direction(self, surface: &Surface, cells: DVec2) -> DVec3 {
        let tiles = IVec2::new(self.x, self.y).as_dvec2() + cells / f64::from(CHUNK_CELLS);
        let angles = (tiles / self.stratum.tiles_across(surface) - 0.5) * FRAC_PI_2;
        self.face.compose(angles.x.tan(), angles.y.tan(), 1.0).normalize()
    }
}
