//! Which nodes may drain into which, and the search for each one's best way down, on any graph.

use super::lanes::LANES;
use super::node::Node;
use super::slopes::Slopes;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In place of a neighbour's index.
pub const NO_NODE: u32 = u32::MAX;

/// A node's neighbours, in the order of `STEPS`, each with its distance.
pub type Neighbours = [(u32, f32); 8];

/// The free nodes from the lowest up, each with its receiver and the distance to that.
pub type Order = Vec<(u32, u32, f32)>;

pub trait Links {
    fn around(&self, index: usize) -> Neighbours;

    /// Gives each free node the receiver that leaves it lowest. Of two that leave it as low, a
    /// settled one goes first, then the lower, then the earlier. This is Dijkstra's search.
    fn search(&self, nodes: &[Node], settled: &[bool], slopes: &[Slopes]) -> Order {
        let mut best = vec![(f32::INFINITY, NO_NODE, 0.0); nodes.len()];
        let (mut done, mut order) = (settled.to_vec(), Vec::with_capacity(best.len()));
        let mut open = BinaryHeap::with_capacity(best.len());
        let mut settled = (0..best.len()).filter(|&index| settled[index]);
        let slopes: Vec<_> =
            slopes.iter().flat_map(|row| (0..LANES).map(|lane| row.lane(lane))).collect();
        loop {
            let (index, height_m) = if let Some(index) = settled.next() {
                (index, nodes[index].height_m)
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
            for (other, distance_m) in self.around(index) {
                if done.get(other as usize) == Some(&false) {
                    let slope = &slopes[other as usize];
                    let offered_m = slope.height_m(height_m, slope.step(distance_m));
                    if offered_m < best[other as usize].0 {
                        best[other as usize] = (offered_m, index as u32, distance_m);
                        open.push(Reverse(sort_key(offered_m, other)));
                    }
                }
            }
        }
    }
}

impl Links for Vec<Neighbours> {
    fn around(&self, index: usize) -> Neighbours {
        self[index]
    }
}

/// Bits that sort by height and then by index, which is their lower half.
#[inline(always)]
pub fn sort_key(height_m: f32, index: u32) -> u64 {
    let bits = height_m.to_bits();
    u64::from(if height_m.is_sign_negative() { !bits } else { bits | 1 << 31 }) << 32
        | u64::from(index)
}
