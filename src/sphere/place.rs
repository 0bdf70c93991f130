//! Latitude and longitude, and the east-north-up frame at a place.

use crate::{Error, Result};
use glam::{DMat3, DVec3};

/// A latitude and longitude, on a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    lat_deg: f64,
    lon_deg: f64,
}

impl Place {
    /// A place from degrees north and east. Any finite longitude is accepted.
    ///
    /// # Errors
    /// If the latitude is past 90 degrees, or either number is not finite.
    pub fn new(lat_deg: f64, lon_deg: f64) -> Result<Self> {
        if !(-90.0..=90.0).contains(&lat_deg) {
            return Err(Error::Invalid(format!(
                "latitude {lat_deg} is not a number from -90 to 90; latitude comes first"
            )));
        }
        if !lon_deg.is_finite() {
            return Err(Error::Invalid(format!("longitude {lon_deg} is not a finite number")));
        }
        Ok(Self { lat_deg, lon_deg })
    }

    /// The place straight above or below a position in the planet's axes.
    pub fn under(position: DVec3) -> Self {
        Self {
            lat_deg: position.z.atan2(position.truncate().length()).to_degrees(),
            lon_deg: position.y.atan2(position.x).to_degrees(),
        }
    }

    /// Degrees north of the equator.
    pub fn lat_deg(self) -> f64 {
        self.lat_deg
    }

    /// Degrees east.
    pub fn lon_deg(self) -> f64 {
        self.lon_deg
    }

    /// The unit vector from the planet's centre through this place.
    pub fn up(self) -> DVec3 {
        self.frame().up
    }

    /// East, north and up here, as the columns of a matrix in the planet's axes.
    pub fn axes(self) -> DMat3 {
        self.frame().planet_from_local()
    }

    /// At a pole, the longitude says which way north is.
    pub(crate) fn frame(self) -> LocalFrame {
        let (sin_lat, cos_lat) = self.lat_deg.to_radians().sin_cos();
        let (sin_lon, cos_lon) = (self.lon_deg % 360.0).to_radians().sin_cos();
        LocalFrame {
            east: DVec3::new(-sin_lon, cos_lon, 0.0),
            north: DVec3::new(-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat),
            up: DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat),
        }
    }
}

/// East, north and up at a place, in the planet's axes.
#[derive(Clone, Copy, Debug)]
pub struct LocalFrame {
    pub east: DVec3,
    pub north: DVec3,
    pub up: DVec3,
}

impl LocalFrame {
    pub fn under(position: DVec3) -> Self {
        Place::under(position).frame()
    }

    /// Heading 0 is north and 90 east; pitch 90 is straight up.
    pub fn direction(&self, heading_deg: f64, pitch_deg: f64) -> DVec3 {
        let (sin_heading, cos_heading) = heading_deg.to_radians().sin_cos();
        let (sin_pitch, cos_pitch) = pitch_deg.to_radians().sin_cos();
        (self.east * sin_heading + self.north * cos_heading) * cos_pitch + self.up * sin_pitch
    }

    pub fn heading_deg(&self, direction: DVec3) -> f64 {
        direction.dot(self.east).atan2(direction.dot(self.north)).to_degrees()
    }

    pub fn planet_from_local(&self) -> DMat3 {
        DMat3::from_cols(self.east, self.north, self.up)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_round_trip_and_frames_are_right_handed() {
        for (lat, lon) in [(0.0, 0.0), (46.2, -122.2), (-13.9, 179.5), (89.9, 10.0)] {
            let frame = Place::new(lat, lon).unwrap().frame();
            let back = Place::under(frame.up * 6e6);
            assert!((back.lat_deg - lat).abs() < 1e-10 && (back.lon_deg - lon).abs() < 1e-10);
            assert!(frame.east.cross(frame.north).abs_diff_eq(frame.up, 1e-12));
        }
        assert!(Place::new(0.0, 90.0).unwrap().up().abs_diff_eq(DVec3::Y, 1e-12));
    }

    #[test]
    fn impossible_places_are_refused() {
        for (lat, lon) in [(90.1, 0.0), (f64::NAN, 0.0), (0.0, f64::INFINITY), (0.0, f64::NAN)] {
            assert!(Place::new(lat, lon).is_err(), "{lat}, {lon}");
        }
    }
}
