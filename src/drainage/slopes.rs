//! How fast the ground rises from a node's receiver to the node: the shape of every valley.
//!
//! In a steady state a stream's slope falls as a power of the area that it drains (Flint, 1974).
//! Streams climb at that slope until they reach the country's summit surface, and far more gently
//! from there on. A low summit makes plains, a high level one plateaus with gorges, and one that is
//! out of reach makes ranges.

use super::lanes::{greater, lesser, with_rows};
use super::maths::{fade, mix};
use super::node::{Body, Node};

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

with_rows! {
    /// What decides a node's rise, whatever flows through it.
    struct Hillside, Hillsides {
        summit_m,
        incision_m,
        cutting_km2,
        steepness,
        rolling,
        concavity,
        talus,
        /// Each from 0 to 1: whether the country is steep enough for peaks, unlayered enough, and not from a file.
        is_steep,
        is_massive,
        is_made_up,
        least_m,
        floor_slope,
        floor_m,
        footslope_m,
    }
}

with_rows! {
    /// The same, once its flow is known.
    struct Slope, Slopes {
        /// It climbs to this height at the steep slope, and from there at the gentle one.
        ceiling_m,
        least_m,
        steep,
        gentle,
        on_floor,
        /// Its distance from a valley's floor, and that within which the slope eases off.
        floor_m,
        footslope_m,
    }
}

/// `area` to the power of -7/16.
#[inline(always)]
pub fn flint(area_km2: f32) -> f32 {
    let root = (area_km2 + SHEET_AREA_KM2).sqrt();
    root.sqrt().sqrt().sqrt() / root
}

/// Whole formations are hard or soft, so the sides of a canyon go by turns in steep tiers and wide benches.
#[inline(always)]
fn bed_strength(node: &Node) -> f32 {
    let formations = node.inherited_m / FORMATION_M;
    let softness = fade([0.35, 0.1], (formations - formations.floor() - 0.5).abs());
    mix(1.0, mix(HARD_FORMATION, SOFT_FORMATION, softness), node.country.layering)
}

/// Under the summit surface, if no slope could slide.
#[inline(always)]
fn stream_slope(steepness: f32, concavity: f32, flint: f32) -> f32 {
    steepness * flint * mix(1.0, flint, concavity)
}

/// The lesser of the two, with the corner rounded.
#[inline(always)]
pub fn soft_min(a: f32, b: f32) -> f32 {
    a * b / (a * a + b * b + 1e-20).sqrt()
}

impl Hillside {
    #[inline(always)]
    pub fn of(node: &Node) -> Self {
        let (country, water) = (&node.country, &node.water);
        let talus =
            country.talus * mix(1.0, GLACIAL_STEEPENING, node.glaciation()) * bed_strength(node);
        let footslope_m = node.footslope_m();
        let beside_stream_m =
            node.floor_level_m - talus * greater(node.valley_m - footslope_m, 0.0);
        let over_shore_m = water.level_m + LAKE_HEAD_SLOPE * water.shore_m;
        let rim_m = water.level_m - talus * greater(water.shore_m - LAKE_RIM_M, 0.0);
        let least_m = greater(country.least_m, lesser(beside_stream_m, over_shore_m));
        Self {
            summit_m: country.summit_m,
            incision_m: country.incision_m,
            cutting_km2: country.cutting_km * country.cutting_km,
            steepness: country.steepness,
            rolling: country.rolling,
            concavity: country.concavity,
            talus,
            is_steep: fade(PEAK_STEEPNESS, country.steepness),
            is_massive: fade(PEAK_LAYERING, country.layering),
            is_made_up: 1.0 - country.surveyed,
            least_m: if water.body == Body::Lake { greater(least_m, rim_m) } else { least_m },
            floor_slope: node.floor_slope,
            floor_m: node.floor_m,
            footslope_m,
        }
    }

    #[inline(always)]
    pub fn draining(&self, area_km2: f32) -> Slope {
        let flint = flint(area_km2);
        let gentle = self.rolling * flint;
        let stream = stream_slope(self.steepness, self.concavity, flint);
        let steep = greater(soft_min(stream, self.talus), gentle);
        let peaked =
            fade(PEAK_AREA_KM2, area_km2) * self.is_steep * self.is_massive * self.is_made_up;
        let near_floor = (1.0 - self.floor_m / self.footslope_m).clamp(0.0, 1.0);
        let on_floor = (FLOOR_SLOPE_SHARE * gentle).clamp(LEAST_SLOPE, STEEPEST_FLOOR);
        Slope {
            ceiling_m: self.summit_m - self.incision_m * area_km2 / (area_km2 + self.cutting_km2),
            least_m: self.least_m,
            steep,
            gentle: greater(gentle, PEAK_SLOPE_SHARE * peaked * steep),
            on_floor: greater(on_floor, self.floor_slope * near_floor),
            floor_m: self.floor_m,
            footslope_m: self.footslope_m,
        }
    }
}

/// A step down from a node to a neighbour.
#[derive(Clone, Copy)]
pub struct Step {
    pub distance_m: f32,
    /// The length of even hillside that would rise as far. It is less near a valley's floor.
    pub run_m: f32,
}

impl Step {
    /// From a node this far from a floor.
    #[inline(always)]
    pub fn new(distance_m: f32, floor_m: f32, footslope_m: f32) -> Self {
        let from_floor_m = |floor_m: f32| {
            let easing_m = lesser(greater(floor_m, 0.0), footslope_m);
            greater(floor_m, 0.0) - easing_m + 0.5 * easing_m * easing_m / footslope_m
        };
        let eased_m = from_floor_m(floor_m) - from_floor_m(floor_m - distance_m);
        Self {
            distance_m,
            run_m: if floor_m - distance_m > footslope_m { distance_m } else { eased_m },
        }
    }
}

impl Slope {
    #[inline(always)]
    pub fn step(&self, distance_m: f32) -> Step {
        Step::new(distance_m, self.floor_m, self.footslope_m)
    }

    /// The rise over a step, if no summit surface were in the way.
    pub fn steepest_rise_m(&self, distance_m: f32) -> f32 {
        Self { ceiling_m: f32::INFINITY, least_m: 0.0, ..*self }
            .height_m(0.0, self.step(distance_m))
    }

    /// The node's height, if it drains into one that lies so high. It is always the higher of the two.
    #[inline(always)]
    pub fn height_m(&self, receiver_m: f32, step: Step) -> f32 {
        let foot_m = receiver_m + self.on_floor * step.distance_m;
        let steep_m = lesser(self.ceiling_m, foot_m + self.steep * step.run_m);
        // As `f32::next_up`, which would not be vectorised.
        let next_up_m = receiver_m + receiver_m.abs() * (0.6 * f32::EPSILON);
        greater(
            greater(steep_m, foot_m + self.gentle * step.run_m),
            greater(self.least_m, next_up_m),
        )
    }
}

/// A coarse node is a valley's floor. With this added, the land keeps its mean height as it is approached.
#[inline(always)]
pub fn rises_to_come_m<const N: usize>(
    nodes: &[Node; N],
    cells_m: &[f32; N],
    finer_levels: u8,
) -> [f32; N] {
    let [
        mut steepness,
        mut concavity,
        mut talus,
        mut rolling,
        mut flints,
        mut slopes,
        mut steep_m,
        mut gentle_m,
    ] = [[0.0; N]; 8];
    for (n, Node { country, .. }) in nodes.iter().enumerate() {
        (steepness[n], concavity[n], talus[n], rolling[n]) =
            (country.steepness, country.concavity, country.talus, country.rolling);
    }
    // What the finest level adds, the shader cuts away again along its streams.
    for level in 0..finer_levels {
        let (share, rise_cells) =
            (1.0 / (1_u32 << level) as f32, if level > 0 { RISE_CELLS } else { 0.0 });
        for n in 0..N {
            let cell_m = cells_m[n] * share;
            let flint = flint(2e-6 * cell_m * cell_m);
            let slope = soft_min(stream_slope(steepness[n], concavity[n], flint), talus[n]);
            steep_m[n] += rise_cells * cell_m * (slope - slopes[n]);
            gentle_m[n] += rise_cells * cell_m * rolling[n] * (flint - flints[n]);
            (flints[n], slopes[n]) = (flint, slope);
        }
    }
    let mut rises_m = [0.0; N];
    for (n, node) in nodes.iter().enumerate() {
        let headroom_m = greater(node.country.summit_m - node.height_m - gentle_m[n], 0.0);
        let on_hillside = (node.floor_m / cells_m[n] + 0.5).clamp(0.0, 1.0);
        rises_m[n] = (gentle_m[n] + soft_min(greater(steep_m[n] - gentle_m[n], 0.0), headroom_m))
            * on_hillside;
    }
    rises_m
}

pub fn rise_to_come_m(node: &Node, cell_m: f32, finer_levels: u8) -> f32 {
    rises_to_come_m(&[*node], &[cell_m], finer_levels)[0]
}
