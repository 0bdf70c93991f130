//! The parts of the river network that a batch reads, copied out of its tiles.
//!
//! Each batch brings its own, so the GPU keeps no cache that two threads could disagree about. A
//! chunk reads a quarter as many cells as it has vertices.

use super::shared::{Raster, Window};
use crate::drainage::{Drainage, Level, Rect};
use crate::gpu::{Buffer, Gpu};
use crate::sphere::Face;
use glam::{DVec2, DVec3, IVec2};

/// The shader reads this many cells around a point, which it has first moved by under one.
const MARGIN_CELLS: i32 = 3;
/// Cells are between half of this and this many times the spacing of the vertices that sample them.
const CELL_SPACINGS: f64 = 2.01;

/// Enough that the coarsest chunks, which each read whole faces, find one another's.
const RECTS_TRIED: usize = 16;
/// A rectangle joins one of those if that adds no more than this many times its own cells. It is
/// over 1 so that the third of four siblings joins, and the fourth is free.
const MERGING_SLACK: f64 = 1.25;

/// Directions whose convex hull holds all that a window samples, and the distance between its samples.
#[derive(Clone)]
pub struct Coverage {
    pub outline: Vec<DVec3>,
    pub spacing_m: f64,
}

impl Coverage {
    /// The cells of the network that it reads.
    pub fn rects(&self, network: &Drainage, radius_m: f64) -> impl Iterator<Item = Rect> + use<> {
        rects_under(level_read(network, radius_m, self.spacing_m), &self.outline)
            .into_iter()
            .flatten()
    }
}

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
    /// Six for each window, one for each face: which of those it reads, if any.
    choices: Vec<Option<usize>>,
}

impl RasterPlan {
    /// Points each window to its rasters. Of all that those hold, only what is `sampled` need be right.
    pub fn new<'a>(
        (network, radius_m): (&Drainage, f64),
        windows: impl Iterator<Item = (&'a mut Window, Coverage)>,
        sampled: impl Iterator<Item = Coverage>,
    ) -> Self {
        let mut plan = Self::default();
        for (window, coverage) in windows {
            let level = level_read(network, radius_m, coverage.spacing_m);
            (window.rasters, window.drainage_level) = (plan.choices.len() as u32, level.0.into());
            let rects = rects_under(level, &coverage.outline);
            let choices = rects.map(|rect| Some(plan.cover(rect?)));
            plan.choices.extend(choices);
            plan.sampled.extend(rects.into_iter().flatten());
        }
        // Windows are far fewer than grids, so they stand for them wherever that grows no tile.
        if !network.has(plan.sampled.iter().copied()) {
            plan.sampled = sampled.flat_map(|part| part.rects(network, radius_m)).collect();
        }
        plan
    }

    fn cover(&mut self, wanted: Rect) -> usize {
        for (index, rect) in self.rects.iter_mut().enumerate().rev().take(RECTS_TRIED) {
            let first = rect.first.min(wanted.first);
            let end = (rect.first + rect.size).max(wanted.first + wanted.size);
            let added = (end - first).as_dvec2().element_product() - rect.count() as f64;
            let is_alike = (rect.level, rect.face) == (wanted.level, wanted.face);
            if is_alike && added <= MERGING_SLACK * wanted.count() as f64 {
                *rect = Rect { first, size: end - first, ..wanted };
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
        let runs = self.rects.iter().map(|&rect| {
            let mut run = Vec::with_capacity(rect.count());
            tiles.read(rect, &mut run);
            run
        });
        let texels = gpu.storage_of("drainage texels", self.texels(), runs);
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

/// The level of the network that samples this far apart read.
pub fn level_read(network: &Drainage, radius_m: f64, spacing_m: f64) -> Level {
    network.recipe.level_for(CELL_SPACINGS * spacing_m * network.recipe.radius_m / radius_m)
}

/// The cells of each face that the points inside an outline read, if any.
pub fn rects_under(level: Level, outline: &[DVec3]) -> [Option<Rect>; 6] {
    let on_cube = outline.iter().map(|point| *point * point.abs().max_element().recip());
    let (low, high) =
        on_cube.fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    Face::ALL.map(|face| {
        let [a, b] = [low, high].map(|end| end[face.axis()] * face.sign() as f64);
        (a.max(b) >= 0.5).then(|| rect_under(level, face, outline, a.min(b) > 0.01)).flatten()
    })
}

fn rect_under(level: Level, face: Face, outline: &[DVec3], is_in_front: bool) -> Option<Rect> {
    // Straight lines stay straight on a face, as long as they are in front of it.
    let (mut low, mut high) = (DVec2::NEG_ONE, DVec2::ONE);
    if is_in_front {
        let on_face = |point: &DVec3| {
            DVec2::from(face.grid_axes().map(|axis| point[axis])) / point[face.axis()].abs()
        };
        let widen = |(low, high): (DVec2, DVec2), at| (low.min(at), high.max(at));
        (low, high) = outline.iter().map(on_face).fold((DVec2::MAX, DVec2::MIN), widen);
    }
    let side = level.side();
    let [low, high] = [low, high].map(|at| {
        ((at + 1.0) * f64::from(side / 2))
            .floor()
            .clamp(DVec2::splat(-9.0), DVec2::splat(f64::from(side + 9)))
            .as_ivec2()
    });
    let is_reached = high.min_element() >= -1 && low.max_element() <= side;
    let [low, high] = [low, high].map(|at| at.clamp(IVec2::ZERO, IVec2::splat(side - 1)));
    is_reached.then(|| Rect { level, face, first: low, size: high - low + 1 }.widened(MARGIN_CELLS))
}
