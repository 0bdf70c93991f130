//! Images that a displacement layer reads in place of noise.

use super::{Georeference, Plane};
use crate::formats::raster::{RasterFile, RasterLayout, Role, Stored};
use crate::names::same_name;
use crate::scene::{AUTO_AXES, Map, Space};
use crate::{Error, Place, Result};

/// In a map in tangent space, the channel that runs out of the wall varies this many times more than another.
const OUTWARD_LEAD: f64 = 1.4;
/// Filtering takes a texture's floats this far past 0 and 1.
const TEXTURE_OVERSHOOT: f32 = 0.05;

pub struct DisplacementMap {
    /// One, or x, y and z; as shares of the stored range, from the midlevel.
    pub channels: Vec<Plane>,
    /// Whether the values are metres as they stand.
    pub is_metric: bool,
    /// The length of the longest value.
    pub greatest: f64,
    /// `None` if it is tiled.
    pub georeference: Option<Georeference>,
}

impl DisplacementMap {
    /// `vector` says whether the layer takes three components, or one.
    pub fn read(map: &Map, vector: bool, radius_m: f64) -> Result<Self> {
        let role = if vector { Role::VectorMap } else { Role::GreyMap };
        let raster = RasterFile::read(&map.file, RasterLayout { role, ..RasterLayout::default() })?;
        crate::formats::raster::announce(&map.file, &raster.guesses);
        Self::from_raster(map, raster, vector, radius_m)
            .map_err(|cause| Error::file(&map.file, cause))
    }

    fn from_raster(
        map: &Map,
        mut raster: RasterFile,
        vector: bool,
        radius_m: f64,
    ) -> Result<Self, String> {
        raster.void_clear_pixels();
        let nodata = raster.nodata.map(|value| value as f32);
        let voids =
            raster.planes.iter_mut().flatten().filter(|v| v.abs() >= 1e30 || Some(**v) == nodata);
        voids.for_each(|value| *value = f32::NAN);
        if vector && raster.planes.len() == 1 {
            return Err("has one channel, and a vector map needs three; a grey map suits the \
                        vertical and surface-aligned techniques"
                .to_owned());
        } else if !vector && !raster.merge_grey() {
            return Err("is in colour, and this layer takes a grey map; a vector map belongs in \
                        `displacement.vector.map`"
                .to_owned());
        }
        let (span, size) = (raster.stored.span() as f32, raster.size);
        let is_float = raster.stored == Stored::Float;
        let is_texture = is_float
            && !map.is_placed()
            && map.scale_m.is_none()
            && raster.planes.iter().all(|plane| is_texture(plane));
        let usual = if is_texture || matches!(raster.stored, Stored::Unsigned(_) | Stored::UpTo(_))
        {
            0.5
        } else {
            0.0
        };
        let midlevel = map.midlevel.unwrap_or(usual) as f32;
        let axes = match map.axes.as_str() {
            text if !same_name(text, AUTO_AXES) => text,
            _ if !vector
                || map.space != Space::Tangent
                || blue_runs_out(&raster, midlevel * span) =>
            {
                "xyz"
            }
            _ => {
                return Err(
                    "does not show which channel runs out of the wall; set `axes = \"xzy\"` \
                            if green does, as from Blender's Vector Displacement node, ZBrush or \
                            Mudbox, or `axes = \"xyz\"` if blue does"
                        .to_owned(),
                );
            }
        };
        let axes = parse_axes(axes).ok_or_else(|| {
            format!("`axes` must name x, y and z once each, as in xzy or x-zy, not `{axes}`")
        })?;
        let mut channel = |(index, sign): (usize, f32)| {
            let mut values = std::mem::take(&mut raster.planes[index]);
            for value in &mut values {
                *value = if value.is_nan() { 0.0 } else { sign * (*value / span - midlevel) };
            }
            Plane { size, values }
        };
        let channels = if vector { axes.map(channel).into() } else { vec![channel((0, 1.0))] };

        let squared =
            |at: usize| channels.iter().map(|one: &Plane| f64::from(one.values[at]).powi(2)).sum();
        let greatest = (0..size[0] * size[1]).map(squared).fold(0.0, f64::max).sqrt();
        let centre = map.tile.0.at.and_then(|[lat, lon]| Place::new(lat, lon).ok());
        let georeference = centre
            .map(|at| Georeference::of_tile(at, &map.tile.0, (size, None), radius_m))
            .transpose()?;
        Ok(Self { channels, is_metric: is_float && !is_texture, greatest, georeference })
    }
}

/// Whether floats are a texture's shades from black to white, and no lengths.
fn is_texture(values: &[f32]) -> bool {
    let shades = -TEXTURE_OVERSHOOT..=1.0 + TEXTURE_OVERSHOOT;
    values.iter().all(|value| value.is_nan() || shades.contains(value))
        && spread(values, None) > 0.0
}

/// The root mean square of the distances from a level, or else from the mean.
fn spread(values: &[f32], level: Option<f32>) -> f64 {
    let known = || values.iter().filter(|value| !value.is_nan()).map(|&value| f64::from(value));
    let count = known().count().max(1) as f64;
    let level = level.map_or_else(|| known().sum::<f64>() / count, f64::from);
    (known().map(|value| (value - level).powi(2)).sum::<f64>() / count).sqrt()
}

/// Rock is sculpted mostly in and out, so that channel varies most, or in an even map lies farthest out.
fn blue_runs_out(raster: &RasterFile, midlevel: f32) -> bool {
    let is_even = raster.planes[1..].iter().all(|plane| spread(plane, None) < 1e-9);
    let [green, blue] =
        [1, 2].map(|channel| spread(&raster.planes[channel], is_even.then_some(midlevel)));
    blue >= OUTWARD_LEAD * green
}

/// For x, y and z, the channel that holds it and its sign.
fn parse_axes(text: &str) -> Option<[(usize, f32); 3]> {
    let (mut found, mut channel, mut sign) = ([None; 3], 0, 1.0);
    for letter in text.to_lowercase().chars().filter(|letter| !", +".contains(*letter)) {
        if letter == '-' {
            sign = -1.0;
        } else {
            found["xyz".find(letter)?] = Some((channel, sign));
            (channel, sign) = (channel + 1, 1.0);
        }
    }
    (channel == 3).then_some([found[0]?, found[1]?, found[2]?])
}
