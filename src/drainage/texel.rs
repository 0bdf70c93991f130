//! What the surface shader reads of a cell; `landforms/drained.wgsl` unpacks it.

use super::cell::Level;
use super::lanes::{TILE_CELLS, greater, lesser, vectorised};
use super::maths::{fade, mix};
use super::node::{Body, Node};
use super::recipe::Recipe;
use super::slopes::{rises_to_come_m, soft_min};

use super::trunks::TRUNK_CELLS;
use super::window::Window;
use crate::gpu::gpu_struct;
use glam::{DVec2, DVec3, IVec2};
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
    radius_m: f32,
    ocean_depth_m: f32,
    /// How many levels there are under this one.
    pub finer_levels: u8,
}

fn halves(low: f32, high: f32) -> u32 {
    u32::from(f16::from_f32(low).to_bits()) | u32::from(f16::from_f32(high).to_bits()) << 16
}

const ROW: usize = TILE_CELLS as usize;

vectorised! {
    /// The ground at the centres of a row of cells, and the bytes of their country.
    fn grounds(packing: &Packing, window: &Window, first: usize) -> Option<([f32; ROW], [u32; ROW])> {
        let side = window.rect.size.x as usize;
        let row = |first: usize| window.nodes.get(first..)?.first_chunk::<ROW>();
        let [nodes, left, right, before, after] = [row(first)?, row(first - 1)?, row(first + 1)?, row(first - side)?, row(first + side)?];
        let (centres, cells_m) = (window.centres[first..].first_chunk::<ROW>()?, window.cells_m[first..].first_chunk()?);
        let mut grounds_m = rises_to_come_m(nodes, cells_m, packing.finer_levels);
        for n in 0..ROW {
            let at_centre_m = height_at_m(centres[n], &nodes[n], [&left[n], &right[n]], [&before[n], &after[n]]);
            grounds_m[n] += if is_stream(&nodes[n], cells_m[n]) { nodes[n].height_m } else { at_centre_m };
        }
        for (ground_m, node) in grounds_m.iter_mut().zip(nodes).filter(|(_, node)| node.is_in_water()) {
            *ground_m = node.water.level_m - packing.depth_m(node);
        }
        let mut countries = [0; ROW];
        for (n, node) in nodes.iter().enumerate() {
            let byte = |share: f32| lesser(greater(share * 255.0 + 0.5, 0.0), 255.0) as u32;
            countries[n] = byte(node.country.moisture) | byte(node.country.layering) << 8 | byte(ruggedness(node, grounds_m[n])) << 16 | byte(node.glaciation()) << 24;
        }
        Some((grounds_m, countries))
    }
}

#[inline(always)]
fn is_stream(node: &Node, cell_m: f32) -> bool {
    node.flow.area_km2 >= TRUNK_CELLS * (cell_m * cell_m * 1e-6)
}

impl Packing {
    pub fn new(recipe: &Recipe, level: Level) -> Self {
        Self {
            radius_m: recipe.radius_m as f32,
            ocean_depth_m: recipe.ocean_depth_m,
            finer_levels: recipe.finest().0 - level.0,
        }
    }

    /// Adds a tile's row, whose nodes must have all their neighbours in the window.
    pub fn pack_row(&self, window: &Window, first: IVec2, into: &mut Vec<DrainageTexel>) {
        let (grounds_m, countries) =
            grounds(self, window, window.rect.index(first)).unwrap_or_default();
        into.extend((0..ROW).map(|n| DrainageTexel {
            height_m: grounds_m[n],
            country: countries[n],
            ..waters(window, first + IVec2::X * n as i32)
        }));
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

/// A texel with all that concerns water.
fn waters(window: &Window, at: IVec2) -> DrainageTexel {
    let index = window.rect.index(at);
    let (node, cell_m) = (&window.nodes[index], window.cells_m[index]);
    let receiver = is_stream(node, cell_m)
        .then(|| window.receiver(index))
        .flatten()
        .map(|other| &window.nodes[other]);
    let stream = |receiver: &Node| {
        let steps = |to| (offset(window, at, to) * f64::from(STREAM_STEPS)).round().as_i8vec2();
        let [from, to] = [steps(node), steps(receiver)];
        u32::from_le_bytes([from.x, from.y, to.x, to.y].map(|steps| steps as u8))
    };
    let (level_m, area_km2) = match node.is_in_water() {
        true => (node.water.level_m, greater(node.water.area_km2, node.flow.area_km2)),
        false => (lesser(node.water.level_m, node.height_m), node.flow.area_km2),
    };
    DrainageTexel {
        level_m,
        distances: halves(
            (node.water.shore_m / cell_m).clamp(-FARTHEST_SHORE_CELLS, FARTHEST_SHORE_CELLS),
            node.floor_m.clamp(-FARTHEST_FLOOR_M, FARTHEST_FLOOR_M),
        ),
        stream: receiver.map_or(0, stream),
        stream_from_m: node.height_m,
        stream_to_m: receiver.unwrap_or(node).height_m,
        flow: halves(receiver.map_or(-1.0, |_| node.flow.half_width_m()), area_km2.log2()),
        ..DrainageTexel::default()
    }
}

/// How broken the ground is at scales under the cell. The top of a tableland is smooth.
#[inline(always)]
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
#[inline(always)]
fn height_at_m(centre: DVec3, own: &Node, along: [&Node; 2], across: [&Node; 2]) -> f32 {
    let span = |[before, after]: [&Node; 2]| {
        ((after.position - before.position).as_vec3(), after.height_m - before.height_m)
    };
    let ((u, u_rise_m), (v, v_rise_m)) = (span(along), span(across));
    let (to_centre, normal) = ((centre - own.position).as_vec3(), u.cross(v));
    let rise_m = (to_centre.cross(v) * u_rise_m + u.cross(to_centre) * v_rise_m).dot(normal);
    own.height_m + rise_m / greater(normal.length_squared(), 1e-6)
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
