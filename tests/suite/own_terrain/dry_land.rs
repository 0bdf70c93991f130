//! Only sea is sea.

use super::*;
use overhang::{Layer, View};

/// A butte of 80 m on a floor at exactly 0 m, in 33 x 33 pixels of 20 m.
fn butte(files: &Files) {
    files.floats("a.r32", [33, 33], |x, y| {
        80.0 * (4.0 - (x - 16.0).hypot(y - 16.0)).clamp(0.0, 1.0)
    });
}

/// The share of a picture from above that the sea's colour reaches.
fn share_under_water(files: &Files, toml: &str, centre: Place) -> f64 {
    let mut renderer = renderer([32, 32], |options| options.layer = Layer::Color);
    let view = View::new(centre, EARTH_RADIUS_M + 3000.0, 0.0, -90.0);
    let [one, other] = ["sea.color=#0000ff", "sea.color=#ff0000"].map(|colour| {
        picture(&mut renderer, &files.planet(toml, &format!("sea.clarity_m=0.1 {colour}")), &view)
    });
    one.chunks(4).zip(other.chunks(4)).filter(|(a, b)| a != b).count() as f64 / 1024.0
}

#[test]
fn a_tile_with_a_floor_at_0_m_keeps_it_and_stands_on_dry_land() {
    let files = Files::new();
    butte(&files);
    // Where Overhang would put it, and a place that is ocean without it.
    let ocean = (0..36)
        .map(|step| place(0.0, f64::from(step) * 10.0))
        .find(|&at| height_m(&planet(""), at) < -1000.0)
        .unwrap();
    for (keys, centre) in cases(
        1,
        [(format!("at = [0, {}]", ocean.lon_deg()), ocean), (String::new(), place(32.0, 10.0))],
    ) {
        let toml = format!("[[elevation]]\nfile = 'a.r32'\npixel_m = 20\n{keys}");
        let planet = files.planet(&toml, "");
        assert!(height_m(&planet, beside(centre, [250.0, -200.0])).abs() < 0.5, "{keys}");
        for away_m in [500.0, 2000.0, 6000.0, 30_000.0] {
            assert!(height_m(&planet, beside(centre, [0.0, away_m])) > -0.5, "{keys}: {away_m}");
        }
        assert_eq!(share_under_water(&files, &toml, centre), 0.0, "{keys}");
    }
}

#[test]
fn a_surveys_sea_sinks_under_water_and_its_inland_flats_do_not() {
    let files = Files::new();
    files.floats("a.r32", [33, 33], |x, y| {
        if x < 10.0 || (x - 22.0).abs().max((y - 16.0).abs()) < 6.0 { 0.0 } else { 30.0 }
    });
    let toml = "[[elevation]]\nfile = 'a.r32'\nbounds = [0, 0, 0.033, 0.033]";
    let planet = files.planet(toml, "");
    let [sea_m, flat_m] = [0.0045, 0.0225].map(|lon| height_m(&planet, place(0.0165, lon)));
    assert!((sea_m + 6.0).abs() < 0.5 && flat_m.abs() < 0.5, "{sea_m}, {flat_m}");
    assert!(share_under_water(&files, toml, place(0.0165, 0.0165)) > 0.15);
}
