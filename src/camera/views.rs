//! The named views, found by search for any seed or elevation file.

use super::cliff_search::{CliffSpot, find_cliff};
use super::heightfield::Heightfield;
use super::horizon_search::find_horizon;
use super::{View, Viewpoint};
use crate::scene::{Pose, choice};
use crate::sphere::{CHUNK_CELLS, ChunkId, Face};
use crate::terrain::{Detail, Grid};
use crate::{Place, Planet, Result};
use glam::{DVec2, DVec3};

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

impl Planet {
    /// Finds a named view.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn view(&mut self, name: NamedView) -> Result<View> {
        self.view_and_target(name).map(|(view, _)| self.at_time_of_day(view))
    }

    /// The place that a named view looks at.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn view_target(&mut self, name: NamedView) -> Result<Place> {
        self.view_and_target(name).map(|(_, target)| target)
    }

    /// A level camera `altitude_m` above the highest ground at a place.
    ///
    /// # Errors
    /// If a number is not finite or the pitch is past 90 degrees, or the GPU fails.
    pub fn view_above(
        &mut self,
        place: Place,
        altitude_m: f64,
        heading_deg: f64,
        pitch_deg: f64,
    ) -> Result<View> {
        let at = Some([place.lat_deg(), place.lon_deg()]);
        self.view_from(Viewpoint::Posed(Pose {
            at,
            altitude_m,
            heading_deg,
            pitch_deg,
            ..Pose::default()
        }))
    }

    pub(crate) fn view_and_target(&mut self, name: NamedView) -> Result<(View, Place)> {
        loop {
            if let Some(found) = self.found_views.get(name) {
                return Ok(found);
            }
            let found = self.search_views(name)?;
            self.found_views.add(found);
        }
    }

    /// The view of this name, and any other that the same search finds.
    fn search_views(&mut self, name: NamedView) -> Result<Vec<(NamedView, View, Place)>> {
        let only = |(view, target)| vec![(name, view, target)];
        Ok(match name {
            NamedView::Orbit => only(self.orbit_view()?),
            NamedView::Horizon => only(find_horizon(self)?),
            NamedView::Cliff | NamedView::Ground => {
                let mut spot = find_cliff(self)?;
                let (cliff, target) = (self.view_of_cliff(&spot), spot.ground.place(spot.target));
                let eye_height_m = 1.7 * self.surface.cliff_scale.max(0.1);
                spot.eye = self.clear_of_stones(&spot)?;
                spot.eye_altitude_m =
                    self.base_altitude_m(spot.ground.place(spot.eye))?.max(self.floor_m())
                        + eye_height_m;
                let top_m = spot.ground.highest_m(spot.target, 70.0 * self.surface.cliff_scale);
                let top_deg = (top_m - spot.eye_altitude_m)
                    .atan2(spot.eye.distance(spot.target))
                    .to_degrees();
                spot.pitch_deg = (top_deg - 22.0).clamp(6.0, 22.0);
                let ground = self.view_of_cliff(&spot);
                vec![(NamedView::Cliff, cliff, target), (NamedView::Ground, ground, target)]
            }
        })
    }

    /// Near the spot's open ground, where the least stands in the way.
    fn clear_of_stones(&mut self, spot: &CliffSpot) -> Result<DVec2> {
        let step_m = 0.6 * self.surface.cliff_scale;
        let near = Heightfield::new(self, spot.ground.place(spot.open_ground), 64, step_m)?;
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
        let choices = near
            .points(3)
            .filter(|at| at.length() < 18.0 * step_m)
            .map(|at| (in_the_way_m(at), at));
        Ok(spot.open_ground
            + choices.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::ZERO, |best| best.1))
    }

    /// The height of the ground without its displacement.
    pub(crate) fn base_altitude_m(&mut self, place: Place) -> Result<f64> {
        Ok(Heightfield::new(self, place, 2, 0.01)?.altitude_m(DVec2::ZERO))
    }

    pub(super) fn view_of_cliff(&self, spot: &CliffSpot) -> View {
        let (place, toward) = (spot.ground.place(spot.eye), spot.target - spot.eye);
        let heading_deg = spot.ground.heading_deg(spot.eye, toward);
        let radius_m = self.surface.radius_m + spot.eye_altitude_m;
        // Light that rakes the wall, from the side away from the camera, shows its relief best.
        let side = if spot.facing.perp_dot(toward) > 0.0 { 1.0 } else { -1.0 };
        let sunward = DVec2::from_angle(side * 0.78).rotate(spot.facing);
        let sun = place.frame().direction(spot.ground.heading_deg(spot.eye, sunward), 37.0);
        View { sun, ..View::new(place, radius_m, heading_deg, spot.pitch_deg) }
    }

    fn orbit_view(&mut self) -> Result<(View, Place)> {
        let below =
            self.region().map_or_else(|| self.side_with_land(), |region| Ok(region.centre))?;
        let view = View::new(below, self.orbit_radius_m(), 0.0, -90.0);
        Ok((View { sun: below.frame().direction(280.0, 46.0), ..view }, below))
    }

    fn side_with_land(&mut self) -> Result<Place> {
        let samples = self.survey_globe()?;
        let imbalance = |place: &Place| -> f64 {
            let (up, radius_m) = (place.up(), self.surface.radius_m);
            let vote = |position: &DVec3| {
                let (at, land) = (position.normalize(), position.length() > radius_m);
                // A cube's cells cover less of the sphere toward its corners.
                (f64::from(land) - 0.62)
                    * (at.dot(up) - 0.4).max(0.0)
                    * at.abs().max_element().powi(3)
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
    pub(super) fn orbit_radius_m(&self) -> f64 {
        self.surface.radius_m * 2.25
    }

    /// No named view goes below this altitude: the sea's, if there is one where they are.
    pub(super) fn floor_m(&self) -> f64 {
        self.floor_at_m(self.region().map_or(DVec3::X, |region| region.centre.up()))
    }

    pub(super) fn floor_at_m(&self, up: DVec3) -> f64 {
        if self.surface.has_sea_under(up) { 0.0 } else { -self.surface.radius_m }
    }

    /// The vertices of the six roots, on the base surface.
    fn survey_globe(&mut self) -> Result<Vec<DVec3>> {
        let cells = CHUNK_CELLS as usize;
        let grids = Face::ALL.map(|face| Grid::of_chunk(&self.surface, ChunkId::root(face)));
        let mut samples = Vec::new();
        self.generate_tiles(&grids, Detail::Base, |_, tile| {
            samples
                .extend((0..cells * cells).map(|cell| tile.position((cell % cells, cell / cells))));
        })?;
        Ok(samples)
    }
}
