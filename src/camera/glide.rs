//! A smooth flight between two views, which climbs as high as the trip is long.
//!
//! The path is the half circle of van Wijk and Nuij, "Smooth and Efficient Zooming and Panning"
//! (2003), along which the ground seems to pass at an even pace.

use super::steer::{aim, attitude, turn_between};
use crate::View;
use glam::{DQuat, DVec3, FloatExt};

/// The climb, as a share of the length of a long trip.
const CLIMB: f64 = 0.35;
/// Going a radian round the planet takes as long as this many e-folds of height.
const EFFORT_PER_RAD: f64 = 4.0;
const LOOKING_DOWN_RAD: f64 = -1.4;

pub struct Glide {
    ends: [View; 2],
    /// The radius of the ground at each end.
    grounds_m: [f64; 2],
    /// The half circle's span, and its centre and radius, in heights over the ground.
    circle_m: [f64; 3],
    /// Each end's hyperbolic distance from the circle's top.
    reach: [f64; 2],
}

impl Glide {
    /// Each end comes with its distance from the terrain.
    pub fn new((from, from_m): (View, f64), (to, to_m): (View, f64)) -> Self {
        let grounds_m = [from.eye.length() - from_m, to.eye.length() - to_m];
        let trip_m = from.eye.normalize().distance(to.eye.normalize()) * grounds_m[0];
        // A straight drop is the limit of ever larger circles.
        let span_m = (2.0 * CLIMB * trip_m).max(1e-3 * from_m.max(to_m));
        let centre_m = (span_m * span_m + to_m * to_m - from_m * from_m) / (2.0 * span_m);
        Self {
            ends: [from, to],
            grounds_m,
            circle_m: [span_m, centre_m, centre_m.hypot(from_m)],
            reach: [(-centre_m / from_m).asinh(), ((span_m - centre_m) / to_m).asinh()],
        }
    }

    pub fn duration_s(&self) -> f64 {
        (0.8 + 0.15 * self.effort(self.reach[1])).min(6.0)
    }

    /// From the start to the end, as an axis times an angle.
    fn turn(&self) -> DVec3 {
        turn_between(self.ends[0].eye, self.ends[1].eye).to_scaled_axis()
    }

    /// How much of the trip is behind it at a point of the circle.
    fn share(&self, along: f64) -> f64 {
        let [span_m, centre_m, radius_m] = self.circle_m;
        (centre_m + radius_m * along.tanh()) / span_m
    }

    /// How much has gone by on screen up to that point.
    fn effort(&self, along: f64) -> f64 {
        along - self.reach[0] + EFFORT_PER_RAD * self.turn().length() * self.share(along)
    }

    pub fn view_at(&self, time_s: f64) -> View {
        let [from, to] = self.ends;
        let time = (time_s / self.duration_s()).max(0.0);
        if time >= 1.0 {
            return to;
        }
        let eased = time * time * (3.0 - 2.0 * time);
        let wanted = eased * self.effort(self.reach[1]);
        let halve = |[low, high]: [f64; 2], _| {
            let middle = low.midpoint(high);
            if self.effort(middle) < wanted { [middle, high] } else { [low, middle] }
        };
        let [along, _] = (0..50).fold(self.reach, halve);
        let (share, height_m) = (self.share(along), self.circle_m[2] / along.cosh());
        let [turned, back] =
            [share, -1.0].map(|share| DQuat::from_scaled_axis(self.turn() * share));
        let (first_up, up) = (from.eye.normalize(), turned * from.eye.normalize());
        let eye = up * (self.grounds_m[0].lerp(self.grounds_m[1], share) + height_m);

        let [(start, start_rad), (end, end_rad)] = self.ends.each_ref().map(attitude);
        let yaw_rad = start.cross(back * end).dot(first_up).atan2(start.dot(back * end));
        // Far above both ends, there is nothing to see but below.
        let lowest_end = self.reach[0].abs().min(self.reach[1].abs());
        let aloft = ((lowest_end.cosh() / along.cosh()).ln() / 3.0).clamp(0.0, 1.0);
        let pitch_rad = start_rad.lerp(end_rad, eased);
        let mut view = View {
            eye,
            fov_deg: from.fov_deg.lerp(to.fov_deg, eased),
            sun: turned * from.sun.lerp(back * to.sun, eased).normalize_or(first_up),
            ..to
        };
        let pitch_rad =
            pitch_rad.lerp(pitch_rad.min(LOOKING_DOWN_RAD), aloft * aloft * (3.0 - 2.0 * aloft));
        aim(&mut view, DQuat::from_axis_angle(up, yaw_rad * eased) * turned * start, pitch_rad);
        view
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Place;

    #[test]
    fn a_glide_joins_its_ends_in_small_steps_and_never_dips_under_them() {
        let end = |lat, lon, m: f64, heading, pitch| {
            (View::new(Place::new(lat, lon).unwrap(), 6_371_000.0 + m, heading, pitch), m)
        };
        let start = end(20.0, 30.0, 2.0, 10.0, 15.0);
        for goal in [
            start,
            end(20.0, 30.001, 40.0, 200.0, 0.0),
            end(20.0, 30.0, 8e6, 0.0, -90.0),
            end(-20.0, -150.0, 35.0, 90.0, 12.0),
            end(90.0, 0.0, 500.0, 0.0, -30.0),
        ] {
            for (from, to) in [(start, goal), (goal, start)] {
                let (glide, mut last) = (Glide::new(from, to), from.0);
                for frame in 0..=(glide.duration_s() * 60.0).ceil() as u32 {
                    let view = glide.view_at(f64::from(frame) / 60.0);
                    let height_m = view.eye.length() - 6_371_000.0;
                    assert!(
                        height_m > 1.99 && view.eye.distance(last.eye) < 0.3 * height_m,
                        "{frame} to {to:?}"
                    );
                    assert!(
                        view.forward.distance(last.forward) < 0.15
                            && view.up.distance(last.up) < 0.15,
                        "{frame} to {to:?}"
                    );
                    last = view;
                }
                assert_eq!(last, to.0);
            }
        }
    }
}
