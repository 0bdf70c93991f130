//! Which chunk each slot of the vertex cache holds.

use super::Measurement;
use crate::sphere::ChunkId;
use rustc_hash::FxHashMap;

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
    last_used: Vec<u64>,
    frame: u64,
    /// Slots that were spare when last looked at, with their `last_used` then; the oldest is last.
    spare: Vec<(u64, CacheSlot)>,
}

impl ChunkCache {
    pub fn new(capacity: usize) -> Self {
        Self {
            slots: FxHashMap::default(),
            ids: vec![None; capacity],
            measurements: vec![None; capacity],
            last_used: vec![0; capacity],
            frame: 1,
            spare: Vec::new(),
        }
    }

    pub fn capacity(&self) -> usize {
        self.ids.len()
    }

    pub fn resident(&self) -> usize {
        self.slots.len()
    }

    /// From here on, only chunks that are touched again are safe from eviction.
    pub fn begin_frame(&mut self) {
        self.frame += 1;
    }

    pub fn touch(&mut self, slot: CacheSlot) {
        self.last_used[slot.index()] = self.frame;
    }

    pub fn find(&self, id: ChunkId) -> Option<CacheSlot> {
        self.slots.get(&id).copied()
    }

    pub fn measurement(&self, slot: CacheSlot) -> Option<&Measurement> {
        self.measurements[slot.index()].as_ref()
    }

    pub fn set_measurement(&mut self, slot: CacheSlot, measurement: Measurement) {
        self.measurements[slot.index()] = Some(measurement);
    }

    /// A slot for a chunk that is about to be generated, or `None` if all are in use.
    pub fn allocate(&mut self, id: ChunkId) -> Option<CacheSlot> {
        let slot = self.pop_spare().or_else(|| {
            self.find_spares();
            self.pop_spare()
        })?;
        self.evict(slot);
        self.ids[slot.index()] = Some(id);
        self.slots.insert(id, slot);
        self.touch(slot);
        Some(slot)
    }

    /// Forgets every chunk but these.
    pub fn keep_only(&mut self, slots: impl Iterator<Item = CacheSlot>) {
        self.begin_frame();
        slots.for_each(|slot| self.touch(slot));
        for index in 0..self.capacity() {
            if self.last_used[index] != self.frame {
                self.evict(CacheSlot(index as u32));
            }
        }
    }

    fn evict(&mut self, slot: CacheSlot) {
        if let Some(old) = self.ids[slot.index()].take() {
            self.slots.remove(&old);
        }
        self.measurements[slot.index()] = None;
    }

    fn pop_spare(&mut self) -> Option<CacheSlot> {
        let untouched = |&(used, slot): &(u64, CacheSlot)| self.last_used[slot.index()] == used;
        std::iter::from_fn(|| self.spare.pop()).find(untouched).map(|(_, slot)| slot)
    }

    fn find_spares(&mut self) {
        let generating =
            |index: usize| self.ids[index].is_some() && self.measurements[index].is_none();
        self.spare = (0..self.capacity())
            .rev()
            .filter(|&index| self.last_used[index] < self.frame && !generating(index))
            .map(|index| (self.last_used[index], CacheSlot(index as u32)))
            .collect();
        self.spare.sort_by_key(|&(used, _)| std::cmp::Reverse(used));
    }
}
