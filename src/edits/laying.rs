//! Lays drafts on the ground: each kind on what the kinds before it have made of that.
//!
//! One is probed again only if the ground near it has changed, and comes out as it would from nothing.

use super::changes::Changes;
use super::set::EditSet;
use super::shape::{Draft, Shape};
use crate::Result;
use glam::DVec3;
use rayon::prelude::*;
use std::sync::Arc;

/// The terrain that edits are laid on.
pub trait Ground {
    /// Under these edits, the altitude of the undisplaced ground or of the water at points of the sphere. Blocks.
    fn levels_m(&mut self, edits: EditSet, points: &[DVec3]) -> Result<Vec<f64>>;
}

#[derive(Clone)]
pub struct Built {
    draft: Arc<Draft>,
    pub shape: Option<Arc<Shape>>,
}

impl Built {
    pub fn new(draft: Draft) -> Self {
        Self { draft: Arc::new(draft), shape: None }
    }

    /// `moved` says where the ground may differ from what it was laid on, or with `None` that all of it may.
    fn is_due(&self, moved: Option<&Changes>) -> bool {
        let is_moved =
            |shape: &Arc<Shape>| moved.is_none_or(|moved| moved.move_ground_under(shape));
        self.shape.as_ref().is_none_or(|shape| !self.draft.probes.is_empty() && is_moved(shape))
    }

    /// Before it has been laid, as on level ground.
    fn outline(&self) -> Arc<Shape> {
        self.shape.clone().unwrap_or_else(|| Arc::new((self.draft.finish)(&[])))
    }
}

#[derive(Default)]
pub struct Drafts {
    pub regions: Vec<Built>,
    pub cliffs: Vec<Built>,
    pub strokes: Vec<Arc<Shape>>,
    pub roads: Vec<Built>,
}

impl Drafts {
    /// `old` is what these were taken over from, if that lay on the same ground.
    pub fn lay_on(&mut self, ground: &mut impl Ground, old: Option<&EditSet>) -> Result<EditSet> {
        let [regions, cliffs] = [&self.regions, &self.cliffs]
            .map(|list| Vec::from_iter(list.iter().map(Built::outline)));
        let moved = |now: &[Arc<Shape>], with_cliffs| {
            old.map(|old| Changes::among(old.drawn(with_cliffs), now))
        };
        self.lay_regions(ground, &regions, moved(&regions, false).as_ref())?;
        let regions = shapes(&self.regions);
        self.lay_cliffs(
            ground,
            &regions,
            &cliffs,
            moved(&[&regions[..], &cliffs].concat(), true).as_ref(),
        )?;

        let set = |roads: &[Built]| {
            EditSet::new(
                [regions.clone(), shapes(&self.cliffs), self.strokes.clone(), shapes(roads)],
                old,
            )
        };
        let unpaved = set(&self.roads);
        let moved = old.map(|old| Changes::between(old, &unpaved));
        let due = due(&self.roads, moved.as_ref());
        if due.is_empty() {
            return Ok(unpaved);
        }
        let mut roads = self.roads.clone();
        finish(&mut roads, &due, (ground, || set(&[])), |_, _| {})?;
        let paved = set(&roads);
        self.roads = roads;
        Ok(paved)
    }

    /// Those that lie on earlier ones wait for them, in turn. `outlines` has a shape for each.
    fn lay_regions(
        &mut self,
        ground: &mut impl Ground,
        outlines: &[Arc<Shape>],
        moved: Option<&Changes>,
    ) -> Result<()> {
        let (mut alone, mut stacked) = (Vec::new(), Vec::new());
        for (index, region) in self.regions.iter().enumerate() {
            let probed = outlines[index].ball;
            let is_under =
                |earlier: &Arc<Shape>| earlier.changes_heights() && earlier.ball.touches(&probed);
            // One that is laid anew may move the next.
            let is_moved = || {
                moved.is_none_or(|moved| moved.are_near(&probed, 0.0, 0.0))
                    || alone.iter().chain(&stacked).any(|&earlier| is_under(&outlines[earlier]))
            };
            let probes = !region.draft.probes.is_empty();
            if region.shape.is_none() || probes && is_moved() {
                let waits = probes && outlines[..index].iter().any(is_under);
                if waits { &mut stacked } else { &mut alone }.push(index);
            }
        }
        finish(&mut self.regions, &alone, (ground, EditSet::default), |_, _| {})?;
        for index in stacked {
            let under = EditSet::of_regions(shapes(&self.regions[..index]));
            finish(&mut self.regions, &[index], (ground, || under), |_, _| {})?;
        }
        Ok(())
    }

    /// To a cliff, the wall of another is ground of no known height.
    fn lay_cliffs(
        &mut self,
        ground: &mut impl Ground,
        regions: &[Arc<Shape>],
        outlines: &[Arc<Shape>],
        moved: Option<&Changes>,
    ) -> Result<()> {
        let drafts = Vec::from_iter(self.cliffs.iter().map(|one| Arc::clone(&one.draft)));
        let mark_walls = |index: usize, levels_m: &mut [f64]| {
            let others = outlines.iter().enumerate().filter(|(other, shape)| {
                *other != index && shape.ball.touches(&outlines[index].ball)
            });
            for (_, other) in others {
                let walled = drafts[index]
                    .probes
                    .iter()
                    .zip(&mut *levels_m)
                    .filter(|(probe, _)| super::cliff::has_wall_at(other, **probe));
                walled.for_each(|(_, level_m)| *level_m = f64::NAN);
            }
        };
        let due = due(&self.cliffs, moved);
        finish(
            &mut self.cliffs,
            &due,
            (ground, || EditSet::of_regions(regions.to_vec())),
            mark_walls,
        )
    }
}

fn shapes(list: &[Built]) -> Vec<Arc<Shape>> {
    list.iter().filter_map(|one| one.shape.clone()).collect()
}

fn due(list: &[Built], moved: Option<&Changes>) -> Vec<usize> {
    (0..list.len()).filter(|&index| list[index].is_due(moved)).collect()
}

/// Probes the ground, under some edits, for all that are due at once. `amend` may change what was found for each.
fn finish(
    list: &mut [Built],
    due: &[usize],
    (ground, under): (&mut impl Ground, impl FnOnce() -> EditSet),
    amend: impl Fn(usize, &mut [f64]) + Sync,
) -> Result<()> {
    let probes: Vec<_> = due.iter().flat_map(|&index| &list[index].draft.probes).copied().collect();
    let mut levels_m =
        if probes.is_empty() { Vec::new() } else { ground.levels_m(under(), &probes)? };
    let mut rest = &mut levels_m[..];
    let own = |&index: &usize| {
        (index, rest.split_off_mut(..list[index].draft.probes.len()).unwrap_or_default())
    };
    let finished = |(index, levels_m): (usize, &mut [f64])| {
        amend(index, levels_m);
        (index, (list[index].draft.finish)(levels_m))
    };
    let all: Vec<_> = Vec::from_iter(due.iter().map(own)).into_par_iter().map(finished).collect();
    all.into_iter().for_each(|(index, shape)| list[index].shape = Some(Arc::new(shape)));
    Ok(())
}
