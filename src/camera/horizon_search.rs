//! Finds the most rugged country, and a spot in the air from which it fills the picture.

use super::View;
use super::ground::view_floor_m;
use super::heightfield::Heightfield;
use super::probes::{ProbePoint, best_places, span_m};
use crate::drainage::Sought;
use crate::elevation::Georeference;
use crate::terrain::Terrain;
use crate::{Place, Result};
use glam::DVec2;
use std::f64::consts::TAU;

const PROBES: usize = 140;
const FINALISTS: usize = 2;
/// Lengths are for a full-size planet, and shrink with its relief.
const PROBE_SPACING_M: f64 = 600.0;
const FARTHEST_M: f64 = 22_000.0;
/// The eye is this far over the highest ground within the clearance.
const CLEARANCE_M: f64 = 2200.0;
const EYE_HEIGHT_M: f64 = 700.0;
const TARGET_M: f64 = 9000.0;
const SUN_RAD: f64 = 0.38;
const PITCH_RAD: f64 = -0.22;

/// The view, and the place in the middle of it.
pub fn find_horizon(terrain: &Terrain) -> Result<(View, Place)> {
    let (scale, floor_m) = (terrain.surface.relief_scale, view_floor_m(terrain));
    let whole_in_view =
        |file: &Georeference| file.extent_m().min_element() < 3.0 * FARTHEST_M * scale;
    if let Some(region) = terrain.surface.region().filter(whole_in_view) {
        return overview(terrain, &region);
    }
    let rugged = |points: &[ProbePoint]| {
        let dry = points.iter().filter(|point| point.altitude_m > floor_m);
        let (low_m, high_m) = span_m(points);
        let score =
            dry.map(|point| point.slope.min(1.0)).sum::<f64>() * (high_m - low_m.max(floor_m));
        Some((score, points.get(points.len() / 2)?.position))
    };
    let places = best_places(
        terrain,
        (Some(Sought::Ranges), PROBES, 30.0..46.0),
        PROBE_SPACING_M * scale,
        rugged,
    )?;

    let mut best =
        (f64::MIN, View::new(Place::new(0.0, 0.0)?, 1.0, 0.0, 0.0), Place::new(0.0, 0.0)?);
    for centre in places.into_iter().take(FINALISTS) {
        let ground = Heightfield::new(terrain, centre, 160, 380.0 * scale)?;
        let sun_deg = sun_deg(&ground, scale);
        for eye in ground.points(5).filter(|at| at.length() < 11_000.0 * scale) {
            let altitude_m =
                ground.highest_m(eye, CLEARANCE_M * scale).max(floor_m) + EYE_HEIGHT_M * scale;
            for forward in (0..12).map(|turn| DVec2::from_angle(f64::from(turn) * TAU / 12.0)) {
                let (score, sun_side) = look(&ground, (eye, altitude_m), forward, scale, floor_m);
                if score > best.0 {
                    let (place, heading_deg) =
                        (ground.place(eye), ground.heading_deg(eye, forward));
                    let radius_m = terrain.surface.radius_m;
                    // On a small planet the ground is well round the curve.
                    let pitch_deg = (PITCH_RAD - TARGET_M * scale / radius_m).to_degrees();
                    let view = View::new(place, radius_m + altitude_m, heading_deg, pitch_deg);
                    let sun = place.frame().direction(heading_deg + sun_side * 100.0, sun_deg);
                    best = (
                        score,
                        View { sun, ..view },
                        ground.place(eye + forward * TARGET_M * scale),
                    );
                }
            }
        }
    }
    Ok((best.1, best.2))
}

/// A regional file from over its edge, on the side from which it looks best.
fn overview(terrain: &Terrain, region: &Georeference) -> Result<(View, Place)> {
    let side_m = region.extent_m().element_product().sqrt().min(2.0 * FARTHEST_M);
    let (scale, floor_m) = (0.55 * side_m / TARGET_M, view_floor_m(terrain));
    let ground = Heightfield::new(terrain, region.centre, 160, side_m / 64.0)?;
    let [low_m, high_m] = [Heightfield::lowest_m, Heightfield::highest_m]
        .map(|extreme| extreme(&ground, DVec2::ZERO, 0.45 * side_m).max(floor_m));
    let from = |turn: u32| {
        let forward = DVec2::from_angle(f64::from(turn) * TAU / 12.0);
        let eye = -forward * TARGET_M * scale;
        let clear_m = ground.highest_m(eye, CLEARANCE_M * scale) + EYE_HEIGHT_M * scale;
        let altitude_m = clear_m.max(high_m + 0.08 * side_m);
        (look(&ground, (eye, altitude_m), forward, scale, floor_m), eye, altitude_m)
    };
    let best =
        (1..12).map(from).fold(from(0), |best, next| if next.0.0 > best.0.0 { next } else { best });
    let ((_, sun_side), eye, altitude_m) = best;

    let (place, heading_deg) = (ground.place(eye), ground.heading_deg(eye, -eye));
    let radius_m = terrain.surface.radius_m;
    let dip_rad =
        (altitude_m - low_m.midpoint(high_m)).atan2(eye.length()) + eye.length() / radius_m;
    let view =
        View::new(place, radius_m + altitude_m, heading_deg, -dip_rad.to_degrees().min(89.0));
    let sun = place
        .frame()
        .direction(heading_deg + sun_side * 100.0, 1.3 * sun_deg(&ground, 0.4 * scale));
    Ok((View { sun, ..view }, region.centre))
}

/// Low enough to model the relief, however gentle that is.
fn sun_deg(ground: &Heightfield, scale: f64) -> f64 {
    let inner: Vec<_> = ground.points(2).filter(|at| at.length() < FARTHEST_M * scale).collect();
    let slope =
        inner.iter().map(|&at| ground.gradient(at).length()).sum::<f64>() / inner.len() as f64;
    (slope + 0.08).clamp(0.2, SUN_RAD).to_degrees()
}

/// Sweeps each column of the picture from near to far. A good view has broken, sunlit ground in the
/// middle distance, deep ground before it, and more to see behind. Returns its score, and the side
/// that the sun should be on: -1 for the left, or 1 for the right.
fn look(
    ground: &Heightfield,
    (eye, altitude_m): (DVec2, f64),
    forward: DVec2,
    scale: f64,
    floor_m: f64,
) -> (f64, f64) {
    let (mut steep, mut depth_m, mut blocked, mut shaded) = (0.0, 0.0, 0.0, DVec2::ZERO);
    for column in -4..=4 {
        let direction = forward + forward.perp() * f64::from(column) / 4.5;
        let (mut skyline, mut distance_m) = (PITCH_RAD - 0.65, 700.0 * scale);
        let (mut low_m, mut high_m) = (altitude_m, floor_m);
        while distance_m < FARTHEST_M * scale {
            let at = eye + direction * distance_m;
            let ground_m = ground.altitude_m(at).max(floor_m);
            let height = (ground_m - altitude_m) / distance_m;
            if height > skyline {
                let gradient = ground.gradient(at) * f64::from(ground_m > floor_m);
                let far_enough = (distance_m / (6000.0 * scale)).min(1.0);
                let change =
                    gradient.distance(ground.gradient(at + forward.perp() * 900.0 * scale));
                steep +=
                    (height - skyline) * (0.4 * gradient.length() + change).min(1.2) * far_enough;
                blocked +=
                    0.35 * (height - skyline) * (1.0 - distance_m / (4000.0 * scale)).max(0.0);
                // Ground that rises to the left is in shade under a sun on the left.
                let leftward = forward.perp_dot(gradient) / SUN_RAD;
                shaded += DVec2::new(leftward, -leftward).clamp(DVec2::ZERO, DVec2::ONE)
                    * (height - skyline);
                (skyline, low_m, high_m) = (height, low_m.min(ground_m), high_m.max(ground_m));
            }
            distance_m *= 1.12;
        }
        depth_m += (high_m - low_m).max(0.0);
        blocked += (skyline - 0.01).max(0.0);
    }
    let score = steep * depth_m.sqrt() * (-2.5 * blocked - 0.5 * shaded.min_element()).exp();
    (score, (shaded.x - shaded.y).signum())
}
