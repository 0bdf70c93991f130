//! The part of a lattice that a grid reads.

use super::grid::Detail;
use super::shared::{GROUND_REACH_CELLS, GROUP_SIZE};
use super::surface::Surface;
use crate::sphere::Face;
use glam::{DVec3, IVec2, IVec3, UVec2};

/// The size of a lattice's cells, and how far from a vertex it is read.
#[derive(Clone, Copy)]
pub struct Lattice {
    cell_log2: i32,
    pub reach_m: f64,
}

impl Lattice {
    /// The ground's and the guide's, if a grid reads them.
    pub fn read_by(surface: &Surface, spacing_m: f64, detail: Detail) -> [Option<Self>; 2] {
        let ground = surface.is_up_close(spacing_m).then(|| {
            let reach_cells = if detail == Detail::Base { 0 } else { GROUND_REACH_CELLS };
            let cell_log2 = surface.ground_cell_log2;
            Self { cell_log2, reach_m: f64::from(reach_cells) * 2_f64.powi(cell_log2) }
        });
        let displaced = detail.is_full_at(surface, spacing_m) || surface.is_displaced_at(spacing_m);
        let guide = (displaced && detail != Detail::Base).then(|| Self {
            cell_log2: surface.guide_cell_log2_at(spacing_m),
            reach_m: surface.params.guide_reach_m.into(),
        });
        [ground, guide]
    }

    pub fn cell_m(self) -> f64 {
        2_f64.powi(self.cell_log2)
    }
}

/// A box of a lattice's cells. It has a window on each of the six faces, of which most are empty.
#[derive(Clone, Copy, PartialEq)]
pub struct Region {
    pub cell_log2: i32,
    low: IVec3,
    high: IVec3,
}

impl Region {
    /// What a grid reads, from a box around it.
    pub fn around([low, high]: [DVec3; 2], Lattice { cell_log2, reach_m }: Lattice) -> Self {
        let cell = |at: DVec3| (at * 2_f64.powi(-cell_log2)).floor().as_ivec3();
        Self { cell_log2, low: cell(low - reach_m * 1.001), high: cell(high + reach_m * 1.001) }
    }

    pub fn corners_m(&self) -> [DVec3; 2] {
        [self.low, self.high + 1].map(|cell| cell.as_dvec3() * 2_f64.powi(self.cell_log2))
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    /// Whether they share a node.
    pub fn overlaps(&self, other: &Self) -> bool {
        let gap = self.low.max(other.low).saturating_sub(self.high.min(other.high));
        self.cell_log2 == other.cell_log2 && gap.max_element() < 4
    }

    /// For each face, the first node, the nodes along each side, and how many of them are evaluated.
    pub fn windows(&self, surface: &Surface) -> [(IVec2, UVec2, u64); 6] {
        let (low, high) = (self.low.as_dvec3(), self.high.as_dvec3() + 1.0);
        let blend = f64::from(surface.params.face_blend_m) * 2_f64.powi(-self.cell_log2);
        let surely_reached = low.max(-high).max_element().max(0.0);
        Face::ALL.map(|face| {
            let outmost = if face.sign() > 0 { high[face.axis()] } else { -low[face.axis()] };
            let on_face = |at: IVec3| IVec2::from(face.grid_axes().map(|axis| at[axis]));
            // A cubic spline reads one node before a cell and two after its start.
            let size = (on_face(self.high) - on_face(self.low) + 4).as_uvec2();
            let nodes = size.as_u64vec2().element_product().next_multiple_of(GROUP_SIZE.into());
            (on_face(self.low) - 1, size, if outmost + blend > surely_reached { nodes } else { 0 })
        })
    }

    pub fn nodes(&self, surface: &Surface) -> u64 {
        self.windows(surface).iter().map(|window| window.2).sum()
    }
}
