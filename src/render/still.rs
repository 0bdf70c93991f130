//! A still: a frame that waits for all of its detail, and grows the cache until that fits.

use super::FrameStats;
use super::billboards::Urgency;
use super::fit::grown_capacity;
use super::props::Patience;
use super::renderer::Renderer;
use crate::lod::LodView;
use crate::terrain::Terrain;
use crate::{Error, Planet, Result, View};
use std::sync::Arc;

impl Renderer {
    /// Draws a view in full detail. The picture does not depend on what was drawn before.
    ///
    /// # Errors
    /// If the view is not finite or needs more chunks than the adapter can hold, a billboard's file
    /// cannot be read, or the GPU fails.
    pub fn draw_still(&mut self, planet: &Planet, view: &View) -> Result<FrameStats> {
        let lod_view = self.begin(planet, view)?;
        self.precompile(&planet.terrain.surface, true);
        self.follow_billboards(planet, Urgency::Now)?;
        self.hiding.forget(&mut self.chunks);
        let generated = self.settle(&planet.terrain, &lod_view)?;
        self.follow_scenery(&planet.terrain, view, Patience::Still)?;
        self.passes.shadows.forget();
        let stats = FrameStats { generated, settled: true, ..FrameStats::default() };
        let frame = self.list_draws(Arc::clone(&planet.terrain.surface), view, &lod_view, stats);
        self.record_frame(&frame, true, None).map(|()| self.finish(frame.stats))
    }

    /// Refines fully, and grows the cache until the view fits. Returns how many chunks it generated.
    fn settle(&mut self, terrain: &Terrain, lod_view: &LodView) -> Result<usize> {
        loop {
            let held = self.chunks.cache.capacity() as u32;
            let larger = grown_capacity(&self.gpu, &self.options, held);
            let may_coarsen = larger == held && self.options.may_coarsen();
            match self.chunks.settle(terrain, lod_view, may_coarsen, &mut self.timer)? {
                Some(generated) => return Ok(generated),
                None if larger == held => {
                    self.is_overfull = self.options.cache_chunks.is_none();
                    let way_out = if self.options.cache_chunks.is_some() {
                        "raise --cache-chunks, or "
                    } else {
                        ""
                    };
                    return Err(Error::Gpu(format!(
                        "the view does not fit the cache of {held} chunks; {way_out}lower the size or the quality"
                    )));
                }
                None => self.rebuild(self.options, self.targets.compute_raster, larger),
            }
        }
    }
}
