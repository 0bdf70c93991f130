//! Which chunk each slot of the vertex cache holds.

use super::Measurement;
use crate::sphere::ChunkId;
use glam::BVec4A;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

const PINNED: u64 = u64::MAX;

/// A place for one chunk's vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheSlot(pub u32);

impl CacheSlot {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A bounded set of chunks. When it is full, the one unused for longest makes way.
pub struct ChunkCache {
    slots: FxHashMap<ChunkId, CacheSlot>,
    ids: Vec<Option<ChunkId>>,
    /// `None` while the chunk is being generated.
    measurements: Vec<Option<Measurement>>,
    /// By a clock that ticks with each use; or `PINNED`.
    last_used: Vec<u64>,
    clock: u64,
    frame_began: u64,
    /// Oldest first. One that is not its slot's last counts for nothing.
    uses: VecDeque<(u64, CacheSlot)>,
    pinned: usize,
    /// Whether each lies behind other terrain, and how many do.
    hidden: Vec<bool>,
    hidden_count: usize,
}

impl ChunkCache {
    pub fn new(capacity: usize) -> Self {
        Self {
            slots: FxHashMap::with_capacity_and_hasher(2 * capacity, Default::default()),
            ids: vec![None; capacity],
            measurements: vec![None; capacity],
            last_used: vec![0; capacity],
            clock: 0,
            frame_began: 0,
            uses: (0..capacity as u32).map(|index| (0, CacheSlot(index))).collect(),
            pinned: 0,
            hidden: vec![false; capacity],
            hidden_count: 0,
        }
    }

    pub fn capacity(&self) -> usize {
        self.ids.len()
    }

    pub fn resident(&self) -> usize {
        self.slots.len()
    }

    pub fn pinned(&self) -> usize {
        self.pinned
    }

    /// From here on, only chunks that are pinned or touched again are safe from eviction.
    pub fn begin_frame(&mut self) {
        self.frame_began = self.clock;
        if self.uses.len() > 2 * self.capacity() {
            self.uses.retain(|&(time, slot)| self.last_used[slot.index()] == time);
        }
    }

    pub fn touch(&mut self, slot: CacheSlot) {
        if self.last_used[slot.index()] != PINNED {
            self.clock += 1;
            self.last_used[slot.index()] = self.clock;
            self.uses.push_back((self.clock, slot));
        }
    }

    /// Keeps a chunk until it is unpinned.
    pub fn pin(&mut self, slot: CacheSlot) {
        let before = std::mem::replace(&mut self.last_used[slot.index()], PINNED);
        self.pinned += usize::from(before != PINNED);
    }

    /// The chunk still lasts out this frame, which may have drawn it.
    pub fn unpin(&mut self, slot: CacheSlot) {
        if self.last_used[slot.index()] == PINNED {
            (self.last_used[slot.index()], self.pinned) = (0, self.pinned - 1);
            self.touch(slot);
        }
    }

    pub fn unpin_all(&mut self) {
        (0..self.capacity() as u32).for_each(|index| self.unpin(CacheSlot(index)));
    }

    pub fn find(&self, id: ChunkId) -> Option<CacheSlot> {
        self.slots.get(&id).copied()
    }

    pub fn id(&self, slot: CacheSlot) -> Option<ChunkId> {
        self.ids[slot.index()]
    }

    pub fn is_pinned(&self, slot: CacheSlot) -> bool {
        self.last_used[slot.index()] == PINNED
    }

    pub fn is_hidden(&self, slot: CacheSlot) -> bool {
        self.hidden[slot.index()]
    }

    pub fn hidden(&self, slots: [CacheSlot; 4]) -> BVec4A {
        slots.map(|slot| self.is_hidden(slot)).into()
    }

    pub fn has_hidden(&self) -> bool {
        self.hidden_count > 0
    }

    /// Returns whether it was.
    pub fn set_hidden(&mut self, slot: CacheSlot, hidden: bool) -> bool {
        let before = std::mem::replace(&mut self.hidden[slot.index()], hidden);
        self.hidden_count = self.hidden_count + usize::from(hidden) - usize::from(before);
        before
    }

    /// Returns whether any was hidden.
    pub fn reveal_all(&mut self) -> bool {
        self.hidden.fill(false);
        std::mem::take(&mut self.hidden_count) > 0
    }

    pub fn measurement(&self, slot: CacheSlot) -> Option<&Measurement> {
        self.measurements[slot.index()].as_ref()
    }

    pub fn set_measurement(&mut self, slot: CacheSlot, measurement: Measurement) {
        self.measurements[slot.index()] = Some(measurement);
        self.touch(slot);
    }

    /// A slot for a chunk that is about to be generated, or `None` if all are in use.
    pub fn allocate(&mut self, id: ChunkId) -> Option<CacheSlot> {
        let slot = loop {
            let (time, slot) = self.uses.pop_front_if(|(time, _)| *time <= self.frame_began)?;
            // Its measurement will bring one that is being generated back.
            let generating = self.ids[slot.index()].is_some() && self.measurement(slot).is_none();
            if self.last_used[slot.index()] == time && !generating {
                break slot;
            }
        };
        self.evict(slot.index());
        self.ids[slot.index()] = Some(id);
        self.slots.insert(id, slot);
        Some(slot)
    }

    /// Forgets every chunk that is not pinned.
    pub fn keep_only_pinned(&mut self) {
        for index in 0..self.capacity() {
            if self.last_used[index] != PINNED {
                self.evict(index);
            }
        }
    }

    /// Forgets the chunks that are stale, but for those that are pinned, which it returns.
    pub fn take_stale(
        &mut self,
        is_stale: impl Fn(ChunkId, &Measurement) -> bool + Sync,
    ) -> Vec<(ChunkId, CacheSlot)> {
        let stale = |(index, id): (usize, &Option<ChunkId>)| {
            let (id, measured) = ((*id)?, self.measurements[index].as_ref());
            measured
                .is_none_or(|measured| is_stale(id, measured))
                .then_some((id, CacheSlot(index as u32)))
        };
        let all: Vec<_> =
            self.ids.par_iter().enumerate().with_min_len(1024).filter_map(stale).collect();
        let (pinned, unused): (_, Vec<_>) =
            all.into_iter().partition(|&(_, slot)| self.is_pinned(slot));
        unused.into_iter().for_each(|(_, slot)| self.evict(slot.index()));
        pinned
    }

    fn evict(&mut self, index: usize) {
        if let Some(old) = self.ids[index].take() {
            self.slots.remove(&old);
            self.measurements[index] = None;
            self.set_hidden(CacheSlot(index as u32), false);
        }
    }
}
