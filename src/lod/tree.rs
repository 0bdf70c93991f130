//! The six quadtrees, kept from frame to frame.
//!
//! A split chunk has a `morph`, from 0, where its children lie exactly on it, to 1, where they have
//! their own shape. One rule keeps the surface closed and free of pops:
//!
//! > A chunk may be split only while every coarser chunk that touches it is fully morphed.
//!
//! So neighbours are at most one level apart, and children always appear on, and vanish into, the
//! very surface that was being drawn. Distance only sets the morph's target. Taking the morph
//! straight from distance would pop whenever a chunk arrived late or a neighbour forced a split.

use super::family::{Family, Node, PARENT, SUPPORTED, SUPPORTS, lanes};
use super::lod_view::Horizon;
use super::shape::Shape;
use super::{CacheSlot, ChunkCache, Extent, LodView};
use crate::sphere::{ChunkId, Face};
use glam::{BVec4A, Vec4};
use rayon::prelude::*;

/// The share of a level over which children morph in.
pub(super) const MORPH_LEVELS: f32 = 0.4;
/// The most that a morph changes in one frame.
const MORPH_STEP: f32 = 0.125;
/// This many morphs off its target, as after a jump, a chunk changes at once.
const OVERDUE: f32 = 6.0;

/// A chunk whose edges take up this angle is so coarse for its distance that the eye may be on the
/// wrong side of it.
pub(super) const URGENT_RAD: f32 = 0.25;
/// Walls split up to this many levels past the finest flat ground, until their edges are as short.
const WALL_LEVELS: u8 = 3;

/// How fast morphs follow their targets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A little each frame.
    Smooth,
    /// Morphs jump to their targets, for a still.
    Instant,
}

/// What the tree needs and the cache lacks.
pub struct Needs {
    /// The most needed first.
    pub missing: Vec<ChunkId>,
    /// If the tree is not yet fit to draw, how many of those it cannot be drawn without.
    pub urgent: Option<usize>,
}

pub struct Tree {
    /// The first is in no tree. It is fully morphed, and supports the roots.
    pub(super) families: Vec<Family>,
    pub(super) shapes: Vec<Shape>,
    /// The families in the tree, coarsest first, and those that are not.
    pub(super) order: Vec<u32>,
    unused: Vec<u32>,
    /// The node that each cache slot holds.
    pub(super) nodes: Vec<Node>,
    pub(super) radius_m: f64,
    /// The extent of the roots together.
    pub(super) extent: Extent,
    finest_spacing_m: f32,
    pub finest_flat_level: u8,
    /// Levels of detail given up to fit the cache.
    pub coarsening: f64,
    /// Some morph has not reached its target, or some chunk waits for its children.
    pub changing: bool,
}

impl Tree {
    /// An empty tree, for vertices down to `finest_spacing_m` apart. It takes the cache over from any other.
    pub fn new(cache: &mut ChunkCache, radius_m: f64, finest_spacing_m: f64) -> Self {
        cache.unpin_all();
        let (id, slot) = (ChunkId::root(Face::ALL[0]), CacheSlot::default());
        let ground = Family::new(id, [slot; 4], slot, Default::default());
        let root_spacing_m = radius_m * ChunkId::cell_side(0);
        Self {
            families: vec![Family { want: [f32::MAX; 4], morph: [1.0; 4], ..ground }],
            shapes: vec![Shape::default()],
            order: Vec::new(),
            unused: Vec::new(),
            nodes: vec![Node::default(); cache.capacity()],
            radius_m,
            extent: Extent::default(),
            finest_spacing_m: finest_spacing_m as f32,
            finest_flat_level: (root_spacing_m / finest_spacing_m).log2().ceil() as u8,
            coarsening: 0.0,
            changing: true,
        }
    }

    /// The most that it can have.
    pub fn levels(&self) -> usize {
        usize::from(self.finest_flat_level + WALL_LEVELS) + 1
    }

    /// Every chunk in the tree, split or not, coarsest first.
    pub fn chunks(&self) -> impl Iterator<Item = (ChunkId, CacheSlot)> {
        let families = self.order.iter().map(|&index| &self.families[index as usize]);
        families.flat_map(|all| lanes(all.members()).map(|lane| (all.id(lane), all.slots[lane])))
    }

    pub(super) fn horizon(&self, lod_view: &LodView) -> Horizon {
        let solid_m = (self.extent.least_radius_m - self.radius_m) as f32;
        Horizon::new(lod_view.eye.length(), self.radius_m, solid_m)
    }

    /// Takes in new measurements of chunks that were generated again.
    pub fn remeasure(&mut self, cache: &ChunkCache) {
        let all = self.shapes.par_iter_mut().zip(&self.families).with_min_len(256);
        all.for_each(|(shape, family)| *shape = Shape::of(family, cache, self.radius_m));
        let roots =
            self.chunks().take(Face::ALL.len()).filter_map(|(_, slot)| cache.measurement(slot));
        self.extent = roots.map(|root| root.extent()).reduce(Extent::union).unwrap_or_default();
    }

    /// Moves the tree toward what the LOD view needs.
    pub fn update(&mut self, lod_view: &LodView, cache: &mut ChunkCache, pace: Pace) -> Needs {
        cache.begin_frame();
        let mut missing = Vec::new();
        // The roots' arrival is a change too, even for a view that wants nothing finer.
        self.changing = self.order.is_empty();
        if self.order.is_empty() {
            let roots = Face::ALL.map(ChunkId::root);
            let Some(slots) = gather(roots, f32::MAX, cache, &mut missing) else {
                return Needs::new(missing, Some(0.0));
            };
            for (id, slot) in roots.into_iter().zip(slots) {
                let index = self.add(Family::new(id, [slot; 4], slot, Default::default()), cache);
                self.order.push(index as u32);
            }
            self.remeasure(cache);
        }
        let horizon = self.horizon(lod_view);
        for position in 0..self.order.len() {
            self.aim(self.order[position] as usize, lod_view, &horizon, cache);
        }
        for position in (0..self.order.len()).rev() {
            self.coarsen(self.order[position] as usize, cache, pace);
        }

        // Breadth first from the roots, which also lists the tree anew.
        self.order.truncate(Face::ALL.len());
        let (mut next, mut greatest_want) = (0, 0_f32);
        while let Some(index) = self.order.get(next).map(|&index| index as usize) {
            next += 1;
            let family = &self.families[index];
            let wanting = Vec4::from(family.want).cmpgt(Vec4::ZERO).bitmask();
            for lane in lanes(wanting & family.members() & !family.split) {
                let (id, want) = (self.families[index].id(lane), self.families[index].want[lane]);
                greatest_want = greatest_want.max(want);
                if let Some(slots) = gather(id.children(), want, cache, &mut missing)
                    && let Some(children) = self.split(Node::new(index, lane), slots, cache)
                {
                    self.aim(children, lod_view, &horizon, cache);
                } else {
                    self.gather_supports(Node::new(index, lane), cache, &mut missing);
                }
                self.changing = true;
            }
            self.raise_morphs(index, pace);
            let family = &self.families[index];
            self.order.extend(lanes(family.split).map(|lane| family.children[lane]));
        }
        let urgent_want = ((URGENT_RAD / lod_view.split_rad).log2() / MORPH_LEVELS).max(OVERDUE);
        Needs::new(missing, (greatest_want > urgent_want).then_some(urgent_want))
    }

    /// The lanes that would not split however near the camera came.
    pub(super) fn finest(&self, index: usize, levels_given_up: f64) -> BVec4A {
        let level = f64::from(self.families[index].first.level) + levels_given_up;
        let longest_m = match level - f64::from(self.finest_flat_level) {
            ..0.0 => -1.0,
            past_flats if past_flats < f64::from(WALL_LEVELS) => self.finest_spacing_m,
            _ => f32::INFINITY,
        };
        self.shapes[index].edge_m.cmple(Vec4::splat(longest_m))
    }

    pub(super) fn morph(&self, node: Node) -> f32 {
        self.families[node.family()].morph[node.lane()]
    }

    /// Sets the morphs that a family asks for on its own.
    fn aim(&mut self, index: usize, lod_view: &LodView, horizon: &Horizon, cache: &ChunkCache) {
        let hidden = cache.hidden(self.families[index].slots);
        let levels =
            lod_view.levels_needed(&self.shapes[index], horizon, hidden) - self.coarsening as f32;
        // However coarse the rest, every level keeps a ring of chunks around a camera on the ground,
        // so a very small cache has to lose the finest levels too.
        let finest = self.finest(index, (self.coarsening - 3.0).max(0.0) * 4.0);
        let need = Vec4::select(finest, Vec4::NEG_INFINITY, levels * MORPH_LEVELS.recip());
        // A child can turn out far rougher than its parent. Without this cap, the parent's morph
        // would jump to 1 the moment that it split.
        let parent = self.families[index].ring[PARENT];
        let parent = Vec4::splat(self.families[parent.family()].want[parent.lane()]);
        let cap = parent.max(3.0 * parent).min(Vec4::splat(1e6)) - 1.0;
        let family = &mut self.families[index];
        (family.want, family.held) = (need.min(cap).into(), 0);
    }

    /// Lowers morphs, merges, and passes the family's needs on to its supports.
    fn coarsen(&mut self, index: usize, cache: &mut ChunkCache, pace: Pace) {
        let family = &mut self.families[index];
        let want = Vec4::from(family.want);
        let falling = Vec4::from(family.morph).cmpgt(want.max(Vec4::ZERO)).bitmask();
        for lane in lanes(falling & !family.held) {
            let step = pace.step(-family.want[lane]);
            family.morph[lane] = (family.morph[lane] - step).max(family.want[lane]).max(0.0);
            self.changing = true;
        }
        let merging = Vec4::from(family.morph).max(want).cmple(Vec4::ZERO).bitmask() & family.split;
        family.split &= !merging;
        let Family { children, split, ring, .. } = *family;
        for merged in lanes(merging).map(|lane| children[lane]) {
            self.families[merged as usize].slots.iter().for_each(|&slot| cache.unpin(slot));
            self.unused.push(merged);
        }

        // Supports reach 1 as a chunk reaches 0. A new child is at -1 or less, and asks -1 of
        // every level above it, so its arrival changes nothing.
        let [a, b, c, d] = (1.0 + want + want.min(Vec4::ZERO)).to_array();
        // `f32::max` also looks for NaN.
        let max = |a: f32, b: f32| if a > b { a } else { b };
        let (low, high) = (max(a, b), max(c, d));
        let needed = [a, low, b, max(a, c), max(low, high), max(b, d), c, high, d];
        for (place, node) in ring.into_iter().enumerate() {
            let support = &mut self.families[node.family()];
            support.want[node.lane()] = max(needed[place], support.want[node.lane()]);
            support.held |= u32::from(split & SUPPORTED[place] != 0) << node.lane();
        }
    }

    /// A new chunk's needs reach its supports only in the next update. Their children are asked for at once, or
    /// each level of a jump would take two trips to the GPU.
    fn gather_supports(
        &mut self,
        node: Node,
        cache: &mut ChunkCache,
        missing: &mut Vec<(f32, ChunkId)>,
    ) {
        let family = &self.families[node.family()];
        let need = 1.0 + family.want[node.lane()];
        for support in SUPPORTS[node.lane()].map(|place| family.ring[place]) {
            let (family, lane) = (&mut self.families[support.family()], support.lane());
            if family.want[lane] <= 0.0 && family.split >> lane & 1 == 0 {
                family.want[lane] = need;
                gather(family.id(lane).children(), need, cache, missing);
                self.gather_supports(support, cache, missing);
            }
        }
    }

    fn raise_morphs(&mut self, index: usize, pace: Pace) {
        let family = &mut self.families[index];
        let target = Vec4::from(family.want).min(Vec4::ONE);
        for lane in lanes(Vec4::from(family.morph).cmplt(target).bitmask() & family.split) {
            family.morph[lane] =
                (family.morph[lane] + pace.step(family.want[lane])).min(target[lane]);
            self.changing = true;
        }
    }

    /// Puts a chunk's children in the tree, if the rule allows it yet, and returns their family.
    fn split(
        &mut self,
        node: Node,
        slots: [CacheSlot; 4],
        cache: &mut ChunkCache,
    ) -> Option<usize> {
        let (family, lane) = (&self.families[node.family()], node.lane());
        if SUPPORTS[lane].iter().any(|&place| self.morph(family.ring[place]) < 1.0) {
            return None;
        }
        // The supports are split, so all neighbours are in the tree. A cube's corner has no diagonal.
        let id = family.id(lane);
        let ring = std::array::from_fn(|place| {
            let other = id.neighbour(place as i64 % 3 - 1, place as i64 / 3 - 1);
            other.and_then(|other| cache.find(other)).map_or(node, |slot| self.nodes[slot.index()])
        });
        let index = self.add(Family::new(id.children()[0], slots, family.slots[lane], ring), cache);
        let family = &mut self.families[node.family()];
        family.children[lane] = index as u32;
        family.split |= 1 << lane;
        Some(index)
    }

    fn add(&mut self, family: Family, cache: &mut ChunkCache) -> usize {
        let shape = Shape::of(&family, cache, self.radius_m);
        let index = self.unused.pop().map_or(self.families.len(), |index| index as usize);
        if index == self.families.len() {
            self.families.push(family);
            self.shapes.push(shape);
        }
        (self.families[index], self.shapes[index]) = (family, shape);
        for lane in lanes(family.members()) {
            cache.pin(family.slots[lane]);
            self.nodes[family.slots[lane].index()] = Node::new(index, lane);
        }
        index
    }
}

impl Pace {
    /// For a morph whose target is this far past the end that it leaves.
    fn step(self, overshoot: f32) -> f32 {
        if self == Self::Instant || overshoot > OVERDUE { 1.0 } else { MORPH_STEP }
    }
}

impl Needs {
    fn new(mut missing: Vec<(f32, ChunkId)>, urgent_want: Option<f32>) -> Self {
        missing.sort_by(|a, b| b.0.total_cmp(&a.0));
        let urgent = urgent_want.map(|least| missing.partition_point(|&(want, _)| want > least));
        Self { missing: missing.into_iter().map(|(_, id)| id).collect(), urgent }
    }
}

/// The slots of these chunks, if all are generated and measured. Keeps those that are in the cache
/// there, and lists the others.
fn gather<const N: usize>(
    ids: [ChunkId; N],
    need: f32,
    cache: &mut ChunkCache,
    missing: &mut Vec<(f32, ChunkId)>,
) -> Option<[CacheSlot; N]> {
    let slots = ids.map(|id| {
        let slot = cache.find(id);
        match slot {
            Some(slot) => cache.touch(slot),
            None => missing.push((need, id)),
        }
        slot.filter(|&slot| cache.measurement(slot).is_some())
    });
    slots.iter().all(Option::is_some).then(|| slots.map(Option::unwrap_or_default))
}
