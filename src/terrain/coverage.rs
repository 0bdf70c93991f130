//! The cells of the river network that a grid depends on. Tiles are grown only under those.

use super::grid::Detail;
use super::region::Lattice;
use super::surface::Surface;
use crate::drainage::{Drainage, Level, Rect};
use crate::sphere::Face;
use glam::{DVec2, DVec3, IVec2};

/// The shader reads this many cells around a point, which it has first moved by under one.
const MARGIN_CELLS: i32 = 3;
/// Cells are between half of this and this many times the spacing of the vertices that sample them.
const CELL_SPACINGS: f64 = 2.01;
/// A spline reads nodes up to two cells off along both of a window's axes. On the ground that is farthest
/// at a corner of the cube, where it is 2 √6 cells.
const SPLINE_REACH_CELLS: f64 = 4.9;

/// A rectangle of one level's cells on each face that has any.
#[derive(Clone, Copy, PartialEq)]
pub struct Coverage {
    pub level: Level,
    pub rects: [Option<Rect>; 6],
}

/// How a grid reads the network: at which level, and how far around its vertices.
#[derive(Clone, Copy)]
pub struct Reading {
    level: Level,
    margin_rad: f64,
}

impl Reading {
    /// For a grid that evaluates the landforms at its own vertices.
    pub fn of_vertices(surface: &Surface, network: &Drainage, spacing_m: f64) -> Self {
        Self { level: level_read(network, surface.radius_m, spacing_m), margin_rad: 0.0 }
    }

    /// For the nodes of a lattice that a grid reads. Near an edge of the cube, its window holds several times as many.
    pub fn of_nodes(surface: &Surface, network: &Drainage, lattice: Lattice) -> Self {
        let margin_rad =
            (lattice.reach_m + SPLINE_REACH_CELLS * lattice.cell_m()) / surface.radius_m;
        Self { margin_rad, ..Self::of_vertices(surface, network, lattice.cell_m()) }
    }

    /// Of the ground and of the guide, for chunks of one level.
    pub fn of_chunks(surface: &Surface, network: &Drainage, level: u8) -> [Option<Self>; 2] {
        let spacing_m = surface.spacing_m(level);
        let [ground, guide] = Lattice::read_by(surface, spacing_m, Detail::Spacing)
            .map(|lattice| Some(Self::of_nodes(surface, network, lattice?)));
        [ground.or_else(|| Some(Self::of_vertices(surface, network, spacing_m))), guide]
    }

    /// For vertices inside an outline.
    pub fn coverage(self, outline: &[DVec3]) -> Coverage {
        Coverage::under(self.level, outline, self.margin_rad)
    }
}

impl Coverage {
    /// For points within an angle of the convex hull of some directions.
    pub fn under(level: Level, outline: &[DVec3], margin_rad: f64) -> Self {
        let on_cube = outline.iter().map(|point| *point * point.abs().max_element().recip());
        let (low, high) =
            on_cube.fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let rects = Face::ALL.map(|face| {
            let [a, b] = [low, high].map(|end| end[face.axis()] * face.sign() as f64);
            (a.max(b) >= 0.5 - margin_rad).then_some(())?;
            // Straight lines stay straight on a face, as long as they are in front of it.
            let whole = [DVec2::NEG_ONE, DVec2::ONE];
            cells_in(
                level,
                face,
                if a.min(b) > 0.01 { widened(bounds_on(face, outline), margin_rad) } else { whole },
            )
        });
        Self { level, rects }
    }

    pub fn into_rects(self) -> impl Iterator<Item = Rect> {
        self.rects.into_iter().flatten()
    }

    /// Grows to hold another of the same level.
    pub fn include(&mut self, other: &Self) {
        for (own, other) in self.rects.iter_mut().zip(other.rects) {
            *own = own.iter().copied().chain(other).reduce(Rect::union);
        }
    }
}

/// The level of the network that samples this far apart read.
pub fn level_read(network: &Drainage, radius_m: f64, spacing_m: f64) -> Level {
    network.recipe.level_for(CELL_SPACINGS * spacing_m * network.recipe.radius_m / radius_m)
}

/// In a face's coordinates, which are from -1 to 1 on it.
fn bounds_on(face: Face, outline: &[DVec3]) -> [DVec2; 2] {
    let on_face = |point: &DVec3| {
        DVec2::from(face.grid_axes().map(|axis| point[axis])) / point[face.axis()].abs()
    };
    let widen = |[low, high]: [DVec2; 2], at| [low.min(at), high.max(at)];
    outline.iter().map(on_face).fold([DVec2::MAX, DVec2::MIN], widen)
}

/// Each coordinate is the tangent of a longitude about the other's axis, which changes faster at a higher latitude.
fn widened([low, high]: [DVec2; 2], margin_rad: f64) -> [DVec2; 2] {
    let farthest = low.abs().max(high.abs());
    let [x, y] = [0, 1].map(|axis| {
        let sine = (margin_rad * (1.0 + farthest[1 - axis].powi(2)).sqrt()).min(0.999);
        let turn = sine / (1.0 - sine * sine).sqrt();
        let turned = |at: f64| (at + turn) / (1.0 - at * turn).max(1e-9);
        [-turned(-low[axis]), turned(high[axis])]
    });
    [0, 1].map(|end| DVec2::new(x[end], y[end]))
}

fn cells_in(level: Level, face: Face, bounds: [DVec2; 2]) -> Option<Rect> {
    let side = level.side();
    let [low, high] = bounds.map(|at| {
        ((at + 1.0) * f64::from(side / 2))
            .floor()
            .clamp(DVec2::splat(-9.0), DVec2::splat(f64::from(side + 9)))
            .as_ivec2()
    });
    let is_reached = high.min_element() >= -1 && low.max_element() <= side;
    let [low, high] = [low, high].map(|at| at.clamp(IVec2::ZERO, IVec2::splat(side - 1)));
    is_reached.then(|| Rect { level, face, first: low, size: high - low + 1 }.widened(MARGIN_CELLS))
}
