//! Grows land uphill from the nodes whose heights are settled.
//!
//! Dijkstra's search gives each node the receiver that leaves it lowest, so every node has a way
//! down. A node that gathers much water has a gentle slope, and draws more in the next round: that
//! feedback is what makes valleys branch.

use super::cell::Cell;
use super::node::{Flow, Node};
use super::slopes::Slope;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In place of a neighbour's index.
pub const NO_NODE: u32 = u32::MAX;

/// A node's neighbours, in the order of `STEPS`, each with its distance.
pub type Links = [(u32, f32); 8];

/// A part of the network that is being grown. All lists are by node.
pub struct Network {
    pub cells: Vec<Cell>,
    pub nodes: Vec<Node>,
    pub links: Vec<Links>,
    /// Whether a node's height and receiver were settled before the growth.
    pub settled: Vec<bool>,
    /// What falls on each node's own cell.
    pub rain: Vec<Flow>,
}

/// The free nodes from the lowest up, each with its receiver and the distance to that.
pub type Order = Vec<(u32, u32, f32)>;

impl Network {
    /// Gives each free node its receiver, flow and height.
    pub fn grow(&mut self, rounds: u32) -> Order {
        let mut order = Vec::new();
        for _ in 0..rounds {
            order = self.search();
            self.gather(&order);
        }
        // A valley's floor is written only at the next level, but the land beside it must allow for it now.
        let mut floors_m: Vec<_> = self.nodes.iter().map(|node| node.floor_m).collect();
        for &(index, receiver, distance_m) in &order {
            let below = &self.nodes[receiver as usize];
            let below_m = below.height_m;
            let beside_m = floors_m[receiver as usize].min(below.own_floor_m());
            let node = &mut self.nodes[index as usize];
            let floor_m = node.floor_m.min(beside_m + distance_m);
            floors_m[index as usize] = floor_m;
            node.height_m = Slope::of(&Node { floor_m, ..*node })
                .height_m(below_m, distance_m)
                .max(below_m.next_up());
            node.receiver = Some(self.cells[receiver as usize]);
        }
        order
    }

    fn search(&self) -> Order {
        let slope =
            |(node, &settled): (_, &bool)| if settled { Slope::default() } else { Slope::of(node) };
        let slopes: Vec<_> = self.nodes.iter().zip(&self.settled).map(slope).collect();
        let mut best = vec![(f32::INFINITY, NO_NODE, 0.0); self.nodes.len()];
        let (mut done, mut order) = (self.settled.clone(), Vec::with_capacity(best.len()));
        let mut open = BinaryHeap::with_capacity(best.len());
        let mut settled = (0..best.len()).filter(|&index| self.settled[index]);
        loop {
            let (index, height_m) = if let Some(index) = settled.next() {
                (index, self.nodes[index].height_m)
            } else if let Some(Reverse(key)) = open.pop() {
                let index = key as u32 as usize;
                if std::mem::replace(&mut done[index], true) {
                    continue;
                }
                order.push((index as u32, best[index].1, best[index].2));
                (index, best[index].0)
            } else {
                return order;
            };
            for (other, distance_m) in self.links[index] {
                if done.get(other as usize) == Some(&false) {
                    let offered_m = slopes[other as usize].height_m(height_m, distance_m);
                    if offered_m < best[other as usize].0 {
                        best[other as usize] = (offered_m, index as u32, distance_m);
                        open.push(Reverse(u64::from(sortable(offered_m)) << 32 | u64::from(other)));
                    }
                }
            }
        }
    }

    /// Passes the rain downstream, as far as the settled nodes.
    fn gather(&mut self, order: &Order) {
        order
            .iter()
            .for_each(|&(index, ..)| self.nodes[index as usize].flow = self.rain[index as usize]);
        for &(index, receiver, _) in
            order.iter().rev().filter(|link| !self.settled[link.1 as usize])
        {
            let flow = self.nodes[index as usize].flow;
            let below = &mut self.nodes[receiver as usize].flow;
            *below = *below + flow;
        }
    }
}

/// Bits that sort as the number does.
fn sortable(value: f32) -> u32 {
    let bits = value.to_bits();
    if value.is_sign_negative() { !bits } else { bits | 1 << 31 }
}
