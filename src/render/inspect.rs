//! What the tools and the viewer ask of a renderer, beyond its frames.

use super::renderer::{Renderer, record};
use super::survey::Counts;
use crate::gpu::Timer;
use crate::{Planet, Result, View};

impl Renderer {
    /// Counts of what the last frame shows. Counting folds draws it twice more. Blocks.
    pub(crate) fn read_counts(&mut self, folds: bool) -> Result<Counts> {
        let timer = &mut Timer::default();
        let mut recording =
            record(&self.gpu, timer, &self.targets, &self.chunks, &self.culling.draws);
        self.folds.record(&mut recording, &self.hardware, folds);
        self.survey.counts(recording, &self.folds.front_faces)
    }

    /// The distance to the terrain in one pixel of the last frame, and its slope in degrees. Blocks.
    pub(crate) fn probe(&self, pixel: [u32; 2]) -> Result<Option<[f32; 2]>> {
        let timer = &mut Timer::default();
        self.survey.probe(
            record(&self.gpu, timer, &self.targets, &self.chunks, &self.culling.draws),
            pixel,
        )
    }

    /// Off, the named views get their flags only once something else has found them.
    pub(crate) fn search_for_flags(&mut self, may_search: bool) {
        self.billboards.may_search = may_search;
    }

    /// Lets frames be drawn again after a billboard's file has failed.
    pub(crate) fn keep_last_good_billboards(&mut self, planet: &Planet) {
        self.billboards.keep_the_last_good(planet);
    }

    pub(crate) fn chunks_in_tree(&self) -> usize {
        self.chunks.cache.pinned()
    }

    /// Selects and culls chunks for the last sight once more, and returns how many it would draw.
    pub(crate) fn select_again(&mut self) -> usize {
        let (chunks, mut count) = (&mut self.chunks, 0);
        if let Some(sight) = &chunks.last_sight {
            chunks.tree.update(sight, &mut chunks.cache, crate::lod::Pace::Smooth);
            chunks.tree.visible(sight, Default::default(), |leaf| {
                std::hint::black_box(leaf);
                count += 1;
            });
        }
        count
    }

    pub(crate) fn has_drawn(&self) -> bool {
        self.chunks.last_sight.is_some()
    }

    /// While frozen, it selects and culls chunks for the view that it drew last before.
    pub(crate) fn freeze(&mut self, frozen: bool) {
        self.frozen = self.frozen.or(self.chunks.last_sight).filter(|_| frozen);
    }

    /// Generates some of a still's chunks ahead of it. Blocks, and returns whether that was the last.
    pub(crate) fn gather_for_still(&mut self, planet: &mut Planet, view: &View) -> Result<bool> {
        let sight = self.begin(planet, view)?;
        let budget = if self.gpu.is_software() { 48 } else { 512 };
        self.chunks.gather(planet, &sight, budget)
    }
}
