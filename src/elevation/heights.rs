//! An elevation file in metres, with its voids filled and its place settled.

use super::placement::{Origin, Placement, place};
use super::repair::{eight_bit_step, fill_voids, mark_voids, smooth_steps};
use super::scale::{MAX_HEIGHT_M, Scale, one_plane};
use super::{Georeference, Plane, is_earths, is_same_body, sea};
use crate::Place;
use crate::formats::raster::{RasterFile, Stored};
use crate::scene::ElevationFile;
use glam::{DAffine2, DVec2};
use std::path::PathBuf;

pub struct Heights {
    pub file: PathBuf,
    pub metres: Plane,
    pub georeference: Georeference,
    pub range_m: [f64; 2],
    pub scale: Scale,
    pub stored: Stored,
    /// Whether none of it is sea, however low it lies.
    pub is_dry: bool,
    pub guesses: Vec<String>,
    format: &'static str,
    system: String,
    voids: usize,
}

impl Heights {
    /// `under` is the files that it will lie over.
    pub fn new(
        entry: &ElevationFile,
        mut raster: RasterFile,
        radius_m: f64,
        under: &[&Self],
    ) -> Result<Self, String> {
        let Placement { mut georeference, system, description, origin } =
            place(entry, &mut raster, radius_m, &|| open_land(under))?;
        let own_radius_m = system.as_ref().and_then(|system| system.alien_radius_m());
        if let Some(own_m) =
            own_radius_m.filter(|m| !entry.is_tile() && !is_same_body(*m, radius_m))
        {
            raster.guesses.push(format!(
                "it maps a body with a radius of {own_m:.0} m, and keeps its degrees and heights on \
                 this one; `planet.radius_m` gives it its true size"
            ));
        }
        let stored = raster.stored;
        let (mut plane, stored_range) = stored_values(entry, &mut raster)?;
        let eight_bit_step = eight_bit_step(&plane, &raster);
        let mut scale = Scale::of(entry, &mut raster, system.as_ref(), (stored_range, radius_m))?;
        let range_of = |scale: Scale| {
            let [first_m, last_m] = stored_range.map(|value| scale.metres(value));
            [first_m.min(last_m), first_m.max(last_m)]
        };
        let is_stray = origin == Origin::StrayTile && entry.offset_m.is_none();
        let lift_m =
            Self::topmost_m(under, georeference.centre).map(|m| (m - range_of(scale)[0]).ceil());
        if let Some(lift_m) = lift_m.filter(|&m| is_stray && m > 0.0) {
            scale.offset_m += lift_m;
            raster.guesses.push(format!(
                "it is raised by {lift_m} m to stand on the file under it; `offset_m` sets that"
            ));
        }
        let range_m = check_range(range_of(scale), radius_m)?;
        plane.values.iter_mut().for_each(|value| *value = scale.metres((*value).into()) as f32);

        if origin == Origin::Dem && own_radius_m.is_none() && is_earths(radius_m) {
            let flooded = sea::flood_voids(&mut plane, georeference.pixel_m.max_element());
            raster.guesses.extend((flooded > 0).then(|| {
                format!("{flooded} voids at its edge have a shore at sea level, so they are taken for sea")
            }));
        }
        let voids = fill_voids(&mut plane);
        if let Some(step_m) = eight_bit_step.map(|step| step * scale.step_m.abs()) {
            smooth_steps(&mut plane, step_m as f32);
            raster.guesses.push(format!(
                "it has only 8 bits, in steps of {step_m:.2} m, which are smoothed; export 16 bits for more detail"
            ));
        }
        if let Some(around) = georeference.columns_around().filter(|&around| around < plane.size[0])
        {
            plane.crop_columns(around);
            georeference = georeference.of_other(DAffine2::IDENTITY, plane.size)?;
        }
        let covers_planet = georeference.covers_planet();
        let is_dry = match origin {
            Origin::Dem => !covers_planet && !sea::is_open_to_sea(&plane),
            _ => is_stray || range_m[0] >= 0.0,
        };
        sea::mark_sea(&mut plane, covers_planet);
        Ok(Self {
            file: entry.file.clone(),
            metres: plane,
            georeference,
            range_m,
            scale,
            stored,
            is_dry,
            guesses: raster.guesses,
            format: raster.format,
            system: description,
            voids,
        })
    }

    /// The last of these files that reaches a place, give or take a pixel, and where in it that is.
    pub(super) fn topmost<'a>(files: &[&'a Self], place: Place) -> Option<(&'a Self, DVec2)> {
        let file = files.iter().rfind(|file| file.georeference.holds(place, DVec2::NEG_ONE))?;
        Some((file, file.georeference.pixel(place)?))
    }

    pub fn topmost_m(files: &[&Self], place: Place) -> Option<f64> {
        Self::topmost(files, place).map(|(file, pixel)| file.metres.sample(pixel))
    }
}

/// What was understood, for `overhang info`.
impl std::fmt::Display for Heights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { format, system, voids, georeference: at, range_m: [low_m, high_m], .. } = self;
        let ([width, height], Scale { step_m, offset_m }) = (self.metres.size, self.scale);
        writeln!(f, "file: {}\nformat: {format}, {}", self.file.display(), self.stored)?;
        writeln!(f, "size: {width} x {height} pixels")?;
        writeln!(f, "heights: {low_m:.2} to {high_m:.2} m (stored value * {step_m} + {offset_m})")?;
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

/// The values with NaN for voids, and the range of the rest.
fn stored_values(
    entry: &ElevationFile,
    raster: &mut RasterFile,
) -> Result<(Plane, [f64; 2]), String> {
    let mut plane = one_plane(raster, entry.encoding)?;
    for void in
        mark_voids(&mut plane, entry.nodata.or(raster.nodata), raster.scale_and_offset.is_some())
    {
        let void = if void.abs() < 1e9 { format!("{void}") } else { format!("{void:e}") };
        raster.guesses.push(format!(
            "{void} is taken to mark voids, which are filled; `nodata` declares that"
        ));
    }
    match plane.range().map(f64::from) {
        [low, high] if low > high => Err("holds nothing but voids; check `nodata`".to_owned()),
        range => Ok((plane, range)),
    }
}

fn check_range(range_m: [f64; 2], radius_m: f64) -> Result<[f64; 2], String> {
    let allowed_m = -MAX_HEIGHT_M.min(0.9 * radius_m)..=MAX_HEIGHT_M;
    match range_m.into_iter().find(|m| !allowed_m.contains(m)) {
        Some(height_m) => Err(format!(
            "holds a height of {height_m:.0} m, outside the {} to {MAX_HEIGHT_M} m that fit this \
             planet; check `scale_m`, `offset_m`, `nodata` and `encoding`",
            allowed_m.start()
        )),
        None => Ok(range_m),
    }
}

/// In the dry latitudes, away from other regional files. Procedural land rises around any file, so
/// only a file underneath can make a place unfit.
fn open_land(under: &[&Heights]) -> Place {
    let places = (0..180).filter_map(|n| {
        Place::new(
            [32.0, -32.0, 24.0][n / 60],
            (10.0 + 6.0 * (n % 60) as f64 + 180.0) % 360.0 - 180.0,
        )
        .ok()
    });
    let cost = |place: &Place| {
        let near = |file: &&&Heights| file.georeference.centre.up().distance(place.up()) < 0.05;
        let ground_m = Heights::topmost_m(under, *place).unwrap_or(500.0);
        let unfit = under.iter().filter(near).count() + usize::from(ground_m < 100.0);
        (unfit, (ground_m - 500.0).abs() as u32 / 300)
    };
    places.min_by_key(cost).unwrap_or(Place::under(glam::DVec3::X))
}
