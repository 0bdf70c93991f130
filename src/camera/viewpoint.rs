//! The ways to say where a camera should stand.

use super::cliff_search::Cliff;
use super::ground::{base_altitude_m, floor_at_m};
use super::sun::at_time_of_day;
use super::view::place_of;
use super::views::{FoundViews, with_clearing};
use super::{NamedView, View};
use crate::names::{find_name, same_name};
use crate::scene::{Camera, Datum, Pose};
use crate::terrain::{Terrain, cast_rays, ground_heights_m};
use crate::{Error, Place, Ray, Result, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    not(feature = "viewer"),
    expect(dead_code, reason = "only the viewer goes to the last two")
)]
pub enum Viewpoint {
    Named(NamedView),
    Posed(Pose),
    /// Another cliff than the named one, counted from 0.
    OtherCliff(usize),
    /// From the air, with a place in the middle of the picture.
    Toward(Place),
}

impl Viewpoint {
    pub fn of_camera(camera: &Camera) -> Self {
        camera.pose.0.at.map_or(Self::Named(NamedView::default()), |_| Self::Posed(camera.pose.0))
    }

    /// A bookmark or a named view; with no name, the scene's own camera, or else `cliff`.
    pub fn in_scene(scene: &Scene, name: Option<&str>) -> Result<Self> {
        let Some(name) = name else { return Ok(Self::of_camera(&scene.settings.camera)) };
        let marks =
            scene.bookmarks.iter().map(|mark| (mark.name.as_str(), Self::Posed(mark.pose.0)));
        let named =
            NamedView::ALL.iter().map(|&view| (NamedView::NAMES[view as usize], Self::Named(view)));
        let (names, all): (Vec<_>, Vec<_>) = marks.chain(named).unzip();
        let first = find_name("view", name, &names).map_err(Error::Invalid)?;
        // Of bookmarks whose names differ only in spelling, the one that is spelled so.
        let alike: Vec<_> =
            scene.bookmarks.iter().filter(|mark| same_name(&mark.name, name)).collect();
        let exact: Vec<_> = alike.iter().filter(|mark| mark.name == name).collect();
        match (alike.len(), &exact[..]) {
            (0 | 1, _) => Ok(all[first]),
            (_, [only]) => Ok(Self::Posed(only.pose.0)),
            _ => {
                let names: Vec<_> = alike.iter().map(|mark| format!("`{}`", mark.name)).collect();
                Err(Error::Invalid(format!(
                    "`{name}` could be any of the bookmarks {}; rename one",
                    names.join(", ")
                )))
            }
        }
    }

    pub fn view(self, terrain: &Terrain, found: &FoundViews) -> Result<View> {
        let view = match self {
            Self::Named(name) => found.view(terrain, name)?,
            Self::Posed(mut pose) => {
                if pose.above == Datum::Ground {
                    pose.altitude_m += ground_heights_m(terrain, &[place_of(&pose)?])?[0];
                }
                View::posed(&pose, terrain.surface.radius_m)?
            }
            Self::OtherCliff(number) => Cliff::find_other(terrain, number)
                .map(|cliff| with_clearing(cliff.view(), cliff.target()))?,
            Self::Toward(place) => {
                let ground_m =
                    base_altitude_m(terrain, place)?.max(floor_at_m(terrain, place.up()));
                let view = View::new(place, terrain.surface.radius_m + ground_m, 0.0, -40.0);
                let eye = view.eye - view.forward * 2500.0 * terrain.surface.cliff_scale;
                View { eye, ..view }
            }
        };
        Ok(at_time_of_day(&terrain.surface.scene, view))
    }

    /// The place in the middle of its picture, or under its eye if that is sky.
    pub fn target(self, terrain: &Terrain, found: &FoundViews) -> Result<Place> {
        if let Self::Named(name) = self {
            return Ok(found.view_and_target(terrain, name)?.1);
        }
        let view = self.view(terrain, found)?;
        let hit = cast_rays(terrain, &[Ray { origin: view.eye, direction: view.forward }])?
            .pop()
            .flatten();
        Ok(Place::under(hit.map_or(view.eye, |hit| hit.position)))
    }
}
