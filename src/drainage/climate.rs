//! Rain: belts by latitude, and winds that lose their water over land and against ranges.

use super::maths::{fade, fractal, mix};
use glam::DVec3;

/// The moisture of a coast, at sines of the latitude from 0 to 1: wet at the equator, dry in the
/// horse latitudes, wet again under the westerlies, and dry at the poles.
const BELTS: [f32; 11] = [0.98, 0.94, 0.74, 0.44, 0.33, 0.42, 0.68, 0.84, 0.86, 0.74, 0.5];
/// The trade winds blow from the east, and give way to the westerlies over this range of the sine.
const WESTERLIES: [f32; 2] = [0.42, 0.6];
/// The air is followed from this far upwind, in radii, in this many steps.
const FETCH_RADII: f64 = 0.3;
const FETCH_STEPS: u32 = 16;
/// The share of its water that the air loses in each step over land, and of the lack that the sea makes good.
const LAND_DRYING: f32 = 0.045;
const SEA_WETTING: f32 = 0.3;
/// It loses half of its water in climbing this far.
const WRINGING_CLIMB_M: f32 = 2600.0;
/// The moisture that air with no water left takes away, and that a climb of that much adds.
const DRY_AIR_LOSS: f32 = 0.42;
const UPSLOPE_RAIN: f32 = 0.9;
/// Weather keeps the belts from running straight: its frequency, and its RMS in moisture and in sines.
const WEATHER_FREQUENCY: f64 = 3.4;
const WEATHER_MOISTURE: f32 = 0.06;
const WEATHER_SINE: f32 = 0.045;

/// From 0 to 1. `summit_m` gives the height of the land in any direction, or `None` over the sea.
pub fn moisture(seed: u32, up: DVec3, summit_m: impl Fn(DVec3) -> Option<f32>) -> f32 {
    let weather = [12, 13].map(|field| {
        fractal(seed.wrapping_mul(64).wrapping_add(field), up * WEATHER_FREQUENCY, 3, 0.6)
    });
    let sine = (up.z as f32 + WEATHER_SINE * weather[0]).abs().min(0.999);
    let belt = (sine * 10.0) as usize;
    let coast = mix(BELTS[belt], BELTS[belt + 1], sine * 10.0 - belt as f32);

    // The trades also blow toward the equator, and the westerlies toward the poles.
    let westerly = f64::from(2.0 * fade(WESTERLIES, sine) - 1.0);
    let east = DVec3::Z.cross(up).normalize_or(DVec3::X);
    let wind = (east + 0.3 * up.z * up.cross(east)) * westerly;
    let (mut humidity, mut lifted_m, mut climb_m) = (1.0, 0.0, 0.0);
    for step in (0..FETCH_STEPS).rev() {
        let ground = summit_m(up - wind * (FETCH_RADII * f64::from(step) / f64::from(FETCH_STEPS)));
        climb_m = (ground.unwrap_or(0.0) - lifted_m).max(0.0);
        lifted_m = (0.9 * lifted_m).max(ground.unwrap_or(0.0));
        humidity = match ground {
            Some(_) => humidity * (1.0 - LAND_DRYING) / (1.0 + climb_m / WRINGING_CLIMB_M),
            None => mix(humidity, 1.0, SEA_WETTING),
        };
    }
    let upslope = UPSLOPE_RAIN * humidity * (climb_m / WRINGING_CLIMB_M).min(0.5);
    coast - DRY_AIR_LOSS * (1.0 - humidity) * coast + upslope + WEATHER_MOISTURE * weather[1]
}
