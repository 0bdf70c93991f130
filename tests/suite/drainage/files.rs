//! The network under and around elevation files.

use super::flood::*;
use crate::own_terrain::{Files, PLAIN, beside, height_m};
use crate::support::*;
use overhang::glam::DVec2;

#[test]
fn land_that_drains_rises_from_the_sea_to_meet_a_file_and_keeps_its_rivers_off_it() {
    let files = Files::new();
    files.floats("cone.r32", [101, 101], |x, y| {
        2000.0 + (1000.0 - 30.0 * (x - 50.0).hypot(y - 50.0)).max(0.0)
    });
    let ocean = place_in_ocean(&planet(""));
    let scene = format!(
        "version = 2\n[[elevation]]\nfile = 'cone.r32'\nat = [-30, {}]\npixel_m = 30",
        ocean.lon_deg()
    );
    let planet = files.planet(&scene, &format!("{PLAIN} terrain.drainage.rain=1"));
    assert!((height_m(&planet, beside(ocean, [600.0, 0.0])) - 2400.0).abs() < 0.1);
    assert!(Survey::new(&planet, ocean, 3000.0, 20.0).depths_m.iter().all(|&m| m == 0.0));
    for (way, distance_m) in [DVec2::X, DVec2::NEG_ONE]
        .into_iter()
        .flat_map(|way| [2500.0, 6e3, 20e3, 50e3].map(|m| (way, m)))
    {
        let outside_m = height_m(&planet, beside(ocean, way * distance_m));
        assert!((outside_m - 2000.0).abs() < 700.0, "{outside_m} m at {distance_m} m");
    }
    assert!(
        Survey::new(&planet, beside(ocean, [20e3, 0.0]), 8e3, 50.0).share_in_dry_hollows() < 0.04
    );
}

#[test]
fn a_coarse_file_gets_valleys_that_drain_it_and_keeps_its_height_and_coast() {
    // An island of two ridges, which drains to the sea.
    let island_m = |x: f64, y: f64| {
        2200.0 - 1.6 * ((x - 40.0).powi(2) + (y - 40.0).powi(2)) + 250.0 * (0.3 * x).sin()
    };
    let (files, centre) = (Files::new(), place(21.0, 33.0));
    for pixel_m in cases(1, [1000.0, 300.0, 8000.0]) {
        files.floats("island.r32", [81, 81], island_m);
        let scene = format!(
            "version = 2\n[[elevation]]\nfile = 'island.r32'\nat = [21, 33]\npixel_m = {pixel_m}"
        );
        let [plain, detailed] =
            [PLAIN, "displacement.strength=0"].map(|settings| files.planet(&scene, settings));
        let flank = beside(centre, [0.0, -28.0 * pixel_m]);
        let hollows =
            Survey::new(&detailed, flank, (20.0 * pixel_m).min(8e3), 50.0).share_in_dry_hollows();
        let [plain, land] = [plain, detailed]
            .map(|planet| Survey::new(&planet, flank, 20.0 * pixel_m, pixel_m / 12.0));
        let dry = || (0..land.places.len()).filter(|&index| plain.ground_m[index] > 1.0);
        let mean = |of: fn(f64) -> f64| {
            dry().map(|index| of(land.ground_m[index] - plain.ground_m[index])).sum::<f64>()
                / dry().count() as f64
        };
        let (bias_m, depth_m) = (mean(|m| m), mean(f64::abs));

        assert!(
            depth_m > 8.0 && bias_m.abs() < 0.6 * depth_m && hollows < 0.02,
            "{pixel_m}: {bias_m} {depth_m} {hollows}"
        );
        let moved = (0..land.places.len())
            .filter(|&index| (land.ground_m[index] > 0.0) != (plain.ground_m[index] > 0.0));
        assert!(plain.ground_m.iter().any(|&m| m < 0.0) && moved.count() * 500 < land.places.len());
    }
}
