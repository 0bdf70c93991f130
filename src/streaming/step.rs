//! One frame's step toward a view: which of the chunks that the tree lacks to start on.

use super::jump::Step;
use super::streamer::{COARSEN_STEP, ChunkStreamer};
use crate::Result;
use crate::gpu::Timer;
use crate::lod::{Forecast, LodView, Outlook, Pace};
use crate::sphere::ChunkId;
use crate::terrain::{LookAhead, StaleChunks, Terrain};

/// After a jump there is no earlier picture to morph from, so for up to this many frames chunks
/// take their shape as they arrive.
const CATCH_UP_FRAMES: u32 = 48;
/// A GPU has caught up within this many of those.
const JUMP_FRAMES: u32 = 16;
/// The smallest batch costs a GPU as much as a hundred chunks do, so in flight or under a brush a few missing ones
/// wait up to this many frames for others to join them.
const GATHERING_FRAMES: u32 = 3;
/// Levels of detail regained in each frame that finds room in the cache again.
const RECOVER_STEP: f64 = 0.01;

/// What a step waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waiting {
    Never,
    /// The chunks of a changed terrain, and those right around the eye after a jump.
    ForEssentials,
}

impl ChunkStreamer {
    /// One frame's step toward a view. Returns how many chunks it generated. `start_due` must follow it.
    pub fn advance(
        &mut self,
        terrain: &Terrain,
        lod_view: &LodView,
        budget: usize,
        waiting: Waiting,
        timer: &mut Timer,
    ) -> Result<usize> {
        let mut backlog = std::mem::take(&mut self.backlog);
        if waiting == Waiting::ForEssentials {
            let is_jump = !self.is_fit_for(terrain, lod_view);
            let generated = self.follow(terrain, timer)?;
            // The GPU works on these while the tree is brought up to date.
            let is_due = self.is_catching_up_with(lod_view);
            backlog.retain(|&id| is_due && self.cache.find(id).is_none());
            backlog.truncate(budget / 2);
            let early = self.request(&backlog, timer)?;
            self.receive(false)?;
            return self.refine(
                lod_view,
                budget - early,
                (waiting, is_jump),
                generated + early,
                timer,
            );
        }
        self.receive(false)?;
        let (is_stale, mut generated) = (self.stale_chunks(terrain) != StaleChunks::None, 0);
        if (is_stale || self.has_stale_bounds()) && !self.pending.is_empty() {
            return Ok(0);
        } else if self.has_stale_bounds() {
            // Even if the terrain has changed again, or one that changes each frame would never refine.
            self.take_new_bounds();
        } else if is_stale {
            // Chunks that have arrived join the tree, or they would be dropped.
            self.tree.update(lod_view, &mut self.cache, Pace::Smooth);
            generated = self.regenerate(terrain, timer)?;
            if self.has_stale_bounds() {
                return Ok(generated);
            }
        } else {
            self.held = Some(terrain.clone());
        }
        self.refine(lod_view, budget, (waiting, true), generated, timer)
    }

    /// Moves the tree on, and chooses the chunks to start on. Returns how many it has waited for, plus `generated`.
    fn refine(
        &mut self,
        lod_view: &LodView,
        budget: usize,
        (waiting, is_jump): (Waiting, bool),
        generated: usize,
        timer: &mut Timer,
    ) -> Result<usize> {
        if generated == 0
            && self.last_lod_view == Some(*lod_view)
            && !self.tree.changing
            && self.tree.coarsening == 0.0
        {
            return Ok(0);
        }
        self.catching_up = self.catching_up.saturating_sub(1) * u32::from(self.tree.changing);
        let pace = if self.catching_up > 0 { Pace::Instant } else { Pace::Smooth };
        let needs = self.tree.update(lod_view, &mut self.cache, pace);
        let mut step = Step { needs, budget, generated };
        if waiting == Waiting::ForEssentials {
            if is_jump && step.needs.urgent.is_some() {
                self.catching_up = CATCH_UP_FRAMES;
            }
            self.descend_to_eye(lod_view, &mut step, timer)?;
            if self.is_catching_up_with(lod_view) {
                self.wait_for_last_few(lod_view, &mut step, timer)?;
            }
        }
        Ok(self.choose_due(lod_view, step, waiting))
    }

    /// Whether a frame has the budget for a level more than it is due to start on.
    pub fn may_step_twice(&self, lod_view: &LodView) -> bool {
        let is_busy = self.due.as_ref().is_some_and(|due| !due.is_empty());
        self.is_catching_up_with(lod_view) && is_busy && self.backlog.is_empty()
    }

    /// Waits for the level that was started before the frame was submitted, and chooses the next while the GPU draws.
    pub fn step_again(&mut self, lod_view: &LodView, budget: usize) -> Result<()> {
        self.receive(true)?;
        let needs = self.tree.update(lod_view, &mut self.cache, Pace::Instant);
        self.choose_due(lod_view, Step { needs, budget, generated: 0 }, Waiting::ForEssentials);
        Ok(())
    }

    /// Ends a step. Returns how many chunks it has started on already.
    fn choose_due(&mut self, lod_view: &LodView, step: Step, waiting: Waiting) -> usize {
        let Step { needs, budget, generated } = step;
        self.version += u64::from(self.tree.changing);
        self.lacks_essentials = needs.urgent.is_some();
        if self.lacks_essentials {
            self.catching_up = CATCH_UP_FRAMES;
        }
        let is_flying =
            self.last_lod_view.replace(*lod_view) != Some(*lod_view) && self.catching_up == 0;

        let mut missing = needs.missing;
        let is_moving = std::mem::take(&mut self.is_being_edited) || is_flying;
        let may_wait = is_moving && self.gathered < GATHERING_FRAMES && missing.len() < budget / 2;
        let most = if may_wait { 0 } else { budget.max(needs.urgent.unwrap_or(0)) };
        let mut deferred = Vec::new();
        // A view at rest goes on with other chunks. In flight that would leave the ground ahead coarse.
        let may_defer = waiting == Waiting::Never || !is_flying;
        if may_defer {
            (missing, deferred) = self.ready_first(missing, most + most / 2);
            if missing.is_empty() && waiting == Waiting::ForEssentials {
                std::mem::swap(&mut missing, &mut deferred);
            }
        }
        self.backlog = missing.split_off(most.min(missing.len()));
        self.gathered = if missing.is_empty() { self.gathered.saturating_add(1) } else { 0 };
        let outlook =
            if is_flying || missing.is_empty() { Outlook::Imminent } else { Outlook::Likely };
        self.look_ahead(lod_view, deferred, outlook);
        self.due = Some(missing);
        generated
    }

    /// Starts on the chunks that the last step chose, and returns their number. The tree can be drawn before
    /// that, which keeps the GPU busy while they are planned.
    pub fn start_due(&mut self, timer: &mut Timer) -> Result<usize> {
        let Some(missing) = self.due.take() else { return Ok(0) };
        let requested = self.request(&missing, timer)?;
        if requested < missing.len() {
            self.coarsen(COARSEN_STEP);
        } else if self.tree.coarsening > 0.0
            && !self.tree.changing
            && self.cache.pinned() * 5 < self.cache.capacity() * 4
        {
            self.tree.coarsening = (self.tree.coarsening - RECOVER_STEP).max(0.0);
            self.tree.changing = true;
        }
        Ok(requested)
    }

    /// Whether the camera has just jumped, and the tree is on its way there.
    pub fn has_just_jumped(&self) -> bool {
        self.catching_up > CATCH_UP_FRAMES - JUMP_FRAMES && self.tree.changing
    }

    /// As `LookAhead::ready_first`.
    fn ready_first(&self, chunks: Vec<ChunkId>, most: usize) -> (Vec<ChunkId>, Vec<ChunkId>) {
        let Some(held) = &self.held else { return Default::default() };
        LookAhead::ready_first(&held.surface, chunks, most)
    }

    /// Starts on the river network under these chunks and those that the view will need, or would soon if it moved.
    pub(super) fn look_ahead(&self, lod_view: &LodView, deferred: Vec<ChunkId>, outlook: Outlook) {
        let Some(Terrain { surface, .. }) =
            self.held.as_ref().filter(|_| self.look_ahead.is_idle())
        else {
            return;
        };
        let forecast = Forecast::new(
            &self.tree,
            &self.cache,
            lod_view,
            LookAhead::last_level(surface),
            outlook,
        );
        if forecast.is_some() || !deferred.is_empty() {
            self.look_ahead
                .start(surface, deferred, || forecast.map_or_else(Vec::new, Forecast::splits));
        }
    }
}
