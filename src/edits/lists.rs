//! The edits that one batch of grids reads. It brings them along, so ground that has none costs nothing.

use super::ball::Ball;
use super::set::EditSet;
use super::shape::{BLOCK, ball_point};
use super::shared::{Edit, EditPoint};
use glam::{I64Vec3, UVec2};
use rustc_hash::FxHashMap;

/// Grids that are smaller than a cube of this side share the list of the one that they lie in.
const SHARED_CUBE_M: f64 = 16.0;

#[derive(Default)]
pub struct EditLists {
    pub edits: Vec<Edit>,
    /// For each edit that is in a list, its blocks and then its points.
    pub points: Vec<EditPoint>,
    starts: FxHashMap<usize, usize>,
    of_cubes: FxHashMap<I64Vec3, UVec2>,
}

impl EditLists {
    /// Returns the first and the end of the edits that a mesh must run within a ball.
    pub fn add(&mut self, set: &EditSet, ball: Ball, spacing_m: f64, carry_m: f64) -> UVec2 {
        if ball.radius_m > SHARED_CUBE_M / 2.0 || spacing_m > 1.0 {
            return self.add_own(set, ball, spacing_m, carry_m);
        }
        // No edit is too small for a spacing of a metre.
        let cube = (ball.centre / SHARED_CUBE_M).round();
        let known = self.of_cubes.get(&cube.as_i64vec3()).copied();
        let all = Ball { centre: cube * SHARED_CUBE_M, radius_m: 1.4 * SHARED_CUBE_M };
        let list = known.unwrap_or_else(|| self.add_own(set, all, 1.0, carry_m));
        *self.of_cubes.entry(cube.as_i64vec3()).or_insert(list)
    }

    fn add_own(&mut self, set: &EditSet, ball: Ball, spacing_m: f64, carry_m: f64) -> UVec2 {
        let first = self.edits.len() as u32;
        for (index, shape, blocks) in set.near(ball, spacing_m, carry_m) {
            let start = *self.starts.entry(index).or_insert_with(|| {
                let start = self.points.len();
                self.points.extend(shape.blocks.iter().copied().map(ball_point));
                self.points.extend_from_slice(&shape.points);
                start
            });
            let points = start + shape.blocks.len();
            self.edits.push(Edit {
                first_block: (start + blocks.start) as u32,
                end_block: (start + blocks.end) as u32,
                first_point: (points + BLOCK * blocks.start) as u32,
                end_point: (points + shape.points.len()) as u32,
                ..shape.record
            });
        }
        UVec2::new(first, self.edits.len() as u32)
    }
}
