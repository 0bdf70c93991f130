//! How fast the ground rises from a node's receiver to the node: the shape of every valley.
//!
//! In a steady state a stream's slope falls as a power of the area that it drains (Flint, 1974).
//! Streams climb at that slope until they reach the country's summit surface, and far more gently
//! from there on. A low summit makes plains, a high level one plateaus with gorges, and one that is
//! out of reach makes ranges.

use super::maths::{fade, mix};
use super::node::{Body, Country, Node};

/// Under this area water runs as a sheet, so a slope is even and has no gullies.
const SHEET_AREA_KM2: f32 = 0.03;

/// The least slope of anything that is not a lake.
const LEAST_SLOPE: f32 = 2e-5;
/// Against the slope of the hillsides, and the most that it can be.
const FLOOR_SLOPE_SHARE: f32 = 0.1;
const STEEPEST_FLOOR: f32 = 0.03;

/// Where a lake has been sunk into a floor, that falls to it at no more than this.
const LAKE_HEAD_SLOPE: f32 = 0.35;

/// The ground keeps a lake's level for this far around it, which is about a finest cell, and then may fall as talus.
const LAKE_RIM_M: f32 = 70.0;

/// Ice leaves walls this many times steeper than talus.
const GLACIAL_STEEPENING: f32 = 1.3;

/// The thickness of a hard formation and a soft one together, and what each does to the talus angle.
const FORMATION_M: f32 = 760.0;
const HARD_FORMATION: f32 = 1.2;
const SOFT_FORMATION: f32 = 0.7;

/// Past the summit surface a range's crests go on at this share of their slope, or the highest would be
/// sawn off. That is over these ranges of the area drained, and of the country's steepness and layering.
const PEAK_SLOPE_SHARE: f32 = 0.6;
const PEAK_AREA_KM2: [f32; 2] = [12.0, 1.0];
const PEAK_STEEPNESS: [f32; 2] = [0.15, 0.4];
const PEAK_LAYERING: [f32; 2] = [0.85, 0.55];

/// On average each finer level lifts the land by this many of its cells, times what it adds to the slope.
const RISE_CELLS: f32 = 0.9;

/// What decides a node's rise, once its flow is known.
#[derive(Clone, Copy, Default)]
pub struct Slope {
    /// It climbs to this height at the steep slope, and from there at the gentle one.
    ceiling_m: f32,
    least_m: f32,
    steep: f32,
    gentle: f32,
    on_floor: f32,
    /// Its distance from a valley's floor, and that within which the slope eases off.
    floor_m: f32,
    footslope_m: f32,
}

/// `area` to the power of -7/16.
pub fn flint(area_km2: f32) -> f32 {
    let root = (area_km2 + SHEET_AREA_KM2).sqrt();
    root.sqrt().sqrt().sqrt() / root
}

/// Whole formations are hard or soft, so the sides of a canyon go by turns in steep tiers and wide benches.
fn bed_strength(node: &Node) -> f32 {
    let formations = node.inherited_m / FORMATION_M;
    let softness = fade([0.35, 0.1], (formations - formations.floor() - 0.5).abs());
    mix(1.0, mix(HARD_FORMATION, SOFT_FORMATION, softness), node.country.layering)
}

/// Under the summit surface, if no slope could slide.
fn stream_slope(country: &Country, flint: f32) -> f32 {
    country.steepness * flint * mix(1.0, flint, country.concavity)
}

/// The lesser of the two, with the corner rounded.
pub fn soft_min(a: f32, b: f32) -> f32 {
    a * b / (a * a + b * b + 1e-20).sqrt()
}

impl Slope {
    pub fn of(node: &Node) -> Self {
        let (country, area_km2, ice) = (node.country, node.flow.area_km2, node.glaciation());
        let (flint, cutting_km2) = (flint(area_km2), country.cutting_km * country.cutting_km);
        let talus = country.talus * mix(1.0, GLACIAL_STEEPENING, ice) * bed_strength(node);
        let gentle = country.rolling * flint;
        let footslope_m = node.footslope_m();
        let beside_stream_m = node.floor_level_m - talus * (node.valley_m - footslope_m).max(0.0);
        let over_shore_m = node.water.level_m + LAKE_HEAD_SLOPE * node.water.shore_m;
        let rim_m = match node.water.body {
            Body::Lake => node.water.level_m - talus * (node.water.shore_m - LAKE_RIM_M).max(0.0),
            Body::Sea | Body::River => f32::MIN,
        };
        let steep = soft_min(stream_slope(&country, flint), talus).max(gentle);
        let peaked = fade(PEAK_AREA_KM2, area_km2)
            * fade(PEAK_STEEPNESS, country.steepness)
            * fade(PEAK_LAYERING, country.layering)
            * (1.0 - country.surveyed);
        let near_floor = (1.0 - node.floor_m / footslope_m).clamp(0.0, 1.0);
        Self {
            ceiling_m: country.summit_m - country.incision_m * area_km2 / (area_km2 + cutting_km2),
            least_m: country.least_m.max(beside_stream_m.min(over_shore_m)).max(rim_m),
            steep,
            gentle: gentle.max(PEAK_SLOPE_SHARE * peaked * steep),
            on_floor: (FLOOR_SLOPE_SHARE * gentle)
                .clamp(LEAST_SLOPE, STEEPEST_FLOOR)
                .max(node.floor_slope * near_floor),
            floor_m: node.floor_m,
            footslope_m,
        }
    }

    /// The length of even hillside that would rise as far as the ground has at this distance from a floor.
    fn run_m(&self, floor_m: f32) -> f32 {
        let easing_m = floor_m.max(0.0).min(self.footslope_m);
        floor_m.max(0.0) - easing_m + 0.5 * easing_m * easing_m / self.footslope_m
    }

    /// The rise over a step, if no summit surface were in the way.
    pub fn steepest_rise_m(&self, distance_m: f32) -> f32 {
        Self { ceiling_m: f32::INFINITY, least_m: 0.0, ..*self }.height_m(0.0, distance_m)
    }

    /// The node's height, if it drains into one that lies so high and so far away.
    pub fn height_m(&self, receiver_m: f32, distance_m: f32) -> f32 {
        let is_clear = self.floor_m - distance_m > self.footslope_m;
        let run_m = if is_clear {
            distance_m
        } else {
            self.run_m(self.floor_m) - self.run_m(self.floor_m - distance_m)
        };
        let foot_m = receiver_m + self.on_floor * distance_m;
        self.ceiling_m
            .min(foot_m + self.steep * run_m)
            .max(foot_m + self.gentle * run_m)
            .max(self.least_m)
    }
}

/// A coarse node is a valley's floor. With this added, the land keeps its mean height as it is approached.
pub fn rise_to_come_m(node: &Node, cell_m: f32, finer_levels: u8) -> f32 {
    let (country, mut finer_m, mut steep_m, mut gentle_m) = (node.country, cell_m, 0.0, 0.0);
    let flint_of = |cell_m: f32| flint(2e-6 * cell_m * cell_m);
    let slope = |flint: f32| soft_min(stream_slope(&country, flint), country.talus);
    // What the finest level adds, the shader cuts away again along its streams.
    for _ in 1..finer_levels {
        let [coarser, finer] = [finer_m, finer_m / 2.0].map(flint_of);
        finer_m /= 2.0;
        steep_m += RISE_CELLS * finer_m * (slope(finer) - slope(coarser));
        gentle_m += RISE_CELLS * finer_m * country.rolling * (finer - coarser);
    }
    let headroom_m = (country.summit_m - node.height_m - gentle_m).max(0.0);
    let on_hillside = (node.floor_m / cell_m + 0.5).clamp(0.0, 1.0);
    (gentle_m + soft_min((steep_m - gentle_m).max(0.0), headroom_m)) * on_hillside
}
