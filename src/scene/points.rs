//! The points of a path, an outline or a stroke, as a scene file spells them.

use crate::Place;
use glam::DVec3;
use toml_edit::{Array, Value};

/// A longer list has a line for each point, so that a change to one is a change to one line.
const POINTS_ON_A_LINE: usize = 2;
const ALTITUDE_LIMIT_M: f64 = 1e6;

/// `[LAT, LON]`. A road's may go on with an altitude, and a dab's with a heading and a pitch after that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub at: [f64; 2],
    pub altitude_m: Option<f64>,
    /// The way that the surface faces there.
    pub facing_deg: Option<[f64; 2]>,
}

impl Point {
    /// Rounded to about a millimetre on Earth.
    #[cfg(feature = "cli")]
    pub fn under(position: DVec3) -> Self {
        let place = Place::under(position);
        let at = [place.lat_deg(), place.lon_deg()].map(|deg| (deg * 1e8).round() / 1e8);
        Self { at, ..Self::default() }
    }

    /// A dab at a position, with no more digits than can be seen.
    #[cfg(feature = "cli")]
    pub fn facing(position: DVec3, normal: DVec3, radius_m: f64) -> Self {
        let frame = Place::under(position).frame();
        let pitch_deg = normal.dot(frame.up).clamp(-1.0, 1.0).asin().to_degrees();
        Self {
            altitude_m: Some(((position.length() - radius_m) * 1e3).round() / 1e3),
            facing_deg: Some(
                [frame.heading_deg(normal), pitch_deg].map(|deg| (deg * 10.0).round() / 10.0),
            ),
            ..Self::under(position)
        }
    }

    pub fn from_numbers(numbers: &[f64]) -> Result<Self, String> {
        let (at, altitude_m, facing_deg) = match *numbers {
            [lat, lon] => ([lat, lon], None, None),
            [lat, lon, altitude_m] => ([lat, lon], Some(altitude_m), None),
            [lat, lon, m, heading, pitch] => ([lat, lon], Some(m), Some([heading, pitch])),
            _ => return Err("must be [LAT, LON]".to_owned()),
        };
        let limits = [90.0, 360.0, ALTITUDE_LIMIT_M, 360.0, 90.0];
        let names = ["a latitude", "a longitude", "an altitude", "a heading", "a pitch"];
        let is_wrong = |&index: &usize| !(0.0..=limits[index]).contains(&numbers[index].abs());
        let Some(wrong) = (0..numbers.len()).find(is_wrong) else {
            return Ok(Self { at, altitude_m, facing_deg });
        };
        let hint = if wrong == 0 { "; latitude comes first" } else { "" };
        let (name, value, limit) = (names[wrong], numbers[wrong], limits[wrong]);
        Err(format!("has {name} of {value}, which is not from -{limit} to {limit}{hint}"))
    }

    pub fn place(&self) -> Option<Place> {
        Place::new(self.at[0], self.at[1]).ok()
    }

    pub fn up(&self) -> DVec3 {
        self.place().map_or(DVec3::Z, Place::up)
    }
}

/// `number` reads one value.
pub fn from_toml(
    key: &str,
    list: &Value,
    number: fn(&Value) -> Option<f64>,
) -> Result<Vec<Point>, String> {
    let hint = if list.is_str() { "; a GeoJSON file goes in `file`" } else { "" };
    let refusal =
        || format!("`{key}` must be a list of points, as in [[LAT, LON], [LAT, LON]]{hint}");
    let point = |(index, point): (usize, &Value)| {
        let numbers: Option<Vec<_>> =
            point.as_array().ok_or_else(refusal)?.iter().map(number).collect();
        Point::from_numbers(&numbers.unwrap_or_default())
            .map_err(|cause| format!("point {} of `{key}` {cause}", index + 1))
    };
    list.as_array().ok_or_else(refusal)?.iter().enumerate().map(point).collect()
}

pub fn to_toml(points: &[Point]) -> Value {
    let numbers = |point: &Point| {
        let rest = point.altitude_m.into_iter().chain(point.facing_deg.into_iter().flatten());
        Value::from_iter(point.at.into_iter().chain(rest))
    };
    let mut list = Array::from_iter(points.iter().map(numbers));
    if points.len() > POINTS_ON_A_LINE {
        list.iter_mut().for_each(|point| point.decor_mut().set_prefix("\n  "));
        list.set_trailing("\n");
        list.set_trailing_comma(true);
    }
    list.into()
}
