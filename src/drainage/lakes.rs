//! Lakes: reaches of a stream that are made level. The next level floods the ground beside them, so
//! each has an outlet, and the valley grows from its shore.

use super::growth::Network;
use super::links::{Links, Order};
use super::maths::{Random, fade, mix};
use super::node::Node;
use super::recipe::Recipe;
use super::trunks::TRUNK_CELLS;

/// The chance that a new reach of a stream is a lake's outlet: in wet land, and where ice has scoured it.
const CHANCE: f32 = 0.004;
const GLACIAL_CHANCE: f32 = 0.04;
/// The chance that a lake reaches one node farther upstream.
const LENGTHENING: f32 = 0.62;
/// Lakes dry up over this range of moisture.
const WET_ENOUGH: [f32; 2] = [0.25, 0.6];
/// A lake whose outlet fell more steeply than this would be left on a knob, as the slope around it is cut.
const STEEPEST_OUTLET: f32 = 0.07;
/// No lake is begun in cells smaller than this.
const LEAST_CELL_KM2: f32 = 0.05;

fn chance(recipe: &Recipe, node: &Node) -> f32 {
    // Hard beds raise a dry stream that has no floor, which would dam the outlet.
    let is_clear = node.country.layering < 0.01 || node.own_floor_m() < 0.0;
    f32::from(is_clear && node.country.surveyed == 0.0)
        * recipe.lakes
        * fade(WET_ENOUGH, node.country.moisture)
        * mix(CHANCE, GLACIAL_CHANCE, node.glaciation())
}

/// Lowers each lake's nodes to the level of its outlet. What lies upstream still drains into them.
pub fn pond(recipe: &Recipe, network: &mut Network<impl Links>, order: &Order) {
    let Network { cells, nodes, links, rain, settled } = network;
    for &(index, receiver, distance_m) in order {
        let (index, below) = (index as usize, &nodes[receiver as usize]);
        let (node, cell_km2) = (&nodes[index], rain[index].area_km2);
        let cell_m = 1e3 * cell_km2.sqrt();
        if node.flow.area_km2 < TRUNK_CELLS * cell_km2
            || cell_km2 < LEAST_CELL_KM2
            || node.water.shore_m < 2.0 * cell_m
        {
            continue;
        }
        let luck = Random::at(recipe.seed ^ 0x1a6e, cells[index].0).share();
        let can_spill = !settled[receiver as usize]
            && node.height_m - below.height_m < STEEPEST_OUTLET * distance_m;
        let level_m = match below.is_ponded {
            true if luck < LENGTHENING => below.height_m,
            false if can_spill && luck < chance(recipe, node) => node.height_m,
            _ => continue,
        };
        // Water must not stand over a neighbour, but for the one that it spills into.
        let holds = |&(other, _): &(u32, f32)| {
            nodes.get(other as usize).is_none_or(|other_node| match other_node.is_ponded {
                true => other_node.height_m == level_m,
                false => other_node.height_m >= level_m || other == receiver,
            })
        };
        if links.around(index).iter().all(holds) {
            (nodes[index].height_m, nodes[index].is_ponded) = (level_m, true);
        }
    }
}
