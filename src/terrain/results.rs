//! What comes back from the generator: measurements of chunks, and vertices of patches.

use super::shared::{APRON_SIDE, GeneratedGrid, Measured};
use super::surface::Surface;
use crate::Result;
use crate::gpu::{Gpu, Readback};
use crate::lod::{Extent, Measurement};
use crate::sphere::FixedVec;
use glam::{DVec3, UVec2, UVec4};

/// Chunks that are being generated, whose measurements are on their way.
pub struct PendingChunks(pub(super) Vec<Readback<Measured>>);

impl PendingChunks {
    pub fn is_ready(&self) -> bool {
        self.0.iter().all(Readback::is_ready)
    }

    /// Hands the measurements over in the order of the chunks, each batch's as soon as it is done.
    pub fn wait(self, gpu: &Gpu, mut each: impl FnMut(Measurement)) -> Result<()> {
        for batch in self.0 {
            batch.wait(gpu)?.iter().map(measurement).for_each(&mut each);
        }
        Ok(())
    }
}

fn measurement(Measured { anchor, quarters }: &Measured) -> Measurement {
    let at = FixedVec::from(*anchor).to_f64();
    let moments =
        quarters.iter().map(|quarter| quarter.edge_moments.as_dvec2()).sum::<glam::DVec2>();
    Measurement {
        quarters: quarters.map(|quarter| Extent {
            low: at + quarter.low_m.as_dvec3(),
            high: at + quarter.high_m.as_dvec3(),
            least_radius_m: at.length() + f64::from(quarter.lowest_m),
            greatest_radius_m: at.length() + f64::from(quarter.highest_m),
        }),
        typical_edge_m: moments.y / moments.x.max(f64::MIN_POSITIVE),
        longest_edge_m: quarters.iter().map(|q| f64::from(q.longest_edge_m)).fold(0.0, f64::max),
        ground_m: quarters.iter().fold([f32::MAX, f32::MIN], |[low, high], quarter| {
            [low.min(quarter.ground_m.x), high.max(quarter.ground_m.y)]
        }),
        is_masked: quarters.iter().any(|quarter| quarter.greatest_mask > 0.0),
    }
}

/// Moisture, convexity and debris, each from 0 to 1. The twin of `unpack_attributes` in `common/attributes.wgsl`.
pub fn ground_attributes(word: u32) -> [f32; 3] {
    [(0, 126), (7, 126), (14, 62)]
        .map(|(shift, steps)| (word >> shift & (steps + 1)) as f32 / steps as f32)
}

/// How far a vertex with these markings is past the edge of a road, if one is near. The twin of `unpack_markings` in `common/markings.wgsl`.
pub fn off_road_m(markings: u32) -> Option<f32> {
    let half_width_m = (markings >> 16 & 255) as f32 / 4.0;
    (half_width_m > 0.0)
        .then(|| half::f16::from_bits(markings as u16).to_f32().abs() - half_width_m)
}

/// The vertices of one grid on the CPU, by column and row.
pub struct GridVertices {
    /// Each with the apron.
    positions: Vec<DVec3>,
    masks: Vec<f32>,
    attributes: Vec<u32>,
    markings: Vec<u32>,
    waters: Vec<UVec2>,
}

const ROW: usize = APRON_SIDE as usize;
/// Stands in for the height over water where there is none.
const FAR_OVER_WATER_M: f32 = 50_000.0;

fn index((i, j): (usize, usize)) -> usize {
    (j + 1) * ROW + i + 1
}

impl GridVertices {
    pub(super) fn decode(grid: &GeneratedGrid, quantum_log2: i32) -> Self {
        let (anchor, quantum_m) =
            (FixedVec::from(grid.anchor).quantise(quantum_log2), 2_f64.powi(quantum_log2));
        let decode = |sample: &UVec4| {
            let offset = sample.truncate().wrapping_sub(anchor.as_uvec3()).as_ivec3();
            ((anchor + offset.as_i64vec3()).as_dvec3() * quantum_m, f32::from_bits(sample.w))
        };
        let (positions, masks) = grid.samples.iter().map(decode).unzip();
        Self {
            positions,
            masks,
            attributes: grid.attributes.to_vec(),
            markings: grid.markings.to_vec(),
            waters: grid.waters.to_vec(),
        }
    }

    pub fn position(&self, at: (usize, usize)) -> DVec3 {
        self.positions[index(at)]
    }

    pub fn mask(&self, at: (usize, usize)) -> f32 {
        self.masks[index(at)]
    }

    /// Of the sea, a lake or a river over a vertex, and 0 where it is dry.
    pub fn water_depth_m(&self, surface: &Surface, at: (usize, usize)) -> f32 {
        self.signed_water_depths_m(surface, at).into_iter().fold(0.0, f32::max)
    }

    /// Of the sea, and of a lake or a river. Each is negative over its bank.
    pub fn signed_water_depths_m(&self, surface: &Surface, at: (usize, usize)) -> [f32; 2] {
        let position = self.position(at);
        let sea_m = (surface.radius_m - position.length()) as f32;
        let inland_m = f32::from_bits(self.waters[index(at)].x);
        [(surface.has_sea_under(position), sea_m), (surface.has_sea, inland_m)]
            .map(|(is_there, depth_m)| if is_there { depth_m } else { -FAR_OVER_WATER_M })
    }

    /// The area that drains through a vertex, or 0 with no network. The twin of `unpack_stream` in `common/water.wgsl`.
    #[cfg(feature = "export")]
    pub fn flow_km2(&self, at: (usize, usize)) -> f32 {
        use super::shared::{AREA_DOUBLINGS, AREA_DOUBLINGS_UNDER_KM2};
        let steps = self.waters[index(at)].y >> 16;
        if steps == 0 {
            0.0
        } else {
            (AREA_DOUBLINGS as f32 * steps as f32 / 65535.0 - AREA_DOUBLINGS_UNDER_KM2 as f32)
                .exp2()
        }
    }

    /// As `pack_attributes` in `common/attributes.wgsl` leaves them.
    pub fn attributes(&self, at: (usize, usize)) -> u32 {
        self.attributes[index(at)]
    }

    /// As `pack_markings` in `common/markings.wgsl` leaves them.
    pub fn markings(&self, at: (usize, usize)) -> u32 {
        self.markings[index(at)]
    }

    /// The rock's place among the types.
    #[cfg(all(test, feature = "export"))]
    pub fn rock(&self, at: (usize, usize)) -> f64 {
        use super::shared::{ROCK_SHIFT, ROCK_STEPS};
        f64::from(self.attributes(at) >> ROCK_SHIFT) / f64::from(ROCK_STEPS)
    }

    /// The twin of `normal_at` in `terrain/store.wgsl`.
    pub fn normal(&self, at: (usize, usize)) -> DVec3 {
        let across =
            |step: usize| self.positions[index(at) + step] - self.positions[index(at) - step];
        let (rising, falling) = (across(ROW + 1), -across(ROW - 1));
        let normal =
            (4.0 * across(1) + rising + falling).cross(4.0 * across(ROW) + rising - falling);
        normal.normalize_or(self.position(at).normalize())
    }
}
