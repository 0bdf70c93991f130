//! Where a family's four chunks lie, in f32 around an f64 origin.

use super::family::Family;
use super::{ChunkCache, Extent};
use crate::sphere::{CHUNK_CELLS, ChunkId};
use glam::{DVec3, Vec3, Vec4};
use std::ops::Range;

/// Four boxes in the planet's axes, as their centres and half sides along each.
#[derive(Clone, Copy, Default)]
pub struct Boxes {
    centres_m: [Vec4; 3],
    halves_m: [Vec4; 3],
}

impl Boxes {
    /// Each box's distance from the point that they are measured from.
    pub fn distances_m(&self) -> Vec4 {
        let outside =
            |axis: usize| (self.centres_m[axis].abs() - self.halves_m[axis]).max(Vec4::ZERO);
        let [x, y, z] = [outside(0), outside(1), outside(2)];
        (x * x + y * y + z * z).sqrt()
    }

    /// No less than their diagonals.
    pub fn sizes_m(&self) -> Vec4 {
        2.0 * (self.halves_m[0] + self.halves_m[1] + self.halves_m[2])
    }

    /// Their centres along a direction, and how far they reach each way from there.
    pub fn along(&self, direction: Vec3) -> (Vec4, Vec4) {
        let dot = |[x, y, z]: [Vec4; 3], with: Vec3| x * with.x + y * with.y + z * with.z;
        (dot(self.centres_m, direction), dot(self.halves_m, direction.abs()))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Shape {
    origin: DVec3,
    /// Each holds its chunk in any state of its morph.
    boxes: Boxes,
    pub edge_m: Vec4,
    /// The greatest altitude.
    pub top_m: Vec4,
    /// No triangle, of the chunk or of the parent that it morphs from, sags below this altitude.
    pub floor_m: Vec4,
    /// The chunk's own, and the longer of that and its parent's.
    pub longest_edges_m: [Vec4; 2],
}

impl Shape {
    pub fn of(family: &Family, cache: &ChunkCache, radius_m: f64) -> Self {
        let Some(parent) = cache.measurement(family.parent_slot) else { return Self::default() };
        let mut shape = Self { origin: parent.quarters[0].high, ..Self::default() };
        for (lane, &slot) in family.slots.iter().enumerate() {
            let own = cache.measurement(slot).unwrap_or(parent);
            let Extent { low, high, least_radius_m, greatest_radius_m } =
                own.extent().union(parent.quarters[lane]);
            shape.set_box(lane, low, high);
            let longest_m = own.longest_edge_m.max(parent.longest_edge_m);
            let sagged_m = (least_radius_m.powi(2) - longest_m * longest_m / 3.0).max(0.0).sqrt();
            shape.edge_m[lane] = own.deciding_edge_m() as f32;
            shape.top_m[lane] = ((greatest_radius_m - radius_m) as f32).next_up();
            shape.floor_m[lane] = ((sagged_m - radius_m) as f32).next_down();
            shape.longest_edges_m[0][lane] = own.longest_edge_m as f32;
            shape.longest_edges_m[1][lane] = longest_m as f32;
        }
        shape
    }

    /// Of chunks that are not generated yet, if they lie between these radii and have such edges.
    pub fn guessed(ids: [ChunkId; 4], radii_m: &Range<f64>, edge_m: f32, radius_m: f64) -> Self {
        let (side, up) =
            (f64::from(CHUNK_CELLS), |id: ChunkId, i, j| id.cube_point(i, j).normalize());
        let mut shape = Self {
            origin: up(ids[0], side, side) * radius_m,
            edge_m: Vec4::splat(edge_m),
            top_m: Vec4::splat((radii_m.end - radius_m) as f32),
            ..Self::default()
        };
        for (lane, id) in ids.into_iter().enumerate() {
            let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
            for corner in
                [(0.0, 0.0), (side, 0.0), (0.0, side), (side, side)].map(|(i, j)| up(id, i, j))
            {
                let [bottom, top] = [corner * radii_m.start, corner * radii_m.end];
                (low, high) = (low.min(bottom.min(top)), high.max(bottom.max(top)));
            }
            shape.set_box(lane, low, high);
        }
        shape
    }

    fn set_box(&mut self, lane: usize, low: DVec3, high: DVec3) {
        // The margin is for rounding, here and where the extent was measured.
        let half_m = (high - low) / 2.0 + (high - low).max_element() * 1e-5;
        let centre_m = (low + high) / 2.0 - self.origin;
        for axis in 0..3 {
            self.boxes.centres_m[axis][lane] = centre_m[axis] as f32;
            self.boxes.halves_m[axis][lane] = half_m[axis] as f32;
        }
    }

    pub fn boxes_from(&self, point: DVec3) -> Boxes {
        let ([x, y, z], shift_m) = (self.boxes.centres_m, (self.origin - point).as_vec3());
        Boxes { centres_m: [x + shift_m.x, y + shift_m.y, z + shift_m.z], ..self.boxes }
    }
}
