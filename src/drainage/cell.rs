//! The cells of the cube that the network is laid on, and rectangles of them that fold over its edges.

use crate::sphere::Face;
use glam::{DVec2, DVec3, IVec2, IVec3};

/// A cell's centre, in half cells from the middle of the cube. It names a cell the same way from
/// every face, so nothing has to be turned round at an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(pub IVec3);

/// The cells of one size. Level `n` has 2^n along each side of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Level(pub u8);

/// The coarsest: about 72 km to a cell on Earth. One finer would take four times as long at every start.
pub const ROOT: Level = Level(7);

impl Level {
    pub fn side(self) -> i32 {
        1 << self.0
    }

    /// The side of a cell at the middle of a face, where it is greatest.
    pub fn cell_m(self, radius_m: f64) -> f64 {
        2.0 * radius_m / f64::from(self.side())
    }

    pub fn whole(self, face: Face) -> Rect {
        Rect { level: self, face, first: IVec2::ZERO, size: IVec2::splat(self.side()) }
    }

    pub fn coarser(self) -> Self {
        Self(self.0 - 1)
    }

    /// The cell at a column and row of a face. Past one edge they go on down the next face. Past
    /// two there is nothing, since only three faces meet at a corner.
    #[inline(always)]
    pub fn cell(self, face: Face, at: IVec2) -> Option<Cell> {
        let (side, [u, v]) = (self.side(), face.grid_axes().map(|axis| IVec3::AXES[axis]));
        let flat = 2 * at + 1 - side;
        let past = (flat.abs() - side).max(IVec2::ZERO);
        let outward = IVec3::AXES[face.axis()] * face.sign() as i32 * (side - past.max_element());
        let centre = u * flat.x.clamp(-side, side) + v * flat.y.clamp(-side, side) + outward;
        (past.min_element() == 0).then_some(Cell(centre))
    }

    /// The same, with the face's own corner cell where there is none.
    pub fn cell_or_corner(self, face: Face, at: IVec2) -> Cell {
        let on_face = at.clamp(IVec2::ZERO, IVec2::splat(self.side() - 1));
        self.cell(face, if at.cmpne(on_face).all() { on_face } else { at }).unwrap_or_default()
    }

    /// A cell's own face, and its column and row there.
    pub fn address(self, Cell(centre): Cell) -> (Face, IVec2) {
        let face = Face::under(centre.as_dvec3());
        (face, (IVec2::from(face.grid_axes().map(|axis| centre[axis])) + self.side() - 1) / 2)
    }

    /// Where a direction meets a face, in cells from the face's first corner. Past an edge, it is
    /// measured down the next face, as in `cell`.
    pub fn unfolded(self, face: Face, direction: DVec3) -> DVec2 {
        let on_cube = direction / direction.abs().max_element();
        let down = 1.0 - on_cube.dot(DVec3::AXES[face.axis()]) * face.sign() as f64;
        let mut flat = DVec2::from(face.grid_axes().map(|axis| on_cube.dot(DVec3::AXES[axis])));
        if down != 0.0 {
            flat += DVec2::AXES[flat.abs().max_position()] * flat.signum() * down;
        }
        (flat + 1.0) * f64::from(self.side() / 2)
    }
}

impl Cell {
    #[inline(always)]
    pub fn up(self) -> DVec3 {
        self.0.as_dvec3().normalize()
    }

    /// The side of a square of its area, on a sphere of radius 1. It halves toward the cube's corners.
    #[inline(always)]
    pub fn size(self) -> f64 {
        let (side, length) = (f64::from(self.0.abs().max_element()), self.0.as_dvec3().length());
        2.0 * (side / length).sqrt() / length
    }

    /// The direction of a point of the cell, from -0.5 to 0.5 along each of the planet's axes. The
    /// one that points out of the face does not count.
    #[inline(always)]
    pub fn up_at(self, offset: DVec3) -> DVec3 {
        let on_face = self.0.abs().cmplt(IVec3::splat(self.0.abs().max_element()));
        (self.0.as_dvec3() + DVec3::select(on_face, 2.0 * offset, DVec3::ZERO)).normalize()
    }
}

/// A rectangle of cells, in a face's columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub level: Level,
    pub face: Face,
    pub first: IVec2,
    pub size: IVec2,
}

impl Rect {
    pub fn count(self) -> usize {
        self.size.element_product() as usize
    }

    /// Columns and rows from its own corner, row by row.
    pub fn places(self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn index(self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    pub fn holds(self, at: IVec2) -> bool {
        at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all()
    }

    /// With another of the same level and face.
    pub fn union(self, other: Self) -> Self {
        let first = self.first.min(other.first);
        Self { first, size: (self.first + self.size).max(other.first + other.size) - first, ..self }
    }

    pub fn widened(self, cells: i32) -> Self {
        Self { first: self.first - cells, size: self.size + 2 * cells, ..self }
    }
}

/// The steps to a cell's neighbours. Each one's opposite is four places on, and the odd ones are diagonal.
pub const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];
