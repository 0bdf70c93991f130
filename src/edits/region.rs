//! Discs, outlines and masks.

use super::ball::Ball;
use super::line::Line;
use super::rim::Rim;
use super::shape::{Bounds, Draft, Shape};
use super::shared::{DEEP_M, Edit, EditPoint, Form, UNCHANGED};
use crate::scene::edits::Region;
use crate::scene::polyline::Polyline;
use crate::scene::{Point, RockType};
use glam::{DVec3, Vec4};

const LEAST_FEATHER_M: f64 = 0.5;
/// Queries allow for flattened ground that is this far from a mesh too coarse to show it.
const FLATTENED_RELIEF_M: f64 = 200.0;
/// The mean level is taken at so many points, spread over the middle of the region.
const LEVEL_PROBES: u32 = 48;
const OUTLINE_TRIES: u32 = 1024;
const PROBED_SHARE: f64 = 0.7;
const GOLDEN_ANGLE: f64 = 2.399_963;

/// A region's image, as it lies on the planet.
pub struct PlacedMask {
    pub overlay: u32,
    pub ball: Ball,
    pub rim: Rim,
    pub revision: u64,
}

/// The rock's place among the types, if one is named.
pub fn rock_number(rock: RockType) -> Option<f32> {
    (rock != RockType::Auto).then_some(rock as u32 as f32 - 1.0)
}

pub fn draft(region: &Region, mask: Option<&PlacedMask>, radius_m: f64) -> Draft {
    let (form, points, width_m, rim) = match (mask, region.tile.0.at) {
        (Some(mask), _) => (Form::Mask, vec![mask.ball.centre], mask.ball.radius_m, None),
        (None, Some(at)) => {
            let turn = (region.radius_m.unwrap_or(0.0) / radius_m).min(std::f64::consts::PI);
            let centre = Point { at, ..Point::default() }.up() * radius_m;
            let chord_m = 2.0 * radius_m * (turn / 2.0).sin();
            (Form::Disc, vec![centre], chord_m, Some((Line::circle(centre, chord_m), true)))
        }
        (None, None) => {
            let drawn = Polyline::closed(&region.outline);
            let line = Line::straight(&drawn, radius_m);
            (Form::Outline, line.points.clone(), 0.0, Some((line, !drawn.is_clockwise())))
        }
    };
    let flattens = region.flatten > 0.0;
    let drawn = || rim.map(|(line, is_anticlockwise)| Rim::drawn(&line, is_anticlockwise));
    let rim = (flattens || region.raise_m != 0.0)
        .then(|| mask.map(|mask| mask.rim.clone()).or_else(drawn))
        .flatten();
    // A mask's own feather is in its image.
    let own_m = if mask.is_some() { 0.0 } else { region.feather_m }.max(LEAST_FEATHER_M);
    let feather_m = rim.as_ref().map_or(own_m, |rim| rim.feather_m(own_m, region.raise_m.abs()));
    let rise_m = region.raise_m.abs() + region.flatten * FLATTENED_RELIEF_M;
    let record = Edit {
        reach_m: (width_m + region.feather_m) as f32,
        width_m: (width_m + region.feather_m) as f32,
        feather_m: feather_m as f32,
        rise_m: region.raise_m as f32,
        flatten: region.flatten as f32,
        level_m: region.level_m.unwrap_or(0.0) as f32,
        mask: mask.map_or(0, |mask| mask.overlay),
        strength: region.strength.map_or(UNCHANGED, |value| value as f32),
        plants: region.plants.map_or(UNCHANGED, |value| value as f32),
        rock: rock_number(region.rock).unwrap_or(UNCHANGED),
        keeps_shape: (rise_m == 0.0 && region.strength.is_none() && region.rock == RockType::Auto)
            .into(),
        is_deep: (rise_m > DEEP_M).into(),
        ..Edit::of(form)
    };
    let within = Ball::around(points.iter().copied()).grown(width_m);
    let slope_m = feather_m.max(region.feather_m);
    let grain_m = if form == Form::Disc { width_m + slope_m } else { slope_m } / 2.0;
    let size_m = 2.0 * (within.radius_m + slope_m) + region.raise_m.abs();
    let mut probes = match (flattens && region.level_m.is_none(), form) {
        (false, _) => Vec::new(),
        (true, Form::Outline) => within_outline(&points, within, radius_m),
        (true, _) => {
            sunflower(within.grown((PROBED_SHARE - 1.0) * within.radius_m), LEVEL_PROBES, radius_m)
                .collect()
        }
    };
    let points = points.iter().map(|&at| EditPoint::new(at, Vec4::ZERO)).collect();
    let mut shape = Shape::new(record, points, Bounds { size_m, grain_m, rise_m, sideways_m: 0.0 });
    shape.revision = mask.map_or(0, |mask| mask.revision);

    let (of_level, rim) = (probes.len(), rim.filter(|_| flattens));
    probes.extend(rim.iter().flat_map(Rim::probes));
    let finish = move |levels_m: &[f64]| {
        let mut shape = shape.clone();
        let (within_m, at_rim_m) = levels_m.split_at(of_level.min(levels_m.len()));
        let record = &mut shape.record;
        if !within_m.is_empty() {
            record.level_m = (within_m.iter().sum::<f64>() / within_m.len() as f64) as f32;
        }
        let rise_m = |ground_m: &f64| {
            f64::from(record.flatten) * (f64::from(record.level_m) - ground_m)
                + f64::from(record.rise_m)
        };
        let most_m = at_rim_m.iter().map(rise_m).map(f64::abs).reduce(f64::max);
        if let Some((rim, most_m)) = rim.as_ref().zip(most_m) {
            record.feather_m = rim.feather_m(own_m, most_m) as f32;
        }
        shape
    };
    Draft { probes, finish: Box::new(finish) }
}

/// Points that are spread evenly over a disc, by Vogel's spiral.
fn sunflower(within: Ball, count: u32, radius_m: f64) -> impl Iterator<Item = DVec3> {
    let (east, north) = within.centre.normalize().any_orthonormal_pair();
    (0..count).map(move |index| {
        let (sine, cosine) = (GOLDEN_ANGLE * f64::from(index)).sin_cos();
        let out_m = within.radius_m * ((f64::from(index) + 0.5) / f64::from(count)).sqrt();
        (within.centre + (east * cosine + north * sine) * out_m).normalize() * radius_m
    })
}

/// Those of many that it winds around; and if it is too thin to hold enough of them, its own points too.
fn within_outline(outline: &[DVec3], within: Ball, radius_m: f64) -> Vec<DVec3> {
    let is_inside = |at: &DVec3| {
        let turn = |pair: &[DVec3]| {
            let [from, to] = [pair[0] - at, pair[1] - at];
            f64::atan2(from.cross(to).dot(*at) / radius_m, from.dot(to))
        };
        outline.windows(2).map(turn).sum::<f64>().abs() > std::f64::consts::PI
    };
    let mut probes: Vec<_> = sunflower(within, OUTLINE_TRIES, radius_m).filter(is_inside).collect();
    if probes.len() < LEVEL_PROBES as usize / 4 {
        probes.extend_from_slice(outline);
    }
    probes
}
