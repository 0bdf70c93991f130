use super::*;

/// Lopsided in every axis, so that a mirrored or turned planet fails.
fn formula_m(place: Place) -> f64 {
    let up = place.up();
    1500.0 * up.x + 900.0 * (5.0 * up.y).sin() + 2000.0 * up.z + 700.0 * up.x * up.y
}

/// One degree a pixel, as a 16-bit PNG.
fn world() -> Files {
    let files = Files::new();
    let pixel = |x: u32, y: u32| {
        let centre = place(89.5 - f64::from(y), f64::from(x) - 179.5);
        image::Luma([((formula_m(centre) + 8000.0) * 4.0).round() as u16])
    };
    image::ImageBuffer::from_fn(360, 180, pixel).save(files.path("world.png")).unwrap();
    files
}

const WORLD: &str = "[[elevation]]\nfile = 'world.png'\nscale_m = 0.25\noffset_m = -8000";

#[test]
fn a_map_of_the_whole_planet_lies_the_right_way_round_and_gets_detail() {
    let files = world();
    let mut places = awkward_places().to_vec();
    places.extend([
        place(10.0, 180.0),
        place(-33.0, -179.9),
        place(44.9, 0.0),
        place(-60.0, 100.0),
    ]);
    let errors_m = |settings| {
        let planet = files.planet(WORLD, settings);
        let errors =
            places.iter().map(|&place| (height_m(&planet, place) - formula_m(place)).abs());
        errors.fold(0.0, f64::max)
    };
    assert!(errors_m(PLAIN) < 0.5, "{}", errors_m(PLAIN));
    assert!((20.0..1500.0).contains(&errors_m("displacement.strength=0")));
}

#[test]
fn a_one_degree_map_has_no_trench_or_line_at_the_cubes_edges_and_corners() {
    let planet = world().planet(WORLD, PLAIN);
    let ways =
        (0..27).map(|n| DVec3::new((n % 3).into(), (n / 3 % 3).into(), (n / 9).into()) - 1.0);
    let seams: Vec<_> = ways.filter(|way| way.length_squared() > 1.5).map(Place::under).collect();
    assert_eq!(seams.len(), 20);
    for place in seams {
        // The formula's own slope is under 0.0012, and a low sun would show a line of twice that.
        for spacing_m in [0.5, 20.0, 3000.0] {
            let slope = steepest(&planet, place, 32.0 * spacing_m, spacing_m);
            assert!(slope < 0.0024, "{place:?} at {spacing_m} m: {slope}");
        }
    }
}

#[test]
fn heights_times_twenty_make_no_wall_at_the_date_line_or_the_poles() {
    let files = world();
    // With its first column repeated at the end, and from 0 to 360, as some maps are.
    files.floats("grid.r32", [361, 181], |x, y| formula_m(place(90.0 - y, x)));
    let grid = "[[elevation]]\nfile = 'grid.r32'\nsize = [361, 181]\nbounds = [-0.5, -90.5, 360.5, 90.5]\nscale_m = 20";
    for toml in [&WORLD.replace("0.25", "5").replace("-8000", "-160000"), grid] {
        let planet = files.planet(toml, PLAIN);
        for place in [
            place(10.0, 180.0),
            place(-50.0, 180.0),
            place(20.0, -0.5),
            place(90.0, 0.0),
            place(-90.0, 0.0),
        ] {
            assert!((height_m(&planet, place) - 20.0 * formula_m(place)).abs() < 12.0, "{place:?}");
            for spacing_m in [1.0, 100.0, 10_000.0] {
                let slope = steepest(&planet, place, 32.0 * spacing_m, spacing_m);
                assert!(slope < 0.04, "{place:?} at {spacing_m} m: {slope}");
            }
        }
    }
}

#[test]
fn ground_far_below_the_radius_is_drawn_with_the_sky_over_it() {
    let files = Files::new();
    files.floats("deep.r32", [64, 64], |x, y| -7000.0 + 3.0 * x + y);
    let planet = files.planet("planet.radius_m = 3396000\n[[elevation]]\nfile = 'deep.r32'", PLAIN);
    let view = planet.view_above(place(-13.9, -59.2), 200.0, 90.0, 0.0).unwrap();
    assert!(view.eye.length() < 3_390_000.0);
    let mut renderer = renderer([48, 48], |options| options.layer = overhang::Layer::Color);
    let picture = picture(&mut renderer, &planet, &view);
    let depth = renderer.read_depth().unwrap();
    assert!(
        depth[..48 * 22].iter().all(|m| m.is_infinite())
            && depth[48 * 26..].iter().all(|m| m.is_finite())
    );
    let [sky, ground] = [&picture[..48 * 4 * 16], &picture[48 * 4 * 32..]].map(mean_colour);
    assert!(sky.z > 80.0 && sky.z > sky.x && ground.x > 40.0, "{sky} {ground}");
}
