//! What the viewer asks of a renderer, beyond its frames.

use super::renderer::{Renderer, frame_context};
use super::statistics::probe;
use crate::gpu::Timer;
use crate::{Planet, Result, View};
use glam::{DVec2, DVec3};

impl Renderer {
    /// The distance to the terrain in each of some pixels of the last frame, and its normal. Blocks.
    pub(crate) fn probe(&self, pixels: &[DVec2]) -> Result<Vec<Option<(f64, DVec3)>>> {
        let timer = &mut Timer::default();
        probe(frame_context!(self, timer, None), pixels)
    }

    /// Gives the named views their flags by default. If it may not search, that is only once something else has found them.
    pub(crate) fn search_for_flags(&mut self, may_search: bool) {
        self.passes.billboards.placement.viewer_searches = Some(may_search);
    }

    /// Lets frames be drawn again after a billboard's file has failed.
    pub(crate) fn keep_last_good_billboards(&mut self, planet: &Planet) {
        self.passes.billboards.placement.keep_the_last_good(planet);
    }

    pub(crate) fn has_moving_billboards(&self) -> bool {
        self.passes.billboards.is_animated()
    }

    pub(crate) fn has_drawn(&self) -> bool {
        self.chunks.last_lod_view.is_some()
    }

    /// While frozen, it selects and culls chunks for the view that it drew last before.
    pub(crate) fn freeze(&mut self, frozen: bool) {
        self.frozen = self.frozen.or(self.chunks.last_lod_view).filter(|_| frozen);
    }

    /// Generates some of a still's chunks ahead of it. Blocks, and returns whether that was the last.
    pub(crate) fn gather_for_still(&mut self, planet: &Planet, view: &View) -> Result<bool> {
        let lod_view = self.begin(planet, view)?;
        self.hiding.forget(&mut self.chunks);
        let budget = if self.gpu.is_software() { 48 } else { 512 };
        self.chunks.gather(&planet.terrain, &lod_view, budget)
    }
}
