//! Keeps the vertex cache filled with the chunks that the tree asks for.
//!
//! A chunk can join the tree only once its measurements have come back from the GPU. A step either
//! waits for those that a picture cannot do without, or leaves them to later steps: see [`Waiting`].

use crate::Result;
use crate::gpu::{Gpu, Timer};
use crate::lod::{CacheSlot, ChunkCache, Forecast, LodView, Motion, Pace, Tree};
use crate::progress::Progress;
use crate::sphere::ChunkId;
use crate::terrain::{
    Grid, Invalidation, LookAhead, PendingChunks, StaleChunks, Terrain, VertexCache,
    meshes_flats_alike,
};
use rayon::prelude::*;
use std::collections::VecDeque;

/// After a jump there is no earlier picture to morph from, so for up to this many frames chunks
/// take their shape as they arrive.
const CATCH_UP_FRAMES: u32 = 48;
/// The smallest batch costs a GPU as much as a hundred chunks do, so in flight a few missing ones
/// wait up to this many frames for others to join them.
const GATHERING_FRAMES: u32 = 2;
/// Levels of detail given up in each frame that finds the cache full, and regained when it is not.
const COARSEN_STEP: f64 = 0.05;
const RECOVER_STEP: f64 = 0.01;

/// What a step waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waiting {
    Never,
    /// The chunks of a changed terrain, and those right around the eye after a jump.
    ForEssentials,
}

pub struct ChunkStreamer {
    gpu: Gpu,
    pub vertex_cache: VertexCache,
    pub cache: ChunkCache,
    pub tree: Tree,
    /// Changes whenever the surface that the tree describes does.
    pub version: u64,
    /// Changes whenever the cache takes on another terrain's ground.
    pub ground_version: u64,
    /// What the tree was last moved toward.
    pub last_lod_view: Option<LodView>,
    /// Oldest first.
    pending: VecDeque<(Vec<CacheSlot>, PendingChunks)>,
    /// What the chunks are of. While it is `is_discarded`, they count as of none.
    held: Option<Terrain>,
    is_discarded: bool,
    /// The tree's chunks have been generated again, and it still has their old bounds.
    pub has_stale_bounds: bool,
    /// The eye may be on the wrong side of the coarse chunks around it.
    lacks_essentials: bool,
    /// Frames left of `CATCH_UP_FRAMES`.
    catching_up: u32,
    /// Frames since the last batch.
    gathered: u32,
    look_ahead: LookAhead,
    warned: bool,
}

impl ChunkStreamer {
    pub fn new(gpu: &Gpu, capacity: u32) -> Self {
        let mut cache = ChunkCache::new(capacity as usize);
        Self {
            gpu: gpu.clone(),
            vertex_cache: VertexCache::new(gpu, capacity),
            tree: Tree::new(&mut cache, 1.0, 1.0),
            cache,
            version: 0,
            catching_up: 0,
            gathered: 0,
            look_ahead: LookAhead::default(),
            last_lod_view: None,
            pending: VecDeque::new(),
            ground_version: 0,
            held: None,
            is_discarded: false,
            has_stale_bounds: false,
            lacks_essentials: false,
            warned: false,
        }
    }

    /// The terrain that the chunks are of. After a step that did not wait, it may be an earlier one.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.held.as_ref()
    }

    /// Whether another frame of the same view would look different.
    pub fn is_changing(&self) -> bool {
        self.tree.changing || self.has_stale_bounds
    }

    /// Whether the tree has all that [`Waiting::ForEssentials`] would have waited for.
    pub fn has_essentials(&self, terrain: &Terrain) -> bool {
        !self.has_stale_bounds
            && !self.lacks_essentials
            && self.stale_chunks(terrain) == StaleChunks::None
    }

    /// Whether the tree can be drawn as it is, and take its next step while the GPU draws it.
    pub fn is_fit_for(&self, terrain: &Terrain, lod_view: &LodView) -> bool {
        let is_near = |last: LodView| {
            let leeway =
                Motion { moved_m: 0.5 * self.tree.clearance_m(last.eye) as f32, turned_rad: 0.14 };
            last.split_rad == lod_view.split_rad && lod_view.motion_since(&last).is_within(leeway)
        };
        self.has_essentials(terrain) && self.last_lod_view.is_some_and(is_near)
    }

    /// The chunks that are being generated.
    pub fn arriving(&self) -> impl Iterator<Item = (ChunkId, CacheSlot)> {
        let slots = self.pending.iter().flat_map(|(slots, _)| slots);
        slots.filter_map(|&slot| Some((self.cache.id(slot)?, slot)))
    }

    /// Makes the next step generate everything again, as a change of landform does.
    #[cfg(feature = "cli")]
    pub fn discard(&mut self) {
        self.is_discarded = true;
    }

    fn stale_chunks(&self, terrain: &Terrain) -> StaleChunks {
        let held = self.held.as_ref().filter(|_| !self.is_discarded);
        held.map_or(StaleChunks::All, |held| {
            Invalidation::between(&held.surface, &terrain.surface).chunks
        })
    }

    /// One frame's step toward a view. Returns how many chunks it generated.
    pub fn advance(
        &mut self,
        terrain: &Terrain,
        lod_view: &LodView,
        budget: usize,
        waiting: Waiting,
        timer: &mut Timer,
    ) -> Result<usize> {
        if waiting == Waiting::ForEssentials {
            let is_jump = !self.is_fit_for(terrain, lod_view);
            let generated = self.follow(terrain, timer)?;
            self.receive(false)?;
            return self.refine(lod_view, budget, (waiting, is_jump), generated, timer);
        }
        self.receive(false)?;
        let (is_stale, mut generated) = (self.stale_chunks(terrain) != StaleChunks::None, 0);
        if (is_stale || self.has_stale_bounds) && !self.pending.is_empty() {
            return Ok(0);
        } else if self.has_stale_bounds {
            // Even if the terrain has changed again, or one that changes each frame would never refine.
            self.take_new_bounds();
        } else if is_stale {
            // Chunks that have arrived join the tree, or they would be dropped.
            self.tree.update(lod_view, &mut self.cache, Pace::Smooth);
            generated = self.regenerate(terrain, timer)?;
            if self.has_stale_bounds {
                return Ok(generated);
            }
        } else {
            self.held = Some(terrain.clone());
        }
        self.refine(lod_view, budget, (waiting, true), generated, timer)
    }

    /// Moves the tree on, and starts on the chunks that it lacks. Returns their number, plus `generated`.
    fn refine(
        &mut self,
        lod_view: &LodView,
        mut budget: usize,
        (waiting, is_jump): (Waiting, bool),
        mut generated: usize,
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
        let mut needs = self.tree.update(lod_view, &mut self.cache, pace);

        // After a jump the eye may be under the coarse mesh, and would see through the planet. So
        // the few chunks right around it come first, whatever the budget.
        while let (Some(urgent), Waiting::ForEssentials) = (needs.urgent, waiting) {
            self.look_ahead(lod_view, Vec::new(), false);
            // The GPU would idle while their tiles are grown, so it takes others too that have theirs.
            let others = needs.missing.get(urgent..needs.certain).unwrap_or_default().to_vec();
            let (others, _) = self.ready_first(others, budget);
            let requested = self.request(&[&needs.missing[..urgent], &others].concat(), timer)?;
            (generated, budget) = (generated + requested, budget - others.len());
            self.receive(true)?;
            if requested < urgent {
                self.coarsen(COARSEN_STEP);
            }
            needs = self.tree.update(lod_view, &mut self.cache, Pace::Instant);
            self.version += 1;
            if is_jump {
                self.catching_up = CATCH_UP_FRAMES;
            }
        }
        self.version += u64::from(self.tree.changing);
        self.lacks_essentials = needs.urgent.is_some();
        if self.lacks_essentials {
            self.catching_up = CATCH_UP_FRAMES;
        }
        let is_flying =
            self.last_lod_view.replace(*lod_view) != Some(*lod_view) && self.catching_up == 0;

        let mut missing = needs.missing;
        let may_wait = is_flying && self.gathered < GATHERING_FRAMES && missing.len() < budget / 2;
        let most = if may_wait { 0 } else { budget.max(needs.urgent.unwrap_or(0)) };
        let mut deferred = Vec::new();
        // A view at rest goes on with other chunks. In flight that would leave the ground ahead coarse.
        let may_defer = waiting == Waiting::Never || !is_flying;
        if may_defer {
            (missing, deferred) = self.ready_first(missing, most);
            if missing.is_empty() && waiting == Waiting::ForEssentials {
                std::mem::swap(&mut missing, &mut deferred);
            }
        }
        missing.truncate(most);
        self.gathered = if missing.is_empty() { self.gathered.saturating_add(1) } else { 0 };
        self.look_ahead(lod_view, deferred, is_flying || missing.is_empty());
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
        Ok(generated + requested)
    }

    /// As `LookAhead::ready_first`.
    fn ready_first(&self, chunks: Vec<ChunkId>, most: usize) -> (Vec<ChunkId>, Vec<ChunkId>) {
        let Some(held) = &self.held else { return Default::default() };
        LookAhead::ready_first(&held.surface, chunks, most)
    }

    /// Starts on the river network under these chunks and those that the view will need, or would soon if it moved.
    fn look_ahead(&self, lod_view: &LodView, deferred: Vec<ChunkId>, if_it_moves: bool) {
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
            if_it_moves,
        );
        if forecast.is_some() || !deferred.is_empty() {
            self.look_ahead
                .start(surface, deferred, || forecast.map_or_else(Vec::new, Forecast::splits));
        }
    }

    /// Refines fully, from the roots, so that the result does not depend on earlier frames.
    /// Blocks, and returns how many chunks it generated, or `None` if they do not fit and it may
    /// not coarsen.
    pub fn settle(
        &mut self,
        terrain: &Terrain,
        lod_view: &LodView,
        may_coarsen: bool,
        timer: &mut Timer,
    ) -> Result<Option<usize>> {
        let mut generated = 0;
        self.receive(true)?;
        self.replant(terrain, 0.0);
        self.follow(terrain, timer)?;
        let progress = Progress::new("generating terrain", self.tree.levels());
        while self.tree.changing {
            progress.advance(1);
            let missing = self.tree.update(lod_view, &mut self.cache, Pace::Instant).missing;
            let requested = self.request(&missing, timer)?;
            generated += requested;
            self.receive(true)?;
            if requested < missing.len() {
                if !may_coarsen {
                    return Ok(None);
                }
                self.coarsen(0.25);
                self.replant(terrain, self.tree.coarsening);
            }
        }
        self.version += 1;
        (self.last_lod_view, self.lacks_essentials) = (Some(*lod_view), false);
        Ok(Some(generated))
    }

    /// Generates up to `budget` of the chunks that `settle` would, so that its work can be given up
    /// part of the way through. Blocks, and returns whether there is no more to do.
    #[cfg(feature = "viewer")]
    pub fn gather(&mut self, terrain: &Terrain, lod_view: &LodView, budget: usize) -> Result<bool> {
        let timer = &mut Timer::default();
        if self.stale_chunks(terrain) != StaleChunks::None {
            self.replant(terrain, 0.0);
        }
        self.follow(terrain, timer)?;
        let mut missing = self.tree.update(lod_view, &mut self.cache, Pace::Instant).missing;
        missing.truncate(budget);
        let is_full = self.request(&missing, timer)? < missing.len();
        self.receive(true).map(|()| is_full || !self.tree.changing)
    }

    /// Takes a terrain on, and waits for the new bounds if its ground is another.
    pub fn follow(&mut self, terrain: &Terrain, timer: &mut Timer) -> Result<usize> {
        let mut generated = 0;
        if self.stale_chunks(terrain) != StaleChunks::None {
            self.receive(true)?;
            generated = self.regenerate(terrain, timer)?;
        }
        self.held = Some(terrain.clone());
        if self.has_stale_bounds {
            self.receive(true)?;
            self.take_new_bounds();
        }
        Ok(generated)
    }

    /// Keeps the tree and generates all that differs at once, since chunks of two surfaces would
    /// crack. Nothing may be pending.
    fn regenerate(&mut self, terrain: &Terrain, timer: &mut Timer) -> Result<usize> {
        let (stale, surface) = (self.stale_chunks(terrain), &terrain.surface);
        let old = self.held.replace(terrain.clone()).map(|old| old.surface);
        if old.as_ref().is_none_or(|old| old.radius_m != surface.radius_m) {
            self.replant(terrain, 0.0);
        }
        let old = old.filter(|_| stale == StaleChunks::Masked);
        let stays = |&(id, slot): &(ChunkId, CacheSlot)| {
            old.as_ref().is_some_and(|old| {
                self.cache.measurement(slot).is_some_and(|measured| !measured.is_masked)
                    && meshes_flats_alike(old, surface, id.level)
            })
        };
        let chunks: Vec<_> = self.tree.chunks().filter(|chunk| !stays(chunk)).collect();
        self.cache.keep_only_pinned();
        (self.version, self.ground_version) = (self.version + 1, self.ground_version + 1);
        self.has_stale_bounds |= !chunks.is_empty();
        self.is_discarded = false;
        self.generate(&chunks, timer).map(|()| chunks.len())
    }

    fn take_new_bounds(&mut self) {
        self.tree.remeasure(&self.cache);
        (self.version, self.has_stale_bounds, self.tree.changing) = (self.version + 1, false, true);
    }

    fn replant(&mut self, terrain: &Terrain, coarsening: f64) {
        self.tree = Tree::new(
            &mut self.cache,
            terrain.surface.radius_m,
            terrain.surface.finest_spacing_m(),
        );
        self.tree.coarsening = coarsening;
    }

    fn coarsen(&mut self, levels: f64) {
        self.tree.coarsening += levels;
        if !std::mem::replace(&mut self.warned, true) {
            let capacity = self.cache.capacity();
            log::warn!("the chunk cache is full at {capacity} chunks, so terrain is drawn coarser");
        }
    }

    /// Starts on as many chunks as there are slots for, and returns that number.
    fn request(&mut self, ids: &[ChunkId], timer: &mut Timer) -> Result<usize> {
        let chunks: Vec<_> =
            ids.iter().map_while(|&id| Some((id, self.cache.allocate(id)?))).collect();
        self.generate(&chunks, timer).map(|()| chunks.len())
    }

    fn generate(&mut self, chunks: &[(ChunkId, CacheSlot)], timer: &mut Timer) -> Result<()> {
        let Some(terrain) = &self.held else { return Ok(()) };
        let surface = &terrain.surface;
        let grid = |&(id, slot): &(ChunkId, CacheSlot)| Grid::of_chunk(surface, id).in_slot(slot.0);
        let grids: Vec<_> = match chunks.len() {
            0 => return Ok(()),
            1..2048 => chunks.iter().map(grid).collect(),
            _ => chunks.par_iter().map(grid).collect(),
        };
        let pending = terrain.generate_chunks(&grids, &self.vertex_cache, timer)?;
        self.pending.push_back((chunks.iter().map(|&(_, slot)| slot).collect(), pending));
        Ok(())
    }

    /// Takes in the measurements that have arrived, or waits for them all.
    fn receive(&mut self, wait: bool) -> Result<()> {
        self.gpu.poll(wgpu::PollType::Poll)?;
        while let Some((slots, pending)) =
            self.pending.pop_front_if(|(_, chunks)| wait || chunks.is_ready())
        {
            let mut slots = slots.into_iter();
            pending.wait(&self.gpu, |measurement| {
                slots
                    .next()
                    .into_iter()
                    .for_each(|slot| self.cache.set_measurement(slot, measurement));
            })?;
        }
        Ok(())
    }
}
