//! The lines of the regions, cliffs and roads near the camera, laid on the ground.

use super::drawn::{Drawn, DrawnId};
use crate::edits::Line;
use crate::scene::edits::Edits;
use crate::viewer::render_thread::Frame;
use glam::DVec3;

/// Besides the selected one.
const NEAREST: usize = 24;
const STEPS: u32 = 96;
/// A cliff's line is as high as the ground this many of its heights before it. On its own wall it would leap about.
const BEFORE_WALL: f64 = 0.7;
/// They are chosen again once the eye has gone this many times its height over the ground.
const STALE_CLEARANCES: f64 = 2.0;

pub struct Outline {
    pub id: DrawnId,
    pub line: Vec<DVec3>,
    /// Of the selected one: where its own points are.
    pub points: Vec<DVec3>,
}

#[derive(Default)]
pub struct Outlines {
    pub shown: Vec<Outline>,
    /// Those that wait for their altitudes, on the sphere.
    asked: Option<Vec<Outline>>,
    made_for: Option<(Edits, Option<DrawnId>, DVec3)>,
}

impl Outlines {
    /// The points of the sphere whose altitudes it needs, if what is on screen has changed.
    pub fn follow(&mut self, frame: &Frame, selected: Option<DrawnId>) -> Option<Vec<DVec3>> {
        let (scene, eye) = (frame.planet.scene(), frame.view.eye);
        let is_current = |(edits, was, from): &(Edits, _, DVec3)| {
            (edits, was) == (&scene.edits, &selected)
                && from.distance(eye) < STALE_CLEARANCES * frame.clearance_m
        };
        if self.asked.is_some() || self.made_for.as_ref().is_some_and(is_current) {
            return None;
        }
        self.made_for = Some((scene.edits.clone(), selected, eye));
        let with_distance = |id: DrawnId| {
            let drawn = id.get(&scene.edits)?;
            let apart = drawn
                .line()
                .ups()
                .into_iter()
                .map(|up| up.distance(eye.normalize()))
                .reduce(f64::min)?;
            Some((if Some(id) == selected { -1.0 } else { apart }, id, drawn))
        };
        let mut all: Vec<_> = DrawnId::all(&scene.edits).filter_map(with_distance).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut asked, mut probes) = (Vec::new(), Vec::new());
        for (_, id, mut drawn) in all.into_iter().take(NEAREST + 1) {
            let ups = if Some(id) == selected { drawn.line().ups() } else { Vec::new() };
            let points: Vec<_> = ups.into_iter().map(|up| up * scene.radius_m()).collect();
            let line = line_of(&mut drawn, scene.radius_m());
            let before_m =
                if let Drawn::Cliff(cliff) = &drawn { BEFORE_WALL * cliff.height_m } else { 0.0 };
            probes.extend(on_the_right(&line, before_m).chain(on_the_right(&points, before_m)));
            asked.push(Outline { id, line, points });
        }
        self.asked = Some(asked);
        Some(probes)
    }

    pub fn take(&mut self, altitudes_m: Vec<f64>) {
        let Some(mut asked) = self.asked.take() else { return };
        let points = asked.iter_mut().flat_map(|one| one.line.iter_mut().chain(&mut one.points));
        points.zip(altitudes_m).for_each(|(point, m)| *point += point.normalize() * m);
        self.shown = asked;
    }
}

fn line_of(drawn: &mut Drawn, radius_m: f64) -> Vec<DVec3> {
    let line = drawn.line();
    let [(_, only)] = line.points[..] else {
        let whole = Line::straight(&line, radius_m);
        let step_m = whole.length_m() / f64::from(STEPS);
        let steps = |pair: &[DVec3]| {
            let ([from, to], count) =
                ([pair[0], pair[1]], (pair[0].distance(pair[1]) / step_m).ceil());
            (0..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
        };
        return whole
            .points
            .windows(2)
            .flat_map(steps)
            .chain(whole.points.last().copied())
            .collect();
    };
    let (turn, up) = (drawn.disc_radius_m().map_or(0.0, |m| *m / radius_m), only.up());
    let east = only.place().map_or(DVec3::X, |place| place.frame().east);
    let on_rim = |step: u32| {
        let way = east.rotate_axis(up, std::f64::consts::TAU * f64::from(step) / f64::from(STEPS));
        (up * turn.cos() + way * turn.sin()) * radius_m
    };
    (0..=STEPS).map(on_rim).collect()
}

/// Each point of a line, moved aside on the sphere.
fn on_the_right(line: &[DVec3], by_m: f64) -> impl Iterator<Item = DVec3> {
    (0..line.len()).map(move |index| {
        let along = line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)];
        let moved = line[index] + along.cross(line[index]).normalize_or_zero() * by_m;
        moved.normalize() * line[index].length()
    })
}
