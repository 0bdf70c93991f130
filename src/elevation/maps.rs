//! Images that a displacement layer reads in place of noise.

use super::{Georeference, Plane};
use crate::formats::bands::{Bands, Layout, Stored};
use crate::scene::Map;
use crate::{Error, Place, Result};

pub struct DisplacementMap {
    /// One, or x, y and z; as shares of the stored range, from the midlevel.
    pub channels: Vec<Plane>,
    /// Floats are metres as they stand.
    pub is_float: bool,
    /// The length of the longest value.
    pub greatest: f64,
    /// `None` if it is tiled.
    pub georeference: Option<Georeference>,
}

impl DisplacementMap {
    /// `vector` says whether the layer takes three components, or one.
    pub fn read(map: &Map, vector: bool, radius_m: f64) -> Result<Self> {
        let bands = Bands::read(&map.file, Layout::default())?;
        super::announce(&map.file, &bands.guesses);
        Self::from_bands(map, bands, vector, radius_m)
            .map_err(|cause| Error::file(&map.file, cause))
    }

    fn from_bands(
        map: &Map,
        mut bands: Bands,
        vector: bool,
        radius_m: f64,
    ) -> Result<Self, String> {
        let axes = axes(&map.axes).ok_or_else(|| {
            format!("`axes` must name x, y and z once each, as in xzy or x-zy, not `{}`", map.axes)
        })?;
        if vector && bands.planes.len() == 1 {
            return Err("has one channel, and a vector map needs three; a grey map suits the \
                        vertical and surface-aligned techniques"
                .to_owned());
        } else if !vector
            && !bands.merge_grey()
            && bands.planes[1..].iter().flatten().any(|&v| v != 0.0)
        {
            return Err("is in colour, and this layer takes a grey map; a vector map belongs in \
                        `displacement.vector.map`"
                .to_owned());
        }
        let (span, size) = (bands.stored.span() as f32, bands.size);
        let usual = if matches!(bands.stored, Stored::Unsigned(_)) { 0.5 } else { 0.0 };
        let midlevel = map.midlevel.unwrap_or(usual) as f32;
        let nodata = bands.nodata.map(|value| value as f32);
        let mut channel = |(index, sign): (usize, f32)| {
            let mut values = std::mem::take(&mut bands.planes[index]);
            for value in &mut values {
                let known = value.abs() < 1e30 && Some(*value) != nodata;
                *value = if known { sign * (*value / span - midlevel) } else { 0.0 };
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
        Ok(Self { channels, is_float: bands.stored == Stored::Float, greatest, georeference })
    }
}

/// For x, y and z, the channel that holds it and its sign.
fn axes(text: &str) -> Option<[(usize, f32); 3]> {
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
