//! Rivers and lakes.

use super::flood::*;
use crate::support::*;
use overhang::{Layer, Planet};

pub const WET_LAND: &str = "terrain.drainage.rain=0.6 terrain.drainage.lakes=3 materials.snow_line_m=9000 displacement.strength=0";

/// The vertex of each random patch of land that is deepest under fresh water, and its depth.
pub fn deepest_water(
    planet: &Planet,
    seed: u32,
    extent_m: f64,
) -> impl Iterator<Item = (overhang::Place, f64)> {
    places_on_land(planet, seed).filter_map(move |place| {
        Survey::new(planet, place, extent_m, extent_m / 128.0).deepest_water()
    })
}

/// No river is this deep.
fn lakes(planet: &Planet) -> impl Iterator<Item = overhang::Place> {
    deepest_water(planet, 5, 40e3).filter(|&(_, depth_m)| depth_m > 15.0).map(|(place, _)| place)
}

#[test]
fn all_water_has_a_way_down_to_the_edge_of_a_patch_or_the_sea() {
    let planet = planet(WET_LAND);
    for (place, _) in deepest_water(&planet, 4, 5e3).take(if is_wide() { 8 } else { 2 }) {
        let land = Survey::new(&planet, place, 1500.0, 4.0);
        let hollows_m = land.hollows_m();
        let wet = || (0..hollows_m.len()).filter(|&index| land.is_inland_water(index));
        let dammed = wet().filter(|&index| hollows_m[index] > 0.5).count();
        let count = wet().count();
        assert!(count > 100 && dammed * 50 < count, "{place:?}: {dammed} of {count}");
    }
}

#[test]
fn a_lake_is_level_and_is_drawn_where_a_query_finds_it() {
    let planet = planet(WET_LAND);
    for lake in lakes(&planet).take(if is_wide() { 3 } else { 1 }) {
        let near = Survey::new(&planet, lake, 60.0, 6.0);
        let levels_m = planet.water_levels(&near.places).unwrap();

        let level_m = levels_m[60].unwrap();
        let level = levels_m.iter().flatten().filter(|&m| (m - level_m).abs() < 0.01).count();
        assert!(level > 60 && level == levels_m.iter().flatten().count(), "{lake:?}: {levels_m:?}");

        // From above, it is darker and bluer than the same ground with no water on it.
        let view = planet.view_above(lake, level_m - near.ground_m[60] + 40.0, 0.0, -90.0).unwrap();
        let mut renderer = renderer([32, 32], |options| options.layer = Layer::Color);
        let drained = crate::support::planet(&format!("{WET_LAND} sea.enabled=false"));
        let [wet, dry] =
            [&planet, &drained].map(|of| mean_colour(&picture(&mut renderer, of, &view)));
        assert!(wet.z / wet.x > 1.3 * dry.z / dry.x, "{wet} {dry}");
        assert_eq!(drained.water_levels(&[lake]).unwrap(), [None]);
    }
}

#[test]
fn rain_fills_the_streams_that_are_dry_washes_in_a_desert() {
    let water = |rain: f64| {
        let planet = planet(&format!(
            "terrain.drainage.rain={rain} terrain.drainage.lakes=0 displacement.strength=0"
        ));
        let patches =
            places_on_land(&planet, 6).take(2).map(|place| Survey::new(&planet, place, 6e3, 30.0));
        patches.map(|land| land.share(|index| land.is_inland_water(index))).sum::<f64>() / 2.0
    };
    let [desert, rainforest] = [-1.0, 1.0].map(water);
    assert!(rainforest > 0.002 && desert < rainforest / 4.0, "{desert} {rainforest}");
}
