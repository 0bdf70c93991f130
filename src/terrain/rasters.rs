//! The parts of the river network that a batch reads, copied out of its tiles.
//!
//! Each batch brings its own, so the GPU keeps no cache that two threads could disagree about. A
//! chunk reads a quarter as many cells as it has vertices.

use super::coverage::Coverage;
use super::shared::Raster;
use crate::drainage::{Drainage, Rect};
use crate::gpu::{Buffer, Gpu};

/// Enough that the coarsest chunks, which each read whole faces, find one another's.
const RECTS_TRIED: usize = 16;
/// A rectangle joins one of those if that adds no more than this many times its own cells. It is
/// over 1 so that the third of four siblings joins, and the fourth is free.
const MERGING_SLACK: f64 = 1.25;

pub struct Rasters {
    pub rasters: Vec<Raster>,
    /// Ten megabytes or so for a batch of coarse chunks, which the thread that submits has no time to copy.
    pub texels: Buffer,
}

/// The rectangles that a batch will read. Neighbours share one, since they have margins in common.
#[derive(Default)]
pub struct RasterPlan {
    rects: Vec<Rect>,
    /// The parts of them that some grid depends on. Only those are worth growing tiles for.
    sampled: Vec<Rect>,
    /// Six for each coverage, one for each face: which of those it reads, if any.
    choices: Vec<Option<usize>>,
}

impl RasterPlan {
    /// Notes what one grid depends on.
    pub fn sample(&mut self, coverage: Coverage) {
        for rect in coverage.into_rects() {
            // Small grids mostly have the same as their neighbours.
            if !self.sampled.iter().rev().take(RECTS_TRIED).any(|other| *other == rect) {
                self.sampled.push(rect);
            }
        }
    }

    /// Returns the first of six rasters that will hold these cells.
    pub fn add(&mut self, coverage: Coverage) -> u32 {
        let choices = coverage.rects.map(|rect| Some(self.cover(rect?)));
        self.choices.extend(choices);
        (self.choices.len() - choices.len()) as u32
    }

    fn cover(&mut self, wanted: Rect) -> usize {
        for (index, rect) in self.rects.iter_mut().enumerate().rev().take(RECTS_TRIED) {
            let both = rect.union(wanted);
            let added = both.size.as_dvec2().element_product() - rect.count() as f64;
            let is_alike = (rect.level, rect.face) == (wanted.level, wanted.face);
            if is_alike && added <= MERGING_SLACK * wanted.count() as f64 {
                *rect = both;
                return index;
            }
        }
        self.rects.push(wanted);
        self.rects.len() - 1
    }

    pub fn texels(&self) -> usize {
        self.rects.iter().map(|rect| rect.count()).sum()
    }

    /// Blocks while any tiles that are missing are grown.
    pub fn read(&self, gpu: &Gpu, network: &Drainage) -> Rasters {
        let tiles = network.tiles(self.sampled.iter().copied());
        let texels = gpu.storage_of("drainage texels", self.texels(), |append| {
            self.rects.iter().for_each(|&rect| tiles.read(rect, append));
        });
        let raster = |end: &mut u32, rect: &Rect| {
            let offset = std::mem::replace(end, *end + rect.count() as u32);
            Some(Raster { first: rect.first, size: rect.size, offset, padding: 0 })
        };
        let all: Vec<_> = self.rects.iter().scan(0, raster).collect();
        let chosen =
            |choice: &Option<usize>| choice.map_or_else(Raster::default, |index| all[index]);
        Rasters { rasters: self.choices.iter().map(chosen).collect(), texels }
    }
}
