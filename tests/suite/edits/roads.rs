use super::*;
use overhang::{Layer, Ray, View};

/// Straight east through the middle.
fn road(chart: Chart, half_m: f64, keys: &str) -> String {
    format!("[[road]]\npath = {}\n{keys}\n", chart.path(&[[-half_m, 0.0], [half_m, 0.0]]))
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn over_mountains_a_bed_is_level_across_smooth_and_no_steeper_than_its_limit() {
    let alpine = |seed: u32| {
        wall::with_settings(
            Scene::open("alpine").unwrap(),
            &format!("planet.seed={seed} boulders.enabled=false"),
        )
    };
    let (mut cut_m, mut fill_m) = (0_f64, 0_f64);
    for (seed, chart) in (1..).zip(awkward_places().map(Chart)) {
        let [before, after] = ["".to_owned(), road(chart, 150.0, "width_m = 10\nsteepest_deg = 8")]
            .map(|edits| edited(alpine(seed), &edits).patch(chart.0, 256.0, 1.0).unwrap());
        let ([old, new], side) =
            ([&before, &after].map(|patch| chart.vertices(patch, 1.0)), after.side());
        let bed = |column: usize, aside: isize| {
            new[(side / 2).wrapping_add_signed(aside) * side + column]
        };
        for column in 1..side - 1 {
            let [back_m, here_m, on_m] = [column - 1, column, column + 1].map(|at| bed(at, 0).1.z);
            assert!(
                (on_m - here_m).abs() < 8_f64.to_radians().tan() + 2e-3,
                "{seed}: {here_m} {on_m}"
            );
            assert!(
                (back_m + on_m - 2.0 * here_m).abs() < 0.025,
                "{seed}: {back_m} {here_m} {on_m}"
            );
            for (base, at) in (-5..=5).map(|aside| bed(column, aside)) {
                assert!(
                    (at.z - here_m).abs() < 0.04 && at.truncate().distance(base) < 1e-3,
                    "{seed}: {at} {here_m}"
                );
            }
            let rise_m = here_m - old[side / 2 * side + column].1.z;
            (cut_m, fill_m) = (cut_m.max(-rise_m), fill_m.max(rise_m));
        }
    }
    assert!(cut_m > 1.0 && fill_m > 1.0, "{cut_m} {fill_m}");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn along_a_wall_it_is_a_ledge_with_headroom_under_the_rock_that_hangs_over_it() {
    let chart = Chart::ordinary();
    let cliff = format!(
        "[[cliff]]\npath = {}\nheight_m = 80\noverhang_m = 20\n",
        chart.path(&[[-200.0, -4.0], [200.0, -4.0]])
    );
    let [west, east] = [-90.0, 90.0].map(|m| chart.numbers([m, 0.0]));
    let planet = edited(flat(""), &format!("{cliff}[[road]]\npath = [[{west}, 34], [{east}, 34]]"));
    let points = Vec::from_iter(
        (-4..=4).flat_map(|step| [-3.0, 3.0].map(|aside_m| [f64::from(step) * 15.0, aside_m])),
    );
    let all_m = chart.heights_m(&planet, &points);
    for hits_m in &all_m {
        let bed = hits_m
            .iter()
            .position(|m| (m - 34.0).abs() < 0.01)
            .unwrap_or_else(|| panic!("{hits_m:?}"));
        assert!(bed % 2 == 0 && (bed == 0 || hits_m[bed - 1] > 34.0 + 5.0), "{hits_m:?}");
    }
    assert!(all_m.iter().filter(|hits_m| hits_m[0] > 50.0).count() > points.len() / 2, "{all_m:?}");
    let origin = chart.place([-70.0, 0.0]).up() * (EARTH_RADIUS_M + 37.0);
    let ahead = planet.cast_rays(&[Ray { origin, direction: chart.0.axes().x_axis }]).unwrap()[0];
    assert!(ahead.is_none_or(|hit| hit.distance_m > 150.0), "{ahead:?}");
    assert_eq!(folds(chart, &planet.patch(chart.0, 128.0, 0.5).unwrap()), 0);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_road_follows_ground_that_is_brushed_later_as_if_it_had_been_there_first() {
    let chart = Chart::ordinary();
    let hill =
        format!("[[stroke]]\nradius_m = 60\namount = 1\ndabs = {}", chart.path(&[[0.0, 10.0]]));
    let mut later = edited(flat(""), &road(chart, 100.0, ""));
    let mut scene = later.scene().clone();
    scene.add_edits(&hill).unwrap();
    later.set_scene(&scene).unwrap();
    let [later, first] = [later, Planet::new(&GPU, &scene).unwrap()]
        .map(|planet| planet.patch(chart.0, 64.0, 1.0).unwrap());
    assert!(later.positions() == first.positions());
    assert!(chart.of(later.positions()[65 * 32 + 32]).z > 5.0);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn it_has_its_own_material_at_its_true_width_from_near_and_far_and_shows_in_the_layer() {
    let chart = Chart::ordinary();
    let colours_of = |name: &str, colour: &str| {
        format!("materials.{name}.dry_color={colour} materials.{name}.wet_color={colour} ")
    };
    let others: String = ["rock", "scree", "soil", "grass", "sand", "snow"]
        .map(|name| colours_of(name, "#00ff00"))
        .concat();
    let settings = format!(
        "{others}{} materials.textures=false atmosphere.enabled=false",
        colours_of("road", "#ff0000")
    );
    let planet = edited(flat(&settings), &road(chart, 3000.0, "width_m = 12"));
    for (height_m, layer) in [(40.0, Layer::Color), (700.0, Layer::Color), (100.0, Layer::Edits)] {
        let view = with_sun_at(View::new(chart.0, EARTH_RADIUS_M + height_m, 0.0, -90.0), 60.0);
        let picture =
            picture(&mut renderer([16, 200], |options| options.layer = layer), &planet, &view);
        let is_road = |colour: &&DVec3| {
            if layer == Layer::Color { colour.x > colour.y } else { colour.min_element() > 170.0 }
        };
        let pixel_m = 2.0 * height_m * 30_f64.to_radians().tan() / 200.0;
        let width_m = colours(&picture).iter().filter(is_road).count() as f64 / 16.0 * pixel_m;
        let most_m = if layer == Layer::Color { 12.5 + 1.5 * pixel_m } else { 26.0 };
        assert!(
            (11.5 - 1.5 * pixel_m..most_m).contains(&width_m),
            "{height_m} m, {layer}: {width_m}"
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn the_bed_passes_through_a_pin_however_it_is_smoothed_and_if_its_point_is_given_twice() {
    let chart = Chart::ordinary();
    for (apart_m, width_m) in [(100.0, 30.0), (60.0, 8.0), (12.0, 8.0)] {
        let [a, b, c, d, e] =
            [-200.0, -apart_m, 0.0, apart_m, 200.0].map(|m| chart.numbers([m, 0.0]));
        let edits = format!(
            "[[road]]\npath = [[{a}], [{b}], [{c}], [{c}, 5], [{d}], [{e}]]\nwidth_m = {width_m}"
        );
        let hits_m = chart.heights_m(&edited(flat(""), &edits), &[[0.0; 2]]);
        assert!((hits_m[0][0] - 5.0).abs() < 0.1, "{apart_m}: {hits_m:?}");
    }
}
