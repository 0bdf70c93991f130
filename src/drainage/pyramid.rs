//! The network of one planet: its root, and a cache of the finer tiles that have been asked for.

use super::cell::{Level, ROOT, Rect};
use super::recipe::Recipe;
use super::refine::{parents_of, refine};
use super::root;
use super::texel::Packing;
use super::tile::{TILE_CELLS, Tile, Tiles, tiles_under};
use super::window::Window;
use crate::sphere::Face;
use crate::sync::lock;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, Weak};

/// Twice what a 1080p view from the ground needs, in up to 490 MB.
const KEPT_TILES: usize = 3072;

/// Any number of threads may ask it for tiles. Each tile is a pure function of the recipe, so it does
/// not matter which of them are kept.
pub struct Drainage {
    pub recipe: Recipe,
    root: Tiles,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// Each with the time that it was last asked for.
    tiles: FxHashMap<Rect, (Arc<Tile>, u64)>,
    now: u64,
}

impl Drainage {
    /// Planets of one recipe share their network, even on different devices.
    pub fn shared(recipe: Recipe) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Drainage>>> = Mutex::new(Vec::new());
        let known =
            lock(&IN_USE).iter().filter_map(Weak::upgrade).find(|known| known.recipe == recipe);
        known.unwrap_or_else(|| {
            let (new, mut in_use) = (Arc::new(Self::new(recipe)), lock(&IN_USE));
            in_use.retain(|old| old.strong_count() > 0);
            in_use.push(Arc::downgrade(&new));
            new
        })
    }

    /// Grows the root.
    pub fn new(recipe: Recipe) -> Self {
        let mut drainage = Self { recipe, root: Tiles::default(), kept: Mutex::default() };
        let nodes = root::grow(&drainage.recipe);
        let inside = |face| ROOT.whole(face).widened(-TILE_CELLS / 2);
        let ids: Vec<_> = Face::ALL.into_iter().map(inside).flat_map(tiles_under).collect();
        let cut = |id: Rect| {
            let window = Window::new(id.widened(1), drainage.recipe.radius_m, |_, cell, _| {
                nodes[root::index(cell)]
            });
            (id, Tile::cut(id, &window, &drainage.packing(ROOT)))
        };
        drainage.root = Tiles(ids.into_par_iter().map(cut).collect());
        drainage
    }

    /// The tiles under these rectangles. Those that are missing are grown, on all cores.
    pub fn tiles(&self, rects: impl IntoIterator<Item = Rect>) -> Tiles {
        let (mut tiles, mut missing) =
            self.look_up(rects.into_iter().flat_map(tiles_under).collect());
        missing.sort_by_key(|id| id.level);
        for level in missing.chunk_by(|a, b| a.level == b.level) {
            let grow = |&id: &Rect| {
                let window =
                    refine(&self.recipe, id, &tiles.window(parents_of(id), self.recipe.radius_m));
                (id, Tile::cut(id, &window, &self.packing(id.level)))
            };
            let grown: Vec<_> = level.par_iter().map(grow).collect();
            self.keep(&grown);
            tiles.0.extend(grown);
        }
        tiles
    }

    /// Whether all the tiles under these rectangles are at hand.
    pub fn has(&self, rects: impl IntoIterator<Item = Rect>) -> bool {
        let kept = &lock(&self.kept).tiles;
        rects.into_iter().flat_map(tiles_under).all(|id| id.level == ROOT || kept.contains_key(&id))
    }

    /// The nodes of a rectangle at any level but the finest.
    pub fn window(&self, rect: Rect) -> Window {
        self.tiles([rect]).window(rect, self.recipe.radius_m)
    }

    /// Drops every tile but the root's.
    #[cfg(any(test, feature = "cli"))]
    pub fn forget(&self) {
        lock(&self.kept).tiles.clear();
    }

    fn packing(&self, level: Level) -> Packing {
        let Recipe { radius_m, ocean_depth_m, .. } = self.recipe;
        Packing {
            radius_m: radius_m as f32,
            ocean_depth_m,
            finer_levels: self.recipe.finest().0 - level.0,
        }
    }

    /// Those that are at hand, of these tiles and of the ancestors of the rest; and the rest.
    fn look_up(&self, mut wanted: Vec<Rect>) -> (Tiles, Vec<Rect>) {
        let (mut tiles, mut missing) = (Tiles::default(), FxHashSet::default());
        let Kept { tiles: kept, now } = &mut *lock(&self.kept);
        *now += 1;
        while let Some(id) = wanted.pop() {
            let cached = kept.get_mut(&id).map(|(tile, used)| {
                *used = *now;
                &*tile
            });
            if let Some(tile) = cached.or_else(|| self.root.0.get(&id)) {
                tiles.0.entry(id).or_insert_with(|| Arc::clone(tile));
            } else if missing.insert(id) {
                wanted.extend(tiles_under(parents_of(id)));
            }
        }
        (tiles, Vec::from_iter(missing))
    }

    fn keep(&self, grown: &[(Rect, Arc<Tile>)]) {
        let Kept { tiles: kept, now } = &mut *lock(&self.kept);
        kept.extend(grown.iter().map(|(id, tile)| (*id, (Arc::clone(tile), *now))));
        log::debug!("{} more tiles of the river network make {}", grown.len(), kept.len());
        if kept.len() > KEPT_TILES {
            let mut by_age: Vec<_> = kept.iter().map(|(id, (_, used))| (*used, *id)).collect();
            by_age.sort_by_key(|&(used, id)| (used, std::cmp::Reverse(id.level)));
            by_age[..kept.len() - KEPT_TILES * 7 / 8]
                .iter()
                .for_each(|(_, id)| _ = kept.remove(id));
        }
    }
}
