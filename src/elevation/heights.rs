//! An elevation file in metres, with its voids filled and its place settled.

use super::placement::{Placement, place};
use super::repair::{fill_voids, mark_voids, smooth_steps};
use super::{Georeference, Plane};
use crate::formats::bands::{Bands, Layout, Stored};
use crate::scene::{ElevationFile, Encoding};
use crate::{Error, Place, Result};
use glam::DVec2;

/// No solid body has relief like this, so a file that does has the wrong scale.
const MAX_HEIGHT_M: f64 = 100_000.0;
/// How far over the sea a tile's lowest point is put, when Overhang places it.
const CLEAR_OF_SEA_M: f64 = 10.0;

pub struct Heights {
    pub metres: Plane,
    pub georeference: Georeference,
    pub range_m: [f64; 2],
    pub guesses: Vec<String>,
    format: String,
    system: String,
    scale_and_offset_m: [f64; 2],
    voids: usize,
}

impl Heights {
    /// `under` is the files that it will lie over.
    pub fn read(entry: &ElevationFile, radius_m: f64, under: &[&Self]) -> Result<Self> {
        let size = entry.size.map(|size| size.map(|side| side as usize));
        let bands = Bands::read(&entry.file, Layout { encoding: entry.encoding, size })?;
        Self::from_bands(entry, bands, radius_m, under)
            .map_err(|cause| Error::file(&entry.file, cause))
    }

    fn from_bands(
        entry: &ElevationFile,
        mut bands: Bands,
        radius_m: f64,
        under: &[&Self],
    ) -> Result<Self, String> {
        let format = format!("{}, {}", bands.format, bands.stored);
        let Placement { mut georeference, system, picked } =
            place(entry, &mut bands, radius_m, under)?;
        let mut plane = one_plane(&mut bands, entry.encoding)?;
        for void in mark_voids(&mut plane, entry.nodata.or(bands.nodata)) {
            let void = if void.abs() < 1e9 { format!("{void}") } else { format!("{void:e}") };
            bands.guesses.push(format!(
                "{void} is taken to mark voids, which are filled; `nodata` declares that"
            ));
        }
        let stored_range = plane.range().map(f64::from);
        if stored_range[0] > stored_range[1] {
            return Err("holds nothing but voids; check `nodata`".to_owned());
        }
        let voids = fill_voids(&mut plane);
        let [scale_m, mut offset_m] = scale_and_offset_m(entry, &mut bands, stored_range);
        if matches!(bands.stored, Stored::Unsigned(8) | Stored::Signed(8)) {
            smooth_steps(&mut plane);
            let step_m = scale_m.abs();
            bands.guesses.push(format!(
                "it has only 8 bits, in steps of {step_m:.2} m, which are smoothed; export 16 bits for more detail"
            ));
        }
        if let Some(around) = georeference.columns_around().filter(|&around| around < plane.size[0])
        {
            plane.crop_columns(around);
            let Georeference { crs, crs_from_pixel, .. } = georeference;
            georeference = Georeference::new(crs, crs_from_pixel, plane.size, radius_m)?;
        }

        let [first_m, last_m] = stored_range.map(|value| value * scale_m + offset_m);
        let mut range_m = [first_m.min(last_m), first_m.max(last_m)];
        let floor_m =
            Self::topmost_m(under, georeference.centre).unwrap_or(0.0).max(CLEAR_OF_SEA_M);
        if picked && entry.offset_m.is_none() && range_m[0] < floor_m {
            let lift_m = (floor_m - range_m[0]).ceil();
            (offset_m, range_m) = (offset_m + lift_m, range_m.map(|m| m + lift_m));
            bands.guesses.push(format!(
                "it is raised by {lift_m} m to stand on the land; `offset_m` sets that"
            ));
        }
        let allowed_m = -MAX_HEIGHT_M.min(0.9 * radius_m)..=MAX_HEIGHT_M;
        if let Some(height_m) = range_m.into_iter().find(|m| !allowed_m.contains(m)) {
            return Err(format!(
                "holds a height of {height_m:.0} m, outside the {} to {MAX_HEIGHT_M} m that fit this \
                 planet; check `scale_m`, `offset_m`, `nodata` and `encoding`",
                allowed_m.start()
            ));
        }
        plane.values.iter_mut().for_each(|v| *v = (f64::from(*v) * scale_m + offset_m) as f32);
        let (guesses, scale_and_offset_m) = (bands.guesses, [scale_m, offset_m]);
        Ok(Self {
            metres: plane,
            georeference,
            range_m,
            guesses,
            format,
            system,
            scale_and_offset_m,
            voids,
        })
    }

    /// The last of these files that reaches a place, give or take a pixel, and where in it that is.
    pub(super) fn topmost<'a>(files: &[&'a Self], place: Place) -> Option<(&'a Self, DVec2)> {
        let file = files.iter().rfind(|file| file.georeference.holds(place, DVec2::NEG_ONE))?;
        Some((file, file.georeference.pixel(place)?))
    }

    pub(super) fn topmost_m(files: &[&Self], place: Place) -> Option<f64> {
        Self::topmost(files, place).map(|(file, pixel)| file.metres.sample(pixel))
    }
}

/// What was understood, for `overhang info`.
impl std::fmt::Display for Heights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { format, system, voids, georeference: at, range_m: [low_m, high_m], .. } = self;
        let ([width, height], [scale_m, offset_m]) = (self.metres.size, self.scale_and_offset_m);
        writeln!(f, "format: {format}\nsize: {width} x {height} pixels")?;
        writeln!(
            f,
            "heights: {low_m:.2} to {high_m:.2} m (stored value * {scale_m} + {offset_m})"
        )?;
        writeln!(f, "voids: {voids} filled\ncoordinates: {system}")?;
        let (pixel_m, lat, lon) = (at.nominal_pixel_m(), at.centre.lat_deg(), at.centre.lon_deg());
        writeln!(f, "pixel: {:.3} x {:.3} m", pixel_m.x, pixel_m.y)?;
        if at.covers_planet() {
            write!(f, "place: the whole planet")?;
        } else {
            let extent_km = at.size * pixel_m / 1000.0;
            write!(
                f,
                "place: {:.2} x {:.2} km around {lat:.5}, {lon:.5}",
                extent_km.x, extent_km.y
            )?;
        }
        self.guesses.iter().try_for_each(|guess| write!(f, "\nassumed: {guess}"))
    }
}

/// The grey values, or the heights that are packed into the colours.
fn one_plane(bands: &mut Bands, encoding: Encoding) -> Result<Plane, String> {
    // The step of the 24-bit number in metres, and its zero, as Mapzen and Mapbox publish them.
    let packing = match encoding {
        Encoding::Terrarium => [1.0 / 256.0, -32768.0],
        Encoding::TerrainRgb => [0.1, -10_000.0],
        // Float heights are often in red alone.
        _ if bands.merge_grey()
            || bands.planes[1..].iter().flatten().all(|&value| value == 0.0) =>
        {
            return Ok(Plane { size: bands.size, values: bands.planes.swap_remove(0) });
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
    let ([red, green, blue], Stored::Unsigned(8)) = (&bands.planes[..], bands.stored) else {
        return Err(format!(
            "is not an 8-bit colour image, which `encoding = \"{encoding}\"` needs"
        ));
    };
    let plane = Plane::from_fn(bands.size, |x, y| {
        let at = y * bands.size[0] + x;
        (f64::from(red[at] * 65536.0 + green[at] * 256.0 + blue[at]) * packing[0] + packing[1])
            as f32
    });
    (bands.stored, bands.metres, bands.planes) = (Stored::Float, Some([1.0, 0.0]), Vec::new());
    Ok(plane)
}

fn scale_and_offset_m(entry: &ElevationFile, bands: &mut Bands, [low, high]: [f64; 2]) -> [f64; 2] {
    let [own_scale_m, own_offset_m] = bands.metres.unwrap_or([1.0, 0.0]);
    let [scale_m, offset_m] = match (entry.scale_m, entry.height_m) {
        (Some(scale_m), _) => [scale_m, own_offset_m],
        (None, Some(height_m)) if bands.stored == Stored::Float && high - low > 2.5 => {
            bands.guesses.push(format!(
                "its values are not 0 to 1, so the height is spread from {low} to {high}; `scale_m` sets the scale"
            ));
            [height_m / (high - low), -low * height_m / (high - low)]
        }
        (None, Some(height_m)) => [height_m / bands.stored.span(), 0.0],
        (None, None) if bands.metres.is_none() => {
            bands.guesses.push(format!(
                "it has no height scale, so its values, {low} to {high}, are taken as metres; \
                 `height_m` (--height-m) or `scale_m` sets one"
            ));
            [1.0, 0.0]
        }
        (None, None) => [own_scale_m, own_offset_m],
    };
    [scale_m, entry.offset_m.unwrap_or(offset_m)]
}
