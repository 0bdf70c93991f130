//! The highest rock over each site of a tile that has walls.

use super::lattice::{Stratum, TileId};
use crate::sphere::{CHUNK_CELLS, cell_triangles};
use crate::terrain::{Detail, Terrain, patch_grids};
use crate::{Place, Result};
use glam::{DMat2, DMat3, DVec2, DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;

/// In cells of the ground's lattice: the mesh's spacing, and how far outside a tile it looks for roofs.
const SPACING_CELLS: f64 = 0.5;
const MARGIN_CELLS: f64 = 5.0;
/// Lips that are too fine for the mesh stand out from its walls by up to this many of its cells,
/// or this share of a triangle's longest edge: a sheer wall's are tall.
const LIP_CELLS: f64 = 1.2;
const LIP_SHARE: f64 = 0.12;
/// A triangle is a wall, or a roof, if its normal rises by less than this.
const WALL_RISE: f64 = 0.3;

/// A mesh of a tile and the ground around it, as it lies seen from straight above.
pub struct Roofs {
    /// East, north and up at the tile's middle.
    axes: DMat3,
    radius_m: f64,
    spacing_m: f64,
    side: usize,
    positions: Vec<DVec3>,
}

/// Where something that falls from the sky lands.
#[derive(Clone, Copy)]
pub struct Top {
    /// The point of the sphere that displacement carried there.
    pub base: DVec3,
    pub normal: DVec3,
    pub position: DVec3,
}

impl Roofs {
    /// For each tile. Blocks.
    pub fn over(terrain: &Terrain, tiles: &[TileId]) -> Result<Vec<Self>> {
        let (surface, cells) = (&*terrain.surface, CHUNK_CELLS as usize);
        let [spacing_m, margin_m] =
            [SPACING_CELLS, MARGIN_CELLS].map(|cells| cells * Stratum::Trees.cell_m(surface));
        let (mut layouts, mut grids) = (Vec::new(), Vec::new());
        for tile in tiles {
            // A tile may lie askew to east and north.
            let width_m = 1.15 * tile.stratum.tile_m(surface) + 2.0 * margin_m;
            let across = (width_m / spacing_m / cells as f64).ceil() as usize;
            let centre = Place::under(tile.up(surface));
            layouts.push((centre.axes(), across, grids.len()));
            grids.extend(patch_grids(surface, centre, across * cells, spacing_m));
        }
        let generated = terrain.map_grids(&grids, Detail::Full, |_, vertices| vertices)?;
        let join = |(axes, across, first): (DMat3, usize, usize)| {
            let side = across * cells + 1;
            let position = |n: usize| {
                let [x, y] = [n % side, n / side].map(|at| (at / cells).min(across - 1));
                generated[first + y * across + x]
                    .position((n % side - x * cells, n / side - y * cells))
            };
            let positions = (0..side * side).map(position).collect();
            Self { axes, radius_m: surface.radius_m, spacing_m, side, positions }
        };
        Ok(layouts.into_par_iter().map(join).collect())
    }

    /// Where a point's vertical meets the plane of the mesh, in its cells.
    fn plan(&self, point: DVec3) -> DVec2 {
        let local = self.axes.transpose() * point;
        local.xy() * (self.radius_m / local.z / self.spacing_m) + (self.side - 1) as f64 / 2.0
    }

    /// The highest point of the mesh over each of these, unless a lip of a wall beside it may be higher.
    pub fn tops(&self, points: &[DVec3]) -> Vec<Option<Top>> {
        let (side, last) = (self.side, self.side as i32 - 1);
        let cell_of = |at: DVec2| at.floor().as_ivec2().clamp(IVec2::ZERO, IVec2::splat(last));
        let sites: Vec<_> = points.iter().map(|&point| self.plan(point)).collect();
        let mut in_cell = vec![Vec::new(); side * side];
        for (index, cell) in sites.iter().map(|&at| cell_of(at)).enumerate() {
            in_cell[cell.y as usize * side + cell.x as usize].push(index);
        }
        let plans: Vec<_> = self.positions.iter().map(|&position| self.plan(position)).collect();
        let mut tops = vec![None::<Top>; points.len()];
        let mut walls_m = vec![0.0_f64; points.len()];
        let cells = (0..(side - 1).pow(2)).map(|n| cell_triangles(n % (side - 1), n / (side - 1)));
        for corners in cells.flatten() {
            let [a, b, c] = corners.map(|(i, j)| plans[j * side + i]);
            let [p, q, r] = corners.map(|(i, j)| self.positions[j * side + i]);
            let normal = (q - p).cross(r - p);
            let is_wall = normal.dot(self.axes.z_axis) <= WALL_RISE * normal.length();
            let edge_m = || p.distance(q).max(q.distance(r)).max(r.distance(p));
            let lip =
                if is_wall { LIP_CELLS.max(LIP_SHARE * edge_m() / self.spacing_m) } else { 0.0 };
            let (low, high) = (cell_of(a.min(b).min(c) - lip), cell_of(a.max(b).max(c) + lip));
            let row = |y: i32| &in_cell[y as usize * side..][low.x as usize..=high.x as usize];
            for &index in (low.y..=high.y).flat_map(row).flatten() {
                let is_by = |edge| distance_to(edge, sites[index]) < lip;
                if is_wall && [[a, b], [b, c], [c, a]].into_iter().any(is_by) {
                    walls_m[index] = walls_m[index].max(((p + q + r) / 3.0).length());
                }
                let along = DMat2::from_cols(b - a, c - a).inverse() * (sites[index] - a);
                let weights = along.extend(1.0 - along.element_sum()).zxy();
                if weights.cmpge(DVec3::ZERO).all() {
                    let top = self.top(corners, weights);
                    let highest =
                        tops[index].filter(|other| other.position.length() > top.position.length());
                    tops[index] = highest.or(Some(top));
                }
            }
        }
        let is_open = |(top, wall_m): (Option<Top>, f64)| {
            top.filter(|top| wall_m < top.position.length() + self.spacing_m / 2.0)
        };
        tops.into_iter().zip(walls_m).map(is_open).collect()
    }

    fn top(&self, corners: [(usize, usize); 3], weights: DVec3) -> Top {
        let [a, b, c] = corners.map(|(i, j)| self.positions[j * self.side + i]);
        let middle = (self.side - 1) as f64 / 2.0;
        let [p, q, r] = corners.map(|(i, j)| {
            ((DVec2::new(i as f64, j as f64) - middle) * self.spacing_m).extend(self.radius_m)
        });
        Top {
            base: (self.axes * (DMat3::from_cols(p, q, r) * weights)).normalize() * self.radius_m,
            normal: (b - a).cross(c - a).normalize_or(self.axes.z_axis),
            position: DMat3::from_cols(a, b, c) * weights,
        }
    }
}

fn distance_to([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    let share = (point - a).dot(b - a) / (b - a).length_squared().max(f64::MIN_POSITIVE);
    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}
