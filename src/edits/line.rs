//! A drawn line, with its corners rounded and in even steps.

use crate::scene::polyline::Polyline;
use glam::DVec3;

/// A step's chord sags under the sphere by no more than this.
const SAG_M: f64 = 0.005;
/// The chords of a rounded corner, before the line is cut into steps.
const CORNER_CHORDS: u32 = 24;
const CIRCLE_CHORDS: u32 = 512;

#[derive(Clone)]
pub struct Line {
    /// On the sphere. A closed one ends with its first.
    pub points: Vec<DVec3>,
    /// For each, how far it is along the drawn points: 1.5 is halfway from the second to the third.
    pub drawn_at: Vec<f64>,
    pub is_closed: bool,
    radius_m: f64,
    step_m: f64,
}

impl Line {
    /// It keeps its corners, and has only the points between them that the planet's curve needs.
    pub fn straight(drawn: &Polyline, radius_m: f64) -> Self {
        let (ups, mut stops) = (drawn.ups(), Vec::new());
        for [from, to] in drawn.segments() {
            let steps = (radius_m * ups[from].distance(ups[to]) / longest_step_m(radius_m)).ceil();
            let shares = (0..steps as u32).map(|step| f64::from(step) / steps);
            stops.extend(shares.map(|share| (ups[from].lerp(ups[to], share), from as f64 + share)));
        }
        let last = drawn.segments().count();
        stops.push((ups[last % ups.len()], last as f64));
        Self::through(stops, drawn.is_closed, radius_m)
    }

    /// Each corner is a parabola that passes within `cut_m` of it. A spline through the points would
    /// bow the straights between them.
    pub fn rounded(drawn: &Polyline, radius_m: f64, cut_m: f64) -> Self {
        let (ups, mut stops) = (drawn.ups(), Vec::new());
        let count = ups.len();
        for (index, &corner) in ups.iter().enumerate() {
            if !drawn.is_closed && (index == 0 || index + 1 == count) {
                stops.push((corner, index as f64));
                continue;
            }
            let legs = [index + count - 1, index + 1].map(|other| ups[other % count] - corner);
            let sharpness = (legs[0].normalize() + legs[1].normalize()).length() / 4.0;
            let reach =
                (cut_m / radius_m / sharpness).min(legs[0].length().min(legs[1].length()) / 2.0);
            let shares = legs.map(|leg| reach / leg.length());
            stops.extend((0..=CORNER_CHORDS).map(|step| {
                let along = f64::from(step) / f64::from(CORNER_CHORDS);
                let [back, on] = [shares[0] * (1.0 - along).powi(2), shares[1] * along.powi(2)];
                (corner + legs[0] * back + legs[1] * on, index as f64 - back + on)
            }));
        }
        stops.extend(drawn.is_closed.then(|| (stops[0].0, stops[0].1 + count as f64)));
        Self::through(stops, drawn.is_closed, radius_m)
    }

    /// Anticlockwise around a point of the sphere, at the end of a chord from that.
    pub fn circle(centre: DVec3, chord_m: f64) -> Self {
        let (up, radius_m) = centre.normalize_and_length();
        let (east, north) = up.any_orthonormal_pair();
        let (sine, cosine) = (2.0 * (chord_m / (2.0 * radius_m)).min(1.0).asin()).sin_cos();
        let stop = |step: u32| {
            let way = glam::DVec2::from_angle(
                std::f64::consts::TAU * f64::from(step) / f64::from(CIRCLE_CHORDS),
            );
            (up * cosine + (east * way.x + north * way.y) * sine, 0.0)
        };
        Self::through((0..=CIRCLE_CHORDS).map(stop).collect(), true, radius_m)
    }

    fn through(stops: Vec<(DVec3, f64)>, is_closed: bool, radius_m: f64) -> Self {
        let (points, drawn_at) =
            stops.into_iter().map(|(at, drawn)| (at.normalize() * radius_m, drawn)).unzip();
        Self { points, drawn_at, is_closed, radius_m, step_m: 0.0 }
    }

    /// Goes straight on past both ends.
    pub fn extend(&mut self, by_m: f64) {
        let (last, radius_m) = (self.points.len() - 1, self.radius_m);
        let [start, end] = [[0, 1], [last, last - 1]].map(|[end, inner]| {
            let onward = (self.points[end] - self.points[inner]).normalize_or_zero();
            (self.points[end] + onward * by_m).normalize() * radius_m
        });
        self.points = [&[start], &self.points[..], &[end]].concat();
        self.drawn_at = [&self.drawn_at[..1], &self.drawn_at[..], &self.drawn_at[last..]].concat();
    }

    pub fn length_m(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// In equal steps of at most this length.
    pub fn in_steps(&self, step_m: f64) -> Self {
        let length_m = self.length_m();
        let steps = (length_m / step_m.min(self.longest_step_m())).ceil();
        let steps = steps.max(if self.is_closed { 8.0 } else { 1.0 });
        let chord_m = |index: usize| self.points[index].distance(self.points[index + 1]);
        let (mut index, mut passed_m) = (0, 0.0);
        let stop = |step: u32| {
            let along_m = length_m * f64::from(step) / steps;
            while index + 2 < self.points.len() && passed_m + chord_m(index) < along_m {
                (passed_m, index) = (passed_m + chord_m(index), index + 1);
            }
            let share = ((along_m - passed_m) / chord_m(index).max(1e-9)).min(1.0);
            let [from, to] = [self.drawn_at[index], self.drawn_at[index + 1]];
            (self.points[index].lerp(self.points[index + 1], share), from + (to - from) * share)
        };
        let mut stops: Vec<_> = (0..=steps as u32).map(stop).collect();
        if self.is_closed {
            stops[steps as usize].0 = stops[0].0;
        }
        Self { step_m: length_m / steps, ..Self::through(stops, self.is_closed, self.radius_m) }
    }

    pub fn longest_step_m(&self) -> f64 {
        longest_step_m(self.radius_m)
    }

    /// Of a line that is in equal steps. A chord in a bend is a little shorter.
    pub fn step_m(&self) -> f64 {
        self.step_m
    }

    /// The point so many steps from another: round a closed line, and stopping at the ends of an open one.
    pub fn beside(&self, index: usize, steps: isize) -> usize {
        let (at, last) = (index as isize + steps, self.points.len() as isize - 1);
        (if self.is_closed { at.rem_euclid(last) } else { at.clamp(0, last) }) as usize
    }

    pub fn left_at(&self, index: usize) -> DVec3 {
        let along = self.points[self.beside(index, 1)] - self.points[self.beside(index, -1)];
        self.points[index].cross(along).normalize_or_zero()
    }

    /// The radius of the largest circle, up to `ample_m`, that touches a point from one side and nowhere crosses the line.
    pub fn room_m(&self, index: usize, on_left: bool, ample_m: f64) -> f64 {
        let (here, out) =
            (self.points[index], self.left_at(index) * if on_left { 1.0 } else { -1.0 });
        let (mut room_m, mut other) = (ample_m, 0);
        while let Some(&there) = self.points.get(other) {
            let (apart_m, ahead_m) = (there.distance(here), (there - here).dot(out));
            if ahead_m > 1e-3 {
                room_m = room_m.min(apart_m * apart_m / (2.0 * ahead_m));
            }
            other += 1 + ((apart_m - 2.0 * ample_m) / self.step_m()).max(0.0) as usize;
        }
        room_m
    }

    /// The same for any of its points.
    pub fn inradius_m(&self, on_left: bool, ample_m: f64) -> f64 {
        let mut most_m = 0.0;
        for index in 0..self.points.len() {
            if most_m < ample_m {
                most_m = self.room_m(index, on_left, ample_m).max(most_m);
            }
        }
        most_m
    }

    /// A value for each point, averaged under a tent that reaches so far each way. Past an open end the
    /// values are mirrored through the last, which keeps that one, and any steady slope.
    pub fn smoothed(&self, values: &[f64], reach_m: f64) -> Vec<f64> {
        let reach = (reach_m / self.step_m()).round().clamp(1.0, values.len() as f64) as isize;
        let mean = |index: usize| {
            let weighted = (1 - reach..reach).map(|steps| {
                let found = self.beside(index, steps);
                let past = if self.is_closed { 0 } else { index as isize + steps - found as isize };
                (reach - steps.abs()) as f64
                    * (2.0 * values[found] - values[self.beside(found, -past)])
            });
            weighted.sum::<f64>() / (reach * reach) as f64
        };
        (0..values.len()).map(mean).collect()
    }

    /// The greatest values that are nowhere over these, and change by at most `slope` a metre.
    pub fn under(&self, mut values: Vec<f64>, slope: f64) -> Vec<f64> {
        let (count, change) = (values.len(), slope * self.step_m());
        for way in [1, -1] {
            let laps = (0..count).cycle().take(count * (1 + usize::from(self.is_closed)));
            for index in laps.map(|index| if way > 0 { index } else { count - 1 - index }) {
                values[index] = values[index].min(values[self.beside(index, -way)] + change);
            }
        }
        values
    }
}

fn longest_step_m(radius_m: f64) -> f64 {
    (8.0 * radius_m * SAG_M).sqrt()
}
