//! The shape of the land.

use super::flood::*;
use crate::support::*;

/// With `--ignored --nocapture`, this prints the manual's figures.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn random_land_drains_and_is_mostly_dry() {
    for (name, first_seed) in [("earth", 7100), ("canyon", 7200), ("alpine", 7300)] {
        let mut figures = Vec::new();
        for seed in first_seed..first_seed + 3 {
            let planet = preset(name, seed);
            for place in places_on_land(&planet, seed).take(8) {
                let land = Survey::new(&planet, place, 30e3, 50.0);
                let hollows = land.share_in_dry_hollows();
                figures.push([hollows, land.share(|index| land.is_inland_water(index))]);
            }
        }
        let [hollows, water] = [0, 1]
            .map(|n| 100.0 * figures.iter().map(|all| all[n]).sum::<f64>() / figures.len() as f64);
        let worst = 100.0 * figures.iter().map(|all| all[0]).fold(0.0, f64::max);
        println!(
            "{name}: {hollows:.2}% in dry hollows, {worst:.2}% at worst; {water:.2}% lakes and rivers"
        );
        assert!(hollows <= 2.0 && worst <= 4.0 && water <= 8.0);
    }
}

#[test]
fn the_measure_finds_the_hollows_of_noise() {
    let planet =
        planet("terrain.drainage.enabled=false terrain.plains.share=0 displacement.strength=0");
    let place = places_on_land(&planet, 1).next().unwrap();
    assert!(Survey::new(&planet, place, 30e3, 150.0).share_in_dry_hollows() > 0.04);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_third_of_alpine_land_has_two_kilometres_of_relief() {
    let planet = preset("alpine", 7300);
    let reliefs_m = places_on_land(&planet, 2)
        .take(15)
        .map(|place| Survey::new(&planet, place, 30e3, 300.0).relief_m());
    let reliefs_m: Vec<_> = reliefs_m.collect();
    assert!(reliefs_m.iter().filter(|&&m| m > 2000.0).count() >= 5, "{reliefs_m:.0?}");
}

#[test]
fn land_drains_across_the_cubes_edges_and_corners_and_the_poles() {
    let planet = planet(
        "terrain.continents.land=0.97 terrain.mountains.share=1 terrain.cliffs.mesa_share=0 displacement.strength=0",
    );
    for place in awkward_places() {
        let land = Survey::new(&planet, place, 8e3, 50.0);
        assert!(land.relief_m() > 100.0 && land.share_in_dry_hollows() < 0.04, "{place:?}");
        // A seam would be a wall, in country that has none.
        let step_m = |index: usize| (land.ground_m[index] - land.ground_m[index - 1]).abs();
        let steepest_m = (0..land.ground_m.len())
            .filter(|index| index % land.side > 0)
            .map(step_m)
            .fold(0.0, f64::max);
        assert!(steepest_m < 200.0, "{place:?}: {steepest_m}");
    }
}

#[test]
fn a_valley_stays_where_it_is_as_it_is_approached() {
    let planet = preset("alpine", 7300);
    let rugged = |&place: &_| Survey::new(&planet, place, 32e3, 1e3).relief_m() > 1000.0;
    let place = places_on_land(&planet, 3).find(rugged).unwrap();
    let fine = Survey::new(&planet, place, 32e3, 62.5);
    for stride in [2, 4, 8, 16] {
        let coarse = Survey::new(&planet, place, 32e3, 62.5 * stride as f64);
        let same = |index: usize| {
            fine.ground_m[(index / coarse.side * fine.side + index % coarse.side) * stride]
        };
        let changes_m: Vec<_> =
            (0..coarse.ground_m.len()).map(|index| coarse.ground_m[index] - same(index)).collect();
        let mean = |of: fn(f64) -> f64| {
            changes_m.iter().map(|&m| of(m)).sum::<f64>() / changes_m.len() as f64
        };
        // In the coarse spacing, which is a few pixels wherever it is drawn.
        let [bias, spread] = [mean(|m| m), mean(f64::abs)].map(|m| m / (62.5 * stride as f64));
        assert!(bias.abs() < 0.1 && spread < 0.35, "{stride}: {bias} {spread}");
    }
}
