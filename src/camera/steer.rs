//! What each gesture asks of the camera. It stays level, and holds no latitude or longitude, so poles
//! are not special. A pointer is a direction in view space.

use crate::View;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::FRAC_PI_2;

/// The eye stays within this many radii of the centre.
const FARTHEST_RADII: f64 = 12.0;
/// Ground that is seen from less high than this cannot be dragged along itself: it would race away.
const GRAZING_SIN: f64 = 0.2;

/// The level direction that the camera faces, and its pitch.
pub fn attitude(view: &View) -> (DVec3, f64) {
    let (up, axes) = (view.eye.normalize(), view.planet_from_view());
    let ahead = up.cross(axes.x_axis).normalize();
    (ahead, axes.z_axis.dot(up).atan2(axes.z_axis.dot(ahead)))
}

pub fn aim(view: &mut View, ahead: DVec3, pitch_rad: f64) {
    let up = view.eye.normalize();
    let (sin, cos) = pitch_rad.clamp(-FRAC_PI_2, FRAC_PI_2).sin_cos();
    (view.forward, view.up) = (ahead * cos + up * sin, up * cos - ahead * sin);
}

/// The shortest turn between two directions. glam's takes anything under 0.1 m on Earth for none.
pub fn turn_between(from: DVec3, to: DVec3) -> DQuat {
    let (from, to) = (from.normalize(), to.normalize());
    let axis = from.cross(to);
    DQuat::from_axis_angle(
        axis.normalize_or(from.any_orthonormal_vector()),
        axis.length().atan2(from.dot(to)),
    )
}

/// Moves the eye, and turns the camera only as the vertical turns.
pub fn carry(view: &mut View, eye: DVec3) {
    let ((ahead, pitch_rad), turn) = (attitude(view), turn_between(view.eye, eye));
    view.eye = eye;
    aim(view, turn * ahead, pitch_rad);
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
    let (ahead, _) = attitude(view);
    let (old_eye, up) = (view.eye, view.eye.normalize());
    let motion_m = ahead.cross(up) * step_m.x + view.forward.normalize() * step_m.y + up * step_m.z;
    // Level motion follows the curve of the planet.
    let turn = DQuat::from_scaled_axis(up.cross(motion_m) / old_eye.length());
    carry(view, turn * up * within_range(old_eye.length() + motion_m.dot(up), planet_radius_m));
    // Following the horizon as it sinks keeps the planet in view from orbit. Not so along the view,
    // where the camera would veer off what it flies at.
    let climbed_m = within_range(old_eye.length() + step_m.z, planet_radius_m);
    look(
        view,
        DVec2::Y
            * (sunk_rad(climbed_m, planet_radius_m) - sunk_rad(old_eye.length(), planet_radius_m)),
    );
}

/// Moves the camera until `point` is under the pointer: round the planet, or sideways for a point
/// that it does not look down on.
pub fn hold(view: &mut View, point: DVec3, pointer: DVec3) {
    let (ray, toward) = (view.planet_from_view() * pointer, point - view.eye);
    if is_grazed(point, view.eye) {
        let forward = view.forward.normalize();
        return carry(view, point - ray * (toward.dot(forward) / ray.dot(forward)));
    }
    // Where the ray meets the sphere through the point, or passes nearest to it.
    let along_m = -view.eye.dot(ray);
    let inside_m =
        (along_m * along_m + point.length_squared() - view.eye.length_squared()).max(0.0).sqrt();
    let met = view.eye + ray * (along_m - inside_m).clamp(0.0, 3.0 * toward.length());
    let turn = turn_between(met, point);
    (view.eye, view.forward, view.up) = (turn * view.eye, turn * view.forward, turn * view.up);
}

/// Multiplies the distance to `point`, which stays under the pointer.
pub fn zoom(view: &mut View, (point, pointer): (DVec3, DVec3), factor: f64, planet_radius_m: f64) {
    let eye = point + (view.eye - point) * factor;
    let (allowed_m, old_m) = (within_range(eye.length(), planet_radius_m), view.eye.length());
    if allowed_m != eye.length() {
        return carry(view, view.eye * (allowed_m / old_m));
    }
    carry(view, eye);
    // From far away, the planet matters more than the point does.
    let too_high_rad = attitude(view).1 + sunk_rad(allowed_m, planet_radius_m) - 0.2;
    let sinking_rad = sunk_rad(allowed_m, planet_radius_m) - sunk_rad(old_m, planet_radius_m);
    if sinking_rad > 1e-3 && (too_high_rad > 0.0 || is_grazed(point, eye)) {
        look(view, DVec2::Y * too_high_rad.clamp(0.0, 2.0 * sinking_rad));
    } else {
        hold(view, point, pointer);
    }
}

/// Circles `pivot`, so that the camera turns right and down by these angles.
pub fn orbit(view: &mut View, pivot: DVec3, turn_rad: DVec2) {
    let pitch_rad = attitude(view).1;
    let tilt_rad = (pitch_rad - turn_rad.y).clamp(-FRAC_PI_2, pitch_rad.max(1.3)) - pitch_rad;
    let turn = DQuat::from_axis_angle(pivot.normalize(), -turn_rad.x)
        * DQuat::from_axis_angle(view.planet_from_view().x_axis, tilt_rad);
    (view.eye, view.forward, view.up) =
        (pivot + turn * (view.eye - pivot), turn * view.forward, turn * view.up);
    look(view, DVec2::ZERO);
}

fn is_grazed(point: DVec3, eye: DVec3) -> bool {
    (eye - point).normalize().dot(point.normalize()) < GRAZING_SIN
}

fn within_range(radius_m: f64, planet_radius_m: f64) -> f64 {
    radius_m.clamp(planet_radius_m * 0.05, planet_radius_m * FARTHEST_RADII)
}

/// How far a camera should look down to see the planet: somewhat more than the horizon's dip.
fn sunk_rad(radius_m: f64, planet_radius_m: f64) -> f64 {
    1.45 * (planet_radius_m / radius_m).min(1.0).acos()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Place;

    const RADIUS_M: f64 = 6_371_000.0;

    /// ubilabs/esa-climate-from-space#1272.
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

    fn pointer_at(view: &View, point: DVec3) -> DVec3 {
        view.planet_from_view().transpose() * (point - view.eye).normalize()
    }

    #[test]
    fn a_held_or_zoomed_point_stays_under_the_pointer_from_orbit_to_a_wall() {
        let pole = Place::new(90.0, 0.0).unwrap();
        for (altitude_m, pitch, distance_m) in
            [(8e6, -90.0, 8.2e6), (900.0, -40.0, 1400.0), (0.5, -70.0, 0.5), (30.0, 10.0, 200.0)]
        {
            let mut view = View::new(pole, RADIUS_M + altitude_m, 20.0, pitch);
            let point = view.eye + view.direction_through([55.0, 45.0], [100, 100]) * distance_m;
            let pointer = DVec3::new(-0.1, 0.15, 1.0).normalize();
            hold(&mut view, point, pointer);
            assert!(pointer_at(&view, point).distance(pointer) < 1e-4, "{altitude_m}");
            let before_m = view.eye.distance(point);
            zoom(&mut view, (point, pointer), 0.5, RADIUS_M);
            assert!(pointer_at(&view, point).distance(pointer) < 1e-4, "{altitude_m}");
            assert!((view.eye.distance(point) / before_m - 0.5).abs() < 0.03);
            assert!(view.planet_from_view().x_axis.dot(view.eye.normalize()).abs() < 1e-9);
        }
    }

    #[test]
    fn zooming_out_from_a_wall_ends_looking_at_the_planet() {
        let mut view = View::new(Place::new(20.0, 30.0).unwrap(), RADIUS_M + 50.0, 70.0, -5.0);
        let point = view.eye + view.forward * 200.0;
        (0..80).for_each(|_| zoom(&mut view, (point, DVec3::Z), 1.2, RADIUS_M));
        assert!(view.heading_and_pitch_deg().1 < -70.0 && view.eye.length() > 3.0 * RADIUS_M);
    }

    #[test]
    fn orbiting_keeps_the_pivot_in_place_and_as_far_away() {
        let mut view = View::new(Place::new(20.0, 30.0).unwrap(), RADIUS_M + 50.0, 70.0, -5.0);
        let pivot = view.eye + view.direction_through([30.0, 60.0], [100, 100]) * 200.0;
        let pointer = pointer_at(&view, pivot);
        orbit(&mut view, pivot, DVec2::new(90_f64.to_radians(), 30_f64.to_radians()));
        let (heading, pitch) = view.heading_and_pitch_deg();
        assert!((heading - 160.0).abs() < 0.01 && (pitch + 35.0).abs() < 0.01);
        assert!(
            pointer_at(&view, pivot).distance(pointer) < 1e-4
                && (view.eye.distance(pivot) - 200.0).abs() < 1e-6
        );
    }
}
