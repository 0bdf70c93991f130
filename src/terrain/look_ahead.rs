//! Grows the river network's tiles before a chunk needs them, so that a frame seldom has to.

use super::grid::{Detail, Grid};
use super::rasters::{Coverage, level_read, rects_under};
use super::region::Region;
use super::surface::Surface;
use crate::drainage::{Drainage, Rect};
use crate::sphere::{CHUNK_CELLS, ChunkId};
use std::sync::Arc;

/// About how far past a chunk's edge its children's lattices reach, in its own cells.
const USUAL_REACH_CELLS: f64 = 3.0;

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
            let own = chunks.into_iter().flat_map(|id| rects_of(&surface, &network, id));
            let later =
                splits().into_iter().flat_map(|id| rects_of_children(&surface, &network, id));
            network.foresee(own.chain(later));
            drop(busy);
        });
    }

    /// Starts at once on the tiles of these few chunks' children, before any that `start` has foreseen.
    pub fn hasten(surface: &Surface, parents: impl Iterator<Item = ChunkId>) {
        let Some(network) = &surface.drainage else { return };
        let last_level = Self::last_level(surface);
        let parents = parents.filter(|id| id.level < last_level);
        network.hasten(parents.flat_map(|id| rects_of_children(surface, network, id)));
    }

    /// Chunks under this level of the quadtree read only what their parents did.
    pub fn last_level(surface: &Surface) -> u8 {
        let Some(network) = &surface.drainage else { return 0 };
        let is_last = |&level: &u8| {
            let spacing_m = surface.spacing_m(level);
            level_read(network, surface.radius_m, spacing_m) == network.recipe.finest()
                && spacing_m <= surface.guided_spacing_m()
        };
        (0..).find(is_last).unwrap_or(0)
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
            } else if id.level > last_level || network.has(rects_of(surface, network, id)) {
                ready.push(id);
            } else {
                waiting.push(id);
            }
        }
        (ready, waiting)
    }
}

/// Most of what a chunk's children read, for a fraction of the work of `rects_of`. The threads that grow tiles wait for this.
fn rects_of_children(
    surface: &Surface,
    network: &Drainage,
    id: ChunkId,
) -> impl Iterator<Item = Rect> + use<> {
    let [low, high] = [-USUAL_REACH_CELLS, f64::from(CHUNK_CELLS) + USUAL_REACH_CELLS];
    let outline =
        [(low, low), (high, low), (low, high), (high, high)].map(|(i, j)| id.cube_point(i, j));
    let level = level_read(network, surface.radius_m, surface.spacing_m(id.level + 1));
    rects_under(level, &outline).into_iter().flatten()
}

/// What a chunk reads: at its vertices, and at its lattices' nodes.
fn rects_of(surface: &Surface, network: &Drainage, id: ChunkId) -> impl Iterator<Item = Rect> {
    let grid = Grid::of_chunk(surface, id);
    let spacing_m = grid.spacing_m;
    let regions =
        Region::read_by(surface, grid.sphere_box(surface.radius_m), spacing_m, Detail::Spacing);
    let windows = regions.into_iter().flatten().flat_map(|region| region.coverages(surface));
    let all = windows.flatten().chain([Coverage { outline: grid.outline(), spacing_m }]);
    all.flat_map(|part| part.rects(network, surface.radius_m))
}
