//! The painted mask that keeps displacement and detail off roads and pads.

use super::placement::own_georeference;
use super::{Georeference, Plane};
use crate::formats::bands::{Bands, Layout};
use crate::scene::Protect;
use crate::{Error, Place, Result};
use glam::DVec2;

/// Two channels from 0 to 1, and their place. The first is the paint, feathered outward. The second
/// reaches `lattice_m` farther, for landforms, which are smoothed over that distance afterwards.
pub fn read_protection(
    protect: &Protect,
    last_elevation: Option<&Georeference>,
    (radius_m, lattice_m): (f64, f64),
) -> Result<(Vec<Plane>, Georeference)> {
    let mut bands = Bands::read(&protect.file, Layout::default())?;
    super::announce(&protect.file, &bands.guesses);
    let tile = &protect.tile.0;
    let own = own_georeference(&bands, radius_m);
    let centre = tile.at.and_then(|[lat, lon]| Place::new(lat, lon).ok());
    let centre =
        centre.or(last_elevation.filter(|_| tile.width_m.is_some()).map(|last| last.centre));
    let georeference =
        match (centre, own, last_elevation) {
            (Some(centre), ..) => Georeference::of_tile(centre, tile, (bands.size, None), radius_m),
            (None, Some(own), _) => Ok(own),
            (None, None, Some(last)) => last.resized(bands.size),
            _ => Err("has no elevation file to lie on; set `protect.at` and `protect.width_m`"
                .to_owned()),
        }
        .map_err(|cause| Error::file(&protect.file, cause))?;

    let mut paint = Plane { size: bands.size, values: bands.planes.swap_remove(0) };
    // A mask out of a GIS has 1 for white, whatever its type.
    let white = if paint.range()[1] <= 1.0 { 1.0 } else { bands.stored.span() as f32 };
    let nodata = bands.nodata.map(|value| value as f32);
    for value in &mut paint.values {
        *value = if Some(*value) == nodata || value.is_nan() {
            0.0
        } else {
            (*value / white).clamp(0.0, 1.0)
        };
    }
    let fall = georeference.pixel_m / protect.feather_m;
    // A further pixel and a half keeps the cubic from dipping inside the paint.
    let margins_m = [0.0, lattice_m].map(|m| m + 1.5 * georeference.pixel_m.max_element());
    let channels = margins_m.map(|margin_m| feathered(&paint, fall, margin_m / protect.feather_m));
    Ok((channels.into(), georeference))
}

/// Each value spreads outward, falling by `fall` a pixel; full white starts from `extra` over 1.
/// This is a chamfer distance transform: one sweep down, and one back up.
fn feathered(paint: &Plane, fall: DVec2, extra: f64) -> Plane {
    let [width, height] = paint.size;
    let start = |value: f32| if value > 0.99 { 1.0 + extra as f32 } else { value };
    let mut values: Vec<f32> = paint.values.iter().copied().map(start).collect();
    let [across, down, diagonal] = [fall.x, fall.y, fall.length()].map(|drop| drop as f32);
    for _ in 0..2 {
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let before = [(x.wrapping_sub(1), y, across), (x, y.wrapping_sub(1), down)];
            let corners = [x.wrapping_sub(1), x + 1].map(|x| (x, y.wrapping_sub(1), diagonal));
            for (from_x, from_y, drop) in before.into_iter().chain(corners) {
                if from_x < width && from_y < height {
                    values[y * width + x] =
                        values[y * width + x].max(values[from_y * width + from_x] - drop);
                }
            }
        }
        values.reverse();
    }
    values.iter_mut().for_each(|value| *value = value.min(1.0));
    Plane { size: paint.size, values }
}
