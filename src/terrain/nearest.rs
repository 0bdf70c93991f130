//! The nearest rock to a point, in any direction.
//!
//! The search descends the quadtree only until cells are small beside their distance, and keeps its
//! tiles, so a point that moves costs a few new ones now and then. One patch around the point would
//! have to be as wide as the displacement reaches and as fine as the point is near.

use super::{Detail, Grid, GridVertices, Invalidation, StaleChunks, Terrain};
use crate::Result;
use crate::edits::{Ball, Changes};
use crate::sphere::{CHUNK_CELLS, ChunkId, Face};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// Levels in one step of the descent, so that a chunk is 8 x 8 blocks.
const STRIDE: u8 = 3;
const BLOCKS: usize = 1 << STRIDE;
const BLOCK_CELLS: usize = CHUNK_CELLS as usize / BLOCKS;
/// Cells are small enough once the surface strays from them by this share of their distance.
const TOLERANCE: f64 = 0.2;
const TILES_PER_ROUND: usize = 6;
/// About 25 MB.
const KEPT_TILES: usize = 600;
/// A search of absurdly rough terrain ends here, with the best that it has.
const MOST_TILES: usize = 400;

/// A point of the surface. No rock is nearer than 0.6 of its distance.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    pub position: DVec3,
    pub normal: DVec3,
    pub distance_m: f64,
}

pub struct NearestSearch {
    terrain: Terrain,
    tiles: FxHashMap<ChunkId, (GridVertices, Vec<Block>)>,
}

struct Block {
    low: DVec3,
    high: DVec3,
    /// Between its vertices the surface strays by less than they are apart.
    edge_m: f64,
}

impl NearestSearch {
    pub fn new(terrain: &Terrain) -> Self {
        Self { terrain: terrain.clone(), tiles: FxHashMap::default() }
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Keeps its tiles where the ground is the same.
    pub fn set_terrain(&mut self, terrain: &Terrain) {
        let (old, new) = (&self.terrain.surface, &terrain.surface);
        match Invalidation::between(old, new).chunks {
            StaleChunks::None => {}
            StaleChunks::Edited => {
                let changes = Changes::between(&old.edits, &new.edits);
                let is_kept = |id: &ChunkId| {
                    let (ball, spacing_m) =
                        (Ball::of_chunk(*id, new.radius_m), new.spacing_m(id.level));
                    !changes.are_near(&ball, spacing_m, new.edit_margin_m())
                };
                self.tiles.retain(|id, _| is_kept(id));
            }
            _ => self.tiles.clear(),
        }
        self.terrain = terrain.clone();
    }

    /// Distances under `least_m` are found no more finely than that one is. Blocks.
    pub fn nearest(&mut self, point: DVec3, least_m: f64) -> Result<Nearest> {
        if self.tiles.len() > KEPT_TILES {
            self.tiles.clear();
        }
        let mut best = Nearest {
            position: DVec3::ZERO,
            normal: point.normalize_or(DVec3::Z),
            distance_m: f64::MAX,
        };
        // Each with the least distance that its surface could have.
        let mut open = Face::ALL.map(|face| (0.0, ChunkId::root(face))).to_vec();
        for _ in 0..MOST_TILES / TILES_PER_ROUND {
            open.retain(|&(bound_m, _)| bound_m < (1.0 - TOLERANCE) * best.distance_m);
            open.sort_by(|a, b| b.0.total_cmp(&a.0));
            let next = open.split_off(open.len().saturating_sub(TILES_PER_ROUND));
            if next.is_empty() {
                break;
            }
            self.fetch_tiles(next.iter().map(|&(_, id)| id))?;
            for (_, id) in next {
                self.search_tile(id, (point, least_m), &mut best, &mut open);
            }
        }
        Ok(best)
    }

    fn search_tile(
        &self,
        id: ChunkId,
        (point, least_m): (DVec3, f64),
        best: &mut Nearest,
        open: &mut Vec<(f64, ChunkId)>,
    ) {
        let Some((tile, blocks)) = self.tiles.get(&id) else { return };
        let spacing_m = self.terrain.surface.spacing_m(id.level);
        let stray = self.terrain.surface.stray_from(id);
        let missing_m = stray.sideways_m + stray.rise_m;
        for (index, block) in blocks.iter().enumerate() {
            let (distance_m, stray_m) =
                (point.distance(point.clamp(block.low, block.high)), block.edge_m + missing_m);
            if distance_m - stray_m >= best.distance_m {
                continue;
            } else if stray_m > TOLERANCE * distance_m.max(least_m) && spacing_m > 0.1 * least_m {
                let inner = id.descendant(STRIDE, (index % BLOCKS) as u32, (index / BLOCKS) as u32);
                open.push((distance_m - stray_m, inner));
                continue;
            }
            for at in vertices(index) {
                let position = tile.position(at);
                if position.distance(point) < best.distance_m {
                    *best = Nearest {
                        position,
                        normal: tile.normal(at),
                        distance_m: position.distance(point),
                    };
                }
            }
        }
    }

    fn fetch_tiles(&mut self, ids: impl Iterator<Item = ChunkId>) -> Result<()> {
        let ids: Vec<_> = ids.filter(|id| !self.tiles.contains_key(id)).collect();
        let grids: Vec<_> =
            ids.iter().map(|&id| Grid::of_chunk(&self.terrain.surface, id)).collect();
        let mut tiles = Vec::new();
        self.terrain.generate_grids(&grids, Detail::Full, |_, tile| {
            let blocks = (0..BLOCKS * BLOCKS).map(|index| Block::of(&tile, index)).collect();
            tiles.push((tile, blocks));
        })?;
        self.tiles.extend(ids.into_iter().zip(tiles));
        Ok(())
    }
}

impl Block {
    fn of(tile: &GridVertices, index: usize) -> Self {
        let mut block = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY, edge_m: 0.0 };
        for (i, j) in vertices(index) {
            let position = tile.position((i, j));
            (block.low, block.high) = (block.low.min(position), block.high.max(position));
            for before in [(i.saturating_sub(1), j), (i, j.saturating_sub(1))] {
                block.edge_m = block.edge_m.max(tile.position(before).distance(position));
            }
        }
        block
    }
}

fn vertices(block: usize) -> impl Iterator<Item = (usize, usize)> {
    let side = |first: usize| first * BLOCK_CELLS..=(first + 1) * BLOCK_CELLS;
    side(block / BLOCKS).flat_map(move |j| side(block % BLOCKS).map(move |i| (i, j)))
}
