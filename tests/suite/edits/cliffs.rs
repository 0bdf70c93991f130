use super::*;

/// For each column of a patch that runs north into a wall: how far its top is south of the deepest rock under that.
fn overhangs_m(vertices: &[(DVec2, DVec3)], side: usize) -> Vec<f64> {
    let of_column = |column: usize| {
        let (mut deepest_m, mut overhang_m) = (f64::MIN, 0_f64);
        for (_, at) in vertices[column..].iter().step_by(side) {
            deepest_m = deepest_m.max(at.y);
            overhang_m = overhang_m.max(deepest_m - at.y);
        }
        overhang_m
    };
    (0..side).map(of_column).collect()
}

fn check_cliff(chart: Chart, [height_m, overhang_m]: [f64; 2], settings: &str) {
    let path = chart.path(&[[-2.0 * height_m, 0.0], [2.0 * height_m, 0.0]]);
    let planet = edited(
        flat(settings),
        &format!("[[cliff]]\npath = {path}\nheight_m = {height_m}\noverhang_m = {overhang_m}"),
    );
    let (spacing_m, case) = (height_m / 32.0, format!("{height_m} m, {overhang_m} m, {settings}"));
    let patch = planet.patch(chart.0, 4.0 * height_m, spacing_m).unwrap();
    let (vertices, side) = (chart.vertices(&patch, spacing_m), patch.side());
    for (base, at) in &vertices {
        let expected_m = if base.y > 0.8 * height_m {
            height_m
        } else if base.y < -1.2 * height_m {
            0.0
        } else {
            continue;
        };
        assert!(
            (at.z - expected_m).abs() < 0.15 * height_m * f64::from(expected_m > 0.0) + 1e-3,
            "{case}: {at}"
        );
    }
    let overhanging =
        overhangs_m(&vertices, side).into_iter().filter(|m| *m >= overhang_m / 2.0).count();
    assert!(overhanging * 10 >= side * 9, "{case}: {overhanging} of {side}");
    assert_eq!(folds(chart, &patch), 0, "{case}");
}

#[test]
fn a_cliff_stands_as_high_as_it_should_and_overhangs() {
    check_cliff(Chart::ordinary(), [60.0, 10.0], "");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn so_do_cliffs_of_any_size_and_rock() {
    let sizes = [[4.0, 1.0], [15.0, 12.0], [40.0, 25.0], [120.0, 5.0], [300.0, 60.0]];
    let rocks = ["sandstone", "limestone", "basalt", "granite", "breccia"];
    for (seed, (size, chart)) in sizes.into_iter().zip(awkward_places().map(Chart)).enumerate() {
        for rock in rocks {
            check_cliff(chart, size, &format!("planet.seed={seed} rock.type={rock}"));
        }
    }
}

/// With no rock of its own, all of its overhang is the one that was asked for.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_plain_wall_overhangs_by_just_its_setting_and_a_query_passes_under_it() {
    let chart = Chart::ordinary();
    let path = chart.path(&[[-100.0, 0.0], [100.0, 0.0]]);
    let planet = edited(
        flat("displacement.strength=0"),
        &format!("[[cliff]]\npath = {path}\nheight_m = 50\noverhang_m = 16"),
    );
    let patch = planet.patch(chart.0, 64.0, 0.5).unwrap();
    let all_m = overhangs_m(&chart.vertices(&patch, 0.5), patch.side());
    assert!(all_m.iter().all(|m| (m / 16.0 - 1.0).abs() < 0.15), "{all_m:?}");
    let hits_m = chart.heights_m(&planet, &[[0.0, -6.0], [0.0, -70.0], [0.0, 410.0], [480.0, 0.0]]);
    assert!(hits_m[0].len() == 3 && hits_m[0][1] - hits_m[0][2] > 10.0, "{hits_m:?}");
    assert!(
        hits_m[1..].iter().all(|hits_m| hits_m.len() == 1 && hits_m[0].abs() < 1e-3),
        "{hits_m:?}"
    );
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_closed_path_is_a_butte_or_a_pit_and_a_winding_one_has_no_step_or_fold() {
    let chart = Chart::ordinary();
    let mut square = [[-70.0, -70.0], [70.0, -70.0], [70.0, 70.0], [-70.0, 70.0], [-70.0, -70.0]];
    for rise_m in [30.0, -30.0] {
        let planet =
            edited(flat(""), &format!("[[cliff]]\npath = {}\nheight_m = 30", chart.path(&square)));
        let hits_m = chart.heights_m(&planet, &[[0.0; 2], [0.0, 160.0]]);
        assert!(
            (hits_m[0][0] / rise_m - 1.0).abs() < 0.05 && hits_m[1][0].abs() < 1e-3,
            "{hits_m:?}"
        );
        assert_eq!(folds(chart, &planet.patch(chart.0, 224.0, 1.0).unwrap()), 0);
        square.reverse();
    }

    let hook =
        [[-120.0, -60.0], [80.0, -70.0], [90.0, 60.0], [-30.0, 70.0], [-40.0, 0.0], [20.0, 0.0]];
    for path in [hook, std::array::from_fn(|index| hook[5 - index])] {
        let edits = format!("[[cliff]]\npath = {}\nheight_m = 20", chart.path(&path));
        assert_eq!(folds(chart, &edited(flat(""), &edits).patch(chart.0, 320.0, 1.25).unwrap()), 0);
        // A step would rise as far between two vertices however near they were.
        let plain = edited(flat("displacement.strength=0"), &edits);
        let steepest = |chart: Chart, extent_m: f64, spacing_m: f64| {
            let patch = plain.patch(chart.0, extent_m, spacing_m).unwrap();
            let all = chart.vertices(&patch, spacing_m);
            let rises = all
                .chunks(patch.side())
                .flat_map(|row| row.windows(2))
                .map(|pair| ((pair[0].1.z - pair[1].1.z).abs(), pair[0].0));
            rises.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
        };
        let (coarse_m, at) = steepest(chart, 320.0, 0.5);
        let (fine_m, _) = steepest(Chart(chart.place(at.into())), 2.0, 0.5 / 16.0);
        assert!(fine_m < coarse_m / 8.0, "{coarse_m} {fine_m} at {at}");
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn it_folds_nothing_where_it_crosses_a_natural_wall_or_another_cliff_or_faces_one_closely() {
    let cliff = |chart: Chart, ends: [[f64; 2]; 2]| {
        format!("[[cliff]]\npath = {}\noverhang_m = 25\n", chart.path(&ends))
    };
    let chart = Chart(wall::target());
    for ends in [
        [[-120.0, -90.0], [120.0, 90.0]],
        [[0.0, 150.0], [10.0, -150.0]],
        [[120.0, -70.0], [-120.0, -70.0]],
    ] {
        let planet = edited(wall::scene("displacement.small_walls=true"), &cliff(chart, ends));
        assert_eq!(folds(chart, &planet.patch(chart.0, 256.0, 1.0).unwrap()), 0, "{ends:?}");
    }
    let (chart, east) = (Chart::ordinary(), [[-200.0, 0.0], [200.0, 0.0]]);
    for ends in [
        [[0.0, -200.0], [30.0, 200.0]],
        [[200.0, -50.0], [-200.0, -50.0]],
        [[-200.0, 45.0], [200.0, 45.0]],
    ] {
        let mut later = edited(flat(""), &cliff(chart, east));
        let mut scene = later.scene().clone();
        scene.add_edits(&cliff(chart, ends)).unwrap();
        later.set_scene(&scene).unwrap();
        let [later, at_once] = [later, Planet::new(&GPU, &scene).unwrap()]
            .map(|planet| planet.patch(chart.0, 192.0, 1.0).unwrap());
        assert!(later.positions() == at_once.positions(), "{ends:?}");
        assert_eq!(folds(chart, &later), 0, "{ends:?}");
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_narrow_butte_has_its_height_too_and_a_narrow_pit_its_depth() {
    let chart = Chart::ordinary();
    for [half_m, long_m] in [[4.0, 4.0], [7.0, 50.0], [12.0, 12.0], [22.0, 30.0]] {
        let mut path = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|[east, north]| [east * long_m, north * half_m]);
        for rise_m in [60.0, -60.0] {
            let edits = format!("[[cliff]]\npath = {}\nheight_m = 60", chart.path(&path));
            let planet = edited(flat(""), &edits);
            let hits_m = &chart.heights_m(&planet, &[[0.0; 2]])[0];
            let found_m = if rise_m > 0.0 { hits_m[0] } else { hits_m[hits_m.len() - 1] };
            assert!((found_m / rise_m - 1.0).abs() < 0.15, "{half_m}: {hits_m:?} for {rise_m}");
            assert_eq!(
                folds(chart, &planet.patch(chart.0, 128.0, 0.5).unwrap()),
                0,
                "{half_m} {rise_m}"
            );
            path.reverse();
        }
    }
}
