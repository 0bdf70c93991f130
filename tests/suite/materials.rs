//! Where materials lie, and a scene's own textures.

use crate::support::*;
use image::{Rgb, RgbImage};
use overhang::glam::DVec3;
use overhang::{Layer, Place, View};

/// One material in plain green, and all the others in red.
fn painted(green: &str) -> String {
    let colours = ["rock", "scree", "soil", "grass", "sand", "snow"].map(|name| {
        let colour = if name == green { "#00c000" } else { "#c00000" };
        format!("materials.{name}.dry_color={colour} materials.{name}.wet_color={colour}")
    });
    format!(
        "materials.textures=false atmosphere.enabled=false light.occlusion=false {}",
        colours.join(" ")
    )
}

#[test]
fn snow_and_grass_lie_on_open_ground_but_not_under_an_overhang() {
    const WIDTH: usize = 400;
    let (mut planet, cliff) = (wall(""), wall::view());
    let mut renderer = renderer([WIDTH as u32, 225], |options| options.layer = Layer::Color);
    let mut view = close_to(&planet, cliff, 130.0);
    view.eye += view.eye.normalize() * 50.0;
    view.forward -= view.eye.normalize() * 0.6;
    let [snow, grass] =
        [("snow", "snow_line_m=-10000"), ("grass", "moisture=1")].map(|(name, climate)| {
            planet
                .set_scene(&wall::scene(&format!("{} materials.{climate}", painted(name))))
                .unwrap();
            colours(&picture(&mut renderer, &planet, &view))
        });

    let points = pixel_points(&mut renderer, &view);
    let level = |pixel: usize| {
        let [at, right, below] =
            [points[pixel]?, (*points.get(pixel + 1)?)?, (*points.get(pixel + WIDTH)?)?];
        let normal = (below - at).cross(right - at).normalize();
        (normal.dot(at.normalize()) > 0.85
            && at.distance(below) < 4.0
            && at.distance(view.eye) < 220.0)
            .then_some((pixel, at))
    };
    let floors: Vec<_> = (0..points.len()).filter_map(level).collect();
    // The roof is looked for on a mesh of the patch: rock well above, and all around.
    let patch = planet.patch(Place::under(view.eye), 440.0, 1.0).unwrap();
    let frame = view.eye.normalize().any_orthonormal_pair();
    let cell = |at: DVec3| [frame.0, frame.1].map(|axis| (at.dot(axis) / 2.0).round() as i64);
    let mut tops = std::collections::HashMap::new();
    for &at in patch.positions() {
        let top = tops.entry(cell(at)).or_insert(0.0);
        *top = at.length().max(*top);
    }
    let roofed = |at: DVec3| {
        let [x, y] = cell(at);
        (0..25)
            .filter(|n| {
                tops.get(&[x + n % 5 - 2, y + n / 5 - 2]).is_some_and(|top| top - at.length() > 8.0)
            })
            .count()
    };
    for shown in [snow, grass] {
        let green_share = |roofed_cells: usize| {
            let pixels: Vec<_> =
                floors.iter().filter(|floor| roofed(floor.1) == roofed_cells).collect();
            assert!(pixels.len() > 30, "{} under {roofed_cells}", pixels.len());
            pixels.iter().filter(|floor| shown[floor.0].y > shown[floor.0].x).count() as f64
                / pixels.len() as f64
        };
        assert!(
            green_share(25) < 0.02 && green_share(0) > 0.5,
            "{}, {}",
            green_share(25),
            green_share(0)
        );
    }
}

#[test]
fn snow_follows_latitude_and_grass_moisture() {
    let mut planet = planet("");
    let mut renderer = renderer([32, 32], |options| options.layer = Layer::Color);
    let cases = [
        ("snow", 85.0, 0, true),
        ("snow", 5.0, 0, false),
        ("grass", 5.0, 1, true),
        ("grass", 5.0, -1, false),
    ];
    for (name, lat_deg, moisture, expected) in cases {
        let flat = format!("{SPHERE} sea.enabled=false");
        planet
            .set_scene(&scene(&format!("{} {flat} materials.moisture={moisture}", painted(name))))
            .unwrap();
        let view = View::new(place(lat_deg, 30.0), EARTH_RADIUS_M + 500.0, 0.0, -90.0);
        let colour = mean_colour(&picture(&mut renderer, &planet, &view));
        assert_eq!(colour.y > colour.x, expected, "{name} at {lat_deg}: {colour}");
    }
}

#[test]
fn a_scene_can_bring_its_own_textures() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, texel: fn(u32, u32) -> [u8; 3]| {
        RgbImage::from_fn(48, 48, |x, y| Rgb(texel(x, y))).save(folder.path().join(name)).unwrap();
    };
    save("stripes.png", |x, _| if x % 12 < 6 { [200, 20, 20] } else { [20, 20, 200] });
    save("right.png", |_, _| [204, 128, 229]);
    save("up.png", |_, _| [128, 204, 229]);
    save("smooth.png", |x, _| [if x < 6 { 0 } else { 60 }; 3]);
    let open = |keys: &str| {
        let tables = ["scree", "soil", "grass", "sand"]
            .map(|name| format!("materials.{name} = {{ {keys} }}\n"))
            .concat();
        let file = folder.path().join("scene.toml");
        std::fs::write(
            &file,
            format!(
                "terrain.relief = 0\nsea.enabled = false\nbillboards.enabled = false\n{tables}"
            ),
        )
        .unwrap();
        overhang::Scene::open(file).unwrap()
    };
    let mut planet = planet("");
    let mut renderer = renderer([96, 96], |options| options.layer = Layer::Color);
    // Here an image's right is east, and its top is south.
    let mut view = View::new(place(0.0, 0.0), EARTH_RADIUS_M + 2.0, 0.0, -90.0);
    let mut draw = |keys: &str, sun: DVec3| {
        planet.set_scene(&open(keys)).unwrap();
        view.sun = sun;
        picture(&mut renderer, &planet, &view)
    };

    // The picture is 2.31 m wide, so a stripe of 0.25 m is 10.4 pixels, but where two copies blend.
    let stripes = colours(&draw("albedo_map = 'stripes.png', map_size_m = 2", DVec3::X));
    let runs = stripes.chunks(96).flat_map(|row| row.chunk_by(|a, b| (a.x > a.z) == (b.x > b.z)));
    let true_to_size = runs.filter(|run| (10..=11).contains(&run.len())).count();
    assert!(true_to_size > 96 * 5, "{true_to_size} stripes");

    for (file, leaning) in [("right.png", DVec3::Y), ("up.png", DVec3::NEG_Z)] {
        let [toward, away] = [leaning, -leaning]
            .map(|side| mean_colour(&draw(&format!("normal_map = '{file}'"), DVec3::X + side)).x);
        assert!(toward > away + 40.0, "{file}: {toward} and {away}");
    }
    let [matt, glossy] = ["", "roughness_map = 'smooth.png'"]
        .map(|keys| draw(keys, DVec3::X).chunks(4).map(|rgb| rgb[2]).max());
    assert!(glossy.unwrap() > matt.unwrap().saturating_add(30), "{glossy:?} and {matt:?}");

    let before = planet.scene().clone();
    for (file, cause) in
        [("missing.png", "cannot read the texture"), ("scene.toml", "not a readable image")]
    {
        let error =
            planet.set_scene(&open(&format!("albedo_map = '{file}'"))).unwrap_err().to_string();
        assert!(
            error.contains(file) && error.contains(cause) && *planet.scene() == before,
            "{error}"
        );
    }
}

#[test]
fn a_rocks_image_has_level_rows_on_a_wall_and_slides_up_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("beds.png");
    let texel = |_, y: u32| Rgb(if y < 32 { [200, 20, 20] } else { [20, 20, 200] });
    RgbImage::from_fn(64, 64, texel).save(&file).unwrap();
    let mut renderer = renderer([96, 96], |options| options.layer = Layer::Color);
    for slide_m in [0.0, 5.0] {
        let rock = format!(
            "albedo_map={} map_size_m=16 map_upright=true map_slide_m={slide_m}",
            file.display()
        );
        let keys = rock.split(' ').map(|key| format!("materials.rock.{key} "));
        let planet = wall(&(keys.collect::<String>() + "displacement.strength=0"));
        let view = square_on(&planet, wall::view(), 35.0);
        let colours = colours(&picture(&mut renderer, &planet, &view));
        let mut counts = [0, 0];
        for (colour, point) in colours.iter().zip(pixel_points(&mut renderer, &view)) {
            let up_image = ((point.unwrap().length() - EARTH_RADIUS_M - slide_m) / 16.0).fract();
            if (0.1..0.9).contains(&(2.0 * up_image).fract()) {
                assert_eq!(colour.x > colour.z, up_image > 0.5, "{colour} at {up_image}");
                counts[usize::from(up_image > 0.5)] += 1;
            }
        }
        assert!(counts[0] > 2000 && counts[1] > 2000, "{counts:?}");
    }
}
