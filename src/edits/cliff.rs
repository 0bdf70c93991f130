//! Drawn cliffs. Lengths with no unit are in heights of the cliff; `shaders/edits/cliffs.wgsl` has its profile.

use super::line::Line;
use super::shape::{Bounds, Shape};
use super::shared::{Edit, EditPoint, Form};
use crate::drainage::fade;
use crate::scene::edits::Cliff;
use crate::scene::polyline::Polyline;
use glam::Vec4;

const STEP: f64 = 0.125;
const STEPS_M: [f64; 2] = [2.0, 16.0];
/// Steps are joined until the line has turned by this many radians, its height or its lean has changed by this share, or they are this long.
const GREATEST_TURN: f64 = 0.06;
const GREATEST_CHANGE: f32 = 0.06;
const LONGEST_STEP: f64 = 2.0;
const CORNER_CUT: f64 = 0.25;
/// An open one has its full height up to its ends, and runs out over this much past them.
const RUN_OUT: f64 = 2.0;
/// From the foot of its wall: where its talus has ended, where its plateau starts to fall, and where that has ended.
const TALUS_REACH: f64 = 1.1;
const BACK: f64 = 8.0;
const PLATEAU_SHARE: f64 = 0.25;
/// Past its talus and its lip, rock goes back to what it was over this distance.
const SKIRT_M: f64 = 24.0;
/// The wall leans back by this much before its top is pushed out, and the push fades out over this many of itself behind the lip.
const BATTER: f64 = 0.125;
const LEAN_FADES: f64 = 2.0;
/// In a bay it leans by no more than this share of the way to the bay's middle, and that changes by no more than this along it.
const BAY_SHARE: f64 = 0.45;
const LEAN_SLOPE: f64 = 0.3;

pub fn shape(cliff: &Cliff, radius_m: f64) -> Shape {
    let (drawn, height_m) = (Polyline::new(&cliff.path), cliff.height_m);
    let form = match (drawn.is_closed, drawn.is_clockwise()) {
        (false, _) => Form::Scarp,
        (true, false) => Form::Butte,
        (true, true) => Form::Pit,
    };
    let mut line = Line::rounded(&drawn, radius_m, CORNER_CUT * height_m);
    let run_out_m = (RUN_OUT * height_m).min(0.1 * radius_m);
    if !drawn.is_closed {
        line.extend(run_out_m);
    }
    let line = line.in_steps((STEP * height_m).clamp(STEPS_M[0], STEPS_M[1]));

    let lean_m = cliff.overhang_m + BATTER * height_m * (cliff.overhang_m / 2.0).min(1.0);
    let leans_m = leans_m(&line, lean_m);
    let (last, step_m) = (line.points.len() - 1, line.step_m());
    let point = |index: usize| {
        let from_end_m = index.min(last - index) as f64 * step_m;
        let share =
            if drawn.is_closed { 1.0 } else { fade([0.0, run_out_m as f32], from_end_m as f32) };
        EditPoint::new(
            line.points[index],
            Vec4::new(0.0, share, leans_m[index] as f32 * share * share, 0.0),
        )
    };
    let front_m = TALUS_REACH * height_m + SKIRT_M;
    let lip_m = height_m + LEAN_FADES * lean_m + SKIRT_M;
    let back_m =
        if drawn.is_closed { lip_m } else { cliff.back_m.unwrap_or(BACK * height_m).max(height_m) };
    let record = Edit {
        reach_m: front_m.max(lip_m).max(back_m) as f32,
        width_m: front_m as f32,
        feather_m: back_m as f32,
        level_m: (PLATEAU_SHARE * back_m) as f32,
        rise_m: height_m as f32,
        amount: (LEAN_FADES * lean_m) as f32,
        ..Edit::of(form)
    };
    let size_m = line.length_m().max(BACK * height_m);
    let bounds = Bounds { size_m, grain_m: STEP * height_m, rise_m: height_m, sideways_m: lean_m };
    let points: Vec<_> = (0..=last).map(point).collect();
    Shape::new(record, thinned(&line, &points, height_m), bounds)
}

/// Without the points at which nothing changes. Every vertex near a cliff goes through all that are in reach.
fn thinned(line: &Line, points: &[EditPoint], height_m: f64) -> Vec<EditPoint> {
    let mut kept = vec![0];
    for index in 1..points.len() - 1 {
        let [from, to] = [kept[kept.len() - 1], index + 1];
        let change = (points[to].values - points[from].values).abs();
        let is_needed = line.left_at(from).distance(line.left_at(to)) > GREATEST_TURN
            || change.y > GREATEST_CHANGE
            || change.z > GREATEST_CHANGE * points[from].values.z.max(1.0)
            || line.points[from].distance(line.points[to])
                > line.longest_step_m().min(LONGEST_STEP * height_m);
        kept.extend(is_needed.then_some(index));
    }
    kept.into_iter().chain([points.len() - 1]).map(|index| points[index]).collect()
}

/// Walls that face each other must not meet. The room in front of a point is the radius of the largest
/// circle that touches the line there, and nowhere crosses it.
fn leans_m(line: &Line, lean_m: f64) -> Vec<f64> {
    let (ample_m, step_m) = (lean_m / BAY_SHARE, line.step_m());
    let lean_at = |index: usize| {
        let (here, out) = (line.points[index], -line.left_at(index));
        let (mut room_m, mut other) = (ample_m, 0);
        while let Some(&there) = line.points.get(other) {
            let (apart_m, ahead_m) = (there.distance(here), (there - here).dot(out));
            if ahead_m > 1e-3 {
                room_m = room_m.min(apart_m * apart_m / (2.0 * ahead_m));
            }
            other += 1 + ((apart_m - 2.0 * ample_m) / step_m).max(0.0) as usize;
        }
        BAY_SHARE * room_m
    };
    let eased = line.under((0..line.points.len()).map(lean_at).collect(), LEAN_SLOPE);
    line.smoothed(&eased, 2.0 * step_m)
}
