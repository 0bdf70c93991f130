use super::*;

/// A plane of 63 degrees that rises to the east, on the planet's +X axis, where east is +Y.
const WALL: &str =
    "terrain.detail = 0\n[[elevation]]\nfile = 'wall.r32'\nat = [0, 0]\npixel_m = 20\n";

fn wall() -> Files {
    let files = Files::new();
    files.floats("wall.r32", [41, 41], |x, _| 500.0 + 40.0 * x);
    files
}

/// The wall's normal in east, north and up.
fn normal() -> DVec3 {
    DVec3::new(-2.0, 0.0, 1.0).normalize()
}

/// How far the ground over a point moves, in east, north and up.
fn mover(files: &Files, toml: &str, settings: &str) -> impl FnMut([f64; 2]) -> DVec3 + use<> {
    let toml = format!("{WALL}{toml}");
    let [moved, base] = ["", " displacement.strength=0"]
        .map(|more| files.planet(&toml, &format!("{settings}{more}")));
    move |at| {
        let (centre, at) = (place(0.0, 0.0), beside(place(0.0, 0.0), at));
        centre.axes().transpose() * (point(&moved, at) - point(&base, at))
    }
}

#[test]
fn a_grey_map_drives_each_scalar_layer_along_its_own_direction() {
    let files = wall();
    image::ImageBuffer::from_pixel(5, 3, image::Luma([49_151_u16]))
        .save(files.path("a.png"))
        .unwrap();
    // A quarter of the range over the midlevel.
    let map =
        |layer: &str, keys: &str| format!("[displacement.{layer}.map]\nfile = 'a.png'\n{keys}\n");
    for placed in cases(1, ["", "at = [0, 0]\nwidth_m = 300\n"]) {
        let scaled = |scale_m: u32| format!("{placed}scale_m = {scale_m}");
        let axes = [("x", 4), ("y", 8), ("z", 12)]
            .map(|(axis, m)| map(&format!("separate_axis.{axis}"), &scaled(m)));
        for (technique, toml, expected) in [
            ("vertical", map("vertical", &scaled(20)), DVec3::Z * 5.0),
            (
                "surface-aligned",
                map("surface_aligned", &(scaled(8) + "\nmidlevel = 0")),
                normal() * 6.0,
            ),
            ("surface-aligned", map("surface_aligned", placed), normal() * 14.5),
            ("separate-axis", axes.concat(), DVec3::new(2.0, 3.0, 1.0)),
        ] {
            let moved =
                mover(&files, &toml, &format!("displacement.technique={technique}"))([10.0, 20.0]);
            assert!(moved.distance(expected) < 0.01, "{technique} {placed}: {moved}");
        }
    }
}

#[test]
fn a_vector_map_follows_its_space_and_axis_order() {
    let files = wall();
    files.exr("a.exr", 4, |_, _| DVec3::new(1.0, 2.0, 3.0));
    image::RgbImage::from_pixel(4, 4, image::Rgb([153, 204, 255]))
        .save(files.path("a.png"))
        .unwrap();
    let uphill = DVec3::new(1.0, 0.0, 2.0).normalize();
    let placed = "at = [0, 0]\nwidth_m = 300";
    for (keys, expected) in [
        ("file = 'a.exr'\nspace = 'object'".to_owned(), DVec3::new(1.0, 2.0, 3.0)),
        ("file = 'a.png'\nspace = 'object'\nscale_m = 10".to_owned(), DVec3::new(1.0, 3.0, 5.0)),
        ("file = 'a.exr'\nspace = 'object'\naxes = 'x-zy'".to_owned(), DVec3::new(1.0, 3.0, -2.0)),
        (
            format!("file = 'a.exr'\nspace = 'object'\n{placed}\nheading_deg = 90"),
            DVec3::new(2.0, -1.0, 3.0),
        ),
        (format!("file = 'a.exr'\n{placed}"), uphill + DVec3::Y * 2.0 + normal() * 3.0),
    ] {
        let toml = format!("[displacement.vector.map]\n{keys}");
        let moved = mover(&files, &toml, "displacement.technique=vector")([10.0, 20.0]);
        assert!(moved.distance(expected) < 0.01, "{keys}: {moved}");
    }
    let tiled = mover(
        &files,
        "[displacement.vector.map]\nfile = 'a.exr'",
        "displacement.technique=vector",
    )([0.0; 2]);
    assert!(
        (tiled.dot(normal()) - 3.0).abs() < 0.01 && tiled.reject_from(normal()).length() > 1.0,
        "{tiled}"
    );
}

#[test]
fn a_tiled_map_repeats_at_its_width_and_a_placed_one_lies_once_the_right_way_up() {
    let files = wall();
    files.exr("a.exr", 32, |x, y| {
        DVec3::splat((x * 0.196_349_54).sin() + 2.0 * (y * 0.196_349_54).cos())
    });
    let mut tiled =
        mover(&files, "[displacement.surface_aligned.map]\nfile = 'a.exr'\nwidth_m = 64", "");
    let along = [0.0, 16.0, 32.0, 64.0].map(|north_m| tiled([0.0, north_m]).dot(normal()));
    assert!((along[0] - along[3]).abs() < 0.02, "{along:?}");
    assert!((along[0] - along[1]).abs().max((along[0] - along[2]).abs()) > 0.5, "{along:?}");

    files.exr("a.exr", 11, |x, y| DVec3::splat(x + 0.1 * y));
    let toml = "[displacement.surface_aligned.map]\nfile = 'a.exr'\nat = [0, 0]\nwidth_m = 100";
    let mut placed = mover(&files, toml, "");
    for (at, expected_m) in [([-50.0, 50.0], 0.0), ([50.0, 50.0], 10.0), ([-20.0, -50.0], 4.0)] {
        assert!(placed(at).distance(normal() * expected_m) < 0.01, "{at:?}");
    }
    assert!(placed([0.0, 120.0]).distance(mover(&files, "", "")([0.0, 120.0])) < 1e-3);
}

#[test]
fn painted_ground_gets_neither_displacement_nor_detail() {
    let files = wall();
    // A road 6 m wide, in a mask that is finer than the file it lies on.
    let road = |x: u32, _| image::Luma([if (204..207).contains(&x) { 255_u8 } else { 0 }]);
    image::GrayImage::from_fn(410, 410, road).save(files.path("road.png")).unwrap();
    let [plain, open, protected] = [
        PLAIN,
        "terrain.detail=1",
        &format!("terrain.detail=1 protect.file={}", files.path("road.png").display()),
    ]
    .map(|settings| files.planet(WALL, settings));
    let mut most_moved_m = 0_f64;
    for north_m in [-300.0, -100.0, 0.0, 50.0, 250.0] {
        let [road, far] = [1.0, 200.0].map(|east_m| beside(place(0.0, 0.0), [east_m, north_m]));
        assert!(point(&protected, road).distance(point(&plain, road)) < 0.002, "{north_m}");
        assert!(point(&protected, far).distance(point(&open, far)) < 0.002, "{north_m}");
        most_moved_m = most_moved_m.max(point(&open, road).distance(point(&plain, road)));
    }
    assert!(most_moved_m > 5.0);
}

#[test]
fn an_upright_map_has_level_rows_and_its_right_to_the_right_of_the_wall() {
    let files = wall();
    // Out of the wall by the row, and a fixed slide to the right and up.
    files.exr("a.exr", 16, |_, y| DVec3::new(1.0, 2.0, (y * std::f64::consts::TAU / 16.0).sin()));
    let toml = "[displacement.vector.map]\nfile = 'a.exr'\nupright = true\nwidth_m = 64\n";
    let mut moved =
        mover(&files, toml, "displacement.technique=vector displacement.fold_guard=false");
    // Facing east, the right is south. The wall climbs 64 m in 32.
    let slide = DVec3::NEG_Y + 2.0 * DVec3::new(1.0, 0.0, 2.0).normalize();
    let mut out_m = |at| {
        let rest = moved(at) - slide;
        assert!(rest.reject_from(normal()).length() < 0.01, "{rest}");
        rest.dot(normal())
    };
    for east_m in [3.0, 11.0] {
        let here_m = out_m([east_m, 0.0]);
        assert!((out_m([east_m, 23.0]) - here_m).abs() < 0.01);
        assert!((out_m([east_m + 16.0, -9.0]) + here_m).abs() < 0.02);
    }
    assert!((out_m([3.0, 0.0]).hypot(out_m([11.0, 0.0])) - 1.0).abs() < 0.02);
}

#[test]
fn a_tiled_map_stands_upright_by_default_anywhere_and_slides_up_the_wall() {
    let files = wall();
    let wave = |pixel: f64| ((pixel + 0.5) * std::f64::consts::TAU / 32.0).sin();
    files.exr("rows.exr", 32, |_, y| DVec3::splat(wave(y)));
    files.exr("columns.exr", 32, |x, _| DVec3::splat(wave(x)));
    // Here no axis of the planet is level or upright.
    let centre = place(37.0, 52.0);
    let out_m = |keys: &str, at: [[f64; 2]; 3]| {
        let wall = WALL.replace("[0, 0]", "[37, 52]");
        let toml =
            format!("version = 2\n{wall}[displacement.surface_aligned.map]\nwidth_m = 64\n{keys}");
        let [moved, base] = ["", "displacement.strength=0"].map(|set| files.planet(&toml, set));
        at.map(|at| [&moved, &base].map(|planet| point(planet, beside(centre, at)))).map(
            |[moved, base]| {
                ((moved - base).dot(centre.axes() * normal()), base.length() - EARTH_RADIUS_M)
            },
        )
    };
    for slide_m in [0.0, 11.0] {
        let keys = format!("file = 'rows.exr'\nslide_m = {slide_m}");
        for (found_m, altitude_m) in out_m(&keys, [[0.0, 0.0], [5.0, 31.0], [-19.0, -44.0]]) {
            let expected_m = -((altitude_m - slide_m) * std::f64::consts::TAU / 64.0).sin();
            assert!((found_m - expected_m).abs() < 0.02, "{found_m}, not {expected_m}");
        }
    }
    // The same wall, raised by a third of the map, has its columns in the same places.
    let places = [[0.0, 0.0], [0.0, 13.0], [7.0, 25.0]];
    let low = out_m("file = 'columns.exr'", places);
    files.floats("wall.r32", [41, 41], |x, _| 521.0 + 40.0 * x);
    let high = out_m("file = 'columns.exr'", places);
    assert!(
        low.iter().zip(high).all(|(low, high)| (low.0 - high.0).abs() < 0.02),
        "{low:?}, {high:?}"
    );
    assert!(low.iter().any(|one| (one.0 - low[0].0).abs() > 0.3), "{low:?}");
}
