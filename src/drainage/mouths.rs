//! Carries streams on past the shore, since a finer level may move the shore out to sea.

use super::growth::Network;
use super::links::{Links, Order};
use super::node::{Body, Flow};

/// Finer levels never move a shore by this many cells.
const OFFSHORE_CELLS: f32 = 2.5;

/// Gives each settled node near a shore that has no receiver the one that leads farthest out, and
/// the flow that reaches it.
pub fn run_out(network: &mut Network<impl Links>, order: &Order) {
    let Network { cells, nodes, links, settled, rain } = network;
    let is_open = |index: usize| {
        let water = nodes[index].water;
        let offshore_m = OFFSHORE_CELLS * 1e3 * rain[index].area_km2.sqrt();
        settled[index]
            && nodes[index].receiver.is_none()
            && water.body != Body::River
            && water.shore_m > -offshore_m
    };
    let is_open: Vec<_> = (0..nodes.len()).map(is_open).collect();
    let mut open: Vec<_> = (0..nodes.len()).filter(|&index| is_open[index]).collect();
    if open.is_empty() {
        return;
    }
    open.sort_by(|&a, &b| nodes[b].water.shore_m.total_cmp(&nodes[a].water.shore_m));
    let mut inflows = vec![Flow::default(); nodes.len()];
    for &(index, receiver, _) in order {
        inflows[receiver as usize] = inflows[receiver as usize] + nodes[index as usize].flow;
    }
    for index in open {
        let own = nodes[index];
        let outward = links.around(index).into_iter().filter_map(|(other, distance_m)| {
            let fall = (own.water.shore_m - nodes.get(other as usize)?.water.shore_m) / distance_m;
            (fall > 0.0 && settled[other as usize]).then_some((fall, other as usize))
        });
        let outward = outward.max_by(|a, b| a.0.total_cmp(&b.0));
        let inflow = inflows[index] + rain[index];
        // A stream that a coarser level ended here has brought its flow with it.
        let flow = if inflow.area_km2 > own.flow.area_km2 { inflow } else { own.flow };
        nodes[index].flow = flow;
        if let Some((_, other)) = outward {
            inflows[other] = inflows[other] + flow;
            nodes[index].receiver = Some(cells[other]);
        }
    }
}
