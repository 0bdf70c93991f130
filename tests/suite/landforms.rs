//! The landforms of noise have the sizes that their settings give.

use crate::support::*;
use overhang::Planet;

const BARE: &str = "terrain.drainage.enabled=false terrain.continents.land=1 terrain.continents.depth_m=0 terrain.mountains.share=0 \
    terrain.canyons.share=0 terrain.cliffs.mesa_share=0 terrain.plains.share=1 displacement.strength=0";

/// The altitudes of a patch at a middle latitude, and the slopes along its rows in degrees, sorted.
fn survey(planet: &mut Planet, settings: &str, extent_m: f64, spacing_m: f64) -> [Vec<f64>; 2] {
    planet.set_scene(&scene(&format!("{BARE} {settings}"))).unwrap();
    let patch = planet.patch(place(41.0, 52.0), extent_m, spacing_m).unwrap();
    let altitudes_m: Vec<_> =
        patch.positions().iter().map(|at| at.length() - EARTH_RADIUS_M).collect();
    let rises = altitudes_m
        .chunks(patch.side())
        .flat_map(|row| row.windows(2))
        .map(|pair| pair[1] - pair[0]);
    let slopes_deg = rises.map(|m| (m.abs() / spacing_m).atan().to_degrees()).collect();
    [altitudes_m, slopes_deg].map(|mut all: Vec<f64>| {
        all.sort_by(f64::total_cmp);
        all
    })
}

fn percentile(sorted: &[f64], percent: f64) -> f64 {
    sorted[((sorted.len() - 1) as f64 * percent / 100.0) as usize]
}

#[test]
fn plains_are_flat_and_canyons_and_mesas_are_as_deep_and_steep_as_set() {
    let mut planet = planet("");
    let [_, plain] = survey(&mut planet, "", 8000.0, 50.0);
    let [_, hills] = survey(&mut planet, "terrain.plains.share=0", 8000.0, 50.0);
    assert!(percentile(&plain, 100.0) < 0.5 && percentile(&hills, 50.0) > 2.0);

    let [canyon, _] =
        survey(&mut planet, "terrain.canyons.share=1 terrain.canyons.depth_m=700", 30e3, 100.0);
    let depth_m = percentile(&canyon, 99.0) - percentile(&canyon, 0.5);
    assert!((depth_m - 700.0).abs() < 35.0, "{depth_m}");

    // Most of a mesa's rise that is not wall is talus, near the angle of repose.
    let [_, slopes] = survey(
        &mut planet,
        "terrain.cliffs.mesa_share=1 terrain.cliffs.slope_deg=65",
        4000.0,
        10.0,
    );
    let count =
        |range: std::ops::Range<f64>| slopes.iter().filter(|deg| range.contains(deg)).count();
    assert!(
        count(58.0..72.0) > 1000 && count(76.0..90.0) * 50 < count(58.0..72.0),
        "{}",
        count(76.0..90.0)
    );
    assert!(count(22.0..36.0) > 2 * count(36.0..50.0));
}

#[test]
fn a_small_crater_is_at_most_a_fifth_as_deep_as_it_is_wide() {
    let mut planet = planet("");
    let [altitudes_m, _] = survey(
        &mut planet,
        "terrain.craters.density=0.3 terrain.craters.diameter_m=1000",
        12e3,
        30.0,
    );
    let (deepest_m, highest_m) = (-percentile(&altitudes_m, 0.0), percentile(&altitudes_m, 100.0));
    assert!(
        (70.0..200.0).contains(&deepest_m) && (15.0..deepest_m / 2.0).contains(&highest_m),
        "{deepest_m}, {highest_m}"
    );
}
