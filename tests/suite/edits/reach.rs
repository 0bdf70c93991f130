//! What lies past an edit's reach, and how it joins what lies within.

use super::*;
use overhang::{Raster, View};

/// On land that drains, with ground that is displaced everywhere, at the cube's seams, the poles and the date line.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn past_its_reach_the_ground_keeps_its_bits_and_within_it_nothing_cracks() {
    let places = awkward_places().into_iter().chain([place(-20.0, 180.0)]);
    for (seed, (chart, technique)) in
        places.map(Chart).zip(techniques().collect::<Vec<_>>().into_iter().cycle()).enumerate()
    {
        let settings = format!(
            "planet.seed={seed} displacement.technique={technique} displacement.mask.start_deg=3"
        );
        let before = planet(&settings);
        let ground_m = chart.heights_m(&before, &[[0.0; 2]])[0][0];
        let after = edited(scene(&settings), &one_of_each(chart, ground_m));
        for spacing_m in [3.0, 9.0] {
            let [old, new] = [&before, &after].map(|planet| {
                chart.vertices(&planet.patch(chart.0, 432.0, spacing_m).unwrap(), spacing_m)
            });
            let moved =
                old.iter().zip(&new).filter(|(old, new)| old != new).map(|(old, _)| old.0.length());
            assert!(
                moved.clone().count() > 100 && moved.fold(0.0, f64::max) < 165.0,
                "{:?} {technique}",
                chart.0
            );
        }
        let view = View::new(chart.0, EARTH_RADIUS_M + ground_m + 110.0, 30.0, -90.0);
        let mut renderer = renderer([200, 150], |options| options.raster = Raster::Compute);
        renderer.draw_still(&after, &view).unwrap();
        let depths_m = renderer.read_depth().unwrap();
        assert!(depths_m.iter().all(|m| *m < 2000.0), "{:?} {technique}", chart.0);
    }
}

#[test]
fn beside_a_region_even_a_wall_keeps_its_bits() {
    let chart = Chart(wall::target());
    let edits = format!(
        "[[region]]\nat = [{}]\nradius_m = 20\nfeather_m = 15\nraise_m = 25\nrock = 'basalt'",
        chart.numbers([0.0; 2])
    );
    let [old, new] = [wall(""), edited(wall::scene(""), &edits)]
        .map(|planet| chart.vertices(&planet.patch(chart.0, 128.0, 2.0).unwrap(), 2.0));
    let displaced =
        old.iter().filter(|(base, at)| base.length() > 45.0 && base.distance(at.truncate()) > 1.0);
    assert!(displaced.count() > 200);
    for (old, new) in old.iter().zip(&new) {
        let (base, path) = (old.0, old.1.truncate() - old.0);
        let nearest =
            base - path * (base.dot(path) / path.length_squared().max(1e-9)).clamp(-1.0, 0.0);
        assert!(nearest.length() < 38.3 || old == new, "{old:?} {new:?}");
        assert!(base.length() > 33.0 || old != new, "{old:?} {new:?}");
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn edits_of_every_kind_fold_nothing_at_a_corner_of_the_cube_a_pole_or_the_date_line() {
    for chart in awkward_places().into_iter().chain([place(-20.0, 180.0)]).map(Chart) {
        let planet = edited(flat(""), &one_of_each(chart, 0.0));
        assert_eq!(folds(chart, &planet.patch(chart.0, 192.0, 0.75).unwrap()), 0, "{:?}", chart.0);
    }
}

/// A frame that generates only some chunks again must come to the picture that a new renderer draws.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn an_edit_and_its_undoing_generate_only_the_chunks_near_it_and_miss_none() {
    let (chart, view) = (Chart(wall::target()), wall::view());
    let mut scene = wall::scene("");
    scene
        .add_edits(&format!(
            "[[region]]\nat = [{}]\nradius_m = 90\nstrength = 0.8",
            chart.numbers([0.0; 2])
        ))
        .unwrap();
    let mut planet = edited(scene.clone(), "");
    let hit = planet.cast_rays(&pixel_rays(&view, [1, 1])).unwrap()[0].unwrap();
    let (at, size) = (chart.of(hit.position), [96, 72]);
    let dab = format!("[{}, {}, 180, 5]", chart.numbers([at.x, at.y]), at.z);
    let stroke = |brush| {
        format!(
            "[[stroke]]\nbrush = '{brush}'\nradius_m = 14\namount = 1\nrock = 'granite'\ndabs = [{dab}, {dab}]"
        )
    };
    let road = format!(
        "[[road]]\npath = {}",
        chart.path(&[[at.x - 30.0, at.y - 25.0], [at.x + 30.0, at.y - 25.0]])
    );

    let mut kept = renderer(size, |_| ());
    let all = kept.draw_still(&planet, &view).unwrap().resident;
    for edit in
        ["raise", "push", "smooth", "strength", "rock"].map(stroke).into_iter().chain([road])
    {
        let mut with_it = scene.clone();
        with_it.add_edits(&edit).unwrap();
        let mut pictures = Vec::new();
        for scene in [&with_it, &scene] {
            planet.set_scene(scene).unwrap();
            let generated = kept.draw(&planet, &view).unwrap().generated;
            assert!((1..all / 2).contains(&generated), "{generated} of {all}: {edit}");
            pictures.push(picture(&mut kept, &planet, &view));
            assert!(
                pictures.last() == Some(&picture(&mut renderer(size, |_| ()), &planet, &view)),
                "{edit}"
            );
        }
        assert!(pictures[0] != pictures[1], "{edit}");
    }

    scene.add_edits(&one_of_each(Chart(place(-20.0, -150.0)), 0.0)).unwrap();
    planet.set_scene(&scene).unwrap();
    assert_eq!(kept.draw(&planet, &view).unwrap().generated, 0, "a far place costs nothing");
}

/// Here a dab also changes the rock of earlier ones, and paint lies at several heights.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn dab_after_dab_on_a_wall_no_chunk_is_left_as_it_was() {
    let (chart, view, size) = (Chart(wall::target()), wall::view(), [96, 72]);
    let mut scene = wall::scene("displacement.small_walls=true");
    let mut planet = edited(scene.clone(), "");
    let hits =
        Vec::from_iter(planet.cast_rays(&pixel_rays(&view, [5, 4])).unwrap().into_iter().flatten());
    let mut kept = renderer(size, |options| options.layer = overhang::Layer::Normals);
    kept.draw_still(&planet, &view).unwrap();
    let brushes =
        ["strength", "rock", "raise", "push", "flatten", "rock", "smooth", "strength", "lower"];
    for (brush, hit) in brushes.into_iter().zip(hits.iter().cycle().step_by(7)) {
        let (at, normal) = (chart.of(hit.position), chart.0.axes().transpose() * hit.normal);
        let facing = [normal.x.atan2(normal.y), normal.z.asin()].map(f64::to_degrees);
        let dab =
            format!("[{}, {}, {}, {}]", chart.numbers([at.x, at.y]), at.z, facing[0], facing[1]);
        let stroke =
            format!("brush = '{brush}'\nradius_m = 18\namount = 1\nvalue = 0.3\nrock = 'basalt'");
        scene.add_edits(&format!("[[stroke]]\n{stroke}\ndabs = [{dab}]")).unwrap();
        planet.set_scene(&scene).unwrap();
        kept.draw(&planet, &view).unwrap();
        let mut new = renderer(size, |options| options.layer = overhang::Layer::Normals);
        assert!(picture(&mut kept, &planet, &view) == picture(&mut new, &planet, &view), "{brush}");
        assert!(kept.read_depth().unwrap() == new.read_depth().unwrap(), "{brush}");
    }
}

/// That frame has the chunks' old bounds, by which no triangle needs clipping.
#[test]
fn ground_that_is_raised_right_under_the_eye_is_whole_in_the_very_next_frame() {
    let (chart, size) = (Chart::ordinary(), [96, 72]);
    let view = View::new(chart.0, EARTH_RADIUS_M + 60.0, 30.0, -50.0);
    let mut scene = flat("terrain.detail=0");
    let mut planet = edited(scene.clone(), "");
    let mut renderer = renderer(size, |options| options.raster = Raster::Compute);
    renderer.draw_still(&planet, &view).unwrap();
    let region = format!("at = [{}]\nradius_m = 400\nraise_m = 59.7", chart.numbers([0.0; 2]));
    scene.add_edits(&format!("[[region]]\n{region}")).unwrap();
    planet.set_scene(&scene).unwrap();
    renderer.draw(&planet, &view).unwrap();
    for (ray, depth_m) in pixel_rays(&view, size).iter().zip(renderer.read_depth().unwrap()) {
        let expected_m = 0.3 / -ray.direction.normalize().dot(chart.0.up());
        assert!((f64::from(depth_m) / expected_m - 1.0).abs() < 0.03, "{depth_m} for {expected_m}");
    }
}

/// Each dab draws back rock whose base it does not reach, and undoing it lets that rock out again.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn as_a_buttress_grows_and_is_undone_no_rock_over_it_is_left_as_it_was() {
    let (chart, view, size) = (Chart(wall::target()), wall::view(), [160, 120]);
    let mut planet = edited(wall::scene(""), "");
    let mut kept = renderer(size, |options| options.layer = overhang::Layer::Normals);
    kept.draw_still(&planet, &view).unwrap();
    for count in [1, 4, 5, 2] {
        let dab = |n| {
            let at = [f64::from(n) * 2.5 - 30.0, f64::from(n) * -1.5 - 6.0];
            format!("[{}, 290, 180, 90]", chart.numbers(at))
        };
        let (mut scene, dabs) = (wall::scene(""), Vec::from_iter((0..count).map(dab)).join(", "));
        let stroke = format!("brush = 'flatten'\nradius_m = 6\namount = 1\ndabs = [{dabs}]");
        scene.add_edits(&format!("[[stroke]]\n{stroke}")).unwrap();
        planet.set_scene(&scene).unwrap();
        kept.draw(&planet, &view).unwrap();
        let mut new = renderer(size, |options| options.layer = overhang::Layer::Normals);
        assert!(picture(&mut kept, &planet, &view) == picture(&mut new, &planet, &view), "{count}");
    }
}
