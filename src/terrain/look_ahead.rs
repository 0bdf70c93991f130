//! Grows the river network's tiles before a chunk needs them, so that a frame seldom has to.

use super::coverage::{Reading, level_read};
use super::grid::APRON_REACH;
use super::surface::Surface;
use crate::drainage::{Drainage, Rect};
use crate::sphere::{CHUNK_CELLS, ChunkId};
use std::sync::Arc;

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
            let own = chunks.into_iter().flat_map(|id| rects_of(&surface, &network, id, 0));
            let later = splits().into_iter().flat_map(|id| rects_of(&surface, &network, id, 1));
            network.foresee(own.chain(later));
            drop(busy);
        });
    }

    /// Starts at once on the tiles of these few chunks' children, before any that `start` has foreseen.
    pub fn hasten(surface: &Surface, parents: impl Iterator<Item = ChunkId>) {
        let Some(network) = &surface.drainage else { return };
        let last_level = Self::last_level(surface);
        let parents = parents.filter(|id| id.level < last_level);
        network.hasten(parents.flat_map(|id| rects_of(surface, network, id, 1)));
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
        for siblings in chunks.chunk_by(|a, b| a.parent() == b.parent()) {
            if ready.len() >= most {
                break;
            }
            // A whole family is looked up at once.
            let has = |id, down| network.has(rects_of(surface, network, id, down));
            let is_ready = siblings[0].level > last_level
                || match siblings[0].parent().filter(|_| siblings.len() == 4) {
                    Some(parent) => has(parent, 1),
                    None => siblings.iter().all(|&id| has(id, 0)),
                };
            if is_ready { &mut ready } else { &mut waiting }.extend(siblings);
        }
        ready.truncate(most);
        (ready, waiting)
    }
}

/// What a chunk reads, or its descendants so many levels down.
fn rects_of(
    surface: &Surface,
    network: &Drainage,
    id: ChunkId,
    down: u8,
) -> impl Iterator<Item = Rect> + use<> {
    let apron = APRON_REACH / f64::from(1 << down);
    let [low, high] = [-apron, f64::from(CHUNK_CELLS) + apron];
    let outline =
        [(low, low), (high, low), (low, high), (high, high)].map(|(i, j)| id.cube_point(i, j));
    let readings = Reading::of_chunks(surface, network, id.level + down).into_iter().flatten();
    readings.flat_map(move |reading| reading.coverage(&outline).into_rects())
}
