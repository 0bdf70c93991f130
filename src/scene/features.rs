//! Regions, cliffs and roads from a GeoJSON file.

use super::declare::Value;
use super::edits::{Cliff, Edit, Region, Road};
use super::points::Point;
use super::polyline::Polyline;
use super::value::set_key;
use crate::Result;
use crate::formats::geojson::{self, Feature, Geometry, Line};
use crate::names::same_name;
use std::path::{Path, PathBuf};

/// A region takes these keys only with a mask, and a GIS has columns of the same names.
const OF_MASKS: [&str; 3] = ["width_m", "length_m", "heading_deg"];

pub trait FromGeometry: Edit {
    /// Copies of it that lie there, with no file.
    fn laid_on(&self, geometry: &Geometry) -> Result<Vec<Self>, String>;

    /// The same, with those of a feature's properties that are named as its keys are.
    fn of_feature(&self, feature: &Feature, radius_m: f64) -> Result<Vec<Self>, String> {
        let mut keys = Vec::new();
        let mut own = self.clone();
        own.each(&mut |setting| {
            let is_place =
                matches!(setting.value, Value::Path(_) | Value::Points(_) | Value::Numbers(..));
            let is_of_mask = Self::LIST == Region::LIST && OF_MASKS.contains(&setting.key.as_str());
            keys.extend((!is_place && !is_of_mask).then_some(setting.key));
        });
        for (name, value) in feature.properties.iter().filter(|(_, value)| !value.is_null()) {
            let Some(key) = keys.iter().find(|key| same_name(key, name)) else { continue };
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let outcome = set_key(&mut own, key, &text);
            // A name is only a label, and a GIS may have put anything there.
            if key != "name" && !text.trim().is_empty() {
                outcome.map_err(|cause| cause.to_string())?;
            }
        }
        let all = own.laid_on(&feature.geometry)?;
        all.iter().try_for_each(|one| one.check(radius_m)).map(|()| all)
    }

    fn of_file(&self, file: &Path, radius_m: f64) -> Result<Vec<Self>> {
        geojson::read(file, |feature| self.of_feature(feature, radius_m))
    }
}

fn points(line: &Line) -> Vec<Point> {
    line.iter().map(|&at| Point { at, ..Point::default() }).collect()
}

/// Writers disagree on the way round that a polygon goes. Here its inside is always on the left.
fn paths(geometry: &Geometry) -> Vec<Vec<Point>> {
    let ring = |(index, line): (usize, &Line)| {
        let mut path = points(line);
        path.extend(path.first().copied().filter(|first| Some(first) != path.last()));
        if Polyline::closed(&path).is_clockwise() != (index > 0) {
            path.reverse();
        }
        path
    };
    match geometry {
        Geometry::Point(_) => Vec::new(),
        Geometry::Line(line) => vec![points(line)],
        Geometry::Polygon(rings) => rings.iter().enumerate().map(ring).collect(),
    }
}

impl FromGeometry for Region {
    fn laid_on(&self, geometry: &Geometry) -> Result<Vec<Self>, String> {
        let mut own = Self { file: PathBuf::new(), ..self.clone() };
        match geometry {
            Geometry::Point(_) if own.radius_m.is_none() => return Ok(Vec::new()),
            Geometry::Point(at) => own.tile.0.at = Some(*at),
            Geometry::Line(line) => (own.outline, own.radius_m) = (points(line), None),
            Geometry::Polygon(rings) => match &rings[..] {
                [] => return Ok(Vec::new()),
                [ring] => (own.outline, own.radius_m) = (points(ring), None),
                _ => {
                    return Err(
                        "has a hole, which a region cannot have; split it in two".to_owned()
                    );
                }
            },
        }
        Ok(vec![own])
    }
}

impl FromGeometry for Cliff {
    fn laid_on(&self, geometry: &Geometry) -> Result<Vec<Self>, String> {
        let along = |path| Self { path, file: PathBuf::new(), ..self.clone() };
        Ok(paths(geometry).into_iter().map(along).collect())
    }
}

impl FromGeometry for Road {
    fn laid_on(&self, geometry: &Geometry) -> Result<Vec<Self>, String> {
        let along = |path| Self { path, file: PathBuf::new(), ..self.clone() };
        Ok(paths(geometry).into_iter().map(along).collect())
    }
}
