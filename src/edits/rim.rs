//! How wide a region's feather must be for the ground at its rim. What it has over its own goes on inside the region.

use super::line::Line;
use glam::DVec3;

/// The wall that a region makes is then no steeper than 84 degrees.
pub const RISE_PER_FEATHER: f64 = 6.0;
/// Steeper ground is a natural wall. Its displaced rock needs this wide a feather to give way without a fold, under a rise of this much or more.
const WALL_SLOPE: f64 = 0.75;
pub const WALL_FEATHER_M: f64 = 32.0;
const FULL_RISE_M: f64 = 4.0;
/// Rows of probes cross the rim, with this spacing both ways unless that would take too many.
const STEP_M: f64 = 8.0;
const EACH_SIDE: usize = 2;
const MOST_ROWS: f64 = 1024.0;
/// How far from the rim it probes.
pub const PROBED_M: f64 = STEP_M * EACH_SIDE as f64;

pub struct Rim {
    line: Line,
    /// From the rim to the region's middle, or `WALL_FEATHER_M` if that is less.
    depth_m: f64,
}

impl Rim {
    pub fn new(line: &Line) -> Self {
        let line = line.in_steps(STEP_M.max(line.length_m() / MOST_ROWS));
        // Some circle outside a closed line is always ample, so the lesser is the one within.
        let [left_m, right_m] = [true, false].map(|side| line.inradius_m(side, WALL_FEATHER_M));
        Self { line, depth_m: left_m.min(right_m) }
    }

    pub fn probes(&self) -> impl Iterator<Item = DVec3> {
        self.line.points.iter().enumerate().flat_map(|(index, &middle)| {
            let (step, last) = (self.line.left_at(index) * STEP_M, EACH_SIDE as i32);
            (-last..=last)
                .map(move |count| (middle + step * f64::from(count)).normalize() * middle.length())
        })
    }

    /// `rise_m` says how far the region moves ground that has a level. A wall never leaves the middle short of that.
    pub fn least_feather_m(
        &self,
        levels_m: &[f64],
        own_m: f64,
        rise_m: impl Fn(f64) -> f64,
    ) -> f64 {
        let rows = levels_m.as_chunks::<{ 2 * EACH_SIDE + 1 }>().0;
        let needed_m = |pair: &[[f64; 2 * EACH_SIDE + 1]]| {
            let slope = |at: usize| {
                ((pair[0][at + 1] - pair[0][at]) / STEP_M)
                    .hypot((pair[1][at] - pair[0][at]) / self.line.step_m())
            };
            let is_wall = (0..2 * EACH_SIDE).any(|at| slope(at) > WALL_SLOPE);
            let rise_m = rise_m(pair[0][EACH_SIDE]).abs();
            let by_wall_m = WALL_FEATHER_M * (rise_m / FULL_RISE_M).min(1.0) * f64::from(is_wall);
            by_wall_m.min(own_m + self.depth_m).max(rise_m / RISE_PER_FEATHER)
        };
        rows.windows(2).map(needed_m).fold(0.0, f64::max)
    }
}
