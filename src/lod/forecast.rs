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
use std::collections::BTreeMap;
use std::ops::Range;

/// A chunk that is this many levels short of splitting probably will. A new child is farther.
const IMMINENT_LEVELS: f32 = 0.32;

/// Chunks around the eye are followed this far past the last level, for the splits that they force above it.
const SUPPORTED_LEVELS: u8 = 3;

/// Which splits a forecast takes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    /// Those that are needed even if all turns out to be hidden.
    Certain,
    Likely,
    /// And those that a little motion would bring.
    Imminent,
}

/// A chunk, whose descendants are taken to be as high, as rough and as hidden as it is.
#[derive(Clone)]
struct Guess {
    id: ChunkId,
    /// How many times its edges must halve.
    levels: f32,
    is_hidden: bool,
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
        outlook: Outlook,
    ) -> Option<Self> {
        let families = tree.order.iter().map(|&index| index as usize);
        let (mut leaves, least_levels) =
            (Vec::new(), if outlook == Outlook::Imminent { -IMMINENT_LEVELS } else { 0.0 });
        for index in families.take_while(|&index| tree.families[index].first.level < last_level) {
            let family = &tree.families[index];
            let levels = glam::Vec4::from(family.want) * MORPH_LEVELS;
            let imminent = levels.cmpgt(glam::Vec4::splat(least_levels)).bitmask();
            for lane in lanes(imminent & family.members() & !family.split) {
                let extent = cache.measurement(family.slots[lane])?.extent();
                leaves.push(Guess {
                    id: family.id(lane),
                    levels: levels[lane],
                    is_hidden: outlook == Outlook::Certain || cache.hidden(family.slots).test(lane),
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

    /// Those leaves, and the other chunks that will split too, in the order that the tree will ask for their children.
    pub fn splits(self) -> Vec<ChunkId> {
        let (urgent, last_level) = ((URGENT_RAD / self.lod_view.split_rad).log2(), self.last_level);
        let mut splits = with_supports(self.descend(urgent));
        splits.retain(|(id, _)| id.level < last_level);
        splits.sort_by(|a, b| b.1.min(urgent).total_cmp(&a.1.min(urgent)).then(a.0.cmp(&b.0)));
        splits.into_iter().map(|(id, _)| id).collect()
    }

    fn descend(self, urgent: f32) -> Vec<Guess> {
        let (mut splits, mut next) = (self.leaves, 0);
        while let Some(parent) = splits.get(next).cloned() {
            next += 1;
            let further = if parent.levels > urgent { SUPPORTED_LEVELS } else { 0 };
            if parent.id.level + 1 >= self.last_level + further {
                continue;
            }
            let (children, edge_m) = (parent.id.children(), parent.edge_m / 2.0);
            let shape = Shape::guessed(children, &parent.radii_m, edge_m, self.radius_m);
            let hidden = glam::BVec4A::splat(parent.is_hidden);
            let levels =
                self.lod_view.levels_needed(&shape, &self.horizon, hidden) - self.coarsening;
            for lane in lanes(levels.cmpgt(glam::Vec4::ZERO).bitmask()) {
                splits.push(Guess {
                    id: children[lane],
                    levels: levels[lane],
                    edge_m,
                    ..parent.clone()
                });
            }
        }
        splits
    }
}

/// Each chunk with the levels that it needs, and with them the coarser ones that must split first.
fn with_supports(guesses: Vec<Guess>) -> Vec<(ChunkId, f32)> {
    let mut open: BTreeMap<_, _> = guesses.iter().map(|guess| (guess.id, guess.levels)).collect();
    let mut all = Vec::new();
    // Finest first, since that is the order of ids.
    while let Some((id, levels)) = open.pop_last() {
        all.push((id, levels));
        for support in id.coarser_neighbours() {
            let needed = open.entry(support).or_default();
            *needed = needed.max(levels + MORPH_LEVELS);
        }
    }
    all
}
