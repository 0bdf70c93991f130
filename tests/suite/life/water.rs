use super::*;
use overhang::glam::{DVec2, IVec2};

#[test]
fn waves_run_up_and_down_a_beach_and_still_water_does_not() {
    let files = wall_files();
    // It climbs northward by 1 in 20, so each metre of height is 20 m of it.
    files.write("wall.wgsl", "fn height(at: Point) -> f32 { return clamp(0.05 * metres_from(at, 20.02, 30.0).y, -30.0, 30.0); }");
    let open = |settings: &str| {
        let scene = overhang::Scene::open(files.path("scene.toml")).unwrap();
        Planet::new(&GPU, &wall::with_settings(scene, settings)).unwrap()
    };
    let ([still, moving], mut renderer) =
        (["", "sea.moving=true"].map(open), colour_renderer([120, 120]));
    let mut view = from_above(&still, plain(), 50.0);
    let level = picture(&mut renderer, &still, &view);
    let run_ups_m = |time_s: f64| {
        view.time_s = time_s;
        let (shown, level) = (colours(&picture(&mut renderer, &moving, &view)), colours(&level));
        // A row is 0.48 m of beach, and the level sea's edge is half way down.
        let is_wet = |pixel: usize| shown[pixel].distance(level[pixel]) > 10.0;
        let first_wet =
            |column: usize| (0..120).position(|row| is_wet(120 * row + column)).unwrap();
        Vec::from_iter((0..120).map(|column| 0.48 * 0.05 * (60.0 - first_wet(column) as f64)))
    };
    let [now, later] = [0.0, 2.6].map(run_ups_m);
    let highest_m = now.iter().chain(&later).copied().fold(0.0, f64::max);
    let moved = now.iter().zip(&later).filter(|(a, b)| (*a - *b).abs() > 0.1).count();
    assert!((0.25..1.4).contains(&highest_m) && moved > 20, "{highest_m} m, and {moved} moved");
    assert!(picture(&mut renderer, &still, &view) == level);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn ripples_drift_the_way_that_a_river_falls() {
    const SIDE: i32 = 64;
    let planet = planet(&format!("{} sea.moving=true", crate::drainage::water::WET_LAND));
    let mut renderer = colour_renderer([SIDE as u32; 2]);
    let falling = |(place, depth_m): (Place, f64)| {
        let beside = |way: DVec2| {
            Place::under(place.up() * EARTH_RADIUS_M + place.axes() * way.extend(0.0) * 1.5)
        };
        let levels_m = planet
            .water_levels(&[DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(beside))
            .unwrap();
        let fall = DVec2::new(levels_m[1]? - levels_m[0]?, levels_m[3]? - levels_m[2]?) / 3.0;
        (fall.length() > 2e-3).then(|| (place, depth_m, fall.normalize()))
    };
    let rivers =
        crate::drainage::water::deepest_water(&planet, 4, 1500.0).take(40).filter_map(falling);
    let rivers = Vec::from_iter(rivers.take(3));
    assert_eq!(rivers.len(), 3);
    for (place, depth_m, downstream) in rivers {
        // The sun's glitter shows the ripples. The mean of several moments is the bed, which stays put.
        let mut view = with_sun_at(from_above(&planet, place, depth_m + 3.0), 78.0);
        let frames = Vec::from_iter((0..8).map(|step| {
            view.time_s = 0.12 * f64::from(step);
            colours(&picture(&mut renderer, &planet, &view))
        }));
        let ripple = |frame: usize, at: IVec2| {
            let pixel = (at.y * SIDE + at.x) as usize;
            frames[frame][pixel].y - frames.iter().map(|frame| frame[pixel].y).sum::<f64>() / 8.0
        };
        let likeness = |shift: &IVec2| {
            let pixels = (0..48 * 48).map(|n| IVec2::new(8 + n % 48, 8 + n / 48));
            pixels
                .map(|at| {
                    (0..7)
                        .map(|frame| ripple(frame, at) * ripple(frame + 1, at + shift))
                        .sum::<f64>()
                })
                .sum::<f64>()
        };
        let shifts = (0..81)
            .map(|n| IVec2::new(n % 9 - 4, n / 9 - 4))
            .map(|shift| (likeness(&shift), shift));
        let shift = shifts.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        let drift = DVec2::new(shift.x.into(), (-shift.y).into());
        assert!(
            drift.normalize_or_zero().dot(downstream) > 0.7,
            "{place:?}: {drift} for {downstream}"
        );
    }
}
