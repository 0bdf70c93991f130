//! The light in a forest, and the shadows of small things.

use super::*;

#[test]
fn the_exposure_opens_for_an_eye_under_crowns_and_closes_by_degrees_as_it_rises() {
    let mut renderer = colour_renderer([16, 9]);
    let mut stops = |planet: &Planet, height_m: f64| {
        let view = with_sun_at(planet.view_above(plain(), height_m, 0.0, 0.0).unwrap(), 50.0);
        renderer.draw_still(planet, &view).unwrap();
        renderer.exposure().log2()
    };
    let thinned = "plants.ground_cover=false light.shadows=false";
    let open = stops(&wall(&format!("{WOODED} {thinned} plants.forest=-1")), 1.7);
    let forest = wall(&format!("{WOODED} {thinned}"));
    let rising =
        [1.7, 12.0, 14.0, 16.0, 18.0, 40.0].map(|height_m| stops(&forest, height_m) - open);
    assert!((rising[0] - 0.9).abs() < 0.01 && rising[5] == 0.0, "{rising:?}");
    assert!(rising.is_sorted_by(|low, high| low >= high), "{rising:?}");
    assert!(rising.iter().filter(|stops| (0.1..0.8).contains(*stops)).count() > 1, "{rising:?}");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn mist_veils_a_black_forest_more_along_the_ground_than_straight_down() {
    let black = ["grass.dry", "grass.wet", "soil.dry", "soil.wet"]
        .map(|m| format!("materials.{m}_color=#000000"));
    let planet =
        wall(&format!("{WOODED} plants.ground_cover=false plants.shrubs=0 {}", black.join(" ")));
    let mut renderer = colour_renderer([32, 18]);
    let [near, far] = [-90.0, -4.0].map(|pitch_deg| {
        let mut view = with_sun_at(planet.view_above(plain(), 1.7, 0.0, pitch_deg).unwrap(), 50.0);
        view.fov_deg = 2.0;
        let mut greens: Vec<_> =
            colours(&picture(&mut renderer, &planet, &view)).iter().map(|rgb| rgb.y).collect();
        greens.sort_by(f64::total_cmp);
        greens[greens.len() / 10]
    });
    assert!(far > 2.0 * near && far > 10.0, "{near} and {far}");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn smooth_ground_casts_no_contact_shadow_on_itself() {
    let smooth = "plants.enabled=true plants.forest=-1 plants.shrubs=0 plants.ground_cover=false \
        terrain.bumps.height_m=0 terrain.stones.density=0";
    let mut renderer = colour_renderer([96, 54]);
    for (sun_deg, heading_deg) in [(8.0, 0.0), (8.0, 100.0), (60.0, 200.0)] {
        let [with, without] = ["true", "false"].map(|shadows| {
            let planet = wall(&format!("{smooth} light.shadows={shadows}"));
            let mut view = planet.view_above(plain(), 1.7, heading_deg, -35.0).unwrap();
            view.sun =
                plain().axes() * DVec3::new(0.0, 1.0, f64::to_radians(sun_deg).tan()).normalize();
            picture(&mut renderer, &planet, &view)
        });
        assert!(share_changed(&with, &without) < 0.002, "{sun_deg} {heading_deg}");
    }
}
