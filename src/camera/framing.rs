//! Where to put a camera, and how to aim it, for a picture of an overhang.

use super::scenery::Scenery;
use super::thumbnail::Shot;
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use std::f64::consts::TAU;

/// Lengths are for the largest walls. The eye keeps this far from the base surface, which is past what
/// the other techniques push out by default; and this far from the rock of the default one.
const CLEARANCE_M: f64 = 29.0;
const ROCK_CLEARANCE_M: f64 = 10.0;
/// Where the first shots are taken from: so far from a roof and so far under it, by turns all around.
const STAND_OFFS_M: [(f64, f64); 2] = [(65.0, 15.0), (100.0, 20.0)];
const TURNS: u32 = 18;
/// An eye that the ground has lifted this far over a roof sees nothing under it.
const HIGHEST_EYE_M: f64 = 20.0;
/// The roof is this far over the middle of the picture, unless that would pitch it past these limits.
const ROOF_OVER_MIDDLE_RAD: f64 = 0.08;
const PITCH_RAD: (f64, f64) = (-0.5, 0.38);
/// What a shot loses, in e-foldings, for each radian that it looks down.
const LOOKING_DOWN: f64 = 2.5;
/// Turns that are tried to bring rock into the middle of a shot. The largest leaves its roof well in the picture.
const TURNS_TO_ROCK_RAD: [f64; 7] = [0.0, 0.1, -0.1, 0.2, -0.2, 0.35, -0.35];
/// Refining starts with steps of this share of the distance, or as many radians, and halves them.
const FIRST_STEP: f64 = 0.2;
const REFINEMENTS: [f64; 6] = [1.0, 1.0, 0.5, 0.5, 0.25, 0.25];
const CLEARLY_BETTER: f64 = 0.06;
/// A walker stands between these distances from the roof, and tries so many places.
const WALKS_M: (f64, f64) = (40.0, 420.0);
const MOST_FOOTINGS: usize = 250;
/// The rise over run that a walker stands on at most. Displacement leaves such ground alone.
const STEEPEST_FOOTING: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Framed {
    pub score: f64,
    pub shot: Shot,
    pub roof: DVec3,
}

impl Framed {
    /// Only clearly. Two adapters' meshes differ by millimetres, which moves a score by a percent or so,
    /// and should seldom change a choice.
    pub fn beats(&self, other: &Self) -> bool {
        self.score > other.score + CLEARLY_BETTER * other.score.abs()
    }
}

fn better(a: Framed, b: Framed) -> Framed {
    if b.beats(&a) { b } else { a }
}

fn aimed(eye: DVec3, roof: DVec3) -> Shot {
    let toward = (roof - eye).truncate();
    let pitch_rad = (roof.z - eye.z).atan2(toward.length()) - ROOF_OVER_MIDDLE_RAD;
    Shot {
        eye,
        heading: toward.normalize_or(DVec2::Y),
        pitch_rad: pitch_rad.clamp(PITCH_RAD.0, PITCH_RAD.1),
    }
}

fn lifted(scenery: &Scenery, eye: DVec3) -> DVec3 {
    eye.with_z(eye.z.max(scenery.resting_m(eye.truncate(), CLEARANCE_M * scenery.scale)))
}

/// A shot that will not do scores under 0. Only a final one must have ground in its middle.
fn judged(scenery: &Scenery, shot: Shot, roof: DVec3, is_final: bool) -> Framed {
    let is_clear = scenery.surrounds(shot.eye)
        && scenery.clearance_m(shot.eye) > ROCK_CLEARANCE_M * scenery.scale;
    let score = match is_clear.then(|| scenery.composition(&shot)) {
        None => -2.0,
        Some(picture) if is_final && !picture.is_aimed => -1.0,
        Some(picture) => picture.as_cliff_view() * (LOOKING_DOWN * shot.pitch_rad.min(0.0)).exp(),
    };
    Framed { score, shot, roof }
}

/// The best of some shots from all around a roof.
pub fn first_shot(scenery: &Scenery, roof: DVec3) -> Framed {
    let eye = |turn: u32| {
        let (distance_m, under_m) = STAND_OFFS_M[turn as usize % 2];
        let way = DVec2::from_angle(f64::from(turn) * TAU / f64::from(2 * TURNS));
        lifted(scenery, roof + (way * distance_m).extend(-under_m) * scenery.scale)
    };
    let low = (0..2 * TURNS).map(eye).filter(|eye| eye.z < roof.z + HIGHEST_EYE_M * scenery.scale);
    // In a slot or on a plain there is no room but overhead.
    let over = roof + DVec3::new(0.0, -4.0, 1.0) * CLEARANCE_M * scenery.scale;
    let over = over
        .with_z(over.z.max(scenery.resting_m(over.truncate(), 4.0 * CLEARANCE_M * scenery.scale)));
    let judge = |eye: DVec3| judged(scenery, aimed(eye, roof), roof, false);
    low.map(judge).fold(judge(over), better)
}

/// The best way to turn a shot, which may look through the gap under its roof, toward the rock.
fn turned_to_rock(scenery: &Scenery, Framed { shot, roof, .. }: Framed) -> Framed {
    let turned =
        |turn_rad| Shot { heading: DVec2::from_angle(turn_rad).rotate(shot.heading), ..shot };
    let judge = |shot| judged(scenery, shot, roof, true);
    let all: Vec<_> = TURNS_TO_ROCK_RAD.into_par_iter().map(turned).map(judge).collect();
    // On a plain there is only the ground to look at.
    all.into_iter().fold(judge(Shot { pitch_rad: PITCH_RAD.0, ..shot }), better)
}

/// Climbs from a shot to a better one nearby.
pub fn refined(scenery: &Scenery, start: Framed) -> Framed {
    REFINEMENTS.into_iter().fold(turned_to_rock(scenery, start), |best, share| {
        let Framed { shot, roof, .. } = best;
        let nudged = |nudge: u32| {
            let step = FIRST_STEP * share * if nudge.is_multiple_of(2) { 1.0 } else { -1.0 };
            let (from_roof, turn) = (shot.eye - roof, DVec2::from_angle(step));
            let mut new = shot;
            match nudge / 2 {
                0 => new.eye = roof + from_roof * (1.0 + step),
                1 => new.eye.z += from_roof.length() * step,
                2 => {
                    new.eye = roof + turn.rotate(from_roof.truncate()).extend(from_roof.z);
                    new.heading = turn.rotate(shot.heading);
                }
                3 => new.heading = turn.rotate(shot.heading),
                _ => new.pitch_rad = (shot.pitch_rad + 0.6 * step).clamp(PITCH_RAD.0, PITCH_RAD.1),
            }
            judged(scenery, Shot { eye: lifted(scenery, new.eye), ..new }, roof, true)
        };
        (0..10).into_par_iter().map(nudged).collect::<Vec<_>>().into_iter().fold(best, better)
    })
}

/// The best shot of a roof from `height_m` over dry and gentle ground, if there is any.
pub fn shot_on_foot(scenery: &Scenery, roof: DVec3, height_m: f64) -> Option<Shot> {
    let (ground, scale) = (&scenery.ground, scenery.scale);
    let is_footing = |&at: &DVec2| {
        let reach_m = CLEARANCE_M * scale;
        (WALKS_M.0..WALKS_M.1).contains(&(at.distance(roof.truncate()) / scale))
            && ground.altitude_m(at) > scenery.floor_m
            && !ground.is_wet(at)
            && ground.gradient(at).length() < STEEPEST_FOOTING
            && ground.highest_m(at, reach_m) - ground.lowest_m(at, reach_m)
                < 3.0 * STEEPEST_FOOTING * reach_m
    };
    let from = |at: DVec2| {
        // The far mesh is coarse, and may pass over a lower eye.
        let shot = aimed(at.extend(ground.altitude_m(at) + height_m.max(3.0 * scale)), roof);
        let shot = Shot { pitch_rad: shot.pitch_rad.max(0.05), ..shot };
        Framed { score: scenery.composition(&shot).as_ground_view(), shot, roof }
    };
    let (mut footings, above): (Vec<_>, Vec<_>) =
        ground.points(1).filter(is_footing).partition(|&at| ground.altitude_m(at) < roof.z);
    if footings.is_empty() {
        footings = above;
    }
    let is_clear = |&at: &DVec2| {
        scenery.clearance_m(at.extend(ground.altitude_m(at))) > ROCK_CLEARANCE_M * scale
    };
    let step = footings.len().div_ceil(MOST_FOOTINGS).max(1);
    let all: Vec<_> = footings.into_par_iter().step_by(step).filter(is_clear).map(from).collect();
    all.into_iter().reduce(better).map(|best| best.shot)
}
