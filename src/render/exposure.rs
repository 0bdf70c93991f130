//! The exposure. It is a function of the view rather than a meter's reading, so that a still does
//! not depend on the frames before it, and a cave mouth does not make the sky pump.

use super::atmosphere::RAYLEIGH_SCATTERING;
use crate::View;
use crate::terrain::Surface;

/// Shows sunlit ground of albedo 0.15 as a middle grey.
const DAY_EXPOSURE: f64 = 6.0;
/// The sun's height in degrees, and the stops added there: about half of what the light has lost.
const STOPS_WITH_ATMOSPHERE: [(f64, f64); 7] =
    [(-12.0, 9.6), (-7.0, 8.8), (-4.0, 6.2), (0.0, 2.7), (4.0, 1.1), (15.0, 0.3), (45.0, 0.0)];
const STOPS_IN_VACUUM: [(f64, f64); 4] = [(-6.0, 9.6), (-1.0, 0.6), (15.0, 0.2), (45.0, 0.0)];
/// From high up the ground is all that shows, with no sky to hold the exposure down. These stops are added for the sun's
/// height under the eye, times a share for the eye's height in radii, which falls again as the daylit side comes into view.
const STOPS_ALOFT: [(f64, f64); 4] = [(-2.0, 0.0), (4.0, 0.8), (12.0, 0.8), (35.0, 0.0)];
const ALOFT: [(f64, f64); 4] = [(0.001, 0.0), (0.006, 0.6), (0.06, 1.0), (0.25, 0.0)];

/// The stops added for an eye under a closed canopy, so that flecks of sun and gaps of sky glare.
pub const FOREST_STOPS: f32 = 0.9;

/// What light is multiplied by, where the sun's irradiance is 1.
pub fn exposure(surface: &Surface, view: &View) -> f64 {
    let sun_deg = highest_sun_deg(surface, view);
    let [airless, aired] =
        [&STOPS_IN_VACUUM[..], &STOPS_WITH_ATMOSPHERE].map(|curve| read(curve, sun_deg));
    let stops = airless + (aired - airless) * (optical_depth(surface, 0.0) * 20.0).min(1.0);
    // Dust glows around a low sun, and keeps the sky bright long after it has set.
    let atmosphere = &surface.scene.settings.atmosphere;
    let glare = (5.0 * atmosphere.haze * f64::from(atmosphere.enabled)).min(1.0)
        * read(&[(-12.0, 0.0), (-6.0, 1.0), (4.0, 1.0), (20.0, 0.0)], sun_deg);
    let aloft = read(&STOPS_ALOFT, sun_under_eye_deg(view))
        * read(&ALOFT, view.eye.length() / surface.radius_m - 1.0)
        * f64::from(atmosphere.enabled);
    DAY_EXPOSURE * (stops - glare + aloft + surface.scene.settings.light.exposure).exp2()
}

/// From 0 under a daylit sky to 1 under a dark one. Stars are drawn as an eye would see them that
/// had adapted to the sky alone; at the ground's exposure there would be none.
pub fn star_light(surface: &Surface, view: &View) -> f64 {
    let overhead = optical_depth(surface, view.eye.length() - surface.radius_m);
    let day = read(&[(-11.0, 0.0), (-4.0, 1.0)], highest_sun_deg(surface, view));
    f64::from(surface.scene.settings.light.stars) * (1.0 - day * (overhead * 300.0).min(1.0))
}

fn sun_under_eye_deg(view: &View) -> f64 {
    90.0 - view.sun.angle_between(view.eye).to_degrees()
}

/// The sun's height over the best lit ground nearby, which from orbit is most of a hemisphere.
fn highest_sun_deg(surface: &Surface, view: &View) -> f64 {
    let height = (view.eye.length() / surface.radius_m - 1.0).max(0.0);
    let reach_deg = (1.0 / (1.0 + height)).acos().min(4.0 * height).to_degrees();
    sun_under_eye_deg(view) + 1.6 * reach_deg
}

/// The optical depth straight up, for green light.
fn optical_depth(surface: &Surface, altitude_m: f64) -> f64 {
    let atmosphere = &surface.scene.settings.atmosphere;
    let left = |height_m: f64| (-altitude_m.max(0.0) / (height_m * surface.relief_scale)).exp();
    let rayleigh = f64::from(RAYLEIGH_SCATTERING.y)
        * atmosphere.density
        * atmosphere.scale_height_m
        * left(atmosphere.scale_height_m);
    f64::from(atmosphere.enabled) * (rayleigh + atmosphere.haze * left(atmosphere.haze_height_m))
}

/// Straight lines between the points, and level outside them.
fn read(curve: &[(f64, f64)], x: f64) -> f64 {
    let rises = curve.windows(2).map(|pair| {
        (pair[1].1 - pair[0].1) * ((x - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0)
    });
    curve[0].1 + rises.sum::<f64>()
}
