//! Deciding where a file lies: by the scene's keys, by its own header, or by an announced guess.

use super::Georeference;
use super::crs::System;
use crate::Place;
use crate::formats::raster::{FileGeoreference, RasterFile};
use crate::scene::ElevationFile;
use glam::{DAffine2, DVec2};

const WAY_OUT: &str = "set `crs`, or place it with `at`";
const DEGREES: &str = "EPSG:4326";
/// No local grid has cells of under a centimetre, and most grids in degrees have smaller numbers.
const LEAST_LOCAL_CELL: f64 = 0.01;
/// No ground has a quarter of its slopes over this, so cells that would give it such are no metres.
const IMPOSSIBLE_SLOPE: f64 = 5.0;

pub struct Placement {
    pub georeference: Georeference,
    /// The system that the file's own coordinates are in, even if it has been moved.
    pub system: Option<System>,
    /// The placement in words, for `overhang info`.
    pub description: String,
    pub origin: Origin,
}

/// What a file is, and who chose its place.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Heights of some real place, or of a whole planet.
    Dem,
    /// A sculpted or local tile, which the scene places.
    PlacedTile,
    /// One that Overhang has found a place for.
    StrayTile,
}

/// `open_land` finds a place for a tile that has none.
pub fn place(
    entry: &ElevationFile,
    raster: &mut RasterFile,
    radius_m: f64,
    open_land: &dyn Fn() -> Place,
) -> Result<Placement, String> {
    let name = system_name(entry, raster);
    let system = name.clone().map(|name| System::parse(&name?));
    if entry.is_tile() {
        return place_tile(entry, raster, system, radius_m, open_land);
    }
    let system = system.transpose().map_err(|cause| format!("{cause}; {WAY_OUT}"))?;
    let system = system.ok_or_else(|| unnamed_refusal(raster))?;
    if system.lacks_datum_shift() {
        raster.guesses.push(
            "its datum's shift is not known, so it may lie some hundred metres off; `crs` takes a \
             PROJ string with `+towgs84`"
                .to_owned(),
        );
    }
    let transform = match (entry.bounds, &raster.georeference) {
        // Bounds across the date line.
        (Some([west, south, east, north]), _) if east < west && system.is_geographic() => {
            within([west, south, east + 360.0, north], raster)
        }
        (Some(bounds), _) => within(bounds, raster),
        (None, Some(own)) => own.crs_from_pixel,
        (None, None) if system.is_geographic() => {
            raster.guesses.push(
                "it has no place, so it covers the whole planet; `width_m` (--width-m), `at` or \
                 `bounds` would make it regional"
                    .to_owned(),
            );
            within([-180.0, -90.0, 180.0, 90.0], raster)
        }
        (None, None) => return Err("has a `crs` but no coordinates in it; set `bounds`".to_owned()),
    };
    let description = match name.and_then(Result::ok).filter(|_| !system.is_geographic()) {
        Some(name) => name.split_whitespace().collect::<Vec<_>>().join(" "),
        None => "latitude and longitude".to_owned(),
    };
    let georeference = Georeference::in_system(&system, transform, raster.size, radius_m)?;
    Ok(Placement { georeference, system: Some(system), description, origin: Origin::Dem })
}

/// `None` for coordinates that are in no named system, and cannot be taken for degrees.
fn system_name(entry: &ElevationFile, raster: &mut RasterFile) -> Option<Result<String, String>> {
    let degrees = Some(Ok(DEGREES.to_owned()));
    let own = raster.georeference.as_ref().and_then(|own| own.crs.clone());
    if !entry.crs.is_empty() {
        Some(Ok(entry.crs.clone()))
    } else if let Some([west, south, east, north]) = entry.bounds {
        // No map in metres is so small and so near its origin.
        let fit_degrees = fits_degrees([DVec2::new(west, south), DVec2::new(east, north)]);
        let suits = |name: &String| {
            !fit_degrees || System::parse(name).is_ok_and(|own| own.is_geographic())
        };
        own.and_then(Result::ok).filter(suits).map(Ok).or(degrees.filter(|_| fit_degrees))
    } else if raster.georeference.is_none() {
        degrees.filter(|_| !entry.is_tile())
    } else if own.is_none() && is_in_degrees(raster) {
        let guess = format!("it names no projection, so it is taken to be in degrees; {WAY_OUT}");
        raster.guesses.push(guess);
        degrees
    } else {
        own
    }
}

fn unnamed_refusal(raster: &RasterFile) -> String {
    match raster.georeference.as_ref().is_some_and(|own| fits_degrees(corner_centres(own, raster)))
    {
        true => "names no projection, and could be in degrees or be a local grid in metres; set \
                 `crs = \"EPSG:4326\"` for degrees, or place it with `at`"
            .to_owned(),
        false => format!("its projection is unknown, and is not degrees; {WAY_OUT}"),
    }
}

fn size_of(raster: &RasterFile) -> DVec2 {
    glam::USizeVec2::from(raster.size).as_dvec2()
}

fn corner_centres(own: &FileGeoreference, raster: &RasterFile) -> [DVec2; 2] {
    [DVec2::splat(0.5), size_of(raster) - 0.5].map(|at| own.crs_from_pixel.transform_point2(at))
}

fn fits_degrees(corners: [DVec2; 2]) -> bool {
    corners.iter().all(|at| at.y.abs() <= 90.5 && at.x.abs() <= 360.5)
}

/// Whether a file's coordinates could be nothing else.
fn is_in_degrees(raster: &RasterFile) -> bool {
    let Some(own) = &raster.georeference else { return false };
    let ([first, last], cell) = (corner_centres(own, raster), own.crs_from_pixel.x_axis.length());
    let rounds_planet = ((last.x - first.x).abs() - 360.0).abs() <= 1.5 * cell;
    let starts_at_zero = first.min(last).abs().max_element() <= cell;
    let pairs = raster.planes[0]
        .chunks(raster.size[0])
        .step_by(raster.size[1] / 64 + 1)
        .flat_map(|row| row.windows(2));
    let steps = pairs.map(|pair| f64::from(pair[0] - pair[1]).abs()).filter(|&step| step > 0.0);
    let is_too_steep = || {
        4 * steps.clone().filter(|&step| step > IMPOSSIBLE_SLOPE * cell).count()
            > steps.clone().count()
    };
    fits_degrees([first, last])
        && (rounds_planet || !starts_at_zero && (cell < LEAST_LOCAL_CELL || is_too_steep()))
}

/// Turns a file whose first row is the southernmost over.
fn north_up(raster: &RasterFile) -> DAffine2 {
    match raster
        .georeference
        .as_ref()
        .filter(|own| own.crs_from_pixel != DAffine2::IDENTITY || own.crs.is_none())
    {
        Some(own) if own.crs_from_pixel.matrix2.determinant() > 0.0 => {
            DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y * size_of(raster).y)
        }
        _ => DAffine2::IDENTITY,
    }
}

fn within([west, south, east, north]: [f64; 4], raster: &RasterFile) -> DAffine2 {
    let step = DVec2::new(east - west, south - north) / size_of(raster);
    DAffine2::from_scale_angle_translation(step, 0.0, DVec2::new(west, north)) * north_up(raster)
}

fn place_tile(
    entry: &ElevationFile,
    raster: &mut RasterFile,
    system: Option<Result<System, String>>,
    radius_m: f64,
    open_land: &dyn Fn() -> Place,
) -> Result<Placement, String> {
    let own_from_pixel = raster.georeference.as_ref().map(|own| own.crs_from_pixel);
    // With no projection, its coordinates are taken for metres.
    let local_pixel_m = own_from_pixel.filter(|_| system.is_none());
    let local_pixel_m =
        local_pixel_m.map(|axes| DVec2::new(axes.x_axis.length(), axes.y_axis.length()));
    let system = system.and_then(Result::ok);
    let own = system.as_ref().zip(own_from_pixel).and_then(|(system, transform)| {
        let own_radius_m = system.alien_radius_m().unwrap_or(radius_m);
        Georeference::in_system(system, transform, raster.size, own_radius_m).ok()
    });

    let at = entry.tile.0.at.and_then(|[lat, lon]| Place::new(lat, lon).ok());
    let (centre, origin) = match (at, &own) {
        (_, Some(own)) => (at.unwrap_or(own.centre), Origin::Dem),
        (Some(at), None) => (at, Origin::PlacedTile),
        (None, None) => (open_land(), Origin::StrayTile),
    };
    if origin == Origin::StrayTile {
        let (lat, lon) = (centre.lat_deg(), centre.lon_deg());
        raster.guesses.push(format!("it is placed on land at {lat:.0}, {lon:.0}; `at` moves it"));
    }
    let own_pixel_m = own.as_ref().map(Georeference::nominal_pixel_m).or(local_pixel_m);
    let pixel_m = entry.pixel_m.map(DVec2::splat).or(own_pixel_m);
    let mut georeference =
        Georeference::of_tile(centre, &entry.tile.0, (raster.size, pixel_m), radius_m)?;
    georeference.crs_from_pixel *= north_up(raster);
    georeference.own_from_pixel = own_from_pixel;
    Ok(Placement { georeference, system, description: "a flat tile".to_owned(), origin })
}
