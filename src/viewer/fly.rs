//! The flying camera. It stays level, and holds no latitude or longitude, so poles are not special.

use crate::View;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::FRAC_PI_2;

/// The eye stays within this many radii of the centre.
const FARTHEST_RADII: f64 = 12.0;

/// The level direction that the camera faces, and its pitch.
fn attitude(view: &View) -> (DVec3, f64) {
    let (up, axes) = (view.eye.normalize(), view.planet_from_view());
    let ahead = up.cross(axes.x_axis).normalize();
    (ahead, axes.z_axis.dot(up).atan2(axes.z_axis.dot(ahead)))
}

fn aim(view: &mut View, ahead: DVec3, pitch_rad: f64) {
    let up = view.eye.normalize();
    let (sin, cos) = pitch_rad.clamp(-FRAC_PI_2, FRAC_PI_2).sin_cos();
    (view.forward, view.up) = (ahead * cos + up * sin, up * cos - ahead * sin);
}

/// Turns right and down by these angles.
pub fn look(view: &mut View, turn_rad: DVec2) {
    let (ahead, pitch_rad) = attitude(view);
    aim(
        view,
        DQuat::from_axis_angle(view.eye.normalize(), -turn_rad.x) * ahead,
        pitch_rad - turn_rad.y,
    );
}

/// Moves right (x), along the view (y) and away from the planet (z).
pub fn fly(view: &mut View, step_m: DVec3, planet_radius_m: f64) {
    let (ahead, pitch_rad) = attitude(view);
    let (old_eye, old_up) = (view.eye, view.eye.normalize());
    let motion_m =
        ahead.cross(old_up) * step_m.x + view.forward.normalize() * step_m.y + old_up * step_m.z;
    // Level motion follows the curve of the planet.
    let radius_m = (old_eye.length() + motion_m.dot(old_up))
        .clamp(planet_radius_m * 0.5, planet_radius_m * FARTHEST_RADII);
    let turn = DQuat::from_scaled_axis(old_up.cross(motion_m) / old_eye.length());
    view.eye = turn * old_up * radius_m;

    // The horizon sinks as the camera climbs. Sinking with it keeps the planet in view from orbit.
    let dip_rad = |radius_m: f64| (planet_radius_m / radius_m).min(1.0).acos();
    let sunk_rad = (dip_rad(radius_m) - dip_rad(old_eye.length())) * 1.45;
    aim(view, turn * ahead, pitch_rad - sunk_rad);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Place;

    const RADIUS_M: f64 = 6_371_000.0;

    #[test]
    fn flying_north_crosses_the_pole_and_comes_out_heading_south() {
        let mut view = View::new(Place::new(89.0, 30.0).unwrap(), RADIUS_M + 500.0, 0.0, 0.0);
        let step_m = (RADIUS_M + 500.0) * 2_f64.to_radians() / 100.0;
        (0..100).for_each(|_| fly(&mut view, DVec3::Y * step_m, RADIUS_M));
        let (place, (heading, pitch)) = (Place::under(view.eye), view.heading_and_pitch_deg());
        assert!((place.lat_deg() - 89.0).abs() < 1e-6 && (place.lon_deg() + 150.0).abs() < 1e-6);
        assert!((heading - 180.0).abs() < 1e-6 && pitch.abs() < 1e-6);
        assert!((view.eye.length() - RADIUS_M - 500.0).abs() < 1e-3);
    }

    #[test]
    fn climbing_to_orbit_ends_looking_at_the_planet() {
        let mut view = View::new(Place::new(20.0, 30.0).unwrap(), RADIUS_M + 500.0, 70.0, 11.0);
        (0..100).for_each(|_| fly(&mut view, DVec3::Z * RADIUS_M / 70.0, RADIUS_M));
        assert!(view.heading_and_pitch_deg().1 < -75.0);
    }

    #[test]
    fn looking_turns_right_and_stops_at_straight_down() {
        let mut view = View::new(Place::new(-40.0, 5.0).unwrap(), RADIUS_M, 10.0, 0.0);
        look(&mut view, DVec2::new(30_f64.to_radians(), 3.0));
        let (heading, pitch) = view.heading_and_pitch_deg();
        assert!((heading - 40.0).abs() < 1e-6 && (pitch + 90.0).abs() < 1e-4);
    }
}
