//! Finding cliffs, ranges and forests without growing the whole planet: from the root's best nodes, each level
//! follows the best of its own.

use super::cell::{Level, ROOT, Rect, STEPS};
use super::node::Node;
use super::pyramid::Drainage;
use super::tile::tile_at;
use super::window::Window;
use crate::sphere::Face;
use glam::{DVec3, IVec2};
use rayon::prelude::*;
use std::ops::Range;

/// Places that are taken from the last tile of one descent.
const PLACES_PER_DESCENT: usize = 8;
/// The next level is looked at this many cells around the best node.
const NEARBY_CELLS: i32 = 10;
/// A taller cliff is no better, and a cell that is larger than this hides its walls.
const TALL_ENOUGH_M: f32 = 260.0;
const HIDING_CELL_M: f32 = 1500.0;
/// No tree line is lower, in the latitudes of forests.
const LOWLAND_M: f32 = 800.0;
/// What a node counts for outside the latitudes that were asked for.
const ELSEWHERE: f32 = 0.05;

#[derive(Clone, Copy)]
pub enum Sought {
    /// Walls of hard beds, where it is dry and the rock is bare.
    Cliffs,
    /// The greatest relief.
    Ranges,
    /// Low hills where it is wet.
    Forests,
}

impl Sought {
    /// `rise_m` is to its highest neighbour.
    fn promise(self, node: &Node, rise_m: f32, cell_m: f32) -> f32 {
        let country = node.country;
        let relief_m =
            if cell_m > HIDING_CELL_M { country.summit_m - node.height_m } else { rise_m };
        let worth = match self {
            Self::Cliffs => {
                (country.layering + 0.1 * country.steepness)
                    * (1.4 - country.moisture).max(0.1)
                    * (relief_m.min(TALL_ENOUGH_M) - 0.1 * (relief_m - TALL_ENOUGH_M).max(0.0))
                        .max(1.0)
            }
            Self::Ranges => country.steepness * relief_m,
            Self::Forests => {
                let is_low = node.height_m < LOWLAND_M;
                f32::from(is_low)
                    * country.moisture.powi(4)
                    * relief_m.min(0.1 * cell_m.min(HIDING_CELL_M))
                    * (1.0 - 0.9 * country.layering)
            }
        };
        if node.is_in_water() { 0.0 } else { worth }
    }
}

/// The direction of each node, the most promising first, and none beside a better one.
fn ranked(window: &Window, sought: Sought, favour: impl Fn(DVec3) -> f32) -> Vec<(f32, DVec3)> {
    let around = |index: usize| {
        STEPS.into_iter().filter_map(move |step| window.at(window.place(index) + step))
    };
    let promise = |(index, node): (usize, &Node)| {
        let highest_m =
            around(index).map(|other| window.nodes[other].height_m).fold(node.height_m, f32::max);
        favour(node.position.normalize())
            * sought.promise(node, highest_m - node.height_m, window.cells_m[index])
    };
    let promises: Vec<_> = window.nodes.iter().enumerate().map(promise).collect();
    let peaks = (0..promises.len())
        .filter(|&index| around(index).all(|other| promises[other] <= promises[index]));
    let mut peaks: Vec<_> =
        peaks.map(|index| (promises[index], window.nodes[index].position.normalize())).collect();
    peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
    peaks
}

impl Drainage {
    /// About `count` directions, found among cells of this size, mostly at these sines of the latitude.
    pub fn scout(
        &self,
        sought: Sought,
        count: usize,
        sines: &Range<f64>,
        cell_m: f64,
    ) -> Vec<DVec3> {
        let favour = |up: DVec3| if sines.contains(&up.z.abs()) { 1.0 } else { ELSEWHERE };

        let mut starts: Vec<_> = Face::ALL
            .into_par_iter()
            .flat_map_iter(|face| ranked(&self.window(ROOT.whole(face)), sought, favour))
            .collect();
        starts.sort_by(|a, b| b.0.total_cmp(&a.0));
        starts.truncate(count.div_ceil(PLACES_PER_DESCENT));

        let last = self.recipe.level_for(cell_m).min(self.recipe.finest().coarser());
        let descend = |(_, start): (f32, DVec3)| {
            let mut best = vec![start];
            for level in (ROOT.0 + 1..=last.0).map(Level) {
                let nodes = ranked(&self.window(nearby(level, best[0])), sought, |_| 1.0);
                best = nodes
                    .into_iter()
                    .map(|(_, up)| up)
                    .chain(best)
                    .take(PLACES_PER_DESCENT)
                    .collect();
            }
            best
        };
        starts.into_par_iter().flat_map_iter(descend).collect()
    }
}

/// Cells around a direction. They are all of one tile, which is the least that can be grown.
fn nearby(level: Level, up: DVec3) -> Rect {
    let face = Face::under(up);
    let at = level.unfolded(face, up).as_ivec2().min(IVec2::splat(level.side() - 1));
    let (tile, size) = (tile_at(level, (face, at)), IVec2::splat(2 * NEARBY_CELLS));
    Rect {
        first: (at - NEARBY_CELLS).clamp(tile.first, tile.first + tile.size - size),
        size,
        ..tile
    }
}
