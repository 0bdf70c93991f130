//! A camera, and the sun that lights its picture.

#[cfg(feature = "viewer")]
use crate::scene::Datum;
use crate::scene::Pose;
use crate::sphere::LocalFrame;
use crate::{Error, Place, Result};
use glam::{DMat3, DMat4, DVec3};

/// A camera, and the sun that lights its picture. Vectors are in the planet's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Metres from the planet's centre.
    pub eye: DVec3,
    /// Through the middle of the picture.
    pub forward: DVec3,
    /// Toward the top of the picture; it need not be at right angles to `forward`.
    pub up: DVec3,
    /// The vertical field of view.
    pub fov_deg: f64,
    /// The direction toward the sun.
    pub sun: DVec3,
    /// The clock that wind, clouds, waves and billboards move by.
    pub time_s: f64,
    /// A named view's eye and what it looks at. Clouds keep away from the line between them.
    pub(crate) clearing: Option<[DVec3; 2]>,
}

impl View {
    /// A level camera `radius_m` from the centre, with the sun high over its left shoulder.
    /// Heading 0 is north and 90 east; pitch -90 looks down.
    pub fn new(place: Place, radius_m: f64, heading_deg: f64, pitch_deg: f64) -> Self {
        let frame = place.frame();
        Self {
            eye: frame.up * radius_m,
            forward: frame.direction(heading_deg, pitch_deg),
            up: frame.direction(heading_deg, pitch_deg + 90.0),
            fov_deg: 60.0,
            sun: frame.direction(heading_deg - 115.0, 36.0),
            time_s: 0.0,
            clearing: None,
        }
    }

    /// The direction through a point of the picture, in pixels from its top left corner.
    pub fn direction_through(&self, [x, y]: [f64; 2], size: [u32; 2]) -> DVec3 {
        let [width, height] = size.map(f64::from);
        let ray = DVec3::new(x - width / 2.0, y - height / 2.0, self.focal_px(size));
        self.planet_from_view() * ray.normalize()
    }

    /// From the planet's axes to a right-handed view space that looks down -Z, as a host's own
    /// objects need it. Multiply by their transforms in f64, and only then convert to f32.
    pub fn view_from_planet(&self) -> DMat4 {
        glam::dcamera::rh::view::look_to_mat4(
            self.eye,
            self.forward.normalize(),
            self.up.normalize(),
        )
    }

    /// View space has x right, y down and z forward.
    pub(crate) fn planet_from_view(&self) -> DMat3 {
        let forward = self.forward.normalize();
        let right = forward.cross(self.up).normalize();
        DMat3::from_cols(right, forward.cross(right), forward)
    }

    pub(crate) fn focal_px(&self, [_, height]: [u32; 2]) -> f64 {
        f64::from(height) / 2.0 / (self.fov_deg / 2.0).to_radians().tan()
    }

    /// Heading and pitch in degrees, also when looking straight down.
    pub(crate) fn heading_and_pitch_deg(&self) -> (f64, f64) {
        let frame = LocalFrame::under(self.eye);
        let axes = self.planet_from_view();
        let pitch_deg = axes.z_axis.dot(frame.up).clamp(-1.0, 1.0).asin().to_degrees();
        (frame.heading_deg(frame.up.cross(axes.x_axis)).rem_euclid(360.0), pitch_deg)
    }

    pub(crate) fn check(&self) -> Result<()> {
        // Positions are 32.32 fixed point, and differences of two must fit as well.
        const MAX_DISTANCE_M: f64 = 1.5e9;
        let fault = if !(1.0..=MAX_DISTANCE_M).contains(&self.eye.length()) {
            "the camera must be from 1 m to 1.5 million km from the planet's centre".to_owned()
        } else if !(1.0..=160.0).contains(&self.fov_deg) {
            format!("the field of view must be from 1 to 160 degrees, not {}", self.fov_deg)
        } else if !self.planet_from_view().is_finite() || self.sun.try_normalize().is_none() {
            "the camera's directions must be finite, not 0, and not along one line".to_owned()
        } else if !(0.0..=1e9).contains(&self.time_s) {
            format!("the time must be from 0 to a billion seconds, not {}", self.time_s)
        } else {
            return Ok(());
        };
        Err(Error::Invalid(fault))
    }
}

pub(super) fn place_of(pose: &Pose) -> Result<Place> {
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
    #[cfg(feature = "viewer")]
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
