//! Edits to time.

use crate::drainage::Random;
use crate::scene::edits::{Brush, Cliff, Edits, Road, Stroke};
use crate::scene::{Point, RockType};
use crate::{Place, Planet, Result};
use glam::{DVec2, IVec3};

pub const MOST_PATHS: u32 = 4000;
/// They lie in a square of this side, which is a large level.
const SIDE_M: f64 = 10_000.0;
const PATH_POINTS: u32 = 5;
const PATH_STEP_M: f64 = 100.0;
const DABS_IN_A_STROKE: u32 = 10;
/// A path's greatest turn at each point, in radians. It is too little to cross itself.
const TURN: f64 = 0.6;

/// So many roads and cliffs, and as many strokes of every brush, around a place.
pub fn strewn(planet: &Planet, centre: Place, count: u32) -> Result<Edits> {
    let (radius_m, axes) = (planet.scene().radius_m(), centre.axes());
    let side_m = SIDE_M.min(radius_m / 2.0);
    let mut random = Random::at(count, IVec3::ZERO);
    let mut between = |least: f64, most: f64| least + (most - least) * f64::from(random.share());
    let line = |between: &mut dyn FnMut(f64, f64) -> f64, points: u32, step_m: f64| {
        let mut at = DVec2::new(between(-0.5, 0.5), between(-0.5, 0.5)) * side_m;
        let mut heading = between(0.0, std::f64::consts::TAU);
        let next = |_| {
            heading += between(-TURN, TURN);
            at += DVec2::from_angle(heading) * step_m * side_m / SIDE_M;
            Point::under(axes * at.extend(radius_m))
        };
        (0..points).map(next).collect()
    };
    let (mut edits, mut strokes) = (Edits::default(), Vec::new());
    for (index, &brush) in (0..count).zip(Brush::ALL.iter().cycle()) {
        let path = line(&mut between, PATH_POINTS, PATH_STEP_M);
        match index % 2 {
            0 => edits.roads.push(Road { path, ..Road::default() }.into()),
            _ => edits.cliffs.push(
                Cliff { path, height_m: between(10.0, 30.0), overhang_m: 4.0, ..Cliff::default() }
                    .into(),
            ),
        }
        let radius_m = between(5.0, 30.0);
        let dabs = line(&mut between, DABS_IN_A_STROKE, radius_m / 4.0);
        strokes.push(Stroke {
            brush,
            radius_m,
            rock: RockType::Granite,
            dabs,
            ..Stroke::default()
        });
    }
    let under: Vec<_> =
        strokes.iter().flat_map(|stroke| &stroke.dabs).map(|dab| dab.up() * radius_m).collect();
    for (dab, level_m) in
        strokes.iter_mut().flat_map(|stroke| &mut stroke.dabs).zip(planet.terrain.levels_m(&under)?)
    {
        (dab.altitude_m, dab.facing_deg) = (Some(level_m), Some([0.0, 90.0]));
    }
    edits.strokes.extend(strokes.into_iter().map(Into::into));
    Ok(edits)
}
