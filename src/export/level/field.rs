//! A value at each node of a level's heightmap.

use crate::export::area::GridWindow;
use glam::{IVec2, Vec2};
use rayon::prelude::*;

#[derive(Clone)]
pub struct Field {
    pub grid: GridWindow,
    pub cell_m: Vec2,
    /// In rows from the south.
    pub values: Vec<f32>,
}

impl Field {
    pub fn with(&self, value: impl Fn(IVec2) -> f32 + Sync) -> Self {
        let row = |y| (0..=self.grid.cells.x).map(move |x| IVec2::new(x, y));
        let values =
            (0..=self.grid.cells.y).into_par_iter().flat_map_iter(row).map(&value).collect();
        Self { values, ..*self }
    }

    /// From the level's middle.
    pub fn base_of(&self, node: IVec2) -> Vec2 {
        (node.as_vec2() - self.grid.cells.as_vec2() / 2.0) * self.cell_m
    }

    /// In cells from the south-west corner.
    pub fn locate(&self, base: Vec2) -> Vec2 {
        base / self.cell_m + self.grid.cells.as_vec2() / 2.0
    }

    /// The nearest, if it is outside.
    pub fn cell_of(&self, base: Vec2) -> IVec2 {
        self.locate(base).as_ivec2().clamp(IVec2::ZERO, self.grid.cells - 1)
    }

    /// The nearest, if it is outside.
    pub fn node(&self, at: IVec2) -> f32 {
        self.values[self.grid.index(at.clamp(IVec2::ZERO, self.grid.cells))]
    }

    /// South-west, south-east, north-west and north-east.
    pub fn corners(&self, cell: IVec2) -> [f32; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| self.node(cell + step))
    }

    /// Bilinear.
    pub fn at(&self, base: Vec2) -> f32 {
        let cell = self.cell_of(base);
        let ([a, b, c, d], across) =
            (self.corners(cell), (self.locate(base) - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE));
        let [south, north] = [a + (b - a) * across.x, c + (d - c) * across.x];
        south + (north - south) * across.y
    }

    /// From each node to the nearest whose value passes a test, up to `most_m`.
    pub fn distances_m(&self, is_goal: impl Fn(f32) -> bool + Sync, most_m: f32) -> Self {
        let goals = self.with(|at| if is_goal(self.node(at)) { 0.0 } else { most_m });
        let along = |field: &Self, axis: IVec2| {
            let cell_m = self.cell_m.dot(axis.as_vec2());
            field.with(|at| {
                let mut nearest_m = field.node(at);
                for step in 1.. {
                    let aside_m = step as f32 * cell_m;
                    if aside_m >= nearest_m {
                        break;
                    }
                    let other_m = field.node(at + axis * step).min(field.node(at - axis * step));
                    nearest_m = nearest_m.min((other_m * other_m + aside_m * aside_m).sqrt());
                }
                nearest_m
            })
        };
        along(&along(&goals, IVec2::X), IVec2::Y)
    }

    /// By a binomial of three nodes each way.
    pub fn blurred(&self) -> Self {
        let along = |field: &Self, step: IVec2| {
            field.with(|at| {
                0.5 * field.node(at) + 0.25 * (field.node(at - step) + field.node(at + step))
            })
        };
        along(&along(self, IVec2::X), IVec2::Y)
    }
}
