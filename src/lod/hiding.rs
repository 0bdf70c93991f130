//! The tree's part in keeping hidden terrain coarse: which chunks to ask about, and taking the answers.
//!
//! While the camera rests, hiding only ever stops a split that is still to come. Answers waver with
//! anti-aliasing and with the mesh itself, and a tree that merged by them might never settle.

use super::family::{Family, lanes};
use super::tree::Tree;
use super::{CacheSlot, ChunkCache};
use crate::sphere::ChunkId;
use glam::Vec4;

/// A chunk that wants less than this, in morphs, will not split before it is asked about again.
const NEARLY_SPLITTING: f32 = -1.0;

impl Tree {
    /// The chunks whose detail depends on whether they are hidden.
    pub fn worth_testing(&self, cache: &ChunkCache, is_resting: bool) -> Vec<(ChunkId, CacheSlot)> {
        let mut chunks = Vec::new();
        for family in self.order.iter().map(|&index| &self.families[index as usize]) {
            let worth = may_hide(family, is_resting) | cache.hidden(family.slots).bitmask();
            let worth = lanes(worth & family.members());
            chunks.extend(worth.map(|lane| (family.id(lane), family.slots[lane])));
        }
        chunks
    }

    /// Takes the answer for a chunk, which need not be in the tree.
    pub fn hide(
        &mut self,
        cache: &mut ChunkCache,
        slot: CacheSlot,
        hidden: bool,
        is_resting: bool,
    ) {
        let node = self.nodes[slot.index()];
        if !hidden {
            self.changing |= cache.set_hidden(slot, false);
        } else if !cache.is_pinned(slot)
            || may_hide(&self.families[node.family()], is_resting) >> node.lane() & 1 == 1
        {
            cache.set_hidden(slot, true);
        }
    }
}

fn may_hide(family: &Family, is_resting: bool) -> u32 {
    let wanting = |least: f32| Vec4::from(family.want).cmpgt(Vec4::splat(least)).bitmask();
    if is_resting { wanting(0.0) & !family.split } else { wanting(NEARLY_SPLITTING) }
}
