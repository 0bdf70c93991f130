//! What benchmarks and comparisons ask of a renderer, beyond its frames.

use super::renderer::{Renderer, frame_context};
use super::statistics::{PixelCounts, count_pixels};
use crate::gpu::Timer;
use crate::{Raster, Result};

impl Renderer {
    /// Counts of what the last frame shows. Counting folds draws it twice more. Blocks.
    pub(crate) fn read_counts(&mut self, folds: bool) -> Result<PixelCounts> {
        let timer = &mut Timer::default();
        let mut context = frame_context!(self, timer, None);
        self.passes.folds.record(&mut context, &self.passes.hardware, folds)?;
        count_pixels(context, &self.passes.folds.front_faces)
    }

    /// The rasteriser that `Auto` came to.
    pub(crate) fn raster_in_use(&self) -> Raster {
        if self.targets.compute_raster { Raster::Compute } else { Raster::Hardware }
    }

    /// Makes the next frame generate everything again, as a change of landform does.
    pub(crate) fn discard_chunks(&mut self) {
        self.chunks.discard();
    }

    /// Makes the next frame draw a sample, even if nothing has changed.
    pub(crate) fn want_another_sample(&mut self) {
        self.history.want_more();
    }

    pub(crate) fn chunks_in_tree(&self) -> usize {
        self.chunks.cache.pinned()
    }

    /// Selects and culls chunks for the last LOD view once more, and returns how many it would draw.
    pub(crate) fn select_again(&mut self) -> usize {
        let (chunks, mut count) = (&mut self.chunks, 0);
        if let Some(lod_view) = &chunks.last_lod_view {
            chunks.tree.update(lod_view, &mut chunks.cache, crate::lod::Pace::Smooth);
            chunks.tree.visible(lod_view, Default::default(), |leaf| {
                std::hint::black_box(leaf);
                count += 1;
            });
        }
        count
    }
}
