//! The ways to say where a camera should stand.

use super::cliff_search::find_other_cliff;
use super::{NamedView, View};
use crate::scene::{Camera, Datum, Pose, find_name, same_name};
use crate::{Error, Place, Planet, Ray, Result, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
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
}

impl Planet {
    pub(crate) fn view_from(&mut self, viewpoint: Viewpoint) -> Result<View> {
        let view = match viewpoint {
            Viewpoint::Named(name) => self.view(name)?,
            Viewpoint::Posed(mut pose) => {
                if pose.above == Datum::Ground {
                    pose.altitude_m += self.ground_heights_m(&[place_of(&pose)?])?[0];
                }
                View::posed(&pose, self.surface.radius_m)?
            }
            Viewpoint::OtherCliff(number) => {
                let spot = find_other_cliff(self, number)?;
                self.view_of_cliff(&spot)
            }
            Viewpoint::Toward(place) => {
                let ground_m = self.base_altitude_m(place)?.max(self.floor_at_m(place.up()));
                let view = View::new(place, self.surface.radius_m + ground_m, 0.0, -40.0);
                let eye = view.eye - view.forward * 2500.0 * self.surface.cliff_scale;
                View { eye, ..view }
            }
        };
        Ok(self.at_time_of_day(view))
    }

    /// The place in the middle of its picture, or under its eye if that is sky.
    pub(crate) fn place_seen_from(&mut self, viewpoint: Viewpoint) -> Result<Place> {
        if let Viewpoint::Named(name) = viewpoint {
            return self.view_target(name);
        }
        let view = self.view_from(viewpoint)?;
        let hit =
            self.cast_rays(&[Ray { origin: view.eye, direction: view.forward }])?.pop().flatten();
        Ok(Place::under(hit.map_or(view.eye, |hit| hit.position)))
    }
}

fn place_of(pose: &Pose) -> Result<Place> {
    let [lat, lon] = pose.at.unwrap_or_default();
    Place::new(lat, lon)
}

impl View {
    /// The pose's altitude is taken to be above the radius.
    pub(super) fn posed(pose: &Pose, radius_m: f64) -> Result<Self> {
        let &Pose { altitude_m, heading_deg, pitch_deg, fov_deg, .. } = pose;
        if !(altitude_m.is_finite() && heading_deg.is_finite() && pitch_deg.abs() <= 90.0) {
            return Err(Error::Invalid(format!(
                "a camera needs a finite altitude and heading and a pitch from -90 to 90, \
                 not {altitude_m}, {heading_deg} and {pitch_deg}"
            )));
        }
        let place = place_of(pose)?;
        let view = Self::new(place, (radius_m + altitude_m).max(0.0), heading_deg, pitch_deg);
        let sun = pose
            .sun_deg
            .map_or(view.sun, |[heading, height]| place.frame().direction(heading, height));
        let view = Self { fov_deg, sun, ..view };
        view.check().map(|()| view)
    }

    /// All but its roll and its clock, rounded to about a hundredth of a millimetre.
    pub(crate) fn pose(&self, radius_m: f64) -> Pose {
        let round = |value: f64, digits: i32| {
            (value * 10_f64.powi(digits)).round() / 10_f64.powi(digits) + 0.0
        };
        let exact = Place::under(self.eye);
        let (frame, sun) = (exact.frame(), self.sun.normalize());
        let (heading_deg, pitch_deg) = self.heading_and_pitch_deg();
        let sun_deg =
            [frame.heading_deg(sun), sun.dot(frame.up).clamp(-1.0, 1.0).asin().to_degrees()];
        Pose {
            at: Some([exact.lat_deg(), exact.lon_deg()].map(|deg| round(deg, 10))),
            altitude_m: round(self.eye.length() - radius_m, 5),
            above: Datum::Radius,
            heading_deg: round(heading_deg, 6),
            pitch_deg: round(pitch_deg, 6),
            fov_deg: round(self.fov_deg, 6),
            sun_deg: Some(sun_deg.map(|deg| round(deg, 6))),
        }
    }
}
