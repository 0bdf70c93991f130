//! The way from one key of a flight to the next.

use super::View;
use glam::{DQuat, DVec4};

/// At an even pace, along a great circle.
pub fn between(from: View, to: View, share: f64) -> View {
    let axes = glam::DMat3::from_quat(attitude(&from).slerp(attitude(&to), share));
    let between = |from: f64, to: f64| from + (to - from) * share;
    // Over short steps the chord serves, and is exact where the angle between two eyes is not.
    let up = match from.eye.distance(to.eye) < 1e-3 * from.eye.length() {
        true => from.eye.lerp(to.eye, share),
        false => from.eye.slerp(to.eye, share),
    };
    View {
        eye: up.normalize() * between(from.eye.length(), to.eye.length()),
        forward: axes.z_axis,
        up: -axes.y_axis,
        fov_deg: between(from.fov_deg, to.fov_deg),
        sun: from.sun.lerp(to.sun, share).normalize_or(to.sun),
        ..from
    }
}

/// From the key at `index` toward the next, on a Bézier curve that leaves each key at the velocity that it came with.
/// The first and last keys are at rest.
pub fn eased(keys: &[View], index: usize, share: f64) -> View {
    let (from, to) = (keys[index], keys[index + 1]);
    let third_s = (to.time_s - from.time_s) / 3.0;
    let mut points = [from, coasted(keys, index, third_s), coasted(keys, index + 1, -third_s), to];
    for left in (1..points.len()).rev() {
        (0..left).for_each(|n| points[n] = between(points[n], points[n + 1], share));
    }
    points[0]
}

fn attitude(view: &View) -> DQuat {
    DQuat::from_mat3(&view.planet_from_view())
}

/// A key, moved on at its own velocity.
fn coasted(keys: &[View], index: usize, seconds: f64) -> View {
    let Some(&[before, key, after]) = index.checked_sub(1).and_then(|n| keys.get(n..n + 3)) else {
        return keys[index];
    };
    let moved = |of: &dyn Fn(&View) -> DVec4| {
        let pace = |from: &View, to: &View| (of(to) - of(from)) / (to.time_s - from.time_s);
        of(&key) + seconds * limited(pace(&before, &key), pace(&key, &after))
    };
    let own = attitude(&key);
    let turn = moved(&|view| {
        let from_key = attitude(view) * own.inverse();
        (from_key * from_key.w.signum()).to_scaled_axis().extend(0.0)
    });
    let axes = glam::DMat3::from_quat(DQuat::from_scaled_axis(turn.truncate()) * own);
    View {
        eye: moved(&|view| view.eye.normalize().extend(0.0)).truncate().normalize()
            * moved(&|view| DVec4::X * view.eye.length()).x,
        forward: axes.z_axis,
        up: -axes.y_axis,
        fov_deg: moved(&|view| DVec4::X * view.fov_deg).x,
        sun: moved(&|view| view.sun.extend(0.0)).truncate().normalize_or(key.sun),
        ..key
    }
}

/// Van Leer's limiter: the harmonic mean along a line, and 0 at a rest or a reversal. So the camera
/// never dips under a low key, and holds still between two that are alike.
fn limited(coming: DVec4, going: DVec4) -> DVec4 {
    let (a, b) = (coming.length(), going.length());
    (coming * b + going * a) / (a + b).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use crate::camera::Recording;
    use crate::{Place, View};

    const RADIUS_M: f64 = 6_371_000.0;

    /// Unevenly spaced, with a dip, a turn through north and a rest.
    fn flight(eases: bool) -> Recording {
        let key = |(time_s, lat, lon, altitude_m, heading): (f64, f64, f64, f64, f64)| View {
            time_s,
            ..View::new(Place::new(lat, lon).unwrap(), RADIUS_M + altitude_m, heading, -10.0)
        };
        let keys = [
            (0.0, 10.0, 20.0, 900.0, 300.0),
            (4.0, 10.01, 20.0, 500.0, 350.0),
            (5.0, 10.012, 20.004, 2.0, 30.0),
            (9.0, 10.012, 20.01, 300.0, 90.0),
            (11.0, 10.012, 20.01, 300.0, 90.0),
            (14.0, 10.02, 20.02, 700.0, 170.0),
        ];
        Recording { keys: keys.map(key).into(), eases }
    }

    /// The eye's in m/s, and that of the way it looks.
    fn jerks_at(flight: &Recording, time_s: f64) -> [f64; 2] {
        let step_s = 1e-4;
        let [a, b, c] = [-step_s, 0.0, step_s].map(|step| flight.view_at(time_s + step));
        [a.eye + c.eye - 2.0 * b.eye, a.forward + c.forward - 2.0 * b.forward]
            .map(|change| change.length() / step_s)
    }

    #[test]
    fn an_eased_flight_meets_each_key_with_no_jerk_and_starts_and_ends_at_rest() {
        let (even, eased) = (flight(false), flight(true));
        for key in &eased.keys {
            let view = eased.view_at(key.time_s);
            assert!(view.eye.distance(key.eye) < 1e-6 && view.forward.distance(key.forward) < 1e-9);
            let ([hard_m, hard], [soft_m, soft]) =
                (jerks_at(&even, key.time_s), jerks_at(&eased, key.time_s));
            assert!(hard_m > 100.0 && hard > 0.1, "{hard_m} {hard}");
            assert!(soft_m < 1.0 && soft < 1e-3, "{soft_m} {soft} at {}", key.time_s);
        }
    }

    #[test]
    fn an_eased_flight_stays_over_its_lowest_key_and_holds_still_at_a_rest() {
        let flight = flight(true);
        for time_s in (0..1400).map(|step| f64::from(step) / 100.0) {
            let eye = flight.view_at(time_s).eye;
            assert!((1.999..900.001).contains(&(eye.length() - RADIUS_M)), "{time_s}");
            assert!(!(9.0..11.0).contains(&time_s) || eye.distance(flight.keys[3].eye) < 1e-6);
        }
    }

    #[test]
    fn two_keys_ease_as_smoothstep_does() {
        let mut flight = flight(true);
        flight.keys.truncate(2);
        for share in [0.1, 0.5, 0.8_f64] {
            let expected_m = 900.0 - 400.0 * share * share * (3.0 - 2.0 * share);
            assert!(
                (flight.view_at(4.0 * share).eye.length() - RADIUS_M - expected_m).abs() < 1e-6
            );
        }
    }
}
