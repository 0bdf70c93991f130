//! The streamer's state, and the steps that block: settling a still, and taking on another terrain.

use crate::Result;
use crate::gpu::{Gpu, Timer};
use crate::lod::{CacheSlot, ChunkCache, LodView, Motion, Pace, Tree};
use crate::progress::Progress;
use crate::sphere::ChunkId;
use crate::terrain::{
    Grid, Invalidation, LookAhead, PendingChunks, StaleChunks, Terrain, Touched, VertexCache,
    meshes_flats_alike,
};
use rayon::prelude::*;
use std::collections::VecDeque;

/// Levels of detail given up in each frame that finds the cache full.
pub(super) const COARSEN_STEP: f64 = 0.05;

pub struct ChunkStreamer {
    gpu: Gpu,
    pub vertex_cache: VertexCache,
    pub cache: ChunkCache,
    pub tree: Tree,
    /// Changes whenever the surface that the tree describes does.
    pub version: u64,
    /// Changes whenever the cache takes on another terrain's ground, other than near an edit.
    pub ground_version: u64,
    /// What the tree was last moved toward.
    pub last_lod_view: Option<LodView>,
    /// Oldest first.
    pub(super) pending: VecDeque<(Vec<CacheSlot>, PendingChunks)>,
    /// What the chunks are of. While it is `is_discarded`, they count as of none.
    pub(super) held: Option<Terrain>,
    is_discarded: bool,
    /// For each slot, whether its chunk has been generated again and the tree still has the old bounds. Empty if none has.
    stale_bounds: Vec<bool>,
    /// The eye may be on the wrong side of the coarse chunks around it.
    pub(super) lacks_essentials: bool,
    /// Frames left of `CATCH_UP_FRAMES`.
    pub(super) catching_up: u32,
    /// Whether this frame has started on edits.
    pub(super) is_being_edited: bool,
    /// Frames since the last batch.
    pub(super) gathered: u32,
    /// What the last step had no budget for, while it was catching up.
    pub(super) backlog: Vec<ChunkId>,
    /// What it chose to start on.
    pub(super) due: Option<Vec<ChunkId>>,
    pub(super) look_ahead: LookAhead,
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
            is_being_edited: false,
            gathered: 0,
            backlog: Vec::new(),
            due: None,
            look_ahead: LookAhead::default(),
            last_lod_view: None,
            pending: VecDeque::new(),
            ground_version: 0,
            held: None,
            is_discarded: false,
            stale_bounds: Vec::new(),
            lacks_essentials: false,
            warned: false,
        }
    }

    /// The terrain that the chunks are of. After a step that did not wait, it may be an earlier one.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.held.as_ref()
    }

    pub fn has_stale_bounds(&self) -> bool {
        !self.stale_bounds.is_empty()
    }

    pub fn has_stale_bounds_in(&self, slot: CacheSlot) -> bool {
        self.stale_bounds.get(slot.index()) == Some(&true)
    }

    /// Whether another frame of the same view would look different.
    pub fn is_changing(&self) -> bool {
        self.tree.changing || self.has_stale_bounds()
    }

    /// Whether the tree has all that `Waiting::ForEssentials` would have waited for.
    pub fn has_essentials(&self, terrain: &Terrain) -> bool {
        !self.has_stale_bounds()
            && !self.lacks_essentials
            && self.stale_chunks(terrain) == StaleChunks::None
    }

    /// Whether the tree can be drawn as it is, and take its next step while the GPU draws it.
    pub fn is_fit_for(&self, terrain: &Terrain, lod_view: &LodView) -> bool {
        self.has_essentials(terrain) && self.is_near(lod_view)
    }

    fn is_near(&self, lod_view: &LodView) -> bool {
        self.last_lod_view.is_some_and(|last| {
            let leeway =
                Motion { moved_m: 0.5 * self.tree.clearance_m(last.eye) as f32, turned_rad: 0.14 };
            last.split_rad == lod_view.split_rad && lod_view.motion_since(&last).is_within(leeway)
        })
    }

    /// If only edits keep the tree from being fit to draw, starts on the chunks that they touch, and returns how many
    /// those are. It can then be drawn at once, with their old bounds, which the next step replaces.
    pub fn start_on_edits(
        &mut self,
        terrain: &Terrain,
        lod_view: &LodView,
        timer: &mut Timer,
    ) -> Result<Option<usize>> {
        let is_whole = !self.has_stale_bounds() && !self.lacks_essentials && self.catching_up == 0;
        if !(is_whole
            && self.stale_chunks(terrain) == StaleChunks::Edited
            && self.is_near(lod_view))
        {
            return Ok(None);
        }
        self.receive(true)?;
        self.is_being_edited = true;
        self.regenerate(terrain, timer).map(Some)
    }

    /// Whether the camera has jumped, and the tree has yet to get there.
    pub fn is_catching_up(&self) -> bool {
        self.catching_up > 0
    }

    /// The same, if the camera has stayed there.
    pub fn is_catching_up_with(&self, lod_view: &LodView) -> bool {
        self.is_catching_up() && self.last_lod_view == Some(*lod_view)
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

    pub(super) fn stale_chunks(&self, terrain: &Terrain) -> StaleChunks {
        let held = self.held.as_ref().filter(|_| !self.is_discarded);
        held.map_or(StaleChunks::All, |held| {
            Invalidation::between(&held.surface, &terrain.surface).chunks
        })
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
            progress.step(1)?;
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
        (self.last_lod_view, self.lacks_essentials, self.catching_up) = (Some(*lod_view), false, 0);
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
        if self.has_stale_bounds() {
            self.receive(true)?;
            self.take_new_bounds();
        }
        Ok(generated)
    }

    /// Keeps the tree and generates all that differs at once, since chunks of two surfaces would
    /// crack. Nothing may be pending.
    pub(super) fn regenerate(&mut self, terrain: &Terrain, timer: &mut Timer) -> Result<usize> {
        let (stale, surface) = (self.stale_chunks(terrain), &terrain.surface);
        let old = self.held.replace(terrain.clone()).map(|old| old.surface);
        if old.as_ref().is_none_or(|old| old.radius_m != surface.radius_m) {
            self.replant(terrain, 0.0);
        }
        if surface.is_marked() {
            self.vertex_cache.make_room_for_markings(&self.gpu);
        }
        let chunks = match old {
            Some(old) if stale == StaleChunks::Edited => {
                let touched = Touched::between(&old, surface);
                let mut chunks = self.cache.take_stale(|id, measured| touched.has(id, measured));
                chunks.sort_unstable_by(|a, b| b.0.cmp_in_tree(a.0));
                chunks
            }
            _ => {
                let old = old.filter(|_| stale == StaleChunks::Masked);
                let stays = |&(id, slot): &(ChunkId, CacheSlot)| {
                    old.as_ref().is_some_and(|old| {
                        self.cache.measurement(slot).is_some_and(|measured| !measured.is_masked)
                            && meshes_flats_alike(old, surface, id.level)
                    })
                };
                let chunks = self.tree.chunks().filter(|chunk| !stays(chunk)).collect();
                self.cache.keep_only_pinned();
                chunks
            }
        };
        self.version += 1;
        self.ground_version += u64::from(stale != StaleChunks::Edited);
        for (_, slot) in &chunks {
            self.stale_bounds.resize(self.cache.capacity(), false);
            self.stale_bounds[slot.index()] = true;
        }
        self.is_discarded = false;
        self.generate(&chunks, timer).map(|()| chunks.len())
    }

    pub(super) fn take_new_bounds(&mut self) {
        self.tree.remeasure(&self.cache);
        self.stale_bounds.clear();
        (self.version, self.tree.changing) = (self.version + 1, true);
    }

    fn replant(&mut self, terrain: &Terrain, coarsening: f64) {
        self.tree = Tree::new(
            &mut self.cache,
            terrain.surface.radius_m,
            terrain.surface.finest_spacing_m(),
        );
        self.tree.coarsening = coarsening;
    }

    pub(super) fn coarsen(&mut self, levels: f64) {
        self.tree.coarsening += levels;
        if !std::mem::replace(&mut self.warned, true) {
            let capacity = self.cache.capacity();
            log::warn!("the chunk cache is full at {capacity} chunks, so terrain is drawn coarser");
        }
    }

    /// Starts on as many chunks as there are slots for, and returns that number.
    pub(super) fn request(&mut self, ids: &[ChunkId], timer: &mut Timer) -> Result<usize> {
        let mut chunks: Vec<_> =
            ids.iter().map_while(|&id| Some((id, self.cache.allocate(id)?))).collect();
        if self.catching_up > 0 {
            self.inherit_hiding(&chunks);
        }
        // Neighbours in a batch share much of their work. Coarse chunks take longest to plan, so the
        // GPU has the fine ones to start on.
        chunks.sort_unstable_by(|a, b| b.0.cmp_in_tree(a.0));
        self.generate(&chunks, timer).map(|()| chunks.len())
    }

    fn generate(&mut self, chunks: &[(ChunkId, CacheSlot)], timer: &mut Timer) -> Result<()> {
        let Some(terrain) = &self.held else { return Ok(()) };
        let surface = &terrain.surface;
        let grid = |&(id, slot): &(ChunkId, CacheSlot)| Grid::of_chunk(surface, id).in_slot(slot.0);
        let grids: Vec<_> = match chunks.len() {
            0 => return Ok(()),
            // Other threads may be slow to start, while the river network has the cores.
            1..=4096 => chunks.iter().map(grid).collect(),
            _ => chunks.par_iter().map(grid).collect(),
        };
        let pending = terrain.generate_chunks(&grids, &self.vertex_cache, timer)?;
        self.pending.push_back((chunks.iter().map(|&(_, slot)| slot).collect(), pending));
        Ok(())
    }

    /// Takes in the measurements that have arrived, or waits for them all.
    pub(super) fn receive(&mut self, wait: bool) -> Result<()> {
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
