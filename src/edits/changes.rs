//! Where two sets of edits may give different ground.

use super::ball::Ball;
use super::set::EditSet;
use super::shape::{BLOCK, Shape};
use super::shared::{EditPoint, Form, PAINT_DEPTH_M, WALL_RISE_PERCENT};
use crate::lod::Measurement;
use std::sync::Arc;

/// With more changes, looking at each would take longer than generating all that lies among them.
const MOST_CHANGES: usize = 256;
/// Paint on a wall is bounded by up to so many balls each way along its normal.
const MOST_PAINT_STEPS: f64 = 4.0;
const ON_A_WALL: f64 = WALL_RISE_PERCENT as f64 / 100.0;

#[derive(Default)]
pub struct Changes(Vec<Change>);

struct Change {
    ball: Ball,
    holds: Holds,
    shape: Arc<Shape>,
}

/// What a change's ball has in it.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// It lies on the sphere, and all ground over it counts.
    Columns,
    /// It lies on the sphere, and stands for the undisplaced ground around this altitude.
    Ground(f64),
    /// Displaced rock, where that is.
    Rock,
}

/// For each new entry, the old one whose place it has taken. Those keep their order.
pub(super) fn partners<'a, A, B>(
    old: &'a [A],
    new: &[B],
    same: impl Fn(&A, &B) -> bool,
) -> Vec<Option<&'a A>> {
    let suffix = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| same(a, b)).count();
    let (rest, kept) = old.split_at(old.len() - suffix);
    (0..new.len() - suffix).map(|index| rest.get(index)).chain(kept.iter().map(Some)).collect()
}

fn same(old: &Arc<Shape>, new: &Arc<Shape>) -> bool {
    Arc::ptr_eq(old, new) || old == new
}

impl Changes {
    pub fn between(old: &EditSet, new: &EditSet) -> Self {
        let mut changes = Self::default();
        let lists = |set: &EditSet| [0..set.strokes.start, set.strokes.end..set.shapes.len()];
        for (of_old, of_new) in lists(old).into_iter().zip(lists(new)) {
            changes.add_drawn(&old.shapes[of_old], &new.shapes[of_new]);
        }
        // Each stroke acts on what the earlier ones have left, so all count from the first that differs.
        let [old, new] = [old, new].map(|set| &set.shapes[set.strokes.clone()]);
        let kept = old.iter().zip(new).take_while(|(old, new)| same(old, new)).count();
        let kept_dabs = old.get(kept).zip(new.get(kept)).filter(|(old, new)| act_alike(old, new));
        let kept_dabs = kept_dabs.map_or(0, |(old, new)| {
            old.points.iter().zip(&new.points).take_while(|(a, b)| a == b).count()
        });
        for (index, stroke) in [old, new].into_iter().flat_map(|all| all[kept..].iter().enumerate())
        {
            stroke.points[if index == 0 { kept_dabs } else { 0 }..]
                .iter()
                .for_each(|dab| changes.add_dab(stroke, dab));
        }
        changes
    }

    pub(super) fn among(old: &[Arc<Shape>], new: &[Arc<Shape>]) -> Self {
        let mut changes = Self::default();
        changes.add_drawn(old, new);
        changes
    }

    fn add_drawn(&mut self, old: &[Arc<Shape>], new: &[Arc<Shape>]) {
        let pairs = |from: &[Arc<Shape>], to: &[Arc<Shape>], changes: &mut Self| {
            for (partner, shape) in partners(from, to, same).into_iter().zip(to) {
                if !partner.is_some_and(|partner| same(partner, shape)) {
                    changes.add_shape(shape, partner.map(|partner| &**partner));
                }
            }
        };
        pairs(old, new, self);
        pairs(new, old, self);
    }

    /// Of a line that is in part as it was, only the blocks that differ.
    fn add_shape(&mut self, shape: &Arc<Shape>, was: Option<&Shape>) {
        let mut add =
            |ball| self.0.push(Change { ball, holds: Holds::Columns, shape: Arc::clone(shape) });
        if shape.is_filled() {
            return add(shape.ball);
        }
        let was = was.filter(|was| act_alike(was, shape));
        for (index, block) in shape.blocks.iter().enumerate() {
            let points = index * BLOCK..shape.points.len().min((index + 1) * BLOCK + 1);
            if was.and_then(|was| was.points.get(points.clone())) != Some(&shape.points[points]) {
                add(block.grown(shape.record.reach_m.into()));
            }
        }
    }

    fn add_dab(&mut self, stroke: &Arc<Shape>, dab: &EditPoint) {
        let ball = Ball { centre: dab.position(), radius_m: stroke.record.width_m.into() };
        let mut add = |ball, holds| self.0.push(Change { ball, holds, shape: Arc::clone(stroke) });
        let (normal, altitude_m) = (dab.values.truncate().as_dvec3(), f64::from(dab.values.w));
        let (up, radius_m) = ball.centre.normalize_and_length();
        // Each vertex has its own way up, and its own rounding, so a dab may be on a wall to some alone.
        let doubt = 0.01 + f64::from(stroke.record.reach_m) / radius_m;
        let rise = normal.dot(up) - ON_A_WALL;
        let is_paint = stroke.record.is_any(&[Form::Paint]);
        if is_paint && rise < doubt {
            let depth_m = f64::from(PAINT_DEPTH_M);
            let steps = (2.0 * depth_m / ball.radius_m).ceil().min(MOST_PAINT_STEPS);
            let radius_m = ball.radius_m.hypot(depth_m / steps / 2.0)
                + doubt * f64::from(stroke.record.reach_m);
            for step in -steps as i32..=steps as i32 {
                let way_m = normal * depth_m * f64::from(step) / steps;
                let centre = ball.centre + way_m.reject_from_normalized(up);
                add(Ball { centre, radius_m }, Holds::Ground(altitude_m + way_m.dot(up)));
            }
        }
        let acts_downward = rise > -doubt || !(is_paint || stroke.sculpts());
        if acts_downward && !stroke.record.is_any(&[Form::Push]) {
            add(ball, Holds::Columns);
        }
        if stroke.sculpts() {
            let ball = Ball { centre: ball.centre + up * altitude_m, ..ball };
            add(ball.grown(stroke.record.rise_m.abs().into()), Holds::Rock);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Holds them all, on a sphere.
    pub fn bounds(&self, radius_m: f64) -> Ball {
        let widest_m = self.0.iter().map(|one| one.ball.radius_m).fold(0.0, f64::max);
        Ball::around(self.0.iter().map(|one| one.ball.centre.normalize() * radius_m))
            .grown(widest_m)
    }

    /// Whether the undisplaced ground may differ within a shape's reach.
    pub(super) fn move_ground_under(&self, shape: &Shape) -> bool {
        let moves = |one: &&Change| one.holds == Holds::Columns && one.shape.changes_heights();
        self.0
            .iter()
            .filter(moves)
            .any(|one| shape.ball.touches(&one.ball) && shape.blocks_near(&one.ball).is_some())
    }

    /// Whether a mesh with this spacing may differ within `margin_m` of a ball on the sphere.
    pub fn are_near(&self, ball: &Ball, spacing_m: f64, margin_m: f64) -> bool {
        let flat =
            |own: Ball| Ball { centre: own.centre.normalize() * ball.centre.length(), ..own };
        self.0.iter().any(|one| {
            one.shape.shows_at(spacing_m) && flat(one.ball).grown(margin_m).touches(ball)
        })
    }

    /// Whether a chunk may differ. Its rock goes by the ground up to `guide_m` away, where an edit of `new` covers it.
    ///
    /// A dab that sculpts keeps all that it moves within its own ball, so the bounds that the chunk had tell whether it is met.
    pub fn touch(
        &self,
        new: &EditSet,
        (ball, spacing_m): (Ball, f64),
        guide_m: f64,
        measured: &Measurement,
    ) -> bool {
        if self.0.len() > MOST_CHANGES {
            return true;
        }
        let mut is_guided = false;
        for Change { ball: changed, holds, shape } in &self.0 {
            let is_met = match *holds {
                Holds::Columns => {
                    // A guide's cells may be a quarter smaller than the spacing.
                    is_guided |= shape.changes_heights()
                        && shape.shows_at(0.7 * spacing_m)
                        && changed.grown(guide_m).touches(&ball);
                    changed.grown(shape.margin_m(spacing_m)).touches(&ball)
                }
                Holds::Ground(altitude_m) => {
                    let [low_m, high_m] = measured.ground_m.map(f64::from);
                    let over_m = (altitude_m - high_m).max(low_m - altitude_m).max(0.0);
                    let aside_m = (changed.centre.distance(ball.centre) - ball.radius_m).max(0.0);
                    over_m * over_m + aside_m * aside_m <= changed.radius_m.powi(2)
                }
                Holds::Rock => {
                    // The normals at its border come from vertices outside it.
                    let reach_m = changed.radius_m + 4.0 * measured.longest_edge_m;
                    let gap_m =
                        |low, high| changed.centre.clamp(low, high).distance(changed.centre);
                    measured
                        .quarters
                        .iter()
                        .any(|quarter| gap_m(quarter.low, quarter.high) <= reach_m)
                }
            };
            if is_met && shape.shows_at(spacing_m) {
                return true;
            }
        }
        is_guided && new.shapes_ground(ball)
    }
}

/// Whether they differ only in their points.
fn act_alike(a: &Shape, b: &Shape) -> bool {
    a.revision == b.revision
        && a.record == super::shared::Edit { ball: a.record.ball, east: a.record.east, ..b.record }
}
