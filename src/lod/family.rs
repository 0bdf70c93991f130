//! Four sibling chunks, which enter and leave the tree together.
//!
//! Each is a lane of the family's arrays, by its quadrant, and a set of them is a mask of four bits.
//! Selection visits every chunk in every frame: this way it does four with each instruction.

use super::CacheSlot;
use crate::sphere::ChunkId;

/// A family's index, times four, plus a lane.
#[derive(Clone, Copy, Default)]
pub struct Node(u32);

impl Node {
    pub fn new(family: usize, lane: usize) -> Self {
        Self((family * 4 + lane) as u32)
    }

    pub fn family(self) -> usize {
        self.0 as usize / 4
    }

    pub fn lane(self) -> usize {
        self.0 as usize % 4
    }
}

/// The parent's place in a ring.
pub const PARENT: usize = 4;
/// For each lane, the places in the ring of its supports: the parent, and then its neighbours beside
/// that lane by column, by row and by corner.
pub const SUPPORTS: [[usize; 4]; 4] = [[4, 3, 1, 0], [4, 5, 1, 2], [4, 3, 7, 6], [4, 5, 7, 8]];
/// For each place in the ring, the lanes that it supports.
pub const SUPPORTED: [u32; 9] =
    [0b0001, 0b0011, 0b0010, 0b0101, 0b1111, 0b1010, 0b0100, 0b1100, 0b1000];

#[derive(Clone, Copy)]
pub struct Family {
    /// The morphs' targets, before they are clamped.
    pub want: [f32; 4],
    pub morph: [f32; 4],
    /// The chunk in lane 0.
    pub first: ChunkId,
    pub slots: [CacheSlot; 4],
    /// A root is its own parent.
    pub parent_slot: CacheSlot,
    /// The 3 x 3 chunks around the parent, in rows.
    pub ring: [Node; 9],
    /// The families of the lanes that are split.
    pub children: [u32; 4],
    pub split: u32,
    /// A finer chunk that touches one of these is split, so it must stay fully morphed.
    pub held: u32,
}

impl Family {
    pub fn new(
        first: ChunkId,
        slots: [CacheSlot; 4],
        parent_slot: CacheSlot,
        ring: [Node; 9],
    ) -> Self {
        let (want, morph, children) = ([0.0; 4], [0.0; 4], [0; 4]);
        Self { want, morph, first, slots, parent_slot, ring, children, split: 0, held: 0 }
    }

    /// A root has no siblings.
    pub fn members(&self) -> u32 {
        if self.first.level == 0 { 0b0001 } else { 0b1111 }
    }

    pub fn id(&self, lane: usize) -> ChunkId {
        let lane = lane as u32;
        ChunkId { x: self.first.x + lane % 2, y: self.first.y + lane / 2, ..self.first }
    }
}

/// The lanes of a mask, from the lowest.
pub fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 4);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
