//! Keeps the vertex cache filled with the chunks that the tree asks for.

use crate::gpu::{Gpu, Timer};
use crate::lod::{CacheSlot, ChunkCache, Motion, Pace, Sight, Tree};
use crate::progress::Progress;
use crate::sphere::ChunkId;
use crate::terrain::{Grid, PendingChunks, Surface, VertexCache};
use crate::{Planet, Result};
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

/// The planet that the cache holds, as it then was.
struct Held {
    revision: u64,
    flats_revision: u64,
    surface: Surface,
}

pub struct Chunks {
    gpu: Gpu,
    pub vertex_cache: VertexCache,
    pub cache: ChunkCache,
    pub tree: Tree,
    /// Changes whenever the surface that the tree describes does.
    pub version: u64,
    /// What the tree was last moved toward.
    pub last_sight: Option<Sight>,
    /// Oldest first.
    pending: VecDeque<(Vec<CacheSlot>, PendingChunks)>,
    holds: Option<Held>,
    /// Frames left of `CATCH_UP_FRAMES`.
    catching_up: u32,
    /// Frames since the last batch.
    gathered: u32,
    warned: bool,
}

impl Chunks {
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
            last_sight: None,
            pending: VecDeque::new(),
            holds: None,
            warned: false,
        }
    }

    /// Whether another frame of the same view would look different.
    pub fn is_changing(&self) -> bool {
        self.tree.changing
    }

    /// Whether the tree can be drawn as it is, and take its next step while the GPU draws it.
    pub fn is_fit_for(&self, planet: &Planet, sight: &Sight) -> bool {
        let is_near = |last: Sight| {
            let leeway =
                Motion { moved_m: 0.5 * self.tree.clearance_m(last.eye) as f32, turned_rad: 0.14 };
            last.split_rad == sight.split_rad && sight.motion_since(&last).is_within(leeway)
        };
        self.is_of(planet) && self.last_sight.is_some_and(is_near)
    }

    fn is_of(&self, planet: &Planet) -> bool {
        self.holds.as_ref().is_some_and(|held| held.revision == planet.revision)
    }

    /// One frame's step toward the sight, for which it may not be `fit`. Returns how many chunks it generated.
    pub fn advance(
        &mut self,
        planet: &mut Planet,
        sight: &Sight,
        fit: bool,
        budget: usize,
        timer: &mut Timer,
    ) -> Result<usize> {
        let mut generated = self.follow(planet, timer)?;
        self.receive(false)?;
        if generated == 0
            && self.last_sight == Some(*sight)
            && !self.tree.changing
            && self.tree.coarsening == 0.0
        {
            return Ok(0);
        }
        self.catching_up = self.catching_up.saturating_sub(1) * u32::from(self.tree.changing);
        let pace = if self.catching_up > 0 { Pace::Instant } else { Pace::Smooth };
        let mut needs = self.tree.update(sight, &mut self.cache, pace);
        // After a jump the eye may be under the coarse mesh, and would see through the planet. So
        // the few chunks right around it are waited for, whatever the budget.
        while let Some(urgent) = needs.urgent {
            let requested = self.request(planet, &needs.missing[..urgent], timer)?;
            generated += requested;
            self.receive(true)?;
            if requested < urgent {
                self.coarsen(COARSEN_STEP);
            }
            needs = self.tree.update(sight, &mut self.cache, Pace::Instant);
            self.version += 1;
            if !fit {
                self.catching_up = CATCH_UP_FRAMES;
            }
        }
        self.version += u64::from(self.tree.changing);
        let is_flying = self.last_sight.replace(*sight) != Some(*sight) && self.catching_up == 0;

        let mut missing = needs.missing;
        let may_wait = is_flying && self.gathered < GATHERING_FRAMES && missing.len() < budget / 2;
        missing.truncate(if may_wait { 0 } else { budget });
        self.gathered = if missing.is_empty() { self.gathered.saturating_add(1) } else { 0 };
        let requested = self.request(planet, &missing, timer)?;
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

    /// Refines fully, from the roots, so that the result does not depend on earlier frames.
    /// Blocks, and returns how many chunks it generated, or `None` if they do not fit and it may
    /// not coarsen.
    pub fn settle(
        &mut self,
        planet: &mut Planet,
        sight: &Sight,
        may_coarsen: bool,
        timer: &mut Timer,
    ) -> Result<Option<usize>> {
        let mut generated = 0;
        self.receive(true)?;
        self.replant(planet, 0.0);
        self.follow(planet, timer)?;
        let progress = Progress::new("generating terrain", self.tree.levels());
        while self.tree.changing {
            progress.advance(1);
            let missing = self.tree.update(sight, &mut self.cache, Pace::Instant).missing;
            let requested = self.request(planet, &missing, timer)?;
            generated += requested;
            self.receive(true)?;
            if requested < missing.len() {
                if !may_coarsen {
                    return Ok(None);
                }
                self.coarsen(0.25);
                self.replant(planet, self.tree.coarsening);
            }
        }
        self.version += 1;
        self.last_sight = Some(*sight);
        Ok(Some(generated))
    }

    /// Generates up to `budget` of the chunks that `settle` would, so that its work can be given up
    /// part of the way through. Blocks, and returns whether there is no more to do.
    pub fn gather(&mut self, planet: &mut Planet, sight: &Sight, budget: usize) -> Result<bool> {
        let timer = &mut Timer::default();
        if !self.is_of(planet) {
            self.replant(planet, 0.0);
        }
        self.follow(planet, timer)?;
        let mut missing = self.tree.update(sight, &mut self.cache, Pace::Instant).missing;
        missing.truncate(budget);
        let is_full = self.request(planet, &missing, timer)? < missing.len();
        self.receive(true).map(|()| is_full || !self.tree.changing)
    }

    /// When the surface has changed, keeps the tree and generates all that differs at once, since
    /// chunks of two surfaces would crack. Waits for the new bounds, which culling needs.
    pub fn follow(&mut self, planet: &mut Planet, timer: &mut Timer) -> Result<usize> {
        if self.is_of(planet) {
            return Ok(0);
        }
        self.receive(true)?;
        let (revision, flats_revision) = (planet.revision, planet.flats_revision);
        let surface = &planet.surface;
        let old = self.holds.replace(Held { revision, flats_revision, surface: surface.clone() });
        if old.as_ref().is_none_or(|old| old.surface.radius_m != surface.radius_m) {
            self.replant(planet, 0.0);
        }
        self.version += 1;
        let old = old.filter(|old| old.flats_revision == flats_revision);
        let stays = |&(id, slot): &(ChunkId, CacheSlot)| {
            old.as_ref().is_some_and(|old| {
                self.cache.measurement(slot).is_some_and(|measured| !measured.is_masked)
                    && surface.meshes_flats_as(&old.surface, id.level)
            })
        };
        let chunks: Vec<_> = self.tree.chunks().filter(|chunk| !stays(chunk)).collect();
        self.cache.keep_only_pinned();
        self.generate(planet, &chunks, timer)?;
        self.receive(true)?;
        self.tree.remeasure(&self.cache);
        Ok(chunks.len())
    }

    fn replant(&mut self, planet: &Planet, coarsening: f64) {
        self.tree =
            Tree::new(&mut self.cache, planet.surface.radius_m, planet.surface.finest_spacing_m());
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
    fn request(
        &mut self,
        planet: &mut Planet,
        ids: &[ChunkId],
        timer: &mut Timer,
    ) -> Result<usize> {
        let chunks: Vec<_> =
            ids.iter().map_while(|&id| Some((id, self.cache.allocate(id)?))).collect();
        self.generate(planet, &chunks, timer).map(|()| chunks.len())
    }

    fn generate(
        &mut self,
        planet: &mut Planet,
        chunks: &[(ChunkId, CacheSlot)],
        timer: &mut Timer,
    ) -> Result<()> {
        let surface = &planet.surface;
        let grid = |&(id, slot): &(ChunkId, CacheSlot)| Grid::of_chunk(surface, id).in_slot(slot.0);
        let grids: Vec<_> = match chunks.len() {
            0 => return Ok(()),
            1..2048 => chunks.iter().map(grid).collect(),
            _ => chunks.par_iter().map(grid).collect(),
        };
        let pending = planet.generate_chunks(&grids, &self.vertex_cache, timer)?;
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
