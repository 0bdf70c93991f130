//! The flight through a forest.

use super::View;
use super::ground::view_floor_m;
use super::probes::{ProbePoint, best_places};
use crate::drainage::Sought;
use crate::terrain::{Terrain, ground_heights_m};
use crate::{Place, Result};
use glam::DQuat;

const PROBES: usize = 160;
/// Trees are surest in these latitudes, under this altitude, and on damp slopes up to this rise over run.
const LATITUDES_DEG: std::ops::Range<f64> = 25.0..50.0;
const HIGHEST_M: f64 = 900.0;
const SLOPES: std::ops::Range<f64> = 0.08..0.5;
const AMPLE_MOISTURE: f64 = 0.75;
const PROBE_SPACING_M: f64 = 30.0;
/// 12 m/s at 60 frames a second, from among the trunks to over the crowns.
const STEP_M: f64 = 0.2;
const HEIGHTS_M: [f64; 2] = [3.0, 45.0];
/// One sample of the ground serves this many frames, or more in a flight of more than so many samples.
const FRAMES_PER_SAMPLE: usize = 30;
const MOST_SAMPLES: usize = 200;

pub(super) fn flight(terrain: &Terrain, frames: usize) -> Result<Vec<View>> {
    let (scale, radius_m, floor_m) =
        (terrain.surface.cliff_scale, terrain.surface.radius_m, view_floor_m(terrain));
    let wooded = |points: &[ProbePoint]| {
        let altitudes_m = floor_m + 5.0 * scale..HIGHEST_M * terrain.surface.relief_scale;
        let likely = points.iter().filter(|point| {
            altitudes_m.contains(&point.altitude_m) && SLOPES.contains(&point.slope)
        });
        let score = likely.map(|point| point.moisture.min(AMPLE_MOISTURE).powi(4)).sum();
        Some((score, points.get(points.len() / 2)?.position))
    };
    let found = best_places(
        terrain,
        (Some(Sought::Forests), PROBES, LATITUDES_DEG),
        PROBE_SPACING_M * scale,
        wooded,
    )?;
    let middle = found.first().copied().unwrap_or(Place::new(0.0, 0.0)?).frame();
    let place = |frame: usize| {
        let travelled_m = (frame as f64 - frames as f64 / 2.0) * STEP_M * scale;
        Place::under(DQuat::from_axis_angle(middle.north, travelled_m / radius_m) * middle.up)
    };
    let stride = FRAMES_PER_SAMPLE.max(frames / MOST_SAMPLES);
    let samples: Vec<_> = (0..frames / stride + 2).map(|sample| place(sample * stride)).collect();
    let grounds_m = ground_heights_m(terrain, &samples)?;
    let view = |frame: usize| {
        let (sample, within) = (frame / stride, (frame % stride) as f64 / stride as f64);
        let ground_m = grounds_m[sample] + (grounds_m[sample + 1] - grounds_m[sample]) * within;
        let risen = (frame as f64 / frames as f64).powi(2);
        let height_m = HEIGHTS_M[0] + (HEIGHTS_M[1] - HEIGHTS_M[0]) * risen;
        View::new(
            place(frame),
            radius_m + ground_m.max(floor_m) + height_m * scale,
            90.0,
            -8.0 * risen,
        )
    };
    Ok((0..frames).map(view).collect())
}
