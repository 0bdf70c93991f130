//! Where two sets of edits may give different ground.

use super::ball::Ball;
use super::reach::{Chunk, Holds, Reach};
use super::set::EditSet;
use super::shape::{BLOCK, Shape};
use std::sync::Arc;

/// With more changes, looking at each would take longer than generating all that lies among them.
const MOST_CHANGES: usize = 256;
/// A guide's cells are at least this share of a mesh's spacing.
const LEAST_GUIDE_CELL: f64 = 0.7;

#[derive(Default)]
pub struct Changes(Vec<Change>);

struct Change {
    reach: Reach,
    shape: Arc<Shape>,
    /// Whether it moves ground that rock is kept clear of.
    is_in_the_way: bool,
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
        changes.add_strokes([old, new].map(|set| &set.shapes[set.strokes.clone()]));
        for one in changes.0.iter_mut().take(MOST_CHANGES).filter(|one| one.moves_ground()) {
            one.is_in_the_way = one.shape.is_deep() || new.is_deep_near(one.reach.ball);
        }
        changes
    }

    /// Each stroke acts on what the earlier ones have left, so all count from the first that differs.
    fn add_strokes(&mut self, [old, new]: [&[Arc<Shape>]; 2]) {
        let kept = old.iter().zip(new).take_while(|(old, new)| same(old, new)).count();
        let kept_dabs = old.get(kept).zip(new.get(kept)).filter(|(old, new)| act_alike(old, new));
        let kept_dabs = kept_dabs.map_or(0, |(old, new)| {
            old.points.iter().zip(&new.points).take_while(|(a, b)| a == b).count()
        });
        for (index, stroke) in [old, new].into_iter().flat_map(|all| all[kept..].iter().enumerate())
        {
            let dabs = stroke.points[if index == 0 { kept_dabs } else { 0 }..].iter();
            let reaches = dabs.flat_map(|dab| Reach::of_dab(stroke, dab));
            self.0.extend(reaches.map(|reach| Change::new(reach, stroke)));
        }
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
        let mut add = |ball| self.0.push(Change::new(Reach::of_columns(ball), shape));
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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Holds them all, on a sphere.
    pub fn bounds(&self, radius_m: f64) -> Ball {
        let widest_m = self.0.iter().map(|one| one.reach.ball.radius_m).fold(0.0, f64::max);
        Ball::around(self.0.iter().map(|one| one.reach.ball.centre.normalize() * radius_m))
            .grown(widest_m)
    }

    /// Whether the undisplaced ground may differ within a shape's reach.
    pub(super) fn move_ground_under(&self, shape: &Shape) -> bool {
        self.0.iter().filter(|one| one.moves_ground()).any(|one| {
            shape.ball.touches(&one.reach.ball) && shape.blocks_near(&one.reach.ball).is_some()
        })
    }

    /// Whether a mesh with this spacing may differ within `margin_m` of a ball on the sphere.
    pub fn are_near(&self, ball: &Ball, spacing_m: f64, margin_m: f64) -> bool {
        let flat =
            |own: Ball| Ball { centre: own.centre.normalize() * ball.centre.length(), ..own };
        self.0.iter().any(|one| {
            one.shape.shows_at(spacing_m) && flat(one.reach.ball).grown(margin_m).touches(ball)
        })
    }

    /// Whether a chunk may differ. Its rock goes by the ground up to `guide_m` away, where an edit of `new` covers it.
    pub fn touch(&self, [old, new]: [&EditSet; 2], chunk: &Chunk, guide_m: f64) -> bool {
        let is_met = |Change { reach, shape, .. }: &Change| {
            let ball = reach.ball.grown(shape.margin_m(chunk.spacing_m));
            Reach { ball, ..*reach }.meets(chunk) && shape.shows_at(chunk.spacing_m)
        };
        let is_guided = |change: &Change| {
            change.moves_ground()
                && change.shape.shows_at(LEAST_GUIDE_CELL * chunk.spacing_m)
                && change.reach.ball.grown(guide_m).touches(&chunk.ball)
        };
        let in_the_way = || {
            let moved = self.0.iter().filter(|one| one.is_in_the_way).map(|one| &one.reach.ball);
            moved.filter(|ball| chunk.may_reach(ball))
        };
        self.0.len() > MOST_CHANGES
            || self.0.iter().any(is_met)
            || in_the_way().any(|ball| chunk.has_rock_over(ball))
            || in_the_way().next().is_some() && old.sculpts(chunk)
            || self.0.iter().any(is_guided) && new.reshapes(chunk)
    }
}

impl Change {
    fn new(reach: Reach, shape: &Arc<Shape>) -> Self {
        Self { reach, shape: Arc::clone(shape), is_in_the_way: false }
    }

    fn moves_ground(&self) -> bool {
        self.reach.holds == Holds::Columns && self.shape.changes_heights()
    }
}

/// Whether they differ only in their points.
fn act_alike(a: &Shape, b: &Shape) -> bool {
    a.revision == b.revision
        && a.record == super::shared::Edit { ball: a.record.ball, east: a.record.east, ..b.record }
}
