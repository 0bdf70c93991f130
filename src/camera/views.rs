//! The named views, found by search for any seed or elevation file.

use super::View;
use super::cliff_search::{CliffSpot, find_cliff};
use super::ground::{base_altitude_m, view_floor_m};
use super::heightfield::Heightfield;
use super::horizon_search::find_horizon;
use super::sun::at_time_of_day;
use crate::names::choice;
use crate::sphere::{CHUNK_CELLS, ChunkId, Face};
use crate::sync::lock;
use crate::terrain::Terrain;
use crate::terrain::{Detail, Grid};
use crate::{Place, Result};
use glam::{DVec2, DVec3};
use std::sync::{Arc, Mutex};

choice! {
    /// A view that every planet has. It is the same under every technique, and goes to the last
    /// elevation file if that is regional.
    pub enum NamedView: "view" {
        /// The whole planet, north up, from a side with more land than sea.
        Orbit = "orbit",
        /// The most rugged country, from the air.
        Horizon = "horizon",
        /// A sunlit wall, partly in profile against the sky.
        #[default]
        Cliff = "cliff",
        /// That wall from eye height.
        Ground = "ground",
    }
}

/// The named views found so far on one base surface, since a search takes a while. Clones share them.
#[derive(Clone, Default)]
pub struct FoundViews(Arc<Mutex<Vec<(NamedView, View, Place)>>>);

impl FoundViews {
    /// A named view, under the scene's own sun if it has one.
    pub fn view(&self, terrain: &Terrain, name: NamedView) -> Result<View> {
        self.view_and_target(terrain, name)
            .map(|(view, _)| at_time_of_day(&terrain.surface.scene, view))
    }

    /// A named view and the place that it looks at. Blocks, unless it has been found before.
    pub fn view_and_target(&self, terrain: &Terrain, name: NamedView) -> Result<(View, Place)> {
        loop {
            if let Some(found) = self.get(name) {
                return Ok(found);
            }
            let found = search_views(terrain, name)?;
            lock(&self.0).extend(found);
        }
    }

    pub fn has_all(&self) -> bool {
        NamedView::ALL.iter().all(|&name| self.get(name).is_some())
    }

    fn get(&self, name: NamedView) -> Option<(View, Place)> {
        lock(&self.0).iter().find(|found| found.0 == name).map(|&(_, view, target)| (view, target))
    }
}

/// The view of this name, and any other that the same search finds.
fn search_views(terrain: &Terrain, name: NamedView) -> Result<Vec<(NamedView, View, Place)>> {
    let only = |(view, target)| vec![(name, view, target)];
    Ok(match name {
        NamedView::Orbit => only(orbit_view(terrain)?),
        NamedView::Horizon => only(find_horizon(terrain)?),
        NamedView::Cliff | NamedView::Ground => {
            let mut spot = find_cliff(terrain)?;
            let (cliff, target) = (view_of_cliff(terrain, &spot), spot.ground.place(spot.target));
            let eye_height_m = 1.7 * terrain.surface.cliff_scale.max(0.1);
            spot.eye = clear_of_stones(terrain, &spot)?;
            spot.eye_altitude_m = base_altitude_m(terrain, spot.ground.place(spot.eye))?
                .max(view_floor_m(terrain))
                + eye_height_m;
            let top_m = spot.ground.highest_m(spot.target, 70.0 * terrain.surface.cliff_scale);
            let top_deg =
                (top_m - spot.eye_altitude_m).atan2(spot.eye.distance(spot.target)).to_degrees();
            spot.pitch_deg = (top_deg - 22.0).clamp(6.0, 22.0);
            let ground = view_of_cliff(terrain, &spot);
            vec![(NamedView::Cliff, cliff, target), (NamedView::Ground, ground, target)]
        }
    })
}

/// Near the spot's open ground, where the least stands in the way.
fn clear_of_stones(terrain: &Terrain, spot: &CliffSpot) -> Result<DVec2> {
    let step_m = 0.6 * terrain.surface.cliff_scale;
    let near = Heightfield::new(terrain, spot.ground.place(spot.open_ground), 64, step_m)?;
    let forward = (spot.target - spot.open_ground).normalize_or(DVec2::Y);
    let in_the_way_m = |at: DVec2| {
        let ahead = (1..12).flat_map(|far| (-2..=2).map(move |side| (far, side)));
        let point = |(far, side)| {
            at + (forward + forward.perp() * 0.4 * f64::from(side)) * step_m * f64::from(far)
        };
        let highest_m = ahead.map(|step| near.altitude_m(point(step))).fold(f64::MIN, f64::max);
        // Nor does it stand on a boulder.
        highest_m - near.lowest_m(at, 3.0 * step_m)
    };
    let choices =
        near.points(3).filter(|at| at.length() < 18.0 * step_m).map(|at| (in_the_way_m(at), at));
    Ok(spot.open_ground
        + choices.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::ZERO, |best| best.1))
}

pub fn view_of_cliff(terrain: &Terrain, spot: &CliffSpot) -> View {
    let (place, toward) = (spot.ground.place(spot.eye), spot.target - spot.eye);
    let heading_deg = spot.ground.heading_deg(spot.eye, toward);
    let radius_m = terrain.surface.radius_m + spot.eye_altitude_m;
    // Light that rakes the wall, from the side away from the camera, shows its relief best.
    let side = if spot.facing.perp_dot(toward) > 0.0 { 1.0 } else { -1.0 };
    let sunward = DVec2::from_angle(side * 0.78).rotate(spot.facing);
    let sun = place.frame().direction(spot.ground.heading_deg(spot.eye, sunward), 37.0);
    View { sun, ..View::new(place, radius_m, heading_deg, spot.pitch_deg) }
}

fn orbit_view(terrain: &Terrain) -> Result<(View, Place)> {
    let below = terrain
        .surface
        .region()
        .map_or_else(|| side_with_land(terrain), |region| Ok(region.centre))?;
    let view = View::new(below, orbit_radius_m(terrain), 0.0, -90.0);
    Ok((View { sun: below.frame().direction(280.0, 46.0), ..view }, below))
}

fn side_with_land(terrain: &Terrain) -> Result<Place> {
    let samples = sample_globe(terrain)?;
    let imbalance = |place: &Place| -> f64 {
        let (up, radius_m) = (place.up(), terrain.surface.radius_m);
        let vote = |position: &DVec3| {
            let (at, land) = (position.normalize(), position.length() > radius_m);
            // A cube's cells cover less of the sphere toward its corners.
            (f64::from(land) - 0.62) * (at.dot(up) - 0.4).max(0.0) * at.abs().max_element().powi(3)
        };
        samples.iter().map(vote).sum::<f64>().abs()
    };
    let mut best = Place::new(20.0, 0.0)?;
    for step in 0..48 {
        let place = Place::new([20.0, -20.0][step / 24], (step % 24) as f64 * 15.0 - 180.0)?;
        best = if imbalance(&place) < imbalance(&best) { place } else { best };
    }
    Ok(best)
}

/// From here the planet fills most of a 60 degree view.
pub fn orbit_radius_m(terrain: &Terrain) -> f64 {
    terrain.surface.radius_m * 2.25
}

/// The vertices of the six roots, on the base surface.
fn sample_globe(terrain: &Terrain) -> Result<Vec<DVec3>> {
    let cells = CHUNK_CELLS as usize;
    let grids = Face::ALL.map(|face| Grid::of_chunk(&terrain.surface, ChunkId::root(face)));
    let mut samples = Vec::new();
    terrain.generate_grids(&grids, Detail::Base, |_, tile| {
        samples.extend((0..cells * cells).map(|cell| tile.position((cell % cells, cell / cells))));
    })?;
    Ok(samples)
}
