//! Drawn cliffs. Lengths with no unit are in heights of the cliff; `shaders/edits/cliffs.wgsl` has its profile.

use super::ball::Ball;
use super::lean::Survey;
use super::line::Line;
use super::shape::{BLOCK, Bounds, Draft, Shape};
use super::shared::{CLIFF_SKIRT_M, Edit, EditPoint, Form, LEAN_FADES};
use crate::scene::edits::Cliff;
use crate::scene::polyline::Polyline;
use glam::{DVec3, Vec4};

const STEP: f64 = 0.125;
const STEPS_M: [f64; 2] = [2.0, 16.0];
/// Steps are joined until the line has turned by this many radians, its run-out or its lean has strayed by these shares
/// from an even change, or they are this long.
const GREATEST_TURN: f64 = 0.06;
const GREATEST_STRAYS: [f32; 2] = [0.006, 0.04];
const LONGEST_STEP: f64 = 2.0;
const CORNER_CUT: f64 = 0.25;
/// An open one has its full height up to its ends, and runs out over this much past them.
const RUN_OUT: f64 = 2.0;
/// From the foot of its wall: where its talus has ended, where its plateau starts to fall, and where that has ended.
const TALUS_REACH: f64 = 1.1;
const BACK: f64 = 8.0;
const PLATEAU_SHARE: f64 = 0.25;
/// The wall leans back by this much before its top is pushed out.
const BATTER: f64 = 0.125;
/// To another cliff, its wall is this wide to each side of its line.
const WALL_WIDTH: f64 = 0.1;
const WALL_WIDTH_M: f64 = 6.0;

pub fn draft(cliff: &Cliff, radius_m: f64) -> Draft {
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
    let survey = Survey::new(&line, lean_m, height_m);
    let front_m = TALUS_REACH * height_m + f64::from(CLIFF_SKIRT_M);
    let lip_m = height_m + f64::from(LEAN_FADES) * lean_m + f64::from(CLIFF_SKIRT_M);
    let back_m = if drawn.is_closed { lip_m } else { cliff.back_m.unwrap_or(BACK * height_m) };
    let room_m = drawn.is_closed.then(|| line.inradius_m(form == Form::Butte, height_m));
    let record = Edit {
        reach_m: front_m.max(back_m).max(survey.reach_m()) as f32,
        width_m: front_m as f32,
        feather_m: back_m as f32,
        level_m: room_m.unwrap_or(PLATEAU_SHARE * back_m) as f32,
        rise_m: height_m as f32,
        ..Edit::of(form)
    };
    let size_m = line.length_m().max(BACK * height_m);
    let grain_m = (STEP * height_m).min(room_m.unwrap_or(f64::MAX) / 2.0);
    let bounds = Bounds { size_m, grain_m, rise_m: height_m, sideways_m: lean_m };
    let probes = survey.probes(&line);
    let finish = move |levels_m: &[f64]| {
        let (leans_m, last) = (survey.leans_m(&line, levels_m), line.points.len() - 1);
        let point = |index: usize| {
            let from_end_m = index.min(last - index) as f64 * line.step_m();
            let share = if line.is_closed { 1.0 } else { (from_end_m / run_out_m).min(1.0) };
            EditPoint::new(
                line.points[index],
                Vec4::new(0.0, share as f32, leans_m[index] as f32, 0.0),
            )
        };
        Shape::new(record, thinned(&line, &Vec::from_iter((0..=last).map(point)), height_m), bounds)
    };
    Draft { probes, finish: Box::new(finish) }
}

/// Without the points at which nothing changes. Every vertex near a cliff goes through all that are in reach.
fn thinned(line: &Line, points: &[EditPoint], height_m: f64) -> Vec<EditPoint> {
    let mut kept = vec![0];
    for index in 1..points.len() - 1 {
        let [from, to] = [kept[kept.len() - 1], index + 1];
        let strays = |between: usize| {
            let share = (between - from) as f32 / (to - from) as f32;
            let own = points[between].values;
            let stray = (points[from].values.lerp(points[to].values, share) - own).abs();
            stray.y > GREATEST_STRAYS[0] || stray.z > GREATEST_STRAYS[1] * own.z.max(1.0)
        };
        let is_needed = line.left_at(from).distance(line.left_at(to)) > GREATEST_TURN
            || (from + 1..to).any(strays)
            || line.points[from].distance(line.points[to])
                > line.longest_step_m().min(LONGEST_STEP * height_m);
        kept.extend(is_needed.then_some(index));
    }
    kept.into_iter().chain([points.len() - 1]).map(|index| points[index]).collect()
}

/// Whether a point of the sphere lies on a cliff's wall, or so near it that probes could not miss that.
pub fn has_wall_at(cliff: &Shape, point: DVec3) -> bool {
    let width_m = WALL_WIDTH_M + WALL_WIDTH * f64::from(cliff.record.rise_m);
    let is_near = |pair: &[EditPoint]| {
        let [from, to] = [pair[0].position(), pair[1].position()];
        let share =
            ((point - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
        from.lerp(to, share).distance(point) < width_m
    };
    let blocks = cliff
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| block.touches(&Ball { centre: point, radius_m: width_m }));
    blocks
        .into_iter()
        .any(|(index, _)| cliff.points[index * BLOCK..].windows(2).take(BLOCK).any(is_near))
}
