//! Keeps the vertex cache filled with the chunks that the tree asks for.

use super::shared::Draw;
use crate::gpu::{Gpu, Timer};
use crate::lod::{CacheSlot, ChunkCache, Leaf, Pace, Sight, Tree};
use crate::sphere::{CHUNK_CELLS, CHUNK_VERTICES, ChunkId, FixedVec, LocalFrame};
use crate::terrain::{Grid, PendingChunks, VertexCache};
use crate::{Planet, Result};
use glam::{DVec3, UVec2};
use std::collections::VecDeque;

/// Chunks in a row of the vertex cache. It is a texture because a storage buffer may be limited to
/// 128 MiB, which is less than a 1080p view needs.
const CACHE_COLUMNS: u32 = 128;
/// Levels of detail given up in each frame that finds the cache full, and regained when it is not.
const COARSEN_STEP: f64 = 0.05;
const RECOVER_STEP: f64 = 0.01;

pub struct Chunks {
    gpu: Gpu,
    pub vertex_cache: VertexCache,
    pub cache: ChunkCache,
    pub tree: Tree,
    /// Changes whenever the surface that the tree describes does.
    pub version: u64,
    /// The slots that the last frame drew from, which stay as they are while it may be read back.
    pub drawn: Vec<[CacheSlot; 2]>,
    /// What the tree was last moved toward.
    pub last_sight: Option<Sight>,
    /// Oldest first.
    pending: VecDeque<(Vec<CacheSlot>, PendingChunks)>,
    /// The planet revision and the radius that the cache holds.
    holds: (u64, f64),
    warned: bool,
}

impl Chunks {
    /// The most chunks that this adapter's textures and dispatches allow.
    pub fn greatest_capacity(gpu: &Gpu) -> u32 {
        let rows = gpu.device.limits().max_texture_dimension_2d / CHUNK_VERTICES;
        (rows * CACHE_COLUMNS).min(u32::from(u16::MAX))
    }

    pub fn new(gpu: &Gpu, capacity: u32) -> Self {
        let size = [CACHE_COLUMNS, capacity.div_ceil(CACHE_COLUMNS)].map(|n| n * CHUNK_VERTICES);
        Self {
            gpu: gpu.clone(),
            vertex_cache: VertexCache::new(gpu, size),
            cache: ChunkCache::new(capacity as usize),
            tree: Tree::new(capacity as usize, 1.0, 1.0),
            version: 0,
            drawn: Vec::new(),
            last_sight: None,
            pending: VecDeque::new(),
            holds: (0, 0.0),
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
            (0..4).all(|side| last.planes[side].dot(sight.planes[side]) > 0.99)
                && last.split_rad == sight.split_rad
                && last.eye.distance(sight.eye) <= 0.5 * self.tree.clearance_m(last.eye)
        };
        self.holds.0 == planet.revision && self.last_sight.is_some_and(is_near)
    }

    /// One frame's step toward the sight. Returns how many chunks it generated.
    pub fn advance(
        &mut self,
        planet: &mut Planet,
        sight: &Sight,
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
        let mut needs = self.tree.update(sight, &mut self.cache, Pace::Smooth);
        self.drawn.iter().flatten().for_each(|&slot| self.cache.touch(slot));
        // After a jump the eye may be under the coarse mesh, and would see through the planet. So
        // the few chunks right around it are waited for, whatever the budget.
        while let Some(urgent) = needs.urgent {
            let requested = self.request(planet, &needs.missing[..urgent], timer)?;
            generated += requested;
            self.receive(true)?;
            if requested < urgent {
                self.coarsen(COARSEN_STEP);
            }
            needs = self.tree.update(sight, &mut self.cache, Pace::Smooth);
            self.version += 1;
        }
        self.version += u64::from(self.tree.changing);
        self.last_sight = Some(*sight);

        let mut missing = needs.missing;
        missing.truncate(budget);
        let requested = self.request(planet, &missing, timer)?;
        if requested < missing.len() {
            self.coarsen(COARSEN_STEP);
        } else if self.tree.coarsening > 0.0
            && !self.tree.changing
            && self.tree.chunks().len() * 5 < self.cache.capacity() * 4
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
        while self.tree.changing {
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
        if self.holds.0 != planet.revision {
            self.replant(planet, 0.0);
        }
        self.follow(planet, timer)?;
        let mut missing = self.tree.update(sight, &mut self.cache, Pace::Instant).missing;
        missing.truncate(budget);
        let is_full = self.request(planet, &missing, timer)? < missing.len();
        self.receive(true).map(|()| is_full || !self.tree.changing)
    }

    pub fn draws(&self, planet: &Planet, leaves: &[Leaf], eye: DVec3) -> Vec<Draw> {
        let local_from_planet = LocalFrame::under(eye).planet_from_local().transpose();
        let quanta: [i32; 33] = std::array::from_fn(|level| {
            planet.surface.quantum_log2(planet.surface.spacing_m(level as u8))
        });
        let eye = FixedVec::from_f64(eye);
        let draw = |leaf: &Leaf| {
            let level = usize::from(leaf.id.level);
            let quantum_log2 = quanta[level];
            let anchor = leaf.anchor.quantise(quantum_log2);
            let anchor_from_eye = FixedVec(anchor << (32 + quantum_log2)) - eye;
            let quadrant = UVec2::new(leaf.id.x & 1, leaf.id.y & 1);
            Draw {
                anchor_from_eye: anchor_from_eye.into(),
                anchor_bits: anchor.as_uvec3(),
                quantum_log2,
                anchor_local_m: (local_from_planet * anchor_from_eye.to_f64()).as_vec3(),
                level: leaf.id.level.into(),
                morph: leaf.morph.into(),
                cache_texel: cache_texel(leaf.slot),
                parent_texel: cache_texel(leaf.parent) + quadrant * (CHUNK_CELLS / 2),
                parent_border: quadrant * CHUNK_CELLS,
                parent_shift: (quanta[level.saturating_sub(1)] - quantum_log2) as u32,
                finest: u32::from(leaf.finest),
            }
        };
        leaves.iter().map(draw).collect()
    }

    /// When the surface has changed, keeps the tree and generates all of it again at once, since
    /// chunks of two surfaces would crack. Waits for the new bounds, which culling needs.
    fn follow(&mut self, planet: &mut Planet, timer: &mut Timer) -> Result<usize> {
        let wanted = (planet.revision, planet.surface.radius_m);
        if self.holds == wanted {
            return Ok(0);
        }
        self.receive(true)?;
        if self.holds.1 != wanted.1 {
            self.replant(planet, 0.0);
        }
        self.holds = wanted;
        self.version += 1;
        let chunks = self.tree.chunks().to_vec();
        self.cache.keep_only(chunks.iter().map(|&(_, slot)| slot));
        self.generate(planet, &chunks, timer)?;
        self.receive(true)?;
        self.tree.remeasure(&self.cache);
        Ok(chunks.len())
    }

    fn replant(&mut self, planet: &Planet, coarsening: f64) {
        self.tree = Tree::new(
            self.cache.capacity(),
            planet.surface.spacing_m(0),
            planet.surface.finest_spacing_m(),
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
        let grid = |&(id, slot): &(ChunkId, CacheSlot)| {
            let mut grid = Grid::of_chunk(&planet.surface, id);
            grid.cache_texel = cache_texel(slot);
            grid
        };
        let grids: Vec<_> = chunks.iter().map(grid).collect();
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
            for (slot, measurement) in slots.into_iter().zip(pending.wait(&self.gpu)?) {
                self.cache.set_measurement(slot, measurement);
            }
        }
        Ok(())
    }
}

fn cache_texel(CacheSlot(slot): CacheSlot) -> UVec2 {
    UVec2::new(slot % CACHE_COLUMNS, slot / CACHE_COLUMNS) * CHUNK_VERTICES
}
