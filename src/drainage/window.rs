//! A rectangle of one level's nodes, laid flat.

use super::cell::{Cell, Rect, STEPS};
use super::lanes::vectorised;
use super::node::Node;
use glam::{DVec3, IVec2, IVec3};

/// All lists are by node, row by row.
pub struct Window {
    pub rect: Rect,
    /// `None` past a corner of the cube.
    pub cells: Vec<Option<Cell>>,
    /// Each cell's centre on the sphere, and its side.
    pub centres: Vec<DVec3>,
    pub cells_m: Vec<f32>,
    pub nodes: Vec<Node>,
    /// Whether a node's height is known before the growth.
    pub settled: Vec<bool>,
}

impl Window {
    /// `nodes` is given a window with no nodes yet, and the cell at each place. Past a corner of the
    /// cube, that is the corner's own cell.
    pub fn new(rect: Rect, radius_m: f64, nodes: impl FnOnce(&Self, &[Cell]) -> Vec<Node>) -> Self {
        let Rect { level, face, first, size } = rect;
        let (mut cells, mut nearest) =
            (Vec::with_capacity(rect.count()), Vec::with_capacity(rect.count()));
        let (on_face, along) = (level.whole(face), 2 * IVec3::AXES[face.grid_axes()[0]]);
        for start in (0..size.y).map(|y| first + IVec2::Y * y) {
            if on_face.holds(start) && start.x + size.x <= level.side() {
                let Cell(centre) = level.cell_or_corner(face, start);
                let row = (0..size.x).map(|x| Cell(centre + along * x));
                cells.extend(row.clone().map(Some));
                nearest.extend(row);
            } else {
                let row = (0..size.x).map(|x| start + IVec2::X * x);
                cells.extend(row.clone().map(|at| level.cell(face, at)));
                nearest.extend(row.map(|at| level.cell_or_corner(face, at)));
            }
        }
        let (centres, cells_m) = measure(&nearest, radius_m);
        let mut window = Self {
            rect,
            cells,
            centres,
            cells_m,
            nodes: Vec::new(),
            settled: vec![false; rect.count()],
        };
        window.nodes = nodes(&window, &nearest);
        window
    }

    pub fn place(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.rect.size.x, index as i32 / self.rect.size.x)
    }

    pub fn cell_km2(&self, index: usize) -> f32 {
        self.cells_m[index] * self.cells_m[index] * 1e-6
    }

    /// The node at a column and row, if there is one.
    #[inline]
    pub fn at(&self, at: IVec2) -> Option<usize> {
        Some(self.rect.index(at))
            .filter(|&index| self.rect.holds(at) && self.cells[index].is_some())
    }

    /// A node's receiver, if that is in the window.
    pub fn receiver(&self, index: usize) -> Option<usize> {
        let (wanted, own) = (self.nodes[index].receiver?, self.cells[index]?);
        let at = self.place(index);
        let found =
            |step: IVec2| self.at(at + step).filter(|&other| self.cells[other] == Some(wanted));
        // That is the step itself, unless an edge of the cube is near.
        let along = IVec2::from(
            self.rect.face.grid_axes().map(|axis| (wanted.0[axis] - own.0[axis]).signum()),
        );
        found(along).or_else(|| STEPS.into_iter().find_map(found))
    }
}

vectorised! {
    fn measure(cells: &[Cell], radius_m: f64) -> (Vec<DVec3>, Vec<f32>) {
        let (mut centres, mut cells_m) = (vec![DVec3::ZERO; cells.len()], vec![0.0; cells.len()]);
        for ((centre, cell_m), cell) in centres.iter_mut().zip(&mut cells_m).zip(cells) {
            (*centre, *cell_m) = (cell.up() * radius_m, (cell.size() * radius_m) as f32);
        }
        (centres, cells_m)
    }
}
