//! A rectangle of one level's nodes, laid flat.

use super::cell::{Cell, Rect, STEPS};
use super::node::Node;
use glam::{DVec3, IVec2};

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
    /// `node` is given each column and row, and the cell there with its side. Past a corner of the
    /// cube, that is the corner's own cell.
    pub fn new(rect: Rect, radius_m: f64, mut node: impl FnMut(IVec2, Cell, f32) -> Node) -> Self {
        let Rect { level, face, first, .. } = rect;
        let count = rect.count();
        let mut window = Self {
            rect,
            cells: Vec::with_capacity(count),
            centres: Vec::with_capacity(count),
            cells_m: Vec::with_capacity(count),
            nodes: Vec::with_capacity(count),
            settled: vec![false; count],
        };
        for at in rect.places() {
            let own = level.cell(face, first + at);
            let cell = own.unwrap_or_else(|| level.cell_or_corner(face, first + at));
            let cell_m = (cell.size() * radius_m) as f32;
            window.cells.push(own);
            window.centres.push(cell.up() * radius_m);
            window.cells_m.push(cell_m);
            window.nodes.push(node(at, cell, cell_m));
        }
        window
    }

    pub fn place(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.rect.size.x, index as i32 / self.rect.size.x)
    }

    pub fn cell_km2(&self, index: usize) -> f32 {
        self.cells_m[index] * self.cells_m[index] * 1e-6
    }

    /// The node at a column and row, if there is one.
    pub fn at(&self, at: IVec2) -> Option<usize> {
        Some(self.rect.index(at))
            .filter(|&index| self.rect.holds(at) && self.cells[index].is_some())
    }

    /// A node's receiver, if that is in the window.
    pub fn receiver(&self, index: usize) -> Option<usize> {
        let (wanted, at) = (
            self.nodes[index].receiver.filter(|_| self.cells[index].is_some())?,
            self.place(index),
        );
        STEPS
            .iter()
            .filter_map(|&step| self.at(at + step))
            .find(|&other| self.cells[other] == Some(wanted))
    }
}
