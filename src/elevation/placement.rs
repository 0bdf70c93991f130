//! Deciding where a file lies: by the scene's keys, by its own header, or by an announced guess.

use super::crs::Crs;
use super::{Georeference, Heights};
use crate::Place;
use crate::formats::bands::{Bands, Whereabouts};
use crate::scene::ElevationFile;
use glam::{DAffine2, DVec2};

const WAY_OUT: &str = "set `crs`, or place it with `at`";

pub struct Placement {
    pub georeference: Georeference,
    /// In words, for `overhang info`.
    pub system: String,
    /// Whether Overhang picked the place, and so must keep it clear of the sea.
    pub picked: bool,
}

/// `under` is the files that it will lie over.
pub fn place(
    entry: &ElevationFile,
    bands: &mut Bands,
    radius_m: f64,
    under: &[&Heights],
) -> Result<Placement, String> {
    if entry.is_tile() {
        return place_tile(entry, bands, radius_m, under);
    }
    let size = glam::USizeVec2::from(bands.size).as_dvec2();
    let within = |[west, south, east, north]: [f64; 4]| {
        let step = DVec2::new(east - west, south - north) / size;
        DAffine2::from_scale_angle_translation(step, 0.0, DVec2::new(west, north))
    };
    let own = bands.whereabouts.clone();
    let own_transform = own.as_ref().map(|own| own.crs_from_pixel);
    let given = Some(&entry.crs).filter(|crs| !crs.is_empty()).map(|crs| Ok(crs.clone()));
    let transform = match entry.bounds.map(within).or(own_transform) {
        Some(transform) => transform,
        None if given.is_some() && !matches!(Crs::parse(&entry.crs)?, Crs::Geographic { .. }) => {
            return Err("has a `crs` but no coordinates in it; set `bounds`".to_owned());
        }
        None => {
            bands.guesses.push(
                "it has no place, so it covers the whole planet; `width_m` (--width-m), `at` or \
                 `bounds` would make it regional"
                    .to_owned(),
            );
            within([-180.0, -90.0, 180.0, 90.0])
        }
    };

    let named = given.or(own.and_then(|Whereabouts { crs, .. }| crs));
    let named = match named {
        Some(Err(_)) if entry.bounds.is_some() => None,
        other => other.transpose().map_err(|cause| format!("{cause}; {WAY_OUT}"))?,
    };
    let (crs, system) = match named {
        Some(name) => (Crs::parse(&name).map_err(|cause| format!("{cause}; {WAY_OUT}"))?, name),
        None => {
            let corners = [DVec2::splat(0.5), size - 0.5].map(|at| transform.transform_point2(at));
            if corners.iter().any(|at| at.y.abs() > 90.5 || at.x.abs() > 360.5) {
                return Err(format!("its projection is unknown, and is not degrees; {WAY_OUT}"));
            } else if entry.bounds.is_none() && own_transform.is_some() {
                bands.guesses.push(format!(
                    "it names no projection, so it is taken to be in degrees; {WAY_OUT}"
                ));
            }
            (Crs::LON_LAT, "degrees".to_owned())
        }
    };
    let transform = match entry.bounds {
        // Bounds across the date line.
        Some([west, south, east, north])
            if east < west && matches!(crs, Crs::Geographic { .. }) =>
        {
            within([west, south, east + 360.0, north])
        }
        _ => transform,
    };
    let system = if matches!(crs, Crs::Geographic { .. }) {
        "latitude and longitude".to_owned()
    } else {
        system
    };
    let georeference = Georeference::new(crs, transform, bands.size, radius_m)?;
    Ok(Placement { georeference, system, picked: false })
}

fn place_tile(
    entry: &ElevationFile,
    bands: &mut Bands,
    radius_m: f64,
    under: &[&Heights],
) -> Result<Placement, String> {
    let own = own_georeference(bands, radius_m);
    let own_pixel_m = own.as_ref().map(Georeference::nominal_pixel_m).or_else(|| {
        // With no projection, its coordinates are taken for metres.
        let axes = bands.whereabouts.as_ref().filter(|own| own.crs.is_none())?.crs_from_pixel;
        Some(DVec2::new(axes.x_axis.length(), axes.y_axis.length()))
    });
    let at = entry.tile.0.at.and_then(|[lat, lon]| Place::new(lat, lon).ok());
    let known = at.or(own.map(|own| own.centre));
    let centre = known.unwrap_or_else(|| open_land(under));
    if known.is_none() {
        let (lat, lon) = (centre.lat_deg(), centre.lon_deg());
        bands.guesses.push(format!("it is placed on land at {lat:.0}, {lon:.0}; `at` moves it"));
    }
    let pixel_m = entry.pixel_m.map(DVec2::splat).or(own_pixel_m);
    let georeference =
        Georeference::of_tile(centre, &entry.tile.0, (bands.size, pixel_m), radius_m)?;
    Ok(Placement { georeference, system: "a flat tile".to_owned(), picked: known.is_none() })
}

/// Where a file's header says that it lies, if that can be used.
pub fn own_georeference(bands: &Bands, radius_m: f64) -> Option<Georeference> {
    let Whereabouts { crs_from_pixel, crs } = bands.whereabouts.as_ref()?;
    let crs = Crs::parse(crs.as_ref()?.as_ref().ok()?).ok()?;
    Georeference::new(crs, *crs_from_pixel, bands.size, radius_m).ok()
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
