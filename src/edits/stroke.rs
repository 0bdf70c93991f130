//! The strokes of brushes.

use super::region::rock_number;
use super::shape::{Bounds, Shape};
use super::shared::{DEEP_M, Edit, EditPoint, Form, NATURAL_ROCK, PAINT_DEPTH_M};
use crate::scene::Point;
use crate::scene::edits::{Brush, Stroke};
use glam::DVec3;
use std::sync::Arc;

/// A full dab moves the ground by this share of its radius. Under 0.65, no push can fold it.
const DEPTH: f64 = 0.125;
/// Dabs add up to larger shapes, so a stroke is left out only of a mesh that is coarse beside this many radii.
const SEEN_RADII: f64 = 16.0;
/// A brush that was held still has left its dabs in a row, so only this many are added up.
const STACKED_DABS: usize = 64;
/// Heaps and hollows that add up to less than this many of their radii leave a wall sloping the way that it did.
const DEEP_RADII: f64 = 0.7;

pub fn shape(stroke: &Stroke, radius_m: f64) -> Shape {
    let (brush_m, first_m) = (stroke.radius_m, stroke.dabs.first().and_then(|dab| dab.altitude_m));
    let (depth_m, value) = ((DEPTH * brush_m) as f32, stroke.value as f32);
    let (dabs, paint) = (Edit::of(Form::Dabs), Edit::of(Form::Paint));
    let record = match stroke.brush {
        Brush::Raise => Edit { rise_m: depth_m, ..dabs },
        Brush::Lower => Edit { rise_m: -depth_m, ..dabs },
        Brush::Flatten => {
            Edit { flatten: 1.0, is_deep: 1, level_m: first_m.unwrap_or(0.0) as f32, ..dabs }
        }
        Brush::Smooth => Edit { flatten: 1.0, ..Edit::of(Form::Smooth) },
        Brush::Push => Edit { rise_m: depth_m, ..Edit::of(Form::Push) },
        Brush::Carve => Edit { rise_m: -depth_m, ..Edit::of(Form::Push) },
        Brush::Strength => Edit { strength: value, ..paint },
        Brush::Rock => Edit { rock: rock_number(stroke.rock).unwrap_or(NATURAL_ROCK), ..paint },
        Brush::Plants => Edit { plants: value, keeps_shape: 1, ..dabs },
    };
    let is_paint = record.is_any(&[Form::Paint]);
    let reach_m = if is_paint { brush_m + f64::from(PAINT_DEPTH_M) } else { brush_m };
    let record = Edit {
        reach_m: reach_m as f32,
        width_m: brush_m as f32,
        amount: stroke.amount as f32,
        ..record
    };
    let points: Vec<_> = stroke.dabs.iter().map(|dab| point(dab, radius_m)).collect();

    let stacked_m = DEPTH * brush_m * stroke.amount * most_stacked(&points, brush_m);
    let (rise_m, sideways_m) = match stroke.brush {
        Brush::Raise | Brush::Lower => (stacked_m, 0.0),
        Brush::Flatten => (2.0 * brush_m, 0.0),
        Brush::Smooth => (brush_m, brush_m / 2.0),
        Brush::Push | Brush::Carve => (0.0, stacked_m),
        Brush::Strength | Brush::Rock | Brush::Plants => (0.0, 0.0),
    };
    Shape::new(
        record,
        points,
        Bounds { size_m: SEEN_RADII * brush_m, grain_m: brush_m / 2.0, rise_m, sideways_m },
    )
}

/// How far out a dab moves the rock at its middle, if it pushes or carves.
#[cfg(feature = "viewer")]
pub fn pushed_m(stroke: &Stroke) -> Option<f64> {
    let depth_m = DEPTH * stroke.radius_m * stroke.amount;
    match stroke.brush {
        Brush::Push => Some(depth_m),
        Brush::Carve => Some(-depth_m),
        _ => None,
    }
}

/// A stroke that raises or lowers is deep if it is so together with the `earlier` ones that it overlaps.
pub fn over(earlier: &[Arc<Shape>], mut shape: Shape) -> Shape {
    let heaps = |one: &&Shape| one.record.is_any(&[Form::Dabs]) && one.record.rise_m != 0.0;
    if heaps(&&shape) {
        let under = earlier.iter().map(|one| &**one).filter(|one| one.ball.touches(&shape.ball));
        let add = |[sum_m, radii]: [f64; 2], one: &Shape| {
            [sum_m + one.bounds.rise_m, radii + one.bounds.rise_m / f64::from(one.record.width_m)]
        };
        let [sum_m, radii] = under.chain([&shape]).filter(heaps).fold([0.0; 2], add);
        shape.record.is_deep = (sum_m > DEEP_M && radii > DEEP_RADII).into();
    }
    shape
}

/// One that does not say which way it faced lies on level ground.
fn point(dab: &Point, radius_m: f64) -> EditPoint {
    let [heading_deg, pitch_deg] = dab.facing_deg.unwrap_or([0.0, 90.0]);
    let normal =
        dab.place().map_or(DVec3::Z, |place| place.frame().direction(heading_deg, pitch_deg));
    EditPoint::new(dab.up() * radius_m, normal.extend(dab.altitude_m.unwrap_or(0.0)).as_vec4())
}

/// The most dabs that lie near one of them.
fn most_stacked(points: &[EditPoint], brush_m: f64) -> f64 {
    let positions: Vec<_> = points.iter().map(EditPoint::position).collect();
    let stacked = |last: usize| {
        let earlier = positions[last.saturating_sub(STACKED_DABS)..=last].iter();
        earlier.filter(|at| at.distance_squared(positions[last]) < brush_m * brush_m).count()
    };
    (0..points.len()).map(stacked).max().unwrap_or(0) as f64
}
