//! The sea's waves: trains of many lengths that cross the planet, each at its own speed.

use super::shared::WAVE_TRAINS;
use crate::View;
use crate::drainage::Random;
use crate::terrain::Surface;
use glam::{DVec3, IVec3, Vec4};
use std::f64::consts::TAU;

const LONGEST_WAVE_M: f64 = 46.0;
/// Each train is this many times shorter than the last, down to 30 cm.
const WAVE_RATIO: f64 = 1.205;
const GRAVITY_M_PER_S2: f64 = 9.81;
/// Winds along the planet's axes. No place has both straight up, so there are waves everywhere.
const WINDS: [DVec3; 2] = [DVec3::new(0.8, 0.52, 0.3), DVec3::new(0.25, 0.55, 0.8)];

/// For each train, longest first: its wave vector (xyz), and its phase at sea level under the eye (w).
pub fn wave_trains(surface: &Surface, view: &View) -> [Vec4; WAVE_TRAINS] {
    let mut random = Random::at(0, IVec3::ZERO);
    let foot = view.eye.normalize() * surface.radius_m;
    std::array::from_fn(|index| {
        // Short waves run every way.
        let spread = 0.35 + 0.9 * index as f64 / WAVE_TRAINS as f64;
        let way = (WINDS[index % 2] + spread * random.vector()).normalize();
        let per_m = TAU / LONGEST_WAVE_M * WAVE_RATIO.powi(index as i32);
        let vector = (way * per_m / surface.cliff_scale).as_vec3();
        // The dispersion of deep water.
        let turned = (GRAVITY_M_PER_S2 * per_m).sqrt() * view.time_s;
        vector.extend((vector.as_dvec3().dot(foot) - turned).rem_euclid(TAU) as f32)
    })
}
