//! Grows land uphill from the nodes whose heights are settled.
//!
//! A search gives each node the receiver that leaves it lowest, so every node has a way down. A node
//! that gathers much water has a gentle slope, and draws more in the next round: that feedback is
//! what makes valleys branch.

use super::cell::Cell;
use super::lanes::{LANES, Row, lesser, vectorised};
use super::links::{Links, Order};
use super::node::{Flow, Node, own_floor_m};
use super::slopes::{Hillside, Hillsides, Slopes};

/// A part of the network that is being grown. All lists are by node, and fill whole rows of lanes.
pub struct Network<L> {
    pub cells: Vec<Cell>,
    pub nodes: Vec<Node>,
    pub links: L,
    /// Whether a node's height and receiver were settled before the growth.
    pub settled: Vec<bool>,
    /// What falls on each node's own cell.
    pub rain: Vec<Flow>,
}

impl<L: Links> Network<L> {
    /// Gives each free node its receiver, flow and height.
    pub fn grow(&mut self, rounds: u32) -> Order {
        let mut hillsides = hillsides(self.nodes.as_chunks().0);
        let mut slopes = bytemuck::zeroed_vec(hillsides.len());
        let mut flows: Vec<_> = self.nodes.iter().map(|node| node.flow).collect();
        let mut order = Vec::new();
        for _ in 0..rounds {
            drain(&hillsides, flows.as_chunks().0, &mut slopes);
            order = self.links.search(&self.nodes, &self.settled, &slopes);
            self.gather(&order, &mut flows);
        }
        // A valley's floor is written only at the next level, but the land beside it must allow for it now.
        let own_floors_m = own_floors_m(&hillsides, flows.as_chunks().0);
        for &(index, receiver, distance_m) in &order {
            let [(row, lane), below] = [index, receiver].map(place);
            let beside_m =
                lesser(hillsides[below.0].floor_m[below.1], own_floors_m[below.0][below.1]);
            let floor_m = &mut hillsides[row].floor_m[lane];
            *floor_m = lesser(*floor_m, beside_m + distance_m);
        }
        drain(&hillsides, flows.as_chunks().0, &mut slopes);
        for &(index, receiver, distance_m) in &order {
            let (below_m, (row, lane)) = (self.nodes[receiver as usize].height_m, place(index));
            let (node, slope) = (&mut self.nodes[index as usize], slopes[row].lane(lane));
            node.height_m = slope.height_m(below_m, slope.step(distance_m));
            (node.receiver, node.flow) =
                (Some(self.cells[receiver as usize]), flows[index as usize]);
        }
        order
    }

    /// Passes the rain downstream, as far as the settled nodes.
    fn gather(&self, order: &Order, flows: &mut [Flow]) {
        order.iter().for_each(|&(index, ..)| flows[index as usize] = self.rain[index as usize]);
        for &(index, receiver, _) in order.iter().rev() {
            let [own, below] = [index, receiver].map(|index| flows[index as usize]);
            let share = f32::from(!self.settled[receiver as usize]);
            flows[receiver as usize] = below + own * share;
        }
    }
}

fn place(index: u32) -> (usize, usize) {
    (index as usize / LANES, index as usize % LANES)
}

vectorised! {
    fn hillsides(nodes: &[[Node; LANES]]) -> Vec<Hillsides> {
        let mut all: Vec<Hillsides> = bytemuck::zeroed_vec(nodes.len());
        for (row, nodes) in all.iter_mut().zip(nodes) {
            row.fill(#[inline(always)] |lane| Hillside::of(&nodes[lane]));
        }
        all
    }

    fn drain(hillsides: &[Hillsides], flows: &[[Flow; LANES]], slopes: &mut [Slopes]) {
        for ((row, hillsides), flows) in slopes.iter_mut().zip(hillsides).zip(flows) {
            // Read apart from the arithmetic: a loop that skips fields does its last lanes one by one.
            let areas_km2 = flows.map(|flow| flow.area_km2);
            row.fill(#[inline(always)] |lane| hillsides.lane(lane).draining(areas_km2[lane]));
        }
    }

    fn own_floors_m(hillsides: &[Hillsides], flows: &[[Flow; LANES]]) -> Vec<Row> {
        let mut all = vec![[0.0; LANES]; flows.len()];
        for ((row, hillsides), flows) in all.iter_mut().zip(hillsides).zip(flows) {
            for lane in 0..LANES {
                row[lane] = own_floor_m(flows[lane], hillsides.steepness[lane]);
            }
        }
        all
    }
}
