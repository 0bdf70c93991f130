//! The pages of a model's displacement that a batch reads, copied out of their file.
//!
//! Each batch brings its own, as it does of the river network. So the GPU's memory does not depend on the area.

use super::grid::Grid;
use super::shared::{APRON_SIDE, PAGE_KEY_BITS};
use crate::gpu::{Gpu, Texture};
use crate::inference::{Inferred, PAGE_CELLS, PageId};
use crate::{Error, Result};
use glam::DVec2;
use std::collections::BTreeSet;

/// 30 MB. One more grid adds up to four for each vertex, and together they still fit the 8,192 rows of any texture.
const MOST_PAGES: usize = 2048;
/// A mesh reads the level whose samples are no closer than its spacing over this. So one on the model's own grid gets the finest.
const FINEST_SPACINGS: f64 = 1.5;
/// In samples. The shader may round a vertex into the next page.
const ROUNDING: f64 = 0.05;

#[derive(Default)]
pub struct ModelPages(BTreeSet<PageId>);

impl ModelPages {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_PAGES
    }

    /// Takes in the pages of a grid that drops what is finer than `footprint_m`, and returns their level.
    pub fn add(&mut self, model: &Inferred, grid: &Grid, footprint_m: f64) -> u32 {
        let level = (footprint_m / model.grid.spacing_m / FINEST_SPACINGS).log2().ceil() as u32;
        let (level, size) = (level.min(model.pyramid.coarsest_level()), model.grid.size.as_dvec2());
        let mut add = |[low, high]: [DVec2; 2]| {
            if high.cmpge(DVec2::NEG_ONE).all() && low.cmple(size).all() {
                self.0.extend(model.pyramid.pages_within(level, [low - ROUNDING, high + ROUNDING]));
            }
        };
        let widen = |[low, high]: [DVec2; 2], point| match model.grid.sample_at(point) {
            Some(at) => [low.min(at), high.max(at)],
            None => [DVec2::NEG_INFINITY, DVec2::INFINITY],
        };
        let [low, high] =
            grid.outline().into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], widen);
        let pages = (high - low).max_element() / f64::from(PAGE_CELLS << level);
        // Vertices that are pages apart need none of those between them.
        if pages < APRON_SIDE.into() {
            add([low, high]);
        } else {
            grid.vertices()
                .into_iter()
                .filter_map(|at| model.grid.sample_at(at))
                .for_each(|at| add([at; 2]));
        }
        level
    }

    /// As `overlays/model.wgsl` reads it: a row for each page, in order, that starts with its key. Blocks.
    pub fn upload(&self, gpu: &Gpu, model: &Inferred) -> Result<Texture> {
        let width = 1 + model.pyramid.page_values();
        let mut texels = vec![0.0; width * self.0.len()];
        for (&page, row) in self.0.iter().zip(texels.chunks_mut(width)) {
            row[0] =
                ((page.level << PAGE_KEY_BITS | page.row) << PAGE_KEY_BITS | page.column) as f32;
            let lost = |cause| Error::file("the cache of models".as_ref(), cause);
            model.pyramid.read(page, &mut row[1..]).map_err(lost)?;
        }
        let size = [width as u32, self.0.len() as u32, 1];
        Ok(gpu.upload("model's pages", size, wgpu::TextureFormat::R32Float, &[texels]))
    }
}
