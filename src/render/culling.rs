//! Which chunks a frame draws.
//!
//! The GPU has nothing to do until it has that list. So in flight the next one is made ahead, while it
//! draws, with enough to spare for wherever the camera is likely to be.

use super::draws::DrawList;
use super::shared::{DrawItem, Frame, NEAR_M};
use crate::lod::{CacheSlot, Limits, LodView, Motion};
use crate::streaming::ChunkStreamer;
use crate::{Gpu, Result};

/// A list made ahead allows for this many times the last frame's motion.
const LEEWAY: f32 = 1.25;
/// Turning faster than this, it would take in too much that is out of sight.
const FASTEST_TURN_RAD: f32 = 0.03;

/// What a list holds for.
#[derive(Clone, Copy)]
struct CullKey {
    lod_view: LodView,
    leeway: Motion,
    version: u64,
    limits: Limits,
}

impl CullKey {
    fn list(
        chunks: &ChunkStreamer,
        lod_view: &LodView,
        leeway: Motion,
        into: &mut Vec<DrawItem>,
    ) -> Self {
        into.clear();
        let limits =
            chunks.tree.visible(lod_view, leeway, |leaf| into.push(DrawItem::new(leaf, 0)));
        Self { lod_view: *lod_view, leeway, version: chunks.version, limits }
    }

    fn serve(&self, chunks: &ChunkStreamer, lod_view: &LodView) -> bool {
        self.version == chunks.version
            && lod_view.motion_since(&self.lod_view).is_within(self.leeway)
    }
}

pub struct Culling {
    pub draws: DrawList,
    current: Option<CullKey>,
    ahead: Option<CullKey>,
    draws_ahead: DrawList,
}

impl Culling {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            draws: DrawList::new(gpu)?,
            current: None,
            ahead: None,
            draws_ahead: DrawList::new(gpu)?,
        })
    }

    /// For when the chunks or the options are replaced.
    pub fn forget(&mut self) {
        (self.current, self.ahead) = (None, None);
    }

    /// Brings `draws` up to date. Returns whether none of them needs clipping, by their last known bounds.
    pub fn list(
        &mut self,
        gpu: &Gpu,
        chunks: &ChunkStreamer,
        lod_view: &LodView,
        frame: &Frame,
        cull: bool,
    ) -> bool {
        // Bounds that are out of date say nothing of what is in sight.
        let takes_more = !cull || chunks.has_stale_bounds();
        let key = self.current.filter(|key| key.serve(chunks, lod_view)).unwrap_or_else(|| {
            if let Some(key) =
                self.ahead.take().filter(|key| !takes_more && key.serve(chunks, lod_view))
            {
                std::mem::swap(&mut self.draws, &mut self.draws_ahead);
                return key;
            }
            let items = &mut self.draws.items;
            let key = CullKey::list(chunks, lod_view, Motion::default(), items);
            if takes_more {
                let is_taken = |slot| !cull || chunks.has_stale_bounds_in(slot);
                items.retain(|item| {
                    ![item.slot, item.parent].map(CacheSlot).into_iter().any(is_taken)
                });
                let taken = chunks.tree.leaves_from(is_taken);
                items.extend(taken.into_iter().map(|leaf| DrawItem::new(leaf, 0)));
            }
            self.draws.upload(gpu);
            key
        });
        self.current = Some(key);
        key.limits.widest_edge_rad < frame.unclipped_rad() && key.limits.nearest_m > 10.0 * NEAR_M
    }

    /// `leeway` is as `leeway_after` gives it.
    pub fn look_ahead(
        &mut self,
        gpu: &Gpu,
        chunks: &ChunkStreamer,
        lod_view: &LodView,
        leeway: Option<Motion>,
    ) {
        self.ahead = leeway.map(|leeway| {
            let key = CullKey::list(chunks, lod_view, leeway, &mut self.draws_ahead.items);
            self.draws_ahead.upload(gpu);
            key
        });
    }
}

/// What lists for the next frame should allow for, if they are worth making. `motion` is the camera's since the frame before.
pub fn leeway_after(motion: Motion, is_changing: bool) -> Option<Motion> {
    let is_due = motion.moved_m + motion.turned_rad > 0.0 || is_changing;
    // Rounding alone turns the planes a little.
    let turned_rad = LEEWAY * motion.turned_rad + 1e-5;
    (is_due && motion.turned_rad < FASTEST_TURN_RAD)
        .then_some(Motion { moved_m: LEEWAY * motion.moved_m, turned_rad })
}
