//! A stroke, from the moment that the button goes down until its last dab has come back.
//!
//! The render thread says where each touch of the pointer met the terrain, so dabs arrive a little later.

use crate::edits::pushed_m;
use crate::scene::Point;
use crate::scene::edits::{Brush, Stroke};
use crate::viewer::render_thread::Touch;
use crate::{Error, Result, Scene};
use egui::Pos2;
use std::time::{Duration, Instant};

/// In radii: the distance between dabs, and the widest gap that is filled with them. Past that, the pointer has gone over an edge.
const SPACING: f64 = 0.25;
const WIDEST_GAP: f64 = 6.0;
/// The pointer's way is touched this often, in points, and at most so many times in a frame.
const TOUCH_EVERY: f32 = 6.0;
const MOST_TOUCHES: f32 = 24.0;
/// A brush that is held still dabs again after this long.
pub const REPEAT: Duration = Duration::from_millis(120);

pub struct Stroking {
    brush: Stroke,
    /// Where it is among the scene's strokes, once it has a dab.
    index: Option<usize>,
    last_dab: Option<Touch>,
    last_touch: (Pos2, Instant),
    /// For each touch that has yet to come back, whether it dabs even where the last did.
    awaited: std::collections::VecDeque<bool>,
    pub is_held: bool,
}

impl Stroking {
    /// Its first touch is due there.
    pub fn begin(at: Pos2, brush: Stroke) -> Self {
        Self {
            brush,
            index: None,
            last_dab: None,
            last_touch: (at, Instant::now()),
            awaited: [true].into(),
            is_held: true,
        }
    }

    /// The touches that are due, now that the pointer is here. `is_shown` says that the picture has all earlier dabs.
    pub fn follow(&mut self, at: Pos2, is_shown: bool) -> Vec<Pos2> {
        let (from, since) = self.last_touch;
        let steps = (from.distance(at) / TOUCH_EVERY).floor().min(MOST_TOUCHES);
        let repeats =
            steps == 0.0 && self.awaited.is_empty() && is_shown && since.elapsed() >= REPEAT;
        let along = (1..=steps as u32).map(|step| from.lerp(at, step as f32 / steps));
        let due: Vec<_> = along.chain(repeats.then_some(at)).collect();
        self.awaited.extend(due.iter().map(|_| repeats));
        if !due.is_empty() {
            self.last_touch = (at, Instant::now());
        }
        due
    }

    /// Adds the dabs up to a touch. Past a limit, the scene is unchanged.
    pub fn take(&mut self, touch: Option<Touch>, scene: &mut Scene) -> Result<()> {
        let (repeats, Some(touch)) = (self.awaited.pop_front() == Some(true), touch) else {
            return Ok(());
        };
        let (from, brush) = (self.last_dab.unwrap_or(touch), &self.brush);
        // Rock that is pushed comes along the pointer's ray toward the eye, and would take a brush that is held still with it.
        let touch = match (repeats, self.last_dab, pushed_m(brush)) {
            (true, Some(last), Some(by_m)) => {
                Touch { position: last.position + last.normal * by_m, ..last }
            }
            _ => touch,
        };
        let gap = from.position.distance(touch.position) / brush.radius_m;
        let steps = if repeats || self.last_dab.is_none() || gap > WIDEST_GAP {
            1.0
        } else {
            (gap / SPACING).floor()
        };
        if steps == 0.0 {
            return Ok(());
        }
        let between = |step: u32| {
            let share = f64::from(step) / steps;
            let normal = from.normal.lerp(touch.normal, share).normalize_or(touch.normal);
            dab(
                Touch { position: from.position.lerp(touch.position, share), normal, ..touch },
                brush,
                scene.radius_m(),
            )
        };
        let mut edits = scene.edits.clone();
        // An undo may have taken it away.
        let index =
            self.index.filter(|index| index + 1 == edits.strokes.len()).unwrap_or_else(|| {
                edits.strokes.push(brush.clone().into());
                edits.strokes.len() - 1
            });
        edits.strokes[index].dabs.extend((1..=steps as u32).map(between));
        edits.check_stroke_totals().map_err(Error::Invalid)?;
        (scene.edits, self.index, self.last_dab) = (edits, Some(index), Some(touch));
        Ok(())
    }
}

/// With no more numbers than its brush needs.
fn dab(Touch { position, normal, mean_m }: Touch, brush: &Stroke, radius_m: f64) -> Point {
    let position = position + normal * mean_m * f64::from(brush.brush == Brush::Smooth);
    match brush.brush {
        Brush::Raise | Brush::Lower | Brush::Plants => Point::under(position),
        _ => Point::facing(position, normal, radius_m),
    }
}

#[test]
fn a_push_that_is_held_still_follows_the_rock_straight_out_of_the_wall() {
    let (mut scene, brush) = (Scene::default(), Stroke { brush: Brush::Push, ..Stroke::default() });
    let (mut stroking, wall) =
        (Stroking::begin(Pos2::ZERO, brush), glam::DVec3::X * scene.radius_m());
    for step in 0..5 {
        // The pointer's ray meets it ever farther north.
        let position = wall + glam::DVec3::new(0.0, 1.0, 4.0) * f64::from(step);
        stroking
            .take(Some(Touch { position, normal: glam::DVec3::Y, mean_m: 0.0 }), &mut scene)
            .unwrap();
        stroking.awaited.push_back(true);
    }
    // Four dabs of half an eighth of 20 m each.
    let last = scene.edits.strokes[0].dabs[4].up() * scene.radius_m();
    assert!(last.distance(wall + glam::DVec3::Y * 5.0) < 0.01, "{last}");
}
