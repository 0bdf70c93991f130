//! Laying a patch flat with each triangle near its true size and shape.
//!
//! After Liu, Zhang, Xu, Gotsman and Gortler, "A Local/Global Approach to Mesh Parameterization" (2008). It starts
//! from the patch's base, and triangles that come out badly count for more in the next round.

use super::sheet::{Sheet, edges};
use glam::{DMat2, DVec2, Vec2};

/// No length is multiplied or divided by more than this.
pub const MOST_STRETCH: f64 = 1.6;
const ROUNDS: std::ops::Range<usize> = 6..30;
const SOLVER_STEPS: usize = 24;
/// What a bad triangle's weight is multiplied by in each round.
const INSISTENCE: f64 = 1.8;
/// A thinner triangle is laid out as if its height were this share of its longest edge.
const LEAST_HEIGHT: f64 = 0.01;

struct Face {
    corners: [usize; 3],
    /// How a value on it grows across its own plane, for each corner's share.
    gradients: [DVec2; 3],
    weight: f64,
}

impl Face {
    fn of(sheet: &Sheet, triangle: [u32; 3]) -> Self {
        let at = sheet.corners(triangle).map(|corner| corner.as_dvec3());
        let length = |edge: &usize| at[*edge].distance_squared(at[(edge + 1) % 3]);
        let first = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|step| (first + step) % 3);
        let (long_m, way) = (at[a].distance(at[b]).max(1e-6), (at[b] - at[a]).normalize_or_zero());
        let height_m = way.cross(at[c] - at[a]).length().max(LEAST_HEIGHT * long_m);
        let flat = [DVec2::ZERO, DVec2::X * long_m, DVec2::new(way.dot(at[c] - at[a]), height_m)];
        let gradient = |corner: usize| (flat[(corner + 2) % 3] - flat[(corner + 1) % 3]).perp();
        Self {
            corners: [a, b, c].map(|corner| triangle[corner] as usize),
            gradients: [0, 1, 2].map(|corner| gradient(corner) / (long_m * height_m)),
            weight: long_m * height_m,
        }
    }

    /// From its own plane to the layout.
    fn jacobian(&self, layout: &[DVec2]) -> DMat2 {
        let outer = |(index, by): (usize, DVec2)| {
            DMat2::from_cols(layout[index] * by.x, layout[index] * by.y)
        };
        self.corners.into_iter().zip(self.gradients).map(outer).sum()
    }

    /// Adds to each corner how the weighted square of a Jacobian changes with it.
    fn spread(&self, jacobian: DMat2, sums: &mut [DVec2]) {
        for (index, gradient) in self.corners.into_iter().zip(self.gradients) {
            sums[index] += jacobian * gradient * self.weight;
        }
    }
}

/// A Jacobian is the sum of a turn with a scale, as a complex number, and a mirroring of some size.
fn turn_and_mirror(DMat2 { x_axis, y_axis }: DMat2) -> (DVec2, f64) {
    let turn = DVec2::new(x_axis.x + y_axis.y, x_axis.y - y_axis.x) / 2.0;
    (turn, DVec2::new(x_axis.x - y_axis.y, x_axis.y + y_axis.x).length() / 2.0)
}

fn is_fair(jacobian: DMat2) -> bool {
    let (turn, mirror) = turn_and_mirror(jacobian);
    turn.length() + mirror <= MOST_STRETCH && turn.length() - mirror >= 1.0 / MOST_STRETCH
}

/// For each vertex, in metres. `None` if a triangle would be stretched too far, or the patch would overlap itself.
/// A single triangle never fails.
pub fn flatten(patch: &Sheet) -> Option<Vec<Vec2>> {
    let mut faces: Vec<_> = patch.triangles.iter().map(|&t| Face::of(patch, t)).collect();
    let origin = patch.vertices.first()?.base;
    let mut layout: Vec<_> =
        patch.vertices.iter().map(|one| (one.base - origin).as_dvec2()).collect();
    for round in 0..ROUNDS.end {
        let (mut wanted, mut are_fair) = (vec![DVec2::ZERO; layout.len()], true);
        for face in &mut faces {
            let jacobian = face.jacobian(&layout);
            if round > 1 && !is_fair(jacobian) {
                (face.weight, are_fair) = (face.weight * INSISTENCE, false);
            }
            let turn = turn_and_mirror(jacobian).0.normalize_or(DVec2::X);
            face.spread(DMat2::from_cols(turn, turn.perp()) - jacobian, &mut wanted);
        }
        if are_fair && round >= ROUNDS.start {
            let is_simple = !outline_crosses_itself(patch, &layout);
            return is_simple.then(|| layout.iter().map(|at| at.as_vec2()).collect());
        }
        approach(&faces, wanted, &mut layout);
    }
    None
}

/// Some steps of conjugate gradients, with Jacobi's preconditioner.
fn approach(faces: &[Face], mut residual: Vec<DVec2>, layout: &mut [DVec2]) {
    let mut diagonal = vec![0.0; layout.len()];
    for face in faces {
        for (index, gradient) in face.corners.into_iter().zip(face.gradients) {
            diagonal[index] += face.weight * gradient.length_squared();
        }
    }
    let (mut way, mut last) = (vec![DVec2::ZERO; layout.len()], f64::INFINITY);
    let tiny = 1e-12 * faces.iter().map(|face| face.weight).sum::<f64>();
    for _ in 0..SOLVER_STEPS {
        let size: f64 = residual.iter().zip(&diagonal).map(|(r, d)| r.length_squared() / d).sum();
        if size <= tiny {
            return;
        }
        for ((way, residual), diagonal) in way.iter_mut().zip(&residual).zip(&diagonal) {
            *way = *residual / *diagonal + *way * (size / last);
        }
        let mut pushed = vec![DVec2::ZERO; layout.len()];
        faces.iter().for_each(|face| face.spread(face.jacobian(&way), &mut pushed));
        let step = size / way.iter().zip(&pushed).map(|(a, b)| a.dot(*b)).sum::<f64>();
        for (index, at) in layout.iter_mut().enumerate() {
            (*at, residual[index]) =
                (*at + way[index] * step, residual[index] - pushed[index] * step);
        }
        last = size;
    }
}

fn outline_crosses_itself(patch: &Sheet, layout: &[DVec2]) -> bool {
    let sides = patch.triangles.iter().zip(patch.neighbours());
    let sides = sides.flat_map(|(&triangle, across)| edges(triangle).into_iter().zip(across));
    let outline: Vec<_> = sides.filter(|side| side.1.is_none()).map(|side| side.0).collect();
    let parts = |line: [u32; 2], ends: [u32; 2]| {
        let [[a, b], [c, d]] = [line, ends].map(|edge| edge.map(|index| layout[index as usize]));
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    let crosses_earlier = |(index, &own): (usize, &[u32; 2])| {
        let mut apart =
            outline[..index].iter().filter(|other| !other.iter().any(|end| own.contains(end)));
        apart.any(|&other| parts(own, other) && parts(other, own))
    };
    outline.iter().enumerate().any(crosses_earlier)
}
