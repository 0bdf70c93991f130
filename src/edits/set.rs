//! All of a scene's edits, in the order that they act, and which of them lie near a place.

use super::ball::Ball;
use super::reach::{CLEARANCE_AROUND_M, Chunk, reshapes, sculpts};
use super::shape::{MARKING_SPACINGS, Shape};
use super::shared::{CLEARED_PATH_M, SCULPT_REACH_M};
use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use std::ops::Range;
use std::sync::Arc;

/// Queries allow for strokes that have heaped up this many of their grains, in a spire too thin for a mesh.
const TALLEST_SPIRE_GRAINS: f64 = 16.0;

#[derive(Default)]
pub struct EditSet {
    /// Regions, cliffs, strokes and roads.
    pub(super) shapes: Vec<Arc<Shape>>,
    /// How many of those are regions, and which are strokes.
    regions: usize,
    pub(super) strokes: Range<usize>,
    /// Of all but the last stroke, so that it lasts while that one is being drawn.
    index: Arc<RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>>,
    /// The most that any edit multiplies displacement by, and the farthest that cliffs lean and that rock is sculpted.
    strongest: f64,
    lean_m: f64,
    sculpted_m: f64,
}

/// How far edits may have taken the surface from a mesh that is too coarse for them.
#[derive(Clone, Copy, Default)]
pub struct Stray {
    pub rise_m: f64,
    pub sideways_m: f64,
}

impl EditSet {
    /// It shares the index of an `earlier` set, if that fits.
    pub(super) fn new(
        [regions, cliffs, strokes, roads]: [Vec<Arc<Shape>>; 4],
        earlier: Option<&Self>,
    ) -> Self {
        let lean_m = cliffs.iter().map(|cliff| cliff.bounds.sideways_m).fold(0.0, f64::max);
        let (region_count, first_stroke) = (regions.len(), regions.len() + cliffs.len());
        let stroke_range = first_stroke..first_stroke + strokes.len();
        let shapes = Vec::from_iter([regions, cliffs, strokes, roads].into_iter().flatten());
        let entry = |(index, shape): (usize, &Arc<Shape>)| {
            GeomWithData::new(envelope(&shape.ball).into(), index)
        };
        let indexed = || {
            let last_stroke = stroke_range.clone().next_back();
            shapes.iter().enumerate().filter(move |&(index, _)| Some(index) != last_stroke)
        };
        let fits = |earlier: &&Self| {
            (&earlier.strokes, earlier.shapes.len()) == (&stroke_range, shapes.len())
                && indexed().all(|(index, shape)| earlier.shapes[index].ball == shape.ball)
        };
        Self {
            index: match earlier.filter(fits) {
                Some(earlier) => Arc::clone(&earlier.index),
                None => Arc::new(RTree::bulk_load(indexed().map(entry).collect())),
            },
            strongest: shapes
                .iter()
                .map(|shape| f64::from(shape.record.strength))
                .fold(1.0, f64::max),
            // Cliffs that stand one behind another may lean together.
            lean_m: 2.0 * lean_m,
            sculpted_m: f64::from(SCULPT_REACH_M)
                * f64::from(shapes.iter().any(|shape| shape.sculpts())),
            regions: region_count,
            strokes: stroke_range,
            shapes,
        }
    }

    pub(super) fn of_regions(regions: Vec<Arc<Shape>>) -> Self {
        Self::new([regions, Vec::new(), Vec::new(), Vec::new()], None)
    }

    /// Its regions, and perhaps its cliffs after them.
    pub(super) fn drawn(&self, with_cliffs: bool) -> &[Arc<Shape>] {
        &self.shapes[..if with_cliffs { self.strokes.start } else { self.regions }]
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// The farthest that rock can be from its base, if unedited rock goes `reach_m` at most.
    pub fn carry_m(&self, reach_m: f64) -> f64 {
        reach_m * self.strongest.max(1.0) + self.lean_m + self.sculpted_m
    }

    /// The edits that a mesh must run within a ball, in no order, each with its number and its blocks there.
    /// Those that sculpt count from `carry_m` farther off. If rock moves at all, so do those that may be in its way.
    pub(super) fn near(
        &self,
        ball: Ball,
        spacing_m: f64,
        carry_m: f64,
    ) -> impl Iterator<Item = (usize, &Shape, Range<usize>)> {
        let cleared_m = f64::from(CLEARED_PATH_M) * f64::from(carry_m > 0.0);
        let widest = ball.grown(carry_m.max(cleared_m).max(MARKING_SPACINGS * spacing_m));
        self.candidates(widest).filter_map(move |index| {
            let shape = Some(&*self.shapes[index]).filter(|shape| shape.shows_at(spacing_m))?;
            let cleared_m = cleared_m * f64::from(shape.changes_heights());
            let sculpted_m = carry_m * f64::from(shape.sculpts());
            let margin_m = shape.margin_m(spacing_m).max(cleared_m).max(sculpted_m);
            Some((index, shape, shape.blocks_near(&ball.grown(margin_m))?))
        })
    }

    /// The numbers of those that may reach into a ball.
    fn candidates(&self, ball: Ball) -> impl Iterator<Item = usize> {
        let indexed = self.index.locate_in_envelope_intersecting(envelope(&ball));
        self.strokes.clone().next_back().into_iter().chain(indexed.map(|entry| entry.data))
    }

    /// Whether any edit [`reshapes`] a chunk.
    pub(super) fn reshapes(&self, chunk: &Chunk) -> bool {
        self.candidates(chunk.ball).any(|index| reshapes(&self.shapes[index], chunk))
    }

    /// Whether rock may be kept clear of any ground within a ball, which then goes by all edits there.
    pub(super) fn is_deep_near(&self, ball: Ball) -> bool {
        self.near(ball.grown(CLEARANCE_AROUND_M), 0.0, 0.0).any(|(_, shape, _)| shape.is_deep())
    }

    /// Whether any stroke [`sculpts`] it.
    pub(super) fn sculpts(&self, chunk: &Chunk) -> bool {
        let rock = chunk.measured.extent();
        let rock = Ball::of_box([rock.low, rock.high]);
        let under = Ball { centre: rock.centre.normalize() * chunk.ball.centre.length(), ..rock };
        self.candidates(under).any(|index| sculpts(&self.shapes[index], chunk))
    }

    /// Whether rock near a ball may be moved sideways other than as the slope mask and `reach_m` say.
    pub fn moves_rock_near(&self, ball: Ball, reach_m: f64) -> bool {
        self.near(ball.grown(2.0 * self.carry_m(reach_m)), 0.0, 0.0)
            .any(|(_, shape, _)| shape.bounds.sideways_m > 0.0 || shape.record.strength > 1.0)
    }

    /// `missing_m` is how far the unedited rock may be from that mesh, `uncleared_m` how far it may have been drawn back
    /// besides, and `reach_m` how far it may be from its base.
    pub fn stray(
        &self,
        ball: Ball,
        spacing_m: f64,
        [missing_m, uncleared_m, reach_m]: [f64; 3],
    ) -> Stray {
        let (mut drawn, mut brushed, mut grain_m, mut strength) =
            (Stray::default(), Stray::default(), 0_f64, 1_f64);
        let mut is_cleared = false;
        for (_, shape, _) in self.near(ball, 0.0, self.carry_m(reach_m)) {
            strength = strength.max(shape.record.strength.into());
            is_cleared |= shape.is_deep();
            if shape.bounds.grain_m < spacing_m {
                let is_stroke = shape.is_stroke();
                let sum = if is_stroke { &mut brushed } else { &mut drawn };
                sum.rise_m += shape.bounds.rise_m;
                sum.sideways_m += shape.bounds.sideways_m;
                grain_m = grain_m.max(shape.bounds.grain_m * f64::from(is_stroke));
            }
        }
        let heap_m = TALLEST_SPIRE_GRAINS * grain_m;
        let sculpted_m = brushed.sideways_m.min(heap_m).min(SCULPT_REACH_M.into());
        Stray {
            rise_m: drawn.rise_m + brushed.rise_m.min(heap_m),
            sideways_m: missing_m.max(uncleared_m * f64::from(is_cleared)) * strength
                + drawn.sideways_m.min(self.lean_m)
                + sculpted_m,
        }
    }
}

fn envelope(ball: &Ball) -> AABB<[f64; 3]> {
    let reach = DVec3::splat(ball.radius_m);
    AABB::from_corners((ball.centre - reach).into(), (ball.centre + reach).into())
}
