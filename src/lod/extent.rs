//! Where a displaced chunk turned out to be.

use glam::DVec3;

/// A box in the planet's axes, and the shell around the centre that its contents lie in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub low: DVec3,
    pub high: DVec3,
    pub least_radius_m: f64,
    pub greatest_radius_m: f64,
}

impl Extent {
    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            least_radius_m: self.least_radius_m.min(other.least_radius_m),
            greatest_radius_m: self.greatest_radius_m.max(other.greatest_radius_m),
        }
    }
}

/// What the GPU measured of a chunk as it generated it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measurement {
    /// The extent of each quadrant.
    pub quarters: [Extent; 4],
    /// The longest edge of a cell, averaged with the larger cells counting for more.
    pub typical_edge_m: f64,
    pub longest_edge_m: f64,
    /// Whether the slope mask lets displacement touch it anywhere.
    pub is_masked: bool,
    /// The least and the greatest altitude of its undisplaced ground, without roads.
    pub ground_m: [f32; 2],
}

impl Measurement {
    pub fn extent(&self) -> Extent {
        self.quarters.into_iter().fold(self.quarters[0], Extent::union)
    }

    /// The length that decides when the chunk splits. A few edges may be well over it: a single
    /// ledge would otherwise quadruple the triangles all around it.
    pub fn deciding_edge_m(&self) -> f64 {
        self.typical_edge_m.max(self.longest_edge_m / 4.0)
    }
}
