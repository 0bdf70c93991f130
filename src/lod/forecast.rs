//! Which chunks a view will come to split, guessed before their parents exist.
//!
//! The tree learns of a level only from the one above it, a round trip to the GPU later. Work that
//! takes the CPU long can start on this guess instead.

use super::family::lanes;
use super::lod_view::Horizon;
use super::shape::Shape;
use super::tree::{MORPH_LEVELS, URGENT_RAD};
use super::{ChunkCache, LodView, Tree};
use crate::sphere::ChunkId;
use std::ops::Range;

/// A chunk that is this many levels short of splitting probably will. A new child is farther.
const IMMINENT_LEVELS: f32 = 0.32;

/// A chunk, whose descendants are taken to be as high and as rough as it is.
#[derive(Clone)]
struct Guess {
    id: ChunkId,
    /// How many times its edges must halve.
    levels: f32,
    edge_m: f32,
    radii_m: Range<f64>,
}

/// It holds nothing of the tree, so another thread can finish it.
pub struct Forecast {
    leaves: Vec<Guess>,
    lod_view: LodView,
    horizon: Horizon,
    radius_m: f64,
    coarsening: f32,
    last_level: u8,
}

impl Forecast {
    /// For children down to `last_level`. `None` if no leaf is about to split, or waiting to.
    pub fn new(
        tree: &Tree,
        cache: &ChunkCache,
        lod_view: &LodView,
        last_level: u8,
        if_it_moves: bool,
    ) -> Option<Self> {
        let families = tree.order.iter().map(|&index| index as usize);
        let (mut leaves, least_levels) =
            (Vec::new(), if if_it_moves { -IMMINENT_LEVELS } else { 0.0 });
        for index in families.take_while(|&index| tree.families[index].first.level < last_level) {
            let family = &tree.families[index];
            let levels = glam::Vec4::from(family.want) * MORPH_LEVELS;
            let imminent = levels.cmpgt(glam::Vec4::splat(least_levels)).bitmask();
            for lane in lanes(imminent & family.members() & !family.split) {
                let extent = cache.measurement(family.slots[lane])?.extent();
                leaves.push(Guess {
                    id: family.id(lane),
                    levels: levels[lane],
                    edge_m: tree.shapes[index].edge_m[lane],
                    radii_m: extent.least_radius_m..extent.greatest_radius_m,
                });
            }
        }
        (!leaves.is_empty()).then(|| Self {
            leaves,
            lod_view: *lod_view,
            horizon: tree.horizon(lod_view),
            radius_m: tree.radius_m,
            coarsening: tree.coarsening as f32,
            last_level,
        })
    }

    /// Those leaves, and their descendants that will split too, in the order that the tree will ask for their children.
    pub fn splits(self) -> Vec<ChunkId> {
        let (mut splits, mut next) = (self.leaves, 0);
        while let Some(parent) = splits.get(next).cloned() {
            next += 1;
            if parent.id.level + 1 == self.last_level {
                continue;
            }
            let (children, edge_m) = (parent.id.children(), parent.edge_m / 2.0);
            let shape = Shape::guessed(children, &parent.radii_m, edge_m, self.radius_m);
            let levels = self.lod_view.levels_needed(&shape, &self.horizon) - self.coarsening;
            for lane in lanes(levels.cmpgt(glam::Vec4::ZERO).bitmask()) {
                splits.push(Guess {
                    id: children[lane],
                    levels: levels[lane],
                    edge_m,
                    ..parent.clone()
                });
            }
        }
        let urgent = (URGENT_RAD / self.lod_view.split_rad).log2();
        splits.sort_by(|a, b| {
            b.levels.min(urgent).total_cmp(&a.levels.min(urgent)).then(a.id.level.cmp(&b.id.level))
        });
        splits.into_iter().map(|guess| guess.id).collect()
    }
}
