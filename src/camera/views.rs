//! The named views, found by search for any seed or elevation file.

use super::View;
use super::cliff_search::Cliff;
use super::horizon_search::find_horizon;
use super::sun::at_time_of_day;
use crate::names::choice;
use crate::sphere::{CHUNK_CELLS, ChunkId, Face};
use crate::sync::lock;
use crate::terrain::Terrain;
use crate::terrain::{Detail, Grid};
use crate::{Place, Result};
use glam::DVec3;
use std::sync::{Arc, Mutex};

choice! {
    /// A view that every planet has. It is the same under every technique, and goes to the last
    /// elevation file if that is regional.
    pub enum NamedView: "view" {
        /// The whole planet, north up, from a side with more land than sea.
        Orbit = "orbit",
        /// The most rugged country, from the air.
        Horizon = "horizon",
        /// A sunlit wall, with an overhang in profile.
        #[default]
        Cliff = "cliff",
        /// That wall from eye height.
        Ground = "ground",
    }
}

/// The named views found so far on one terrain, since a search takes a while. Clones share them.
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
            lock(&self.0).extend(found.into_iter().map(|(name, view, target)| {
                (
                    name,
                    if name == NamedView::Orbit { view } else { with_clearing(view, target) },
                    target,
                )
            }));
        }
    }

    pub fn has_all(&self) -> bool {
        NamedView::ALL.iter().all(|&name| self.get(name).is_some())
    }

    fn get(&self, name: NamedView) -> Option<(View, Place)> {
        lock(&self.0).iter().find(|found| found.0 == name).map(|&(_, view, target)| (view, target))
    }
}

/// To the point of its line of sight that is as far away as the target is on the map.
pub(super) fn with_clearing(view: View, target: Place) -> View {
    let distance_m = (target.up() * view.eye.length()).distance(view.eye);
    View { clearing: Some([view.eye, view.eye + view.forward.normalize() * distance_m]), ..view }
}

/// The view of this name, and any other that the same search finds.
fn search_views(terrain: &Terrain, name: NamedView) -> Result<Vec<(NamedView, View, Place)>> {
    let only = |(view, target)| vec![(name, view, target)];
    Ok(match name {
        NamedView::Orbit => only(orbit_view(terrain)?),
        NamedView::Horizon => only(find_horizon(terrain)?),
        NamedView::Cliff | NamedView::Ground => {
            let cliff = Cliff::find(terrain)?;
            let views =
                [(NamedView::Cliff, cliff.view()), (NamedView::Ground, cliff.view_on_foot()?)];
            views.map(|(name, view)| (name, view, cliff.target())).to_vec()
        }
    })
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
