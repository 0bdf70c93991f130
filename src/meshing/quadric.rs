//! The sum of squared distances to many planes, after Garland and Heckbert, "Surface Simplification Using
//! Quadric Error Metrics" (1997).

use glam::DVec3;

#[derive(Clone, Copy, Default)]
pub struct Quadric {
    /// The matrix's diagonal, and its xy, yz and zx.
    squares: DVec3,
    products: DVec3,
    linear: DVec3,
    constant: f64,
    pub weight: f64,
}

impl Quadric {
    /// `normal` is a unit vector.
    pub fn of_plane(normal: DVec3, point: DVec3, weight: f64) -> Self {
        let offset = -normal.dot(point);
        Self {
            squares: weight * normal * normal,
            products: weight * normal * turned(normal),
            linear: weight * offset * normal,
            constant: weight * offset * offset,
            weight,
        }
    }

    pub fn at(&self, point: DVec3) -> f64 {
        let terms = self.squares * point + 2.0 * (self.products * turned(point) + self.linear);
        (terms.dot(point) + self.constant).max(0.0)
    }
}

fn turned(vector: DVec3) -> DVec3 {
    DVec3::new(vector.y, vector.z, vector.x)
}

impl std::ops::AddAssign for Quadric {
    fn add_assign(&mut self, other: Self) {
        self.squares += other.squares;
        self.products += other.products;
        self.linear += other.linear;
        self.constant += other.constant;
        self.weight += other.weight;
    }
}
