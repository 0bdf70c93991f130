//! Which chunks a frame draws.
//!
//! The GPU has nothing to do until it has that list. So in flight the next one is made ahead, while it
//! draws, with enough to spare for wherever the camera is likely to be.

use super::chunks::Chunks;
use super::draws::DrawList;
use super::shared::{Frame, Listed, NEAR_M};
use crate::lod::{Limits, Motion, Sight};
use crate::{Gpu, Result};

/// A list made ahead allows for this many times the last frame's motion.
const LEEWAY: f32 = 1.25;
/// Turning faster than this, it would take in too much that is out of sight.
const FASTEST_TURN_RAD: f32 = 0.03;

/// What a list holds for.
#[derive(Clone, Copy)]
struct Terms {
    sight: Sight,
    leeway: Motion,
    version: u64,
    limits: Limits,
}

impl Terms {
    fn list(chunks: &Chunks, sight: &Sight, leeway: Motion, into: &mut Vec<Listed>) -> Self {
        into.clear();
        let limits = chunks.tree.visible(sight, leeway, |leaf| into.push(Listed::new(leaf, 0)));
        Self { sight: *sight, leeway, version: chunks.version, limits }
    }

    fn serve(&self, chunks: &Chunks, sight: &Sight) -> bool {
        self.version == chunks.version && sight.motion_since(&self.sight).is_within(self.leeway)
    }
}

pub struct Culling {
    pub draws: DrawList,
    current: Option<Terms>,
    ahead: Option<Terms>,
    listed_ahead: Vec<Listed>,
}

impl Culling {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            draws: DrawList::new(gpu)?,
            current: None,
            ahead: None,
            listed_ahead: Vec::new(),
        })
    }

    /// For when the chunks or the options are replaced.
    pub fn forget(&mut self) {
        (self.current, self.ahead) = (None, None);
    }

    /// Brings `draws` up to date. Returns whether none of them needs clipping.
    pub fn list(
        &mut self,
        gpu: &Gpu,
        chunks: &Chunks,
        sight: &Sight,
        frame: &Frame,
        cull: bool,
    ) -> bool {
        let terms = self.current.filter(|terms| terms.serve(chunks, sight)).unwrap_or_else(|| {
            let listed = &mut self.draws.listed;
            let ahead = self.ahead.take().filter(|terms| terms.serve(chunks, sight));
            std::mem::swap(listed, &mut self.listed_ahead);
            let terms =
                ahead.unwrap_or_else(|| Terms::list(chunks, sight, Motion::default(), listed));
            if !cull {
                *listed =
                    chunks.tree.leaves().into_iter().map(|leaf| Listed::new(leaf, 0)).collect();
            }
            self.draws.upload(gpu);
            terms
        });
        self.current = Some(terms);
        terms.limits.widest_edge_rad < frame.unclipped_rad()
            && terms.limits.nearest_m > 10.0 * NEAR_M
    }

    /// `motion` is the camera's since the frame before.
    pub fn look_ahead(&mut self, chunks: &Chunks, sight: &Sight, motion: Motion) {
        let leeway =
            Motion { moved_m: LEEWAY * motion.moved_m, turned_rad: LEEWAY * motion.turned_rad };
        let is_due = leeway.moved_m + leeway.turned_rad > 0.0 || chunks.is_changing();
        self.ahead = (is_due && motion.turned_rad < FASTEST_TURN_RAD).then(|| {
            // Rounding alone turns the planes a little.
            let leeway = Motion { turned_rad: leeway.turned_rad + 1e-5, ..leeway };
            Terms::list(chunks, sight, leeway, &mut self.listed_ahead)
        });
    }
}
