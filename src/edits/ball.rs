//! Bounds on the sphere.

use crate::sphere::{CHUNK_CELLS, ChunkId};
use glam::DVec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ball {
    pub centre: DVec3,
    pub radius_m: f64,
}

impl Ball {
    pub fn of_box([low, high]: [DVec3; 2]) -> Self {
        Self { centre: low.midpoint(high), radius_m: low.distance(high) / 2.0 }
    }

    pub fn around(points: impl Iterator<Item = DVec3> + Clone) -> Self {
        let widen = |[low, high]: [DVec3; 2], at: DVec3| [low.min(at), high.max(at)];
        let centre = Self::of_box(points.clone().fold([DVec3::MAX, DVec3::MIN], widen)).centre;
        Self { centre, radius_m: points.map(|at| at.distance(centre)).fold(0.0, f64::max) }
    }

    /// Holds a chunk's undisplaced vertices on a sphere, and their apron.
    pub fn of_chunk(id: ChunkId, radius_m: f64) -> Self {
        let half = f64::from(CHUNK_CELLS) / 2.0;
        Self {
            centre: id.cube_point(half, half).normalize() * radius_m,
            radius_m: (half + 2.0)
                * std::f64::consts::SQRT_2
                * ChunkId::cell_side(id.level)
                * radius_m,
        }
    }

    pub fn grown(self, by_m: f64) -> Self {
        Self { radius_m: self.radius_m + by_m, ..self }
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.centre.distance_squared(other.centre) <= (self.radius_m + other.radius_m).powi(2)
    }
}
