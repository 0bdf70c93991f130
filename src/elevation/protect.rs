//! The painted mask that keeps displacement and detail off roads and pads.

use super::crs::{Crs, System};
use super::{Georeference, Plane};
use crate::formats::raster::{RasterFile, RasterLayout, Role};
use crate::scene::Protect;
use crate::{Error, Place, Result};
use glam::{DAffine2, DVec2};

/// Paint over this counts as white.
const WHITE: f32 = 0.99;
/// A mask's proportions may differ from its elevation file's by this share, beyond a pixel on each side.
const SAME_SHAPE: f64 = 0.01;

/// `region_share` in `edits/regions.wgsl` takes a share under this for none.
const UNPAINTED: f32 = 0.001;
/// Farther inside than any edit's feather is wide.
const DEEPEST_M: f64 = 2048.0;

pub struct Protection {
    /// The mask's values, from 0 to 1.
    paint: Plane,
    pub georeference: Georeference,
}

impl Protection {
    /// `table` is where the scene has its keys.
    pub fn read(
        table: &str,
        protect: &Protect,
        last_elevation: Option<&Georeference>,
        radius_m: f64,
    ) -> Result<Self> {
        let raster = RasterFile::read(
            &protect.file,
            RasterLayout { role: Role::Mask, ..RasterLayout::default() },
        )?;
        crate::formats::raster::announce(&protect.file, &raster.guesses);
        let georeference = place(table, protect, &raster, last_elevation, radius_m);
        let georeference = georeference.map_err(|cause| Error::file(&protect.file, cause))?;
        Ok(Self { paint: paint(raster), georeference })
    }

    /// Two channels from 0 to 1. The first is the paint, feathered outward. The second reaches
    /// `lattice_m` farther, for landforms, which are smoothed over that distance afterwards.
    pub fn channels(&self, feather_m: f64, lattice_m: f64) -> Vec<Plane> {
        // A further pixel and a half keeps the cubic from dipping inside the paint.
        let inside_m = 1.5 * self.georeference.pixel_m.max_element();
        [0.0, lattice_m].map(|margin_m| self.feathered(feather_m, margin_m + inside_m)).into()
    }

    /// The paint, with its white spread by `margin_m` and then feathered outward.
    pub fn feathered(&self, feather_m: f64, margin_m: f64) -> Plane {
        feathered(&self.paint, self.georeference.pixel_m / feather_m, margin_m / feather_m)
    }

    /// Lowers the light side of any step, until it is no steeper than from 0 to 1 in `width_m`.
    pub fn eroded(&self, shares: Plane, width_m: f64) -> Plane {
        if width_m <= self.georeference.pixel_m.min_element() {
            return shares;
        }
        let inverse = |of: &Plane| Plane::from_fn(of.size, |x, y| 1.0 - of.get(x, y));
        inverse(&feathered(&inverse(&shares), self.georeference.pixel_m / width_m, 0.0))
    }

    /// How far each pixel lies from the nearest with no share. Past the image's edge, a share ends within `feather_m`.
    pub fn inside_m(&self, shares: &Plane, feather_m: f64) -> Plane {
        let (at, deepest_m) = (&self.georeference, DEEPEST_M as f32);
        let is_open = [at.columns_around().is_some(), at.covers_planet()];
        let outside = Plane::from_fn(shares.size, |x, y| f32::from(shares.get(x, y) < UNPAINTED));
        let nearness = feathered(&outside, at.pixel_m / DEEPEST_M, 0.0);
        Plane::from_fn(shares.size, |x, y| {
            let pixel = DVec2::new(x as f64, y as f64) + 0.5;
            let to_edges_m = pixel.min(at.size - pixel) * at.pixel_m + feather_m;
            let to_edge_m = DVec2::select(is_open.into(), DVec2::MAX, to_edges_m).min_element();
            ((1.0 - nearness.get(x, y)) * deepest_m).min(to_edge_m as f32)
        })
    }

    pub fn is_white_at(&self, place: Place) -> bool {
        self.georeference.holds(place, DVec2::ZERO)
            && self
                .georeference
                .pixel(place)
                .is_some_and(|pixel| self.paint.sample(pixel.floor() + 0.5) > WHITE.into())
    }
}

fn place(
    table: &str,
    protect: &Protect,
    raster: &RasterFile,
    last: Option<&Georeference>,
    radius_m: f64,
) -> Result<Georeference, String> {
    let way_out = format!("set `{table}.at` and `{table}.width_m`");
    let tile = &protect.tile.0;
    let centre = tile.at.and_then(|[lat, lon]| Place::new(lat, lon).ok());
    if let Some(centre) = centre.or(last.filter(|_| tile.width_m.is_some()).map(|last| last.centre))
    {
        return Georeference::of_tile(centre, tile, (raster.size, None), radius_m);
    }
    if let Some(own) = &raster.georeference {
        let on_last =
            last.and_then(|last| Some((last, last.own_from_pixel?.inverse() * own.crs_from_pixel)));
        // A mask goes along with a file that has been moved, if their own coordinates overlap.
        let size = glam::USizeVec2::from(raster.size).as_dvec2();
        let on_last = on_last.filter(|(last, pixel_from_mask)| {
            let [first, end] =
                [DVec2::ZERO, size].map(|corner| pixel_from_mask.transform_point2(corner));
            let overlaps =
                first.min(end).cmplt(last.size).all() && first.max(end).cmpgt(DVec2::ZERO).all();
            overlaps && (own.crs.is_none() || matches!(last.crs, Crs::Tangent { .. }))
        });
        if let Some((last, pixel_from_mask)) = on_last {
            return last.of_other(pixel_from_mask, raster.size);
        } else if let Some(name) = own.crs.clone() {
            let system = name
                .and_then(|name| System::parse(&name))
                .map_err(|cause| format!("{cause}; {way_out}"))?;
            return Georeference::in_system(&system, own.crs_from_pixel, raster.size, radius_m);
        }
    }

    let last = last.ok_or(format!("has no elevation file to lie on; {way_out}"))?;
    let size = glam::USizeVec2::from(raster.size).as_dvec2();
    let slack = SAME_SHAPE + (size.recip() + last.size.recip()).max_element();
    let fits = |shape: DVec2| (size.x * shape.y / (size.y * shape.x)).ln().abs() <= slack;
    if !fits(last.size) && !fits(last.extent_m()) {
        return Err(format!(
            "is {} x {}, which is not the shape of its elevation file, {} x {}; paint it in that shape, or {way_out}",
            size.x, size.y, last.size.x, last.size.y
        ));
    }
    last.of_other(DAffine2::from_scale(last.size / size), raster.size)
}

/// The brightest channel, so that any colour is paint, times the opacity. Voids are unpainted.
fn paint(mut raster: RasterFile) -> Plane {
    let nodata = raster.nodata.map(|value| value as f32);
    let mut paint = Plane { size: raster.size, values: raster.planes.swap_remove(0) };
    for other in &raster.planes {
        paint.values.iter_mut().zip(other).for_each(|(value, other)| *value = value.max(*other));
    }
    for (at, value) in paint.values.iter_mut().enumerate() {
        if Some(*value) == nodata || value.is_nan() || raster.alpha.get(at) == Some(&0) {
            *value = 0.0;
        }
    }
    // A mask out of a GIS has 1 for white, whatever its type.
    let brightest = paint.range()[1];
    let white = if brightest <= 1.0 { 1.0 } else { raster.stored.span() as f32 };
    let opaque = f32::from(raster.alpha.iter().copied().max().unwrap_or(1));
    // Black strokes on a clear layer can only be meant as the paint.
    let is_stencil = brightest <= 0.0
        && nodata.is_none()
        && raster.planes.len() == 2
        && raster.alpha.contains(&0);
    for (at, value) in paint.values.iter_mut().enumerate() {
        let opacity = raster.alpha.get(at).map_or(1.0, |&alpha| f32::from(alpha) / opaque);
        *value = opacity * if is_stencil { 1.0 } else { (*value / white).clamp(0.0, 1.0) };
    }
    paint
}

/// Each value spreads outward, falling by `fall` a pixel; full white starts from `extra` over 1.
/// This is a chamfer distance transform: one sweep down, and one back up.
fn feathered(paint: &Plane, fall: DVec2, extra: f64) -> Plane {
    let [width, height] = paint.size;
    let start = |value: f32| if value > WHITE { 1.0 + extra as f32 } else { value };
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
