//! The parts of a jump that a frame waits for: the way down to the eye, and the last few chunks.

use super::streamer::{COARSEN_STEP, ChunkStreamer};
use crate::Result;
use crate::gpu::Timer;
use crate::lod::{CacheSlot, LodView, Needs, Outlook, Pace};
use crate::sphere::ChunkId;
use crate::terrain::LookAhead;

/// Each wait for the chunks around the eye takes in this many further levels of them, unasked. They are few, and
/// the view needs them anyway, if less urgently.
const LEVELS_PER_WAIT: u8 = 6;
/// The river network's tiles are begun this many levels ahead, which is more than it has. Each level of it waits for the last.
const HASTENED_LEVELS: u8 = 16;
/// The last few chunks of a jump are no more than the tree's over this.
const LAST_FEW_SHARE: usize = 16;

/// How far a frame's step has come.
pub(super) struct Step {
    pub needs: Needs,
    /// The chunks that it may still start on, and those that it has.
    pub budget: usize,
    pub generated: usize,
}

impl ChunkStreamer {
    /// After a jump the eye may be under the coarse mesh, and would see through the planet. So the few
    /// chunks right around it come first, whatever the budget.
    pub(super) fn descend_to_eye(
        &mut self,
        lod_view: &LodView,
        step: &mut Step,
        timer: &mut Timer,
    ) -> Result<()> {
        if let Some((count, held)) = step.needs.urgent.zip(self.held.as_ref()) {
            let urgent = &step.needs.missing[..count];
            LookAhead::hasten(&held.surface, self.under_eye(lod_view, urgent, HASTENED_LEVELS));
            // Those are a chain, which leaves most threads with no tile to grow.
            self.look_ahead(lod_view, Vec::new(), Outlook::Certain);
        }
        while let Some(count) = step.needs.urgent {
            let urgent = &step.needs.missing[..count];
            let parents = self.under_eye(lod_view, urgent, LEVELS_PER_WAIT);
            let mut unasked: Vec<_> = parents.flat_map(ChunkId::children).collect();
            unasked.retain(|id| self.cache.find(*id).is_none() && !urgent.contains(id));
            // Around a corner of the cube some come twice.
            unasked.sort_unstable();
            unasked.dedup();
            unasked.truncate(step.budget);
            let chunks = [urgent, &unasked].concat();
            step.budget -= chunks.len() - count;
            if self.wait_for(&chunks, lod_view, step, timer)? < count {
                self.coarsen(COARSEN_STEP);
            }
        }
        Ok(())
    }

    /// A level of a few chunks takes a GPU less time to wait for than a frame takes to draw.
    pub(super) fn wait_for_last_few(
        &mut self,
        lod_view: &LodView,
        step: &mut Step,
        timer: &mut Timer,
    ) -> Result<()> {
        while (1..=step.budget.min(self.cache.pinned() / LAST_FEW_SHARE))
            .contains(&step.needs.missing.len())
        {
            let chunks = step.needs.missing.clone();
            let requested = self.wait_for(&chunks, lod_view, step, timer)?;
            step.budget -= requested;
            if requested < chunks.len() {
                break;
            }
        }
        Ok(())
    }

    /// Generates as many of the chunks as there are slots for, puts them in the tree, and returns that number.
    fn wait_for(
        &mut self,
        chunks: &[ChunkId],
        lod_view: &LodView,
        step: &mut Step,
        timer: &mut Timer,
    ) -> Result<usize> {
        let requested = self.request(chunks, timer)?;
        self.receive(true)?;
        step.needs = self.tree.update(lod_view, &mut self.cache, Pace::Instant);
        step.generated += requested;
        self.version += 1;
        Ok(requested)
    }

    /// Chunks that are waited for split before any frame has tested them, so until then they are as hidden as their parents.
    pub(super) fn inherit_hiding(&mut self, chunks: &[(ChunkId, CacheSlot)]) {
        for &(id, slot) in chunks {
            let parent = id.parent().and_then(|parent| self.cache.find(parent));
            self.cache.set_hidden(slot, parent.is_some_and(|slot| self.cache.is_hidden(slot)));
        }
    }

    /// The nine chunks around the eye at each level, down to so many past the finest of the `urgent` ones.
    fn under_eye(
        &self,
        lod_view: &LodView,
        urgent: &[ChunkId],
        levels: u8,
    ) -> impl Iterator<Item = ChunkId> + use<> {
        let (eye, last) = (lod_view.eye, self.tree.finest_flat_level);
        let finest = urgent.iter().map(|id| id.level).max().unwrap_or(last);
        let around = |id: ChunkId| (0..9).filter_map(move |n| id.neighbour(n % 3 - 1, n / 3 - 1));
        (1..(finest + levels).min(last)).flat_map(move |level| around(ChunkId::under(eye, level)))
    }
}
