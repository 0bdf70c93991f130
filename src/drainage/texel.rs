//! What the surface shader reads of a cell; `landforms/drained.wgsl` unpacks it.

use super::maths::{fade, mix};
use super::node::{Body, Node};
use super::slopes::{rise_to_come_m, soft_min};
use super::trunks::TRUNK_CELLS;
use super::window::Window;
use crate::gpu::gpu_struct;
use glam::{DVec2, IVec2};
use half::f16;

gpu_struct! {
    struct DrainageTexel {
        /// The ground at the cell's centre, and the level of the nearest open water.
        height_m: f32,
        level_m: f32,
        /// Two halves: the distance to that water in cells, and to a valley's floor in metres.
        distances: u32,
        /// A byte each, from 0 to 1: moisture, layering, ruggedness and glaciation.
        country: u32,
        /// Four signed bytes: where the cell's stream starts and ends, in `STREAM_STEPS` from its centre.
        stream: u32,
        stream_from_m: f32,
        stream_to_m: f32,
        /// Two halves: the water's half-width, which is negative if the cell has no stream, and log2 of the area drained.
        flow: u32,
    }
}

pub const STREAM_STEPS: u32 = 64;
/// Distances in a texel stop at these, so that interpolation near a shore does not feel what is far off.
const FARTHEST_SHORE_CELLS: f32 = 3.0;
const FARTHEST_FLOOR_M: f32 = 60_000.0;

/// The sea floor's depth as a share of the ocean's, and distances from the shore in radii.
const SHELF_DEPTH: f32 = 0.035;
const SHELF_RADII: f32 = 0.016;
const CONTINENTAL_SLOPE_RADII: [f32; 2] = [0.014, 0.06];
/// A bed falls away from the shore at first at this slope in lowland, and at a share of the talus under steep land.
const SHOAL_SLOPE: f32 = 0.008;
const STEEP_BED_SHARE: f32 = 0.3;
/// The depths that a lake tends to, and that the sea does before its shelf takes over.
const LAKE_DEPTH_M: f32 = 28.0;
const INSHORE_DEPTH_M: f32 = 14.0;
/// A river's depth for each fourth root of the area that it drains.
const RIVER_DEPTH_M: f32 = 0.3;
/// The range of a country's steepness from hills to high mountains.
const RUGGED_STEEPNESS: [f32; 2] = [0.03, 0.5];
/// A tableland is broken over this range of its valleys' depth.
const RUGGED_CUT: [f32; 2] = [0.03, 0.45];

/// What packing needs to know besides the nodes.
pub struct Packing {
    pub radius_m: f32,
    pub ocean_depth_m: f32,
    /// How many levels there are under this one.
    pub finer_levels: u8,
}

fn halves(low: f32, high: f32) -> u32 {
    u32::from(f16::from_f32(low).to_bits()) | u32::from(f16::from_f32(high).to_bits()) << 16
}

impl Packing {
    /// The node must have all its neighbours in the window.
    pub fn texel(&self, window: &Window, at: IVec2) -> DrainageTexel {
        let index = window.rect.index(at);
        let (node, cell_m) = (&window.nodes[index], window.cells_m[index]);
        let (country, water) = (node.country, node.water);
        let is_stream = node.flow.area_km2 >= TRUNK_CELLS * window.cell_km2(index);
        let receiver =
            window.receiver(index).filter(|_| is_stream).map(|other| &window.nodes[other]);
        let steps = |to: &Node| {
            (offset(window, at, to) * f64::from(STREAM_STEPS))
                .round()
                .to_array()
                .map(|n| n as i8 as u8)
        };
        let [[a, b], [c, d]] = [node, receiver.unwrap_or(node)].map(steps);
        let ground_m = match node.is_in_water() {
            true => water.level_m - self.depth_m(node),
            false if is_stream => node.height_m + rise_to_come_m(node, cell_m, self.finer_levels),
            false => {
                height_at_centre_m(window, at) + rise_to_come_m(node, cell_m, self.finer_levels)
            }
        };
        let shares =
            [country.moisture, country.layering, ruggedness(node, ground_m), node.glaciation()];
        let area_km2 = if node.is_in_water() {
            water.area_km2.max(node.flow.area_km2)
        } else {
            node.flow.area_km2
        };
        DrainageTexel {
            height_m: ground_m,
            level_m: if node.is_in_water() {
                water.level_m
            } else {
                water.level_m.min(node.height_m)
            },
            distances: halves(
                (water.shore_m / cell_m).clamp(-FARTHEST_SHORE_CELLS, FARTHEST_SHORE_CELLS),
                node.floor_m.clamp(-FARTHEST_FLOOR_M, FARTHEST_FLOOR_M),
            ),
            country: u32::from_le_bytes(shares.map(|share| (share * 255.0 + 0.5) as u8)),
            stream: u32::from_le_bytes([a, b, c, d]),
            stream_from_m: node.height_m,
            stream_to_m: receiver.unwrap_or(node).height_m,
            flow: halves(receiver.map_or(-1.0, |_| node.flow.half_width_m()), area_km2.log2()),
        }
    }

    fn depth_m(&self, node: &Node) -> f32 {
        let (water, offshore_m) = (node.water, -node.water.shore_m);
        let shoal_m = offshore_m
            * (SHOAL_SLOPE + STEEP_BED_SHARE * node.country.steepness.min(node.country.talus));
        match water.body {
            Body::River => RIVER_DEPTH_M * water.area_km2.sqrt().sqrt(),
            Body::Lake => soft_min(shoal_m + 1.0, LAKE_DEPTH_M),
            Body::Sea => {
                let radii = offshore_m / self.radius_m;
                let shelf = SHELF_DEPTH * (radii / SHELF_RADII).min(1.0);
                let abyss = (1.0 - SHELF_DEPTH) * fade(CONTINENTAL_SLOPE_RADII, radii);
                soft_min(shoal_m, INSHORE_DEPTH_M) + self.ocean_depth_m * (shelf + abyss)
            }
        }
    }
}

/// How broken the ground is at scales under the cell. The top of a tableland is smooth.
fn ruggedness(node: &Node, ground_m: f32) -> f32 {
    let country = node.country;
    let cut = fade(RUGGED_CUT, (country.summit_m - ground_m) / (country.incision_m + 1.0));
    fade(RUGGED_STEEPNESS, country.steepness) * mix(1.0, cut, country.layering)
}

/// From the centre of the cell at a column and row to a node, in cells.
fn offset(window: &Window, at: IVec2, to: &Node) -> DVec2 {
    let rect = window.rect;
    rect.level.unfolded(rect.face, to.position) - (rect.first + at).as_dvec2() - 0.5
}

/// The shader takes heights to lie on a regular grid, so an even slope must be carried from the node to the centre.
fn height_at_centre_m(window: &Window, at: IVec2) -> f32 {
    let index = window.rect.index(at);
    let (own, row) = (&window.nodes[index], window.rect.size.x as usize);
    let across = |step: usize| {
        let [after, before] = [index + step, index - step].map(|other| &window.nodes[other]);
        ((after.position - before.position).as_vec3(), after.height_m - before.height_m)
    };
    let ((u, u_rise_m), (v, v_rise_m)) = (across(1), across(row));
    let (to_centre, normal) = ((window.centres[index] - own.position).as_vec3(), u.cross(v));
    let rise_m = (to_centre.cross(v) * u_rise_m + u.cross(to_centre) * v_rise_m).dot(normal);
    own.height_m + rise_m / normal.length_squared().max(1e-6)
}

impl DrainageTexel {
    /// The texel as seen from another face, whose columns and rows are these steps along its own.
    pub fn turned(self, [column, row]: [IVec2; 2]) -> Self {
        let [a, b, c, d] = self.stream.to_le_bytes().map(|byte| i32::from(byte as i8));
        let [from, to] = [IVec2::new(a, b), IVec2::new(c, d)];
        let steps = [from.dot(column), from.dot(row), to.dot(column), to.dot(row)];
        Self { stream: u32::from_le_bytes(steps.map(|step| step as u8)), ..self }
    }

    /// With no stream, since that would have to point some way.
    pub fn still(self) -> Self {
        Self { flow: halves(-1.0, 0.0) & 0xffff | self.flow & !0xffff, ..self }
    }
}
