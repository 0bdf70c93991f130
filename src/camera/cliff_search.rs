//! Finds a wall worth looking at, and a spot from which it stands in profile against the sky.
//!
//! It looks only at the base surface, so the answer is the same for every technique.

use super::ground::view_floor_m;
use super::heightfield::Heightfield;
use super::probes::{ProbePoint, best_places, is_well_inside, span_m};
use crate::drainage::Sought;
use crate::terrain::Terrain;
use crate::{Place, Result};
use glam::DVec2;
use std::f64::consts::TAU;

/// Places sampled over the planet, and how many of the steepest get a closer look.
const PROBES: usize = 260;
const FINALISTS: usize = 6;
const RUNNERS_UP: usize = 30;
/// Lengths are for a full-size planet, and shrink with its cliffs.
const PROBE_SPACING_M: f64 = 24.0;
/// A taller cliff, talus and all, would not fit in the picture.
const TALLEST_M: f64 = 380.0;
const STAND_OFF_M: f64 = 270.0;
/// The eye keeps this far from anything steep, which is well past the default displacement.
const CLEARANCE_M: f64 = 70.0;
const EYE_HEIGHT_M: f64 = 35.0;
/// Half the side of the square around the target in which walls are counted.
const PATCH_REACH_M: f64 = 190.0;
const PITCH_RAD: f64 = 0.22;
/// How far under the middle of the picture the target may be.
const LOWEST_TARGET_RAD: f64 = 0.3;

/// Where to stand. Positions are on the heightfield.
pub struct CliffSpot {
    pub ground: Heightfield,
    pub eye: DVec2,
    pub eye_altitude_m: f64,
    /// Somewhere to stand on foot, near the eye.
    pub open_ground: DVec2,
    /// A point of the wall, in the middle of the picture.
    pub target: DVec2,
    /// The way that the wall in view mostly faces.
    pub facing: DVec2,
    pub pitch_deg: f64,
}

pub fn find_cliff(terrain: &Terrain) -> Result<CliffSpot> {
    let places = candidates(terrain)?;
    best_spot(terrain, places.into_iter().take(FINALISTS))
}

/// One of the runners-up, which come round again after a while.
pub fn find_other_cliff(terrain: &Terrain, number: usize) -> Result<CliffSpot> {
    let places = candidates(terrain)?.into_iter().take(RUNNERS_UP);
    best_spot(terrain, places.cycle().skip(FINALISTS + 2 * (number % RUNNERS_UP)).take(2))
}

fn candidates(terrain: &Terrain) -> Result<Vec<Place>> {
    // A file can be smaller than a probe's spacing.
    Ok(walled_places(terrain)?
        .into_iter()
        .chain(terrain.surface.region().map(|file| file.centre))
        .collect())
}

fn best_spot(terrain: &Terrain, places: impl Iterator<Item = Place>) -> Result<CliffSpot> {
    let scale = terrain.surface.cliff_scale;
    let (mut spots, region) = (Vec::new(), terrain.surface.region());
    for place in places {
        let ground = Heightfield::new(terrain, place, 160, 12.0 * scale)?;
        let allowed =
            |at| region.as_ref().is_none_or(|file| is_well_inside(file, ground.place(at)));
        let (score, eye, target) = best_shot(&ground, scale, allowed);
        let eye_altitude_m =
            eye_altitude_m(&ground, eye, scale).max(view_floor_m(terrain) + EYE_HEIGHT_M * scale);
        let facing =
            look(&ground, eye, target, scale).facing.normalize_or((eye - target).normalize());
        // With nowhere open to stand, the eye is over the rims and has to look down.
        let to_target_rad =
            (ground.altitude_m(target) - eye_altitude_m).atan2(eye.distance(target));
        let pitch_deg = PITCH_RAD.min(to_target_rad + LOWEST_TARGET_RAD).to_degrees();
        let open_ground = open_ground(&ground, eye, target, scale, view_floor_m(terrain));
        spots.push((
            score,
            CliffSpot { ground, eye, eye_altitude_m, open_ground, target, facing, pitch_deg },
        ));
    }
    let best = spots.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, spot)| spot).ok_or_else(|| crate::Error::Invalid("no place to stand".to_owned()))
}

/// A point of the wall in each probe, with those first that have one whole cliff and open ground.
fn walled_places(terrain: &Terrain) -> Result<Vec<Place>> {
    let (scale, floor_m) = (terrain.surface.cliff_scale, view_floor_m(terrain));
    let walled = |points: &[ProbePoint]| {
        let steepest = points.iter().max_by(|a, b| a.slope.total_cmp(&b.slope))?;
        let (low_m, high_m) = span_m(points);
        let wall =
            points.iter().filter(|point| point.slope > 1.8).count().min(60) as f64 + steepest.slope;
        let open =
            points.iter().filter(|point| point.altitude_m < low_m + 90.0 * scale).count() as f64;
        let towering = ((high_m - low_m) / (TALLEST_M * scale)).max(1.0).powi(3);
        let dry = if low_m > floor_m { 1.0 } else { 0.01 };
        Some((wall * open.min(450.0) / towering * dry, steepest.position))
    };
    // The dry latitudes, where the rock is bare.
    best_places(terrain, (Sought::Cliffs, PROBES, 15.0..35.0), PROBE_SPACING_M * scale, walled)
}

/// The score, eye and target of the best shot of any wall near the middle.
fn best_shot(
    ground: &Heightfield,
    scale: f64,
    allowed: impl Fn(DVec2) -> bool,
) -> (f64, DVec2, DVec2) {
    let walls = ground
        .points(3)
        .filter(|&at| at.length() < 500.0 * scale && ground.gradient(at).length() > 2.0);
    let mut best = (f64::MIN, DVec2::NEG_Y * STAND_OFF_M * scale, DVec2::ZERO);
    for target in walls.filter(|&at| allowed(at)).chain([DVec2::ZERO]) {
        // 60,000 square metres is a wall right across the patch.
        let (area_m2, knife_edges) = walls_around(ground, target, scale);
        let worth = (area_m2 / 60_000.0).min(1.0).powi(3) / (1.0 + knife_edges as f64);
        for turn in 0..12 {
            let eye =
                target + DVec2::from_angle(f64::from(turn) * TAU / 12.0) * STAND_OFF_M * scale;
            let reach_m = CLEARANCE_M * scale;
            let crowded =
                ground.highest_m(eye, reach_m) - ground.lowest_m(eye, reach_m) > 85.0 * scale;
            if !crowded {
                let score = (look(ground, eye, target, scale).score + 1e-3) * worth;
                best = if score > best.0 { (score, eye, target) } else { best };
            }
        }
    }
    best
}

/// Dry ground near the eye, at the foot of the talus, from which the target is not hidden.
fn open_ground(ground: &Heightfield, eye: DVec2, target: DVec2, scale: f64, floor_m: f64) -> DVec2 {
    let cost = |at: &DVec2| {
        let altitude_m = ground.altitude_m(*at);
        let over_eye = |share: f64| {
            (ground.altitude_m(at.lerp(target, share)) - altitude_m) / (at.distance(target) * share)
        };
        let hidden = (1..8).map(|step| over_eye(f64::from(step) / 10.0)).fold(0.0, f64::max);
        let hemmed_in =
            (ground.highest_m(*at, CLEARANCE_M * scale) - altitude_m) / (CLEARANCE_M * scale);
        let brink =
            (altitude_m - ground.lowest_m(*at, CLEARANCE_M * scale)) / (CLEARANCE_M * scale);
        let astray =
            at.distance(eye) + 3.0 * (at.distance(target) - 1.15 * STAND_OFF_M * scale).abs();
        2.0 * (hemmed_in - 0.3).abs()
            + 4.0 * (brink - 0.45).max(0.0)
            + 3.0 * (hidden - 0.3).max(0.0)
            + astray / (700.0 * scale)
            + f64::from(altitude_m < floor_m || ground.is_wet(*at))
    };
    let nearby = ground.points(2).filter(|at| at.distance(eye) < 170.0 * scale);
    nearby.map(|at| (cost(&at), at)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(eye, |best| best.1)
}

/// The area of wall in a patch, and at how many points a wall has ground falling away just behind
/// its lip. Such a knife edge has too little rock in it to displace well.
fn walls_around(ground: &Heightfield, centre: DVec2, scale: f64) -> (f64, usize) {
    let step_m = PATCH_REACH_M / 12.0;
    let offsets =
        (-13..13).flat_map(|y| (-13..13).map(move |x| glam::IVec2::new(x, y).as_dvec2() + 0.5));
    let (mut area_m2, mut knife_edges) = (0.0, 0);
    for offset in offsets {
        let at = centre + offset * step_m * scale;
        let gradient = ground.gradient(at);
        if gradient.length() > 1.5 {
            let uphill = gradient.normalize();
            area_m2 += f64::from(offset.abs().max_element() < 12.0)
                * gradient.length().hypot(1.0)
                * step_m
                * step_m;
            knife_edges +=
                usize::from(ground.gradient(at + uphill * 24.0 * scale).dot(uphill) < -0.3);
        }
    }
    (area_m2, knife_edges)
}

/// An altitude above all the ground within the clearance.
fn eye_altitude_m(ground: &Heightfield, eye: DVec2, scale: f64) -> f64 {
    ground.highest_m(eye, CLEARANCE_M * scale) + EYE_HEIGHT_M * scale
}

struct Look {
    score: f64,
    facing: DVec2,
}

/// Sweeps each column of the picture from near to far, as a voxel-terrain renderer does.
fn look(ground: &Heightfield, eye: DVec2, target: DVec2, scale: f64) -> Look {
    const COLUMNS: usize = 21;
    let (forward, altitude_m) = ((target - eye).normalize(), eye_altitude_m(ground, eye, scale));
    let mut facing = DVec2::ZERO;
    // For each column, the skyline's height and the height of near wall, as tangents.
    let columns: [(f64, f64); COLUMNS] = std::array::from_fn(|column| {
        let direction = forward + forward.perp() * (column as f64 / (COLUMNS / 2) as f64 - 1.0);
        let (mut skyline, mut wall) = (PITCH_RAD - 0.6, 0.0);
        let mut depth_m = 60.0 * scale;
        while depth_m < 900.0 * scale {
            let at = eye + direction * depth_m;
            let height = (ground.altitude_m(at) - altitude_m) / depth_m;
            if height > skyline {
                let gradient = ground.gradient(at);
                if gradient.length() > 1.5 && depth_m < 2.0 * STAND_OFF_M * scale {
                    // Rock that stands close before the eye hides the wall.
                    wall += (height - skyline)
                        * (depth_m / (0.2 * STAND_OFF_M * scale) - 2.6).clamp(-1.0, 1.0);
                    facing -= gradient.normalize() * (height - skyline);
                }
                skyline = height;
            }
            depth_m *= 1.06;
        }
        (skyline, wall)
    });

    let wall = columns.iter().map(|&(_, wall)| wall.clamp(0.0, 0.75)).sum::<f64>() / COLUMNS as f64;
    // The skyline should plunge a little to one side of the middle, and leave open sky beyond.
    let plunge =
        |inner: usize, outer: usize| (columns[inner].0 - columns[outer].0.max(0.0)).clamp(0.0, 0.5);
    let sides =
        (6..10).flat_map(|outer| [plunge(outer + 1, outer), plunge(19 - outer, 20 - outer)]);
    let profile = sides.fold(0.0, f64::max).powi(2);
    let cropped = columns.iter().filter(|&&(skyline, _)| skyline > PITCH_RAD + 0.52).count();
    Look { score: wall * (profile + 0.005) * 0.7_f64.powi(cropped as i32), facing }
}
