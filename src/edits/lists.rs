//! The edits that one batch of grids reads. Ground that has none near costs nothing.

use super::ball::Ball;
use super::set::EditSet;
use glam::{I64Vec3, UVec2};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Grids that are smaller than a cube of this side share the list of the one that they lie in.
const SHARED_CUBE_M: f64 = 16.0;
/// Grids with a larger radius share a list of all edits, which the GPU sifts far sooner than the CPU would.
const WIDE_M: f64 = 200.0;

#[derive(Default)]
pub struct EditLists {
    /// Each edit's number in its set, and a run of its blocks.
    pub(super) entries: Vec<(usize, Range<usize>)>,
    of_cubes: FxHashMap<I64Vec3, UVec2>,
    of_all: Option<UVec2>,
}

impl EditLists {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether any of them may move rock after that has been displaced.
    pub fn any_moves_rock(&self, set: &EditSet) -> bool {
        let mut shapes = self.entries.iter().map(|entry| &set.shapes[entry.0]);
        shapes.any(|shape| shape.sculpts() || shape.is_deep())
    }

    /// Returns the first and the end of a list with all the edits that a mesh must run within a ball.
    pub fn add(&mut self, set: &EditSet, ball: Ball, spacing_m: f64, carry_m: f64) -> UVec2 {
        if ball.radius_m > WIDE_M {
            if set.near(ball, spacing_m, carry_m).next().is_none() {
                return UVec2::ZERO;
            }
            let all = set.shapes.iter().map(|shape| 0..shape.blocks.len()).enumerate();
            let list = self.of_all.unwrap_or_else(|| self.append(all));
            return *self.of_all.insert(list);
        }
        if ball.radius_m > SHARED_CUBE_M / 2.0 || spacing_m > 1.0 {
            return self.add_own(set, ball, spacing_m, carry_m);
        }
        let cube = (ball.centre / SHARED_CUBE_M).round();
        let known = self.of_cubes.get(&cube.as_i64vec3()).copied();
        // No edit is too small for a spacing of a metre.
        let all = Ball { centre: cube * SHARED_CUBE_M, radius_m: 1.4 * SHARED_CUBE_M };
        let list = known.unwrap_or_else(|| self.add_own(set, all, 1.0, carry_m));
        *self.of_cubes.entry(cube.as_i64vec3()).or_insert(list)
    }

    fn add_own(&mut self, set: &EditSet, ball: Ball, spacing_m: f64, carry_m: f64) -> UVec2 {
        let near = set.near(ball, spacing_m, carry_m);
        let list = self.append(near.map(|(index, _, blocks)| (index, blocks)));
        self.entries[list.x as usize..].sort_unstable_by_key(|entry| entry.0);
        list
    }

    fn append(&mut self, entries: impl Iterator<Item = (usize, Range<usize>)>) -> UVec2 {
        let first = self.entries.len() as u32;
        self.entries.extend(entries);
        UVec2::new(first, self.entries.len() as u32)
    }
}
