//! Grows the river network's tiles before a chunk needs them, so that a frame seldom has to.

use super::grid::Grid;
use super::rasters::{level_read, rects_under};
use super::surface::Surface;
use crate::drainage::{Drainage, Rect};
use crate::sphere::ChunkId;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, LazyLock};

/// Three quarters of the cores. On the usual pool, a frame's own parallel work would queue behind the tiles.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new().num_threads((3 * rayon::current_num_threads() / 4).max(1)).build().ok()
});

/// It has one job at a time, which holds the other reference.
#[derive(Default)]
pub struct LookAhead(Arc<()>);

impl LookAhead {
    /// Starts on the tiles of these chunks, unless it is busy.
    pub fn start(&self, surface: &Surface, chunks: impl Iterator<Item = ChunkId>) {
        let (Some(network), 1) = (surface.drainage.clone(), Arc::strong_count(&self.0)) else {
            return;
        };
        let grids: Vec<_> = chunks.map(|id| Grid::of_chunk(surface, id)).collect();
        if let Some(pool) = POOL.as_ref().filter(|_| !grids.is_empty()) {
            let (busy, radius_m) = (Arc::clone(&self.0), surface.radius_m);
            pool.spawn(move || {
                network.tiles(grids.iter().flat_map(|grid| rects_of(&network, radius_m, grid)));
                drop(busy);
            });
        }
    }

    /// Chunks under this level of the quadtree read only what their parents did.
    pub fn last_level(surface: &Surface) -> u8 {
        let Some(network) = &surface.drainage else { return 0 };
        let read = |&level: &u8| level_read(network, surface.radius_m, surface.spacing_m(level));
        (0..).find(|level| read(level) == network.recipe.finest()).unwrap_or(0)
    }

    /// Whether a chunk could be generated with no tile to grow first.
    pub fn is_ready(surface: &Surface, id: ChunkId) -> bool {
        let is_grown = |network: &Arc<Drainage>| {
            network.has(rects_of(network, surface.radius_m, &Grid::of_chunk(surface, id)))
        };
        surface.drainage.as_ref().filter(|_| POOL.is_some()).is_none_or(is_grown)
    }
}

fn rects_of(network: &Drainage, radius_m: f64, grid: &Grid) -> impl Iterator<Item = Rect> + use<> {
    rects_under(level_read(network, radius_m, grid.spacing_m), &grid.outline())
        .into_iter()
        .flatten()
}
