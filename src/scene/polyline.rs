//! A path or an outline as it was drawn, and what can be wrong with one.

use super::points::Point;
use glam::{DVec2, DVec3};

pub const MAX_LINE_POINTS: usize = 4096;
pub const MAX_PATH_M: f64 = 100_000.0;
pub const MAX_OUTLINE_M: f64 = 1_000_000.0;
/// No point is farther from the first, so that the line lies in one chart.
const MAX_SPAN_DEG: f64 = 30.0;
/// Points that are nearer are one, as a double click and GIS files leave them. It is 1 cm on Earth.
const SAME_POINT_RAD: f64 = 1.5e-9;

pub struct Polyline {
    /// Each with its number as the user would count it. A closed one does not repeat its first.
    pub points: Vec<(usize, Point)>,
    pub is_closed: bool,
}

impl Polyline {
    /// It is closed if it ends where it starts.
    pub fn new(drawn: &[Point]) -> Self {
        let same = |a: &Point, b: &Point| a.up().distance(b.up()) < SAME_POINT_RAD;
        let mut points: Vec<_> = (1..).zip(drawn.iter().copied()).collect();
        points.dedup_by(|(_, later), (_, earlier)| {
            let is_same = same(later, earlier);
            earlier.altitude_m = earlier.altitude_m.or(later.altitude_m.filter(|_| is_same));
            is_same
        });
        let is_closed = points.len() > 2 && same(&points[0].1, &points[points.len() - 1].1);
        if let Some((_, last)) = points.pop_if(|_| is_closed) {
            points[0].1.altitude_m = points[0].1.altitude_m.or(last.altitude_m);
        }
        Self { points, is_closed }
    }

    pub fn closed(drawn: &[Point]) -> Self {
        Self { is_closed: true, ..Self::new(drawn) }
    }

    pub fn ups(&self) -> Vec<DVec3> {
        self.points.iter().map(|(_, point)| point.up()).collect()
    }

    /// The indices of each segment's ends.
    pub fn segments(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.points.len();
        let segments = count.saturating_sub(usize::from(!self.is_closed));
        (0..segments).map(move |from| [from, (from + 1) % count])
    }

    pub fn length_m(&self, radius_m: f64) -> f64 {
        let ups = self.ups();
        self.segments().map(|[from, to]| radius_m * ups[from].distance(ups[to])).sum()
    }

    /// Seen from above.
    pub fn is_clockwise(&self) -> bool {
        let flat = self.flattened();
        self.segments().map(|[from, to]| flat[from].perp_dot(flat[to])).sum::<f64>() < 0.0
    }

    /// The gnomonic projection, which keeps great circles straight.
    fn flattened(&self) -> Vec<DVec2> {
        let ups = self.ups();
        let first = ups.first().copied().unwrap_or(DVec3::Z);
        let right = first.any_orthonormal_vector();
        let flat =
            |up: &DVec3| DVec2::new(up.dot(right), up.dot(first.cross(right))) / up.dot(first);
        ups.iter().map(flat).collect()
    }

    /// The error goes on from the line's name.
    pub fn check(&self, radius_m: f64, most_m: f64) -> Result<(), String> {
        let (count, least) = (self.points.len(), 2 + usize::from(self.is_closed));
        if count < least {
            let points =
                if count == 1 { "one point".to_owned() } else { format!("{count} points") };
            return Err(format!("has {points}, and needs at least {least} that differ"));
        } else if count > MAX_LINE_POINTS {
            return Err(format!(
                "has {count} points, and the limit is {MAX_LINE_POINTS}; split it"
            ));
        }
        let (ups, length_m) = (self.ups(), self.length_m(radius_m));
        if length_m > most_m {
            let [km, most_km] = [length_m, most_m].map(|m| m / 1e3);
            return Err(format!("is {km:.1} km long, and the limit is {most_km} km; split it"));
        } else if ups.iter().any(|up| up.dot(ups[0]) < MAX_SPAN_DEG.to_radians().cos()) {
            return Err(format!(
                "goes more than {MAX_SPAN_DEG} degrees around the planet; split it"
            ));
        }
        self.crossing().map_or(Ok(()), |segments| {
            let [[a, b], [c, d]] = segments.map(|ends| ends.map(|index| self.points[index].0));
            Err(format!("crosses itself: from point {a} to {b}, and from point {c} to {d}"))
        })
    }

    /// Two segments that meet anywhere but at a joint between them.
    fn crossing(&self) -> Option<[[usize; 2]; 2]> {
        let (flat, segments) = (self.flattened(), Vec::from_iter(self.segments()));
        let meet = |first: [usize; 2], second: [usize; 2]| {
            let [[a, b], [c, d]] = [first, second].map(|ends| ends.map(|index| flat[index]));
            if first[1] == second[0] || second[1] == first[0] {
                return (b - a).normalize().dot((d - c).normalize()) < -1.0 + 1e-9;
            }
            let straddles = |from: DVec2, to: DVec2, ends: [DVec2; 2]| {
                let sides = ends.map(|end| (to - from).normalize().perp_dot(end - from));
                sides[0].min(sides[1]) < SAME_POINT_RAD && sides[0].max(sides[1]) > -SAME_POINT_RAD
            };
            let gap = a.min(b).max(c.min(d)) - a.max(b).min(c.max(d));
            gap.max_element() < SAME_POINT_RAD && straddles(a, b, [c, d]) && straddles(c, d, [a, b])
        };
        segments.iter().enumerate().find_map(|(index, &first)| {
            let second = segments[index + 1..].iter().find(|&&second| meet(first, second))?;
            Some([first, *second])
        })
    }
}
