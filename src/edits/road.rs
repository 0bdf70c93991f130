//! Roads: the height of the bed along them, and the width of their banks.

use super::line::Line;
use super::shape::{Bounds, Draft, Shape};
use super::shared::{Edit, EditPoint, Form, ROAD_CALMED_M, ROAD_CLEARED_M, ROAD_SKIRT_M};
use crate::drainage::fade;
use crate::scene::edits::Road;
use crate::scene::polyline::Polyline;
use glam::Vec4;

/// In widths.
const STEP: f64 = 0.5;
const STEPS_M: [f64; 2] = [2.0, 8.0];
const CORNER_CUT: f64 = 1.5;
const SMOOTHED_OVER: f64 = 4.0;
const LEAST_SMOOTHED_M: f64 = 12.0;
/// Enough to meet a pin within a centimetre, unless its neighbours are within a width or so.
const PINNING_ROUNDS: u32 = 24;
/// A line that is this many of its widths from vertex to vertex has faded away.
const SEEN_SPACINGS: f64 = 16.0;
/// The ground is also probed this far from each edge of the bed.
const BESIDE_M: f64 = 3.0;
/// A bank is this many times as wide as it is high, which at its steepest is 34 degrees.
const BANK_RUN: f64 = 2.2;
const BANKS_M: [f64; 2] = [2.5, 100.0];
/// Across this range of rise over run, no bank would meet the ground again. The road is then a ledge, between walls this many times as wide as high.
const LEDGE_SLOPES: [f32; 2] = [0.45, 1.0];
const LEDGE_RUN: f64 = 0.15;
/// Rock is cleared from around a bed anyway. Over this range of depths, it is calmed around a cutting or an embankment too.
const DEEP_BED_M: [f32; 2] = [12.0, 24.0];
/// A bed that is this near a wall at its own height is a ledge, however deep, and keeps the rock that hangs over it.
const LEDGE_WITHIN_M: f64 = 4.0;
const SKIRT_M: f64 = ROAD_SKIRT_M as f64;

pub fn draft(road: &Road, radius_m: f64) -> Draft {
    let (drawn, width_m) = (Polyline::new(&road.path), road.width_m);
    let line = Line::rounded(&drawn, radius_m, CORNER_CUT * width_m);
    let line = line.in_steps((STEP * width_m).clamp(STEPS_M[0], STEPS_M[1]));
    let aside_m = width_m / 2.0 + BESIDE_M;
    let across = |index: usize| {
        [0.0, aside_m, -aside_m]
            .map(|m| (line.points[index] + line.left_at(index) * m).normalize() * radius_m)
    };
    let probes = (0..line.points.len()).flat_map(across).collect();
    let pins_m = Vec::from_iter(drawn.points.iter().map(|(_, point)| point.altitude_m));
    let steepest = road.steepest_deg.to_radians().tan();
    let finish =
        move |levels_m: &[f64]| shape(&line, width_m, steepest, &pins_m, levels_m.as_chunks().0);
    Draft { probes, finish: Box::new(finish) }
}

/// The altitude of the bed at each point. `pins_m` has the altitudes of the drawn points that are pinned.
fn beds_m(
    line: &Line,
    ground_m: Vec<f64>,
    pins_m: &[Option<f64>],
    steepest: f64,
    reach_m: f64,
) -> Vec<f64> {
    // The mean of the deepest cut and the highest fill that are gentle enough, so that the two balance.
    let fill_m = line.under(ground_m.iter().map(|m| -m).collect(), steepest);
    let graded_m = Vec::from_iter(
        line.under(ground_m, steepest)
            .iter()
            .zip(fill_m)
            .map(|(cut_m, fill_m)| (cut_m - fill_m) / 2.0),
    );
    let pin = |aims_m: &[Option<f64>], index: usize| {
        let (at, free_m) = (line.drawn_at[index], graded_m[index]);
        let [from_m, to_m] = [at.floor(), at.ceil()]
            .map(|drawn| aims_m[drawn.rem_euclid(aims_m.len() as f64) as usize].unwrap_or(free_m));
        from_m + (to_m - from_m) * (at - at.floor())
    };
    let nearest = |drawn: usize| {
        let after = line.drawn_at.partition_point(|&at| at < drawn as f64).min(graded_m.len() - 1);
        let gap = |index: &usize| (line.drawn_at[*index] - drawn as f64).abs();
        std::cmp::min_by(after.saturating_sub(1), after, |a, b| gap(a).total_cmp(&gap(b)))
    };
    // Smoothing rounds a pin off, so each aims past its altitude by what it has missed.
    let (mut aims_m, mut beds_m) = (pins_m.to_vec(), Vec::new());
    for _ in 0..if pins_m.iter().any(Option::is_some) { PINNING_ROUNDS } else { 1 } {
        beds_m = line.smoothed(
            &Vec::from_iter((0..graded_m.len()).map(|index| pin(&aims_m, index))),
            reach_m,
        );
        for (drawn, (aim_m, pin_m)) in aims_m.iter_mut().zip(pins_m).enumerate() {
            *aim_m = aim_m.zip(*pin_m).map(|(aim_m, pin_m)| aim_m + pin_m - beds_m[nearest(drawn)]);
        }
    }
    beds_m
}

/// `ground_m` has the ground in the middle, on the left and on the right.
fn shape(
    line: &Line,
    width_m: f64,
    steepest: f64,
    pins_m: &[Option<f64>],
    ground_m: &[[f64; 3]],
) -> Shape {
    let reach_m = (SMOOTHED_OVER * width_m).max(LEAST_SMOOTHED_M);
    let middles_m = Vec::from_iter(ground_m.iter().map(|across| across[0]));
    let beds_m = beds_m(line, middles_m, pins_m, steepest, reach_m);

    let depth_m = |index: usize, side: usize| {
        [0, side]
            .map(|probe| (ground_m[index][probe] - beds_m[index]).abs())
            .into_iter()
            .fold(0.0, f64::max)
    };
    let slope = |index: usize| {
        let [middle_m, left_m, right_m] = ground_m[index];
        (left_m - middle_m).abs().max((right_m - middle_m).abs()) / (width_m / 2.0 + BESIDE_M)
    };
    let [left_m, right_m] = [1, 2].map(|side| {
        let bank_m = |index: usize| {
            let ledge = f64::from(fade(LEDGE_SLOPES, slope(index) as f32));
            depth_m(index, side) * (BANK_RUN + (LEDGE_RUN - BANK_RUN) * ledge)
        };
        line.smoothed(&Vec::from_iter((0..beds_m.len()).map(bank_m)), reach_m / 2.0)
    });
    // Each eases off along the road, so that the rock at its end is calmed too.
    let [filled, cut] = [1.0, -1.0].map(|way| {
        let deep = |index: usize| {
            let depth_m = way * (beds_m[index] - ground_m[index][0]);
            -f64::from(fade(DEEP_BED_M, (depth_m - LEDGE_WITHIN_M * slope(index)) as f32))
        };
        line.under((0..beds_m.len()).map(deep).collect(), 1.0 / f64::from(ROAD_CALMED_M))
    });
    let point = |index: usize| {
        let [left_m, right_m] =
            [left_m[index], right_m[index]].map(|m| m.clamp(BANKS_M[0], BANKS_M[1]) as f32);
        EditPoint::new(
            line.points[index],
            Vec4::new(beds_m[index] as f32, left_m, right_m, (cut[index] - filled[index]) as f32),
        )
    };
    let points: Vec<_> = (0..beds_m.len()).map(point).collect();
    let widest_m = points
        .iter()
        .map(|point| {
            f64::from(point.values.y.max(point.values.z))
                + f64::from(point.values.w.abs()) * f64::from(ROAD_CALMED_M)
        })
        .fold(ROAD_CLEARED_M.into(), f64::max);
    let record = Edit {
        // In whole skirts, so that a dab beside a road seldom changes all of it.
        reach_m: (width_m / 2.0 + (widest_m / SKIRT_M).ceil() * SKIRT_M + SKIRT_M) as f32,
        width_m: (width_m / 2.0) as f32,
        ..Edit::of(Form::Road)
    };
    let rise_m =
        (0..beds_m.len()).map(|index| depth_m(index, 1).max(depth_m(index, 2))).fold(1.0, f64::max);
    let bounds =
        Bounds { size_m: SEEN_SPACINGS * width_m, grain_m: width_m / 2.0, rise_m, sideways_m: 0.0 };
    Shape::new(record, points, bounds)
}
