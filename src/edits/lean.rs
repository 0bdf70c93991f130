//! How far a drawn cliff can lean out at each point without meeting other rock.
//!
//! Its lean is a shear, which folds nothing as long as it is the only wall that is sheared, and has room.

use super::line::Line;
use super::shared::LEAN_FADES;
use glam::DVec3;

/// In a bay it is no more than this share of the way to the bay's middle. It changes by no more than this along the line.
const BAY_SHARE: f64 = 0.45;
const LEAN_SLOPE: f64 = 0.3;
/// The ground is probed on a grid of about this spacing, with at most so many probes to each side of the line.
const PROBE_STEP_M: f64 = 8.0;
const MOST_PROBES: f64 = 16.0;
/// Steeper ground is a wall, whose own rock may be displaced this far. Of a gap, that rock leaves this share at least.
const WALL_SLOPE: f64 = 0.75;
const ROCK_M: f64 = 18.0;
const LEAST_GAP_SHARE: f64 = 0.17;
/// In heights of the cliff: ground in front that is this much higher than its foot is in the way, and its lip is this far behind that.
const IN_THE_WAY: f64 = 0.3;
const LIP: f64 = 0.22;

/// Rows of probes across a line.
pub struct Survey {
    lean_m: f64,
    height_m: f64,
    /// The line's points from one row to the next, the probes on each side of it, and their spacing.
    stride: usize,
    each_side: usize,
    step_m: f64,
}

impl Survey {
    pub fn new(line: &Line, lean_m: f64, height_m: f64) -> Self {
        let reach_m = f64::from(LEAN_FADES) * (lean_m + ROCK_M) + LIP * height_m;
        let step_m = PROBE_STEP_M.max(reach_m / MOST_PROBES);
        let stride = (step_m / line.step_m()).max(1.0) as usize;
        Self { lean_m, height_m, stride, each_side: (reach_m / step_m).ceil() as usize, step_m }
    }

    /// How far from the line it probes.
    pub fn reach_m(&self) -> f64 {
        self.each_side as f64 * self.step_m
    }

    /// Each row runs from the front to the back.
    pub fn probes(&self, line: &Line) -> Vec<DVec3> {
        let row = |index: usize| {
            let (middle, left, last) =
                (line.points[index], line.left_at(index), self.each_side as i32);
            (-last..=last).map(move |step| {
                (middle + left * f64::from(step) * self.step_m).normalize() * middle.length()
            })
        };
        (0..line.points.len() * usize::from(self.lean_m > 0.0))
            .step_by(self.stride)
            .flat_map(row)
            .collect()
    }

    /// For each point of the line. A level that is no number is a wall, and with no levels the ground is flat.
    pub fn leans_m(&self, line: &Line, levels_m: &[f64]) -> Vec<f64> {
        let rows: Vec<_> = levels_m.chunks(2 * self.each_side + 1).collect();
        let along_m = self.stride as f64 * line.step_m();
        let of_rows_m = Vec::from_iter(
            rows.iter()
                .enumerate()
                .map(|(row, own)| self.room_m(own, rows[(row + 1).min(rows.len() - 1)], along_m)),
        );
        let lean_m = |index: usize| {
            let near = [index / self.stride, index.div_ceil(self.stride)]
                .map(|row| of_rows_m.get(row).copied());
            near.into_iter()
                .flatten()
                .fold(BAY_SHARE * line.room_m(index, false, self.lean_m / BAY_SHARE), f64::min)
        };
        let eased = line.under((0..line.points.len()).map(lean_m).collect(), LEAN_SLOPE);
        line.smoothed(&eased, 2.0 * line.step_m())
    }

    /// By one row, and the next, which is `along_m` on.
    fn room_m(&self, row: &[f64], next: &[f64], along_m: f64) -> f64 {
        let middle = self.each_side;
        let is_open = |at: usize| {
            let across = (row[(at + 1).min(row.len() - 1)] - row[at]) / self.step_m;
            across.hypot((next[at] - row[at]) / along_m) < WALL_SLOPE
        };
        let is_low = |at: usize| row[at] - row[middle] < IN_THE_WAY * self.height_m;
        let distance_m =
            |steps: Option<usize>| steps.map_or(f64::MAX, |steps| steps as f64 * self.step_m);
        let front_m = distance_m(
            (0..=middle).position(|steps| !(is_open(middle - steps) && is_low(middle - steps))),
        );
        let back_m = distance_m((0..=middle).position(|steps| !is_open(middle + steps)))
            - LIP * self.height_m;
        let within = |gap_m: f64| (gap_m / 2.0 - ROCK_M).max(LEAST_GAP_SHARE * gap_m);
        within(front_m).min(within(back_m)).max(0.0)
    }
}
