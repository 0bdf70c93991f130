//! The network of one planet: its root, and a cache of the finer tiles that have been asked for.

use super::cell::{ROOT, Rect};
use super::queue::{Queue, Urgency};
use super::recipe::Recipe;
use super::refine::{parents_of, refine};
use super::root;
use super::texel::Packing;
use super::tile::{Tile, Tiles, tiles_under};
use super::window::Window;
use crate::sphere::Face;
use crate::sync::lock;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, OnceLock, Weak};

/// Three times what a 1080p view from the ground needs, in up to 490 MB.
const KEPT_TILES: usize = 3072;

/// Any number of threads may ask it for tiles. Each tile is a pure function of the recipe, so it does
/// not matter which of them are kept.
pub struct Drainage {
    pub recipe: Recipe,
    root: Tiles,
    kept: Mutex<Kept>,
    queue: Queue,
    this: Weak<Self>,
}

/// Empty while its tile grows. Other threads that need the tile wait there.
type Slot = Arc<OnceLock<Arc<Tile>>>;

#[derive(Default)]
struct Kept {
    /// Each with the time that it was last asked for.
    tiles: FxHashMap<Rect, (Slot, u64)>,
    now: u64,
}

impl Drainage {
    /// Planets of one recipe share their network, even on different devices.
    pub fn shared(recipe: Recipe) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Drainage>>> = Mutex::new(Vec::new());
        let known =
            lock(&IN_USE).iter().filter_map(Weak::upgrade).find(|known| known.recipe == recipe);
        known.unwrap_or_else(|| {
            let (new, mut in_use) = (Self::new(recipe), lock(&IN_USE));
            in_use.retain(|old| old.strong_count() > 0);
            in_use.push(Arc::downgrade(&new));
            new
        })
    }

    /// Grows the root.
    pub fn new(recipe: Recipe) -> Arc<Self> {
        let nodes = root::grow(&recipe);
        let faces = Face::ALL.map(|face| ROOT.whole(face));
        let ids: FxHashSet<_> = faces.into_iter().flat_map(tiles_under).collect();
        let cut = |id: Rect| {
            let window = Window::new(id.widened(1), recipe.radius_m, |_, cells| {
                cells.iter().map(|&cell| nodes[root::index(cell)]).collect()
            });
            (id, Tile::cut(id, &window, &Packing::new(&recipe, ROOT)))
        };
        let root = Tiles(ids.into_par_iter().map(cut).collect());
        Arc::new_cyclic(|this| Self {
            recipe,
            root,
            kept: Mutex::default(),
            queue: Queue::default(),
            this: this.clone(),
        })
    }

    /// The tiles under these rectangles. Those that are missing are grown, on all cores.
    pub fn tiles(&self, rects: impl IntoIterator<Item = Rect>) -> Tiles {
        let (mut tiles, mut missing) = self.look_up(rects);
        missing.sort_by_key(|id| id.level);
        self.queue.await_tiles(&missing, self.grower());
        tiles.0.extend(missing.into_iter().map(|id| (id, self.tile(id))));
        tiles
    }

    /// Grows the same tiles in the background, the first rectangle's first, in place of any that were foreseen before.
    pub fn foresee(&self, rects: impl IntoIterator<Item = Rect>) {
        let (_, mut missing) = self.look_up(rects);
        // Any more would push the first out of the cache.
        missing.truncate(KEPT_TILES / 2);
        self.queue.replace(Urgency::Foreseen, missing, self.grower());
    }

    /// As `foresee`, for a few that go before those.
    pub fn hasten(&self, rects: impl IntoIterator<Item = Rect>) {
        let (_, mut missing) = self.look_up(rects);
        missing.sort_by_key(|id| id.level);
        self.queue.replace(Urgency::Soon, missing, self.grower());
    }

    /// Whether all the tiles under these rectangles are at hand.
    pub fn has(&self, rects: impl IntoIterator<Item = Rect>) -> bool {
        let kept = &lock(&self.kept).tiles;
        let is_grown = |id| kept.get(&id).is_some_and(|(slot, _)| slot.get().is_some());
        rects.into_iter().flat_map(tiles_under).all(|id| id.level == ROOT || is_grown(id))
    }

    /// The nodes of a rectangle at any level but the finest.
    pub fn window(&self, rect: Rect) -> Window {
        self.tiles([rect]).window(rect, self.recipe.radius_m)
    }

    /// Drops every tile but the root's.
    #[cfg(any(test, feature = "cli"))]
    pub fn forget(&self) {
        self.foresee([]);
        self.hasten([]);
        lock(&self.kept).tiles.clear();
    }

    #[cfg(test)]
    pub fn kept_tiles(&self) -> usize {
        lock(&self.kept).tiles.len()
    }

    /// It does not keep the network alive.
    fn grower(&self) -> impl Fn(Rect) + Clone + Send + 'static {
        let this = self.this.clone();
        move |id| drop(this.upgrade().map(|network| network.tile(id)))
    }

    /// Grows a tile on this thread, with any of its ancestors that no other thread has started on.
    fn tile(&self, id: Rect) -> Arc<Tile> {
        if let Some(tile) = self.root.0.get(&id) {
            return Arc::clone(tile);
        }
        let grow = || {
            let mut parents = Tiles::default();
            for parent in tiles_under(parents_of(id)) {
                parents.0.entry(parent).or_insert_with(|| self.tile(parent));
            }
            let window =
                refine(&self.recipe, id, &parents.window(parents_of(id), self.recipe.radius_m));
            Tile::cut(id, &window, &Packing::new(&self.recipe, id.level))
        };
        let slot = lock(&self.kept).slot(id);
        Arc::clone(slot.get_or_init(grow))
    }

    /// Of the tiles under these rectangles and of the ancestors that they need: those that are at
    /// hand, and the rest, each after its parents.
    fn look_up(&self, rects: impl IntoIterator<Item = Rect>) -> (Tiles, Vec<Rect>) {
        let mut wanted: Vec<_> =
            rects.into_iter().flat_map(tiles_under).map(|id| (id, false)).collect();
        wanted.reverse();
        let (mut tiles, mut missing, mut seen) =
            (Tiles::default(), Vec::new(), FxHashSet::default());
        let mut kept = lock(&self.kept);
        kept.now += 1;
        while let Some((id, has_parents)) = wanted.pop() {
            if has_parents {
                missing.push(id);
            } else if seen.insert(id) {
                if let Some(tile) = kept.grown(id).or_else(|| self.root.0.get(&id)) {
                    tiles.0.insert(id, Arc::clone(tile));
                } else {
                    wanted.push((id, true));
                    wanted.extend(tiles_under(parents_of(id)).map(|parent| (parent, false)));
                }
            }
        }
        (tiles, missing)
    }
}

impl Kept {
    fn grown(&mut self, id: Rect) -> Option<&Arc<Tile>> {
        let (slot, used) = self.tiles.get_mut(&id)?;
        *used = self.now;
        slot.get()
    }

    fn slot(&mut self, id: Rect) -> Slot {
        if self.tiles.len() >= KEPT_TILES {
            let mut by_age: Vec<_> =
                self.tiles.iter().map(|(id, (_, used))| (*used, *id)).collect();
            by_age.sort_by_key(|&(used, id)| (used, std::cmp::Reverse(id.level)));
            by_age[..KEPT_TILES / 32].iter().for_each(|(_, id)| _ = self.tiles.remove(id));
        }
        let (slot, used) = self.tiles.entry(id).or_default();
        *used = self.now;
        Arc::clone(slot)
    }
}
