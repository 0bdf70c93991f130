//! Grows the river network's tiles before a chunk needs them, so that a frame seldom has to.

use super::grid::APRON_REACH;
use super::rasters::{level_read, rects_under};
use super::surface::Surface;
use crate::drainage::{Drainage, Rect};
use crate::sphere::{CHUNK_CELLS, ChunkId};

use std::sync::Arc;

/// A guide's window goes about this far past its reach: for its spline, and since it lies askew to the chunk.
const GUIDE_MARGIN_CELLS: f64 = 8.0;

/// It works out one forecast at a time, which holds the other reference.
#[derive(Default)]
pub struct LookAhead(Arc<()>);

impl LookAhead {
    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// Starts on the tiles of these chunks, and then on those of the children of the chunks that `splits` gives.
    pub fn start(
        &self,
        surface: &Arc<Surface>,
        chunks: Vec<ChunkId>,
        splits: impl FnOnce() -> Vec<ChunkId> + Send + 'static,
    ) {
        let Some(network) = surface.drainage.clone() else { return };
        let (busy, surface) = (Arc::clone(&self.0), Arc::clone(surface));
        rayon::spawn(move || {
            let own = chunks.into_iter().map(|id| (id, id.level));
            let all = own.chain(splits().into_iter().map(|id| (id, id.level + 1)));
            let rects = all.flat_map(|(id, level)| rects_of(&surface, &network, id, level));
            network.foresee(rects);
            drop(busy);
        });
    }

    /// Chunks under this level of the quadtree read only what their parents did.
    pub fn last_level(surface: &Surface) -> u8 {
        let Some(network) = &surface.drainage else { return 0 };
        let read = |&level: &u8| level_read(network, surface.radius_m, surface.spacing_m(level));
        (0..).find(|level| read(level) == network.recipe.finest()).unwrap_or(0)
    }

    /// Up to `most` of these chunks that have no tile to grow first, and those that were passed over.
    pub fn ready_first(
        surface: &Surface,
        chunks: Vec<ChunkId>,
        most: usize,
    ) -> (Vec<ChunkId>, Vec<ChunkId>) {
        let (mut ready, mut waiting) = (Vec::new(), Vec::new());
        let Some(network) = &surface.drainage else {
            return (chunks.into_iter().take(most).collect(), waiting);
        };
        let last_level = Self::last_level(surface);
        for id in chunks {
            if ready.len() == most {
                break;
            } else if id.level > last_level || network.has(rects_of(surface, network, id, id.level))
            {
                ready.push(id);
            } else {
                waiting.push(id);
            }
        }
        (ready, waiting)
    }
}

/// What a chunk's descendants at a level read, or it itself: at their vertices, and at their guide's nodes.
fn rects_of(
    surface: &Surface,
    network: &Drainage,
    id: ChunkId,
    level: u8,
) -> impl Iterator<Item = Rect> + use<> {
    let (radius_m, spacing_m) = (surface.radius_m, surface.spacing_m(level));
    let rects = |(sampled_m, reach_m): (f64, f64)| {
        let apron = reach_m / surface.spacing_m(id.level);
        let [low, high] = [-apron, f64::from(CHUNK_CELLS) + apron];
        let outline =
            [(low, low), (high, low), (low, high), (high, high)].map(|(i, j)| id.cube_point(i, j));
        rects_under(level_read(network, radius_m, sampled_m), &outline)
    };
    let guide = surface.is_displaced_at(spacing_m).then(|| {
        let cell_m = 2_f64.powi(surface.guide_cell_log2_at(spacing_m));
        let reach_m = f64::from(surface.params.guide_reach_m) + GUIDE_MARGIN_CELLS * cell_m;
        rects((cell_m, reach_m + APRON_REACH * spacing_m))
    });
    [rects((spacing_m, APRON_REACH * spacing_m))].into_iter().chain(guide).flatten().flatten()
}
