//! What is wider than a line along a trunk: its valley's floor, its own water, and a lake.
//!
//! Each is written into a distance field at the level whose cells are about its size. Finer levels
//! then only interpolate that, so no level has to look more than a few cells around.

use super::maths::mix;
use super::node::{Body, Country, Node, Water};
use super::trunks::Reach;
use super::window::Window;
use glam::IVec2;
use std::ops::Range;

/// A floor or a river is written at the levels where its half-width is between these many cells.
const FLOOR_CELLS: [f32; 2] = [0.3, 1.3];
const RIVER_CELLS: [f32; 2] = [0.45, 1.6];

/// A floor is this much steeper than its stream, so that it drains into that.
const FLOOR_OVER_STREAM_SLOPE: f32 = 1.5;

/// A lake's half-width, in cells.
const LAKE_CELLS: f32 = 0.85;
/// A delta's radius for each root of the area drained, and the sizes in cells at which it is written.
const DELTA_M_PER_KM: f32 = 40.0;
const DELTA_CELLS: Range<f32> = 0.7..1.4;
/// No delta fills a valley that is drowned deeper than this. Its shore is as ragged as this, as in `Country`.
const DELTA_DEPTH_M: f32 = 3.0;
const DELTA_RAGGED: f32 = 1.0;
/// A trunk that only passes by open water keeps a bank this many cells wide. Less of a rise than this is no dam.
const BANK_CELLS: f32 = 0.4;
const LEAST_DAM_M: f32 = 0.02;
/// Distances are written this many cells past the edge, which is as far as interpolation reads.
const MARGIN_CELLS: f32 = 2.0;

/// Lends each node near a step of a course, with its distance and how far along the step it lies.
fn around(
    window: &mut Window,
    step: [usize; 2],
    half_width_m: f32,
    mut each: impl FnMut(&mut Node, f32, f32),
) {
    let [from, to] = step.map(|index| window.nodes[index].position);
    let reach = (half_width_m / window.cells_m[step[0]] + MARGIN_CELLS).round() as i32;
    let [a, b] = step.map(|index| window.place(index));
    let (low, high) =
        ((a.min(b) - reach).max(IVec2::ZERO), (a.max(b) + reach).min(window.rect.size - 1));
    let along = (to - from).as_vec3();
    let per_length = along / along.length_squared().max(1e-6);
    for y in low.y..high.y + 1 {
        let first = window.rect.index(IVec2::new(low.x, y));
        for index in first..first + (high.x + 1 - low.x) as usize {
            let offset = (window.centres[index] - from).as_vec3();
            let share = offset.dot(per_length).clamp(0.0, 1.0);
            each(&mut window.nodes[index], (offset - along * share).length() - half_width_m, share);
        }
    }
}

fn steps(reach: &Reach) -> impl Iterator<Item = [usize; 2]> {
    reach.course.windows(2).map(|pair| [pair[0], pair[1]])
}

pub fn write_floors(reaches: &[Reach], parents: &Window, window: &mut Window) {
    for (reach, receiver) in reaches.iter().filter_map(|reach| Some((reach, reach.receiver?))) {
        let [from, to] = [reach.parent, receiver].map(|index| &parents.nodes[index]);
        let (half_width_m, cell_m) = (-from.own_floor_m(), window.cells_m[reach.course[0]]);
        if half_width_m + from.footslope_m() < FLOOR_CELLS[0] * cell_m
            || half_width_m > FLOOR_CELLS[1] * cell_m
        {
            continue;
        }
        let slope = FLOOR_OVER_STREAM_SLOPE * (from.height_m - to.height_m) / from.distance_m(to);
        let fall_m = (from.height_m - to.height_m) / (reach.course.len() - 1) as f32;
        for (done, step) in steps(reach).enumerate() {
            around(window, step, half_width_m, |node, edge_m, share| {
                node.lay_floor(edge_m, from.height_m - fall_m * (done as f32 + share), slope);
            });
        }
    }
}

/// A large river builds lobes of level land out from a low coast, where the sea has not drowned its valley.
pub fn write_deltas(reaches: &[Reach], parents: &Window, window: &mut Window) {
    for (reach, receiver) in reaches.iter().filter_map(|reach| Some((reach, reach.receiver?))) {
        let [from, to] = [reach.parent, receiver].map(|index| &parents.nodes[index]);
        let radius_m = DELTA_M_PER_KM * from.flow.area_km2.sqrt();
        let is_mouth = !from.is_in_water() && to.is_in_water() && to.water.body == Body::Sea;
        let is_low = to.water.level_m > -DELTA_DEPTH_M && to.country.surveyed == 0.0;
        if !(is_mouth
            && is_low
            && DELTA_CELLS.contains(&(radius_m / window.cells_m[reach.course[0]])))
        {
            continue;
        }
        for step in steps(reach) {
            around(window, step, radius_m, |node, edge_m, _| {
                if node.water.body == Body::Sea && node.water.shore_m < -edge_m {
                    node.water.shore_m = -edge_m;
                    node.lay_floor(edge_m, to.water.level_m, 0.0);
                    node.country = Country { layering: 0.0, ragged: DELTA_RAGGED, ..node.country };
                }
            });
        }
    }
}

/// After the trunks have their heights.
pub fn write_waters(reaches: &[Reach], parents: &Window, window: &mut Window) {
    for reach in reaches {
        let (parent, hub) = (&parents.nodes[reach.parent], reach.course[0]);
        if parent.is_ponded {
            let half_width_m = LAKE_CELLS * window.cells_m[hub];
            let is_level = reach.receiver.is_some_and(|receiver| parents.nodes[receiver].is_ponded);
            for step in steps(reach).filter(|_| is_level).chain([[hub; 2]]) {
                flood(window, step, half_width_m, Body::Lake);
            }
        }
        for step in steps(reach) {
            let (node, cell_m) = (&window.nodes[step[0]], window.cells_m[step[0]]);
            let half_width_m = node.flow.half_width_m();
            if (RIVER_CELLS[0]..RIVER_CELLS[1]).contains(&(half_width_m / cell_m)) {
                flood(window, step, half_width_m, Body::River);
            }
        }
    }
}

fn flood(window: &mut Window, step: [usize; 2], half_width_m: f32, body: Body) {
    let [from, to] = step.map(|index| window.nodes[index]);
    around(window, step, half_width_m, |node, shore_m, share| {
        // A river is lost in the still water that it runs through.
        let is_drowned =
            body == Body::River && node.water.body != Body::River && node.is_in_water();
        if shore_m < node.water.shore_m && !is_drowned {
            let level_m = mix(from.height_m, to.height_m, share);
            node.water = Water { body, shore_m, level_m, area_km2: from.flow.area_km2 };
            node.floor_m = node.floor_m.min(shore_m);
        }
    });
}

/// Settles all that lies in open water at its level. A trunk that would have to climb out again stays dry.
pub fn drown(window: &mut Window) {
    let mut wet: Vec<_> =
        (0..window.nodes.len()).filter(|&index| window.nodes[index].is_in_water()).collect();
    // So that a trunk's receiver comes before it.
    wet.sort_by(|&a, &b| window.nodes[a].height_m.total_cmp(&window.nodes[b].height_m));
    for index in wet {
        let onward = window.receiver(index).map(|receiver| &window.nodes[receiver]);
        let level_m = window.nodes[index].water.level_m;
        let is_dammed =
            onward.is_some_and(|next| !next.is_in_water() && next.height_m > level_m + LEAST_DAM_M);
        let node = &mut window.nodes[index];
        if is_dammed {
            node.water.shore_m = BANK_CELLS * window.cells_m[index];
            node.floor_m = node.valley_m.min(node.water.shore_m);
        } else {
            node.height_m =
                if window.settled[index] { node.height_m.min(level_m) } else { level_m };
            window.settled[index] = true;
        }
    }
}
