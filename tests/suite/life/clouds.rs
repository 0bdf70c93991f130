use super::*;
use overhang::NamedView;

/// Dark, level and dry, so that only clouds are bright.
const DARK_BALL: &str = "sea.enabled=false materials.snow_line_m=30000 materials.moisture=1";

fn ball(settings: &str) -> Planet {
    planet(&format!("{SPHERE} {NOISE} {DARK_BALL} clouds.enabled=true {settings}"))
}

/// The share of a few pictures, taken straight down at noon, that is nearer white than the ground's colour.
fn cloudy_share(planet: &Planet, renderer: &mut Renderer, height_m: f64, count: i32) -> f64 {
    let share = |number: i32| {
        let sine = 2.0 * (f64::from(number) + 0.5) / f64::from(count) - 1.0;
        let mut view = View::new(
            place(sine.asin().to_degrees(), 137.5 * f64::from(number) % 360.0),
            EARTH_RADIUS_M + height_m,
            0.0,
            -90.0,
        );
        (view.sun, view.fov_deg) = (view.eye, 30.0);
        let shown = colours(&picture(renderer, planet, &view));
        shown.iter().filter(|colour| colour.z > 170.0).count() as f64 / shown.len() as f64
    };
    (0..count).map(share).sum::<f64>() / f64::from(count)
}

#[test]
fn clouds_cover_about_the_share_of_the_planet_that_is_asked_for() {
    let mut renderer = colour_renderer([40, 40]);
    for cover in cases(2, [0.3, 0.8, 0.1, 0.5]) {
        let found = cloudy_share(&ball(&format!("clouds.cover={cover}")), &mut renderer, 8e6, 12);
        assert!((found - cover).abs() < 0.12, "{found} for {cover}");
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn the_ground_is_in_shadow_where_the_sun_sees_cloud() {
    const SIZE: [u32; 2] = [64, 64];
    let (mut renderer, planet) = (
        colour_renderer(SIZE),
        ball("clouds.cover=0.5 clouds.base_m=6000 materials.textures=false"),
    );
    // The same square of ground, from under the clouds or from far toward the sun.
    let mut square = |lon_deg: f64, height_m: f64| {
        let mut view = View::new(place(10.0, lon_deg), EARTH_RADIUS_M + height_m, 0.0, -90.0);
        let seen_m = if height_m < 6000.0 { height_m } else { height_m - 6400.0 };
        (view.sun, view.fov_deg) = (view.eye, 2.0 * (4000.0 / seen_m).atan().to_degrees());
        colours(&picture(&mut renderer, &planet, &view))
    };
    let agreeing_under_broken_cloud = |lon_deg: f64| {
        let is_cloud = Vec::from_iter(square(lon_deg, 20_000.0).iter().map(|sky| sky.z > 190.0));
        (1000..3000).contains(&is_cloud.iter().filter(|&&is| is).count()).then(|| {
            let under = square(lon_deg, 4000.0);
            let sunlit = under.iter().map(|colour| colour.y).fold(0.0, f64::max);
            let pairs = under.iter().zip(is_cloud);
            pairs.filter(|(ground, is_cloud)| (ground.y < 0.88 * sunlit) == *is_cloud).count()
        })
    };
    let places = (0..60).map(|step| 3.0 * f64::from(step));
    let agreeing = Vec::from_iter(places.filter_map(agreeing_under_broken_cloud).take(3));
    assert!(agreeing.iter().sum::<usize>() as f64 > 0.8 * f64::from(3 * 64 * 64), "{agreeing:?}");
}

#[test]
fn a_named_view_is_clear_and_sunlit_under_an_overcast_that_lies_on_the_ground() {
    let [clear, overcast] =
        ["", "clouds.enabled=true clouds.cover=0.9 clouds.base_m=200"].map(planet);
    let mut renderer = colour_renderer([48, 27]);
    for name in cases(1, [NamedView::Horizon, NamedView::Cliff]) {
        let view = clear.view(name).unwrap();
        let [without, with] =
            [&clear, &overcast].map(|planet| colours(&picture(&mut renderer, planet, &view)));
        let middle = 14 * 48 + 24;
        assert!(
            with[middle].distance(without[middle]) < 25.0,
            "{name}: {} for {}",
            with[middle],
            without[middle]
        );
        assert!(with.iter().zip(&without).any(|(a, b)| a.distance(*b) > 60.0), "{name}");
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn in_flight_clouds_are_those_of_a_still_right_up_to_a_wall() {
    let planet = wall("clouds.enabled=true clouds.cover=0.6");
    // The width is odd, so the last blocks of pixels are cut short.
    let (mut renderer, start) =
        (colour_renderer([159, 89]), planet.view(NamedView::Cliff).unwrap());
    let view = |frame: i32| {
        let mut view = planet.view_above(Place::under(start.eye), 2.0, 0.0, 20.0).unwrap();
        view.forward = (start.forward + view.eye.normalize() * 0.5).normalize();
        (view.up, view.time_s) = (start.up, f64::from(frame) / 60.0);
        view
    };
    change(&mut renderer, |options| (options.samples, options.temporal) = (3, true));
    let still = picture(&mut renderer, &planet, &view(0));
    for frame in 1..=12 {
        renderer.draw(&planet, &view(frame)).unwrap();
    }
    let flown = renderer.read_picture().unwrap();
    let clear = picture(&mut renderer, &wall(""), &view(0));
    let [clear, flown] = [clear, flown].map(|picture| mean_difference(&picture, &still));
    assert!(clear > 15.0 && flown < 0.15 * clear, "{flown} against {clear}");
}

#[test]
fn an_eye_inside_an_overcast_sees_billows_and_no_blank() {
    let (planet, mut renderer) = (ball("clouds.cover=0.97"), colour_renderer([32, 18]));
    for lon_deg in [0.0, 70.0, 140.0, -100.0] {
        // A fifth of the way up the tallest.
        let mut view = View::new(place(50.0, lon_deg), EARTH_RADIUS_M + 2150.0, 0.0, 0.0);
        view.sun = view.eye;
        let shown = colours(&picture(&mut renderer, &planet, &view));
        let steps = shown.chunks(32).flat_map(|row| row.windows(2));
        let edges = steps.filter(|pair| pair[0].distance(pair[1]) > 8.0).count();
        assert!(edges * 10 > shown.len(), "{edges} at {lon_deg}");
    }
}

#[test]
fn a_small_picture_has_the_clouds_of_a_large_one() {
    let planet = ball("clouds.cover=0.5");
    // Their pixels are of one size, so the small one is the middle of the tall one.
    let [small, tall] = [16, 272].map(|rows| {
        let mut view = View::new(place(40.0, 20.0), EARTH_RADIUS_M + 3e6, 0.0, -90.0);
        (view.sun, view.fov_deg) = (view.eye, 2.0 * (f64::from(rows) / 500.0).atan().to_degrees());
        picture(&mut colour_renderer([96, rows]), &planet, &view)
    });
    let rows_from = |row: usize| &tall[row * 96 * 4..][..small.len()];
    let [same, other] = [128, 100].map(|row| mean_difference(&small, rows_from(row)));
    assert!(other > 20.0 && same < 1.5, "{same}, and {other} elsewhere");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn trees_that_pass_in_front_of_clouds_leave_no_trail_on_them() {
    let planet =
        wall(&format!("{WOODED} plants.ground_cover=false clouds.enabled=true clouds.cover=0.7"));
    let mut renderer = colour_renderer([160, 90]);
    change(&mut renderer, |options| (options.samples, options.temporal) = (4, true));
    let mut darkening = Vec::new();
    for heading_deg in [0.0, 120.0, 240.0] {
        let start = planet.view_above(plain(), 17.0, heading_deg, 20.0).unwrap();
        let view = |frame: i32| {
            let mut view = start;
            view.eye += start.forward.cross(start.up) * 0.5 * f64::from(frame);
            view
        };
        let [earlier, still] =
            [9, 12].map(|frame| colours(&picture(&mut renderer, &planet, &view(frame))));
        renderer.draw_still(&planet, &view(0)).unwrap();
        (1..=12).for_each(|frame| _ = renderer.draw(&planet, &view(frame)).unwrap());
        let flown = colours(&renderer.read_picture().unwrap());
        // Trees have next to no blue. Open sky is well clear of their edges, which anti-aliasing blurs.
        let is_open =
            |n: usize| (0..25).all(|tap| still[n + tap / 5 * 160 + tap % 5 - 322].z > 90.0);
        let uncovered = (322..still.len() - 322).filter(|&n| earlier[n].z < 50.0 && is_open(n));
        darkening.extend(uncovered.map(|n| still[n].z - flown[n].z));
    }
    let mean = darkening.iter().sum::<f64>() / darkening.len() as f64;
    assert!(darkening.len() > 100 && mean.abs() < 1.5, "{mean} over {}", darkening.len());
}
