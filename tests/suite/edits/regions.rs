use super::*;

fn smoothstep(share: f64) -> f64 {
    let t = share.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[test]
fn discs_and_outlines_raise_the_ground_by_their_formula_and_later_ones_lie_over_earlier() {
    let chart = Chart(place(90.0, 0.0));
    let square = chart.path(&[[10.0, -20.0], [50.0, -20.0], [50.0, 20.0], [10.0, 20.0]]);
    let edits = format!(
        "[[region]]\nat = [{}]\nradius_m = 20\nfeather_m = 30\nraise_m = 6\nstrength = 0\n\
         [[region]]\noutline = {square}\nfeather_m = 12\nflatten = 1\nlevel_m = -1\nraise_m = 0.5\nstrength = 0",
        chart.numbers([-10.0, 0.0])
    );
    let patch = edited(flat("displacement.strength=0"), &edits).patch(chart.0, 128.0, 2.0).unwrap();
    for (base, at) in chart.vertices(&patch, 2.0) {
        let raised_m = 6.0 * smoothstep((50.0 - base.distance(DVec2::new(-10.0, 0.0))) / 30.0);
        let outside_m = ((base - DVec2::new(30.0, 0.0)).abs() - 20.0).max(DVec2::ZERO).length();
        let expected_m = raised_m + (-0.5 - raised_m) * smoothstep(1.0 - outside_m / 12.0);
        assert!((at.z - expected_m).abs() < 2e-3, "{base}: {} for {expected_m}", at.z);
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_region_multiplies_displacement_and_gives_a_wall_the_very_rock_that_it_names() {
    let chart = Chart(wall::target());
    let positions =
        |planet: &Planet| planet.patch(chart.0, 64.0, 1.0).unwrap().positions().to_vec();
    let apart_m = |a: &Planet, b: &Planet| {
        positions(a).into_iter().zip(positions(b)).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
    };
    let region = |keys: &str| {
        format!("[[region]]\nat = [{}]\nradius_m = 100\n{keys}\n", chart.numbers([0.0; 2]))
    };
    let under = |edits: &str| edited(wall::scene(""), edits);
    assert!(apart_m(&under(&region("strength = 0")), &wall("displacement.strength=0")) < 5e-3);
    assert!(apart_m(&under(&(region("strength = 0") + &region("strength = 1"))), &wall("")) < 5e-3);
    assert!(apart_m(&under(&region("strength = 2")), &wall("")) > 3.0);
    for rock in ["granite", "breccia"] {
        let whole = wall(&format!("rock.type={rock} rock.sandstone.weathering=1"));
        let painted = edited(
            wall::scene("rock.sandstone.weathering=1"),
            &region(&format!("rock = '{rock}'")),
        );
        assert!(apart_m(&painted, &whole) < 5e-3 && apart_m(&whole, &wall("")) > 3.0, "{rock}");
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn flattening_takes_the_mean_level_of_any_ground_and_follows_it_when_that_changes() {
    let chart = Chart::ordinary();
    let edits =
        format!("[[region]]\nat = [{}]\nradius_m = 100\nflatten = 1", chart.numbers([0.0; 2]));
    let mut flattened = planet("");
    for seed in 1..4 {
        let mut scene = scene(&format!("planet.seed={seed} sea.enabled=false"));
        let within = |planet: &Planet, reach_m: f64| {
            let all = chart.vertices(&planet.patch(chart.0, 192.0, 3.0).unwrap(), 3.0).into_iter();
            Vec::from_iter(all.filter(|(base, _)| base.length() < reach_m).map(|(_, at)| at.z))
        };
        let before_m = within(&edited(scene.clone(), ""), 70.0);
        scene.add_edits(&edits).unwrap();
        flattened.set_scene(&scene).unwrap();
        let mean_m = before_m.iter().sum::<f64>() / before_m.len() as f64;
        let after_m = within(&flattened, 60.0);
        assert!(
            after_m.iter().all(|m| (m - after_m[0]).abs() < 0.01 && (m - mean_m).abs() < 2.0),
            "{seed}: {mean_m} {}",
            after_m[0]
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_mask_raises_a_users_tile_where_it_is_white_with_north_at_the_top() {
    let (folder, chart) = (tempfile::tempdir().unwrap(), Chart::ordinary());
    let [tile, mask] = ["tile.r16", "mask.png"].map(|name| folder.path().join(name));
    std::fs::write(
        &tile,
        Vec::from_iter((0..65 * 65).flat_map(|n| (1000 + 100 * (n % 65) as u16).to_le_bytes())),
    )
    .unwrap();
    let paint = |x, y| {
        overhang::image::Luma([if x < 20 && y < 20 {
            255_u8
        } else {
            128 * u8::from(x > 44 && y > 44)
        }])
    };
    overhang::image::GrayImage::from_fn(65, 65, paint).save(&mask).unwrap();
    let mut scene = flat("terrain.detail=0");
    scene.add_elevation(tile);
    let scene = wall::with_settings(
        scene,
        "elevation.width_m=640 elevation.height_m=100 elevation.at=36.1,-112.2",
    );
    let corners = [[-250.0, 250.0], [250.0, 250.0], [-250.0, -250.0], [250.0, -250.0]];
    let before_m = chart.heights_m(&edited(scene.clone(), ""), &corners);
    let after_m = chart
        .heights_m(&edited(scene, &format!("[[region]]\nmask = {mask:?}\nraise_m = 8")), &corners);
    for ((before_m, after_m), rise_m) in before_m.iter().zip(&after_m).zip([8.0, 0.0, 0.0, 4.0]) {
        assert!(
            (after_m[0] - before_m[0] - rise_m).abs() < 0.05,
            "{before_m:?} {after_m:?} {rise_m}"
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_strip_is_flattened_to_the_ground_within_it_as_earlier_regions_have_left_that() {
    let chart = Chart::ordinary();
    let strip = |half_m: f64| {
        chart.path(&[[-300.0, -half_m], [300.0, -half_m], [300.0, half_m], [-300.0, half_m]])
    };
    let edits = |raise_m: f64| {
        format!(
            "[[region]]\noutline = {}\nraise_m = {raise_m}\n[[region]]\noutline = {}\nflatten = 1",
            strip(30.0),
            strip(10.0)
        )
    };
    let mut planet = planet("");
    for raise_m in [12.0, 20.0] {
        planet.set_scene(edited(flat(""), &edits(raise_m)).scene()).unwrap();
        assert!((chart.heights_m(&planet, &[[0.0; 2]])[0][0] - raise_m).abs() < 0.01);
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn with_no_feather_a_region_across_a_wall_has_its_height_and_folds_nothing() {
    let chart = Chart(wall::target());
    let outline = format!(
        "outline = {}",
        chart.path(&[[-45.0, -60.0], [40.0, -50.0], [55.0, 60.0], [-50.0, 50.0]])
    );
    let disc = format!("at = [{}]\nradius_m = 60", chart.numbers([0.0; 2]));
    for (shape, change) in [&disc, &outline].into_iter().cycle().zip([
        "raise_m = 60",
        "raise_m = -40",
        "flatten = 1",
        "raise_m = 20",
        "raise_m = 5",
        "flatten = 1",
    ]) {
        let edits = format!("[[region]]\n{shape}\nfeather_m = 0\n{change}");
        let planet = edited(wall::scene("displacement.small_walls=true"), &edits);
        assert_eq!(folds(chart, &planet.patch(chart.0, 192.0, 0.75).unwrap()), 0, "{edits}");
    }

    let edits = format!("[[region]]\n{disc}\nfeather_m = 0\nflatten = 1\nlevel_m = 90");
    let patch = edited(flat("displacement.strength=0"), &edits).patch(chart.0, 128.0, 0.5).unwrap();
    let all = chart.vertices(&patch, 0.5);
    let rises = all
        .chunks(patch.side())
        .flat_map(|row| row.windows(2))
        .map(|two| (two[0].1.z - two[1].1.z).abs());
    let steepest_deg = (rises.fold(0.0, f64::max) / 0.5).atan().to_degrees();
    assert!((83.0..84.0).contains(&steepest_deg), "{steepest_deg}");
    assert!(all.iter().all(|(base, at)| base.length() > 44.0 || (at.z - 90.0).abs() < 1e-2));
}
