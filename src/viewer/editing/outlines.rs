//! The lines of the regions, cliffs and roads near the camera, laid on the ground.

use super::drawn::{Drawn, DrawnId};
use crate::edits::Line;
use crate::scene::edits::Edits;
use crate::viewer::render_thread::Frame;
use glam::DVec3;

/// Besides the selected one.
const NEAREST: usize = 24;
const STEPS: u32 = 96;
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
        let outline = |(_, id, mut drawn): (f64, DrawnId, Drawn)| {
            let ups = if Some(id) == selected { drawn.line().ups() } else { Vec::new() };
            let points = ups.into_iter().map(|up| up * scene.radius_m()).collect();
            Outline { id, line: line_of(&mut drawn, scene.radius_m()), points }
        };
        let asked = self.asked.insert(all.into_iter().take(NEAREST + 1).map(outline).collect());
        Some(asked.iter().flat_map(|one| one.line.iter().chain(&one.points)).copied().collect())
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
