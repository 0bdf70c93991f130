//! Small squares of the base surface, scattered over the planet, from which a search picks where to
//! look more closely.

use crate::drainage::Sought;
use crate::elevation::Georeference;
use crate::sphere::CHUNK_CELLS;
use crate::terrain::Detail;
use crate::terrain::Terrain;
use crate::terrain::{ground_attributes, patch_grids};
use crate::{Place, Result};
use glam::{DVec2, DVec3};
use std::ops::Range;

/// A probe that the river network has chosen is worth this many that are scattered, and costs more.
const SCOUTED_WORTH: usize = 5;
/// On a planet of full size.
const DISTRICT_M: f64 = 100e3;

pub struct ProbePoint {
    pub position: DVec3,
    pub altitude_m: f64,
    /// Rise over run.
    pub slope: f64,
    /// From 0 to 1.
    pub moisture: f64,
}

/// What `judge` makes of each of `count` probes, the best first. They lie on the regional
/// elevation file if there is one, and else within these latitudes.
pub fn best_places(
    terrain: &Terrain,
    (sought, count, latitudes_deg): (Option<Sought>, usize, Range<f64>),
    spacing_m: f64,
    judge: impl Fn(&[ProbePoint]) -> Option<(f64, DVec3)>,
) -> Result<Vec<Place>> {
    let (radius_m, cells) = (terrain.surface.radius_m, CHUNK_CELLS as usize);
    let region = terrain.surface.region();
    let side_m = cells as f64 * spacing_m;
    let is_mapped = terrain.surface.files.elevation.places.iter().any(Georeference::covers_planet);
    let places =
        match (&region, terrain.surface.drainage.as_ref().filter(|_| !is_mapped).zip(sought)) {
            (Some(region), _) => spread_over(region, count, side_m),
            (None, Some((network, sought))) => {
                let sines =
                    latitudes_deg.start.to_radians().sin()..latitudes_deg.end.to_radians().sin();
                let cell_m = side_m / terrain.surface.relief_scale;
                network
                    .scout(sought, count / SCOUTED_WORTH, &sines, cell_m)
                    .into_iter()
                    .map(Place::under)
                    .collect()
            }
            (None, None) => spread_within(latitudes_deg, count)?,
        };
    let grids =
        places.into_iter().flat_map(|place| patch_grids(&terrain.surface, place, cells, spacing_m));
    let grids: Vec<_> = grids.collect();
    let mut found = Vec::new();
    terrain.generate_grids(&grids, Detail::Base, |_, tile| {
        let altitude_m = |i, j| tile.position((i, j)).length() - radius_m;
        let point = |(i, j)| {
            let rise_m = DVec2::new(
                altitude_m(i + 1, j) - altitude_m(i - 1, j),
                altitude_m(i, j + 1) - altitude_m(i, j - 1),
            );
            ProbePoint {
                position: tile.position((i, j)),
                altitude_m: altitude_m(i, j),
                slope: rise_m.length() / (2.0 * spacing_m),
                moisture: ground_attributes(tile.attributes((i, j)))[0].into(),
            }
        };
        let inner = (1..cells).flat_map(|j| (1..cells).map(move |i| (i, j)));
        let mut points: Vec<_> = inner.map(point).collect();
        if let Some(region) = &region {
            let on_file = |at: DVec3| is_well_inside(region, Place::under(at));
            let corners = [(1, 1), (1, cells - 1), (cells - 1, 1), (cells - 1, cells - 1)];
            if !corners.into_iter().all(|corner| on_file(tile.position(corner))) {
                points.retain(|point| on_file(point.position));
            }
        }
        found.extend(judge(&points));
    })?;
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(found.into_iter().map(|(_, position)| Place::under(position)).collect())
}

/// Whether the river network chooses the places, from a whole planet.
pub fn is_scouted(terrain: &Terrain) -> bool {
    terrain.surface.drainage.is_some() && terrain.surface.region().is_none()
}

/// The same places, so many of each district at a time. Scouted ones come in bunches, and each bunch is of one rock.
pub fn by_turns(terrain: &Terrain, places: Vec<Place>, each: usize) -> Vec<Place> {
    if !is_scouted(terrain) {
        return places;
    }
    let district_rad = DISTRICT_M * terrain.surface.cliff_scale / terrain.surface.radius_m;
    // Each one's first place, and how many it has had.
    let mut districts: Vec<(DVec3, usize)> = Vec::new();
    let turn = |place: Place| {
        let up = place.up();
        let known = districts.iter().position(|district| district.0.distance(up) < district_rad);
        let index = known.unwrap_or(districts.len());
        districts.extend(known.is_none().then_some((up, 0)));
        districts[index].1 += 1;
        ((districts[index].1 - 1) / each, place)
    };
    let mut turns: Vec<_> = places.into_iter().map(turn).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, place)| place).collect()
}

/// North and south, a golden angle apart.
fn spread_within(latitudes_deg: Range<f64>, count: usize) -> Result<Vec<Place>> {
    let Range { start, end } = latitudes_deg;
    let lat_deg = |probe: usize| start + (end - start) * probe as f64 / count as f64;
    (0..count)
        .map(|probe| Place::new(lat_deg(probe) * [1.0, -1.0][probe % 2], probe as f64 * 137.508))
        .collect()
}

/// Evenly, by Roberts's R2 sequence, and no more than it takes to cover the file twice.
fn spread_over(region: &Georeference, count: usize, side_m: f64) -> Vec<Place> {
    let covering = 2.0 * (region.extent_m() / side_m).element_product();
    let share =
        |probe: usize| (0.5 + DVec2::new(0.754_877_666, 0.569_840_291) * probe as f64).fract();
    let pixels = (0..count.min(covering.ceil() as usize))
        .map(|probe| (0.1 + 0.8 * share(probe)) * region.size);
    pixels.filter_map(|pixel| region.place(pixel)).collect()
}

/// Far enough from the edge that what is seen around a place is the file too.
pub fn is_well_inside(region: &Georeference, place: Place) -> bool {
    region.holds(place, 0.1 * region.size)
}

/// The least and the greatest altitude.
pub fn span_m(points: &[ProbePoint]) -> (f64, f64) {
    points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| {
        (low.min(point.altitude_m), high.max(point.altitude_m))
    })
}
