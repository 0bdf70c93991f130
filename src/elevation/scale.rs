//! From the values that a file stores to metres above the planet's radius.

use super::Plane;
use super::crs::System;
use crate::formats::raster::Encoding;
use crate::formats::raster::{RasterFile, Stored};
use crate::scene::ElevationFile;

/// No solid body has relief like this, so a file that does has the wrong scale.
pub const MAX_HEIGHT_M: f64 = 100_000.0;
/// Values within this share of a body's radius are distances from its centre.
const RADIUS_SHARE: f64 = 0.05;

/// metres = stored value * `step_m` + `offset_m`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub step_m: f64,
    pub offset_m: f64,
}

impl Scale {
    pub fn metres(self, stored: f64) -> f64 {
        stored * self.step_m + self.offset_m
    }

    /// By the scene's keys, or else the file's own. The values run from `low` to `high`.
    pub fn of(
        entry: &ElevationFile,
        raster: &mut RasterFile,
        system: Option<&System>,
        ([low, high], radius_m): ([f64; 2], f64),
    ) -> Result<Self, String> {
        let [own_step, own_offset] = raster.scale_and_offset.unwrap_or([1.0, 0.0]);
        let mut scale = match (entry.scale_m, entry.height_m) {
            (Some(step_m), _) => {
                let unit_m = raster.unit_m.clone().and_then(Result::ok).unwrap_or(1.0);
                Self { step_m, offset_m: own_offset * unit_m }
            }
            (None, Some(height_m)) if raster.stored == Stored::Float && high - low > 2.5 => {
                raster.guesses.push(format!(
                    "its values are not 0 to 1, so the height is spread from {low} to {high}; `scale_m` sets the scale"
                ));
                Self { step_m: height_m / (high - low), offset_m: -low * height_m / (high - low) }
            }
            (None, Some(height_m)) => {
                Self { step_m: height_m / raster.stored.span(), offset_m: 0.0 }
            }
            (None, None) if raster.scale_and_offset.is_none() && raster.unit_m.is_none() => {
                raster.guesses.push(format!(
                    "it has no height scale, so its values, {low} to {high}, are taken as metres; \
                     `height_m` (--height-m) or `scale_m` sets one"
                ));
                Self { step_m: 1.0, offset_m: 0.0 }
            }
            (None, None) => {
                let unit_m = unit_m(raster, system)?;
                Self { step_m: own_step * unit_m, offset_m: own_offset * unit_m }
            }
        };
        let body_m = system.and_then(System::alien_radius_m).unwrap_or(radius_m);
        let is_radius = |m: f64| m > MAX_HEIGHT_M && (m / body_m - 1.0).abs() < RADIUS_SHARE;
        if is_radius(scale.metres(low)) && is_radius(scale.metres(high)) {
            // An offset that is the radius is the very sphere that the heights stand on.
            scale.offset_m -= if is_radius(scale.offset_m) { scale.offset_m } else { body_m };
        }
        Ok(Self { offset_m: entry.offset_m.unwrap_or(scale.offset_m), ..scale })
    }
}

fn unit_m(raster: &mut RasterFile, system: Option<&System>) -> Result<f64, String> {
    let own =
        raster.unit_m.clone().transpose().map_err(|cause| format!("{cause}; set `scale_m`"))?;
    let vertical = system.and_then(|system| system.vertical_unit_m);
    if let Some(unit_m) = own.or(vertical) {
        return Ok(unit_m.copysign(vertical.unwrap_or(unit_m)));
    }
    // As State Plane files have it. The feet of all countries are within this range.
    let foot_m = system.and_then(System::horizontal_unit_m).filter(|m| (0.304..0.306).contains(m));
    raster.guesses.extend(foot_m.map(|_| {
        "its coordinates are in feet, so its heights are taken to be too; `scale_m = 1` makes them metres".to_owned()
    }));
    Ok(foot_m.unwrap_or(1.0))
}

/// The grey values, or the heights that are packed into the colours. Clear pixels are NaN.
pub fn one_plane(raster: &mut RasterFile, encoding: Encoding) -> Result<Plane, String> {
    raster.void_clear_pixels();
    // The step of the 24-bit number in metres, and its zero, as Mapzen and Mapbox publish them.
    let packing = match encoding {
        Encoding::Terrarium => [1.0 / 256.0, -32768.0],
        Encoding::TerrainRgb => [0.1, -10_000.0],
        _ if raster.merge_grey() => {
            return Ok(Plane { size: raster.size, values: raster.planes.swap_remove(0) });
        }
        _ => {
            return Err(
                "is in colour, and a heightmap must be grey; if heights are packed into it, \
                        set `encoding` to terrarium or terrain-rgb. A vector map goes in \
                        `displacement.vector.map.file`"
                    .to_owned(),
            );
        }
    };
    let ([red, green, blue], Stored::Unsigned(8)) = (&raster.planes[..], raster.stored) else {
        return Err(format!(
            "is not an 8-bit colour image, which `encoding = \"{encoding}\"` needs"
        ));
    };
    let plane = Plane::from_fn(raster.size, |x, y| {
        let at = y * raster.size[0] + x;
        (f64::from(red[at] * 65536.0 + green[at] * 256.0 + blue[at]) * packing[0] + packing[1])
            as f32
    });
    (raster.stored, raster.scale_and_offset, raster.planes) =
        (Stored::Float, Some([1.0, 0.0]), Vec::new());
    Ok(plane)
}
