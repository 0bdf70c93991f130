//! The built-in flights.

use super::ground::view_floor_m;
use super::heightfield::Heightfield;
use super::sun::at_time_of_day;
use super::views::{FoundViews, orbit_radius_m};
use super::{NamedView, View};
use crate::names::choice;
use crate::terrain::Terrain;
use crate::{Error, Place, Result};
use glam::{DQuat, DVec2};

pub const MAX_FRAMES: usize = 100_000;
pub const USUAL_FPS: u32 = 60;
/// 300 m/s at 60 frames a second.
const SKIM_STEP_M: f64 = 5.0;
const SKIM_HEIGHT_M: f64 = 50.0;
/// The skim clears the highest ground this far around, which is past the default displacement.
const SKIM_CLEARANCE_M: f64 = 40.0;
/// Frames that the skim takes to climb to a wall's top, and to sink again.
const SKIM_EASE_FRAMES: usize = 40;

choice! {
    /// A camera path that every planet has.
    pub enum Flight: "path" {
        /// From orbit to the `cliff` view, losing the same share of its height each frame.
        #[default]
        Descent = "descent",
        /// Along the cliffs at 300 m/s, 50 m over the ground.
        Skim = "skim",
        /// Jumps between the four named views, staying at each for a quarter of the frames.
        Teleport = "teleport",
        /// Through a forest at 12 m/s, rising from among the trunks to over the crowns.
        Forest = "forest",
    }
}

pub(super) fn check_frames(frames: usize) -> Result<()> {
    if !(1..=MAX_FRAMES).contains(&frames) {
        return Err(Error::Invalid(format!("a flight has 1 to {MAX_FRAMES} frames, not {frames}")));
    }
    Ok(())
}

/// Gives each view its frame's time.
pub fn at_60_a_second(views: Vec<View>) -> Vec<View> {
    (0..)
        .zip(views)
        .map(|(frame, view)| View { time_s: f64::from(frame) / f64::from(USUAL_FPS), ..view })
        .collect()
}

impl Flight {
    /// One view for each frame.
    pub(crate) fn views(
        self,
        terrain: &Terrain,
        found: &FoundViews,
        frames: usize,
    ) -> Result<Vec<View>> {
        check_frames(frames)?;
        let views = match self {
            Flight::Descent => descent(terrain, found.view(terrain, NamedView::Cliff)?, frames),
            Flight::Skim => {
                skim(terrain, found.view_and_target(terrain, NamedView::Cliff)?, frames)
            }
            Flight::Forest => super::forest::flight(terrain, frames),
            Flight::Teleport => {
                let stops =
                    [NamedView::Orbit, NamedView::Cliff, NamedView::Horizon, NamedView::Ground];
                let views = stops
                    .iter()
                    .map(|&name| found.view(terrain, name))
                    .collect::<Result<Vec<_>>>()?;
                Ok((0..frames).map(|frame| views[frame * views.len() / frames]).collect())
            }
        };
        Ok(at_60_a_second(
            views?.into_iter().map(|view| at_time_of_day(&terrain.surface.scene, view)).collect(),
        ))
    }
}

fn descent(terrain: &Terrain, end: View, frames: usize) -> Result<Vec<View>> {
    let (place, (heading_deg, end_pitch_deg)) =
        (Place::under(end.eye), end.heading_and_pitch_deg());
    let last_stretch_m = 40.0 * terrain.surface.cliff_scale;
    let growth = (orbit_radius_m(terrain) - end.eye.length()) / last_stretch_m + 1.0;
    let view = |frame: usize| {
        let left = (frames - 1 - frame) as f64 / (frames - 1).max(1) as f64;
        let radius_m = end.eye.length() + last_stretch_m * (growth.powf(left) - 1.0);
        let pitch_deg = end_pitch_deg - (90.0 + end_pitch_deg) * left;
        View {
            sun: end.sun,
            clearing: end.clearing,
            ..View::new(place, radius_m, heading_deg, pitch_deg)
        }
    };
    Ok((0..frames).map(view).collect())
}

/// A great circle through the `cliff` view's eye, along its wall.
fn skim(terrain: &Terrain, (middle, target): (View, Place), frames: usize) -> Result<Vec<View>> {
    let (scale, radius_m) = (terrain.surface.cliff_scale, terrain.surface.radius_m);
    let uphill =
        Heightfield::new(terrain, target, 2, 4.0 * SKIM_CLEARANCE_M * scale)?.gradient(DVec2::ZERO);
    let frame = Place::under(middle.eye).frame();
    let along = (target.axes() * uphill.perp().extend(0.0)).normalize_or(middle.forward);
    let axis = frame.up.cross(along * along.dot(middle.forward).signum()).normalize();
    let turn = |index: usize| {
        let travelled_m = (index as f64 - frames as f64 / 2.0) * SKIM_STEP_M * scale;
        DQuat::from_axis_angle(axis, travelled_m / radius_m)
    };

    // One sample of the ground serves eight frames.
    let mut floors_m = Vec::new();
    for index in (0..frames).step_by(8) {
        let reach_m = (SKIM_CLEARANCE_M + 4.0 * SKIM_STEP_M) * scale;
        let ground =
            Heightfield::new(terrain, Place::under(turn(index + 4) * frame.up), 16, reach_m / 8.0)?;
        floors_m.extend([ground.highest_m(DVec2::ZERO, reach_m).max(view_floor_m(terrain)); 8]);
    }
    // The mean of nearby maxima is smooth, and never below the floor itself.
    let near = |index: usize| {
        index.saturating_sub(SKIM_EASE_FRAMES / 2)..frames.min(index + SKIM_EASE_FRAMES / 2 + 1)
    };
    let ceilings_m: Vec<f64> =
        (0..frames).map(|n| floors_m[near(n)].iter().copied().fold(f64::MIN, f64::max)).collect();
    let view = |index: usize| {
        let floor_m = ceilings_m[near(index)].iter().sum::<f64>() / near(index).len() as f64;
        let place = Place::under(turn(index) * frame.up);
        let heading_deg = place.frame().heading_deg(axis.cross(place.up()));
        let view = View::new(place, radius_m + floor_m + SKIM_HEIGHT_M * scale, heading_deg, -8.0);
        View { sun: turn(index) * middle.sun, clearing: middle.clearing, ..view }
    };
    Ok((0..frames).map(view).collect())
}
