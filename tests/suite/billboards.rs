//! Billboards in pictures, and sprite maps on terrain.

use crate::support::*;
use image::{Rgba, RgbaImage};
use overhang::glam::DVec3;
use overhang::{Layer, NamedView, Place, Planet, Renderer, Scene, View};

const SIZE: [u32; 2] = [96, 64];

/// A folder of small pictures, and a scene that can name them.
struct Fixture {
    folder: tempfile::TempDir,
    /// What every scene starts with.
    ground: &'static str,
    planet: Planet,
    renderer: Renderer,
}

/// Colours that no terrain has: blue is 251, and red and green say which texel it is.
fn texel(x: u32, y: u32) -> [u8; 4] {
    [10 + 20 * x as u8, 10 + 20 * y as u8, 251, 255]
}

impl Fixture {
    fn new() -> Self {
        let renderer = renderer(SIZE, |options| options.layer = Layer::Color);
        let fixture =
            Self { folder: tempfile::tempdir().unwrap(), ground: "", planet: planet(""), renderer };
        fixture.draw_file("grid.png", [4, 4], texel);
        fixture.draw_file("left2.png", [4, 4], |_, _| [130, 128, 0, 255]);
        fixture
    }

    fn draw_file(
        &self,
        name: &str,
        [width, height]: [u32; 2],
        pixel: impl Fn(u32, u32) -> [u8; 4],
    ) {
        RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)))
            .save(self.folder.path().join(name))
            .unwrap();
    }

    fn load(&mut self, text: &str) {
        let file = self.folder.path().join("scene.toml");
        std::fs::write(&file, format!("billboards.viewpoints = false\n{}\n{text}", self.ground))
            .unwrap();
        self.planet.set_scene(&Scene::open(file).unwrap()).unwrap();
    }

    /// The pixels that a billboard covers, by their blue.
    fn shoot(&mut self, view: &View) -> Vec<([u32; 2], [u8; 4])> {
        let picture = picture(&mut self.renderer, &self.planet, view);
        let pixels = (0..)
            .zip(picture.as_chunks::<4>().0)
            .map(|(n, &colour)| ([n % SIZE[0], n / SIZE[0]], colour));
        pixels.filter(|(_, colour)| colour[2] == 251).collect()
    }
}

fn from_orbit() -> View {
    View::new(place(0.0, 0.0), 2e7, 0.0, -90.0)
}

/// The keys that put a billboard's foot at a position.
fn standing_at(position: DVec3) -> String {
    let place = Place::under(position);
    let altitude_m = position.length() - EARTH_RADIUS_M;
    format!(
        "[[billboard]]\nat = [{}, {}]\nabove = 'radius'\naltitude_m = {altitude_m}\n",
        place.lat_deg(),
        place.lon_deg()
    )
}

#[test]
fn pixel_art_is_crisp_and_keeps_its_exact_colours() {
    let mut fixture = Fixture::new();
    fixture.load("[[billboard]]\nscreen = [0.25, 0.5]\nsprite = 'grid.png'\nsize_px = 12");
    let expected = (0..144).map(|n| ([18 + n % 12, 20 + n / 12], texel(n % 12 / 3, n / 36)));
    assert_eq!(fixture.shoot(&from_orbit()), expected.collect::<Vec<_>>());
}

#[test]
fn two_layers_with_one_map_are_both_displaced_with_their_tints_and_show_nothing_of_each_other() {
    let mut fixture = Fixture::new();
    fixture.draw_file("dot.png", [4, 4], |x, y| {
        if (x, y) == (3, 1) { [200, 100, 251, 255] } else { [0; 4] }
    });
    let layers = "[[billboard]]\nscreen = [0.5, 0.5]\nsize_px = 4\nsprite = 'grid.png'\nmap = 'left2.png'\n\
                  [[billboard.layer]]\nsprite = 'dot.png'\nmap = 'left2.png'\ntint = '#80ffff'";
    fixture.load(layers);
    let colour = |x, y| if (x, y) == (1, 1) { [100, 100, 251, 255] } else { texel(x + 2, y) };
    let expected: Vec<_> =
        (0..8).map(|n| ([46 + n % 2, 28 + n / 2], colour(n % 2, n / 2))).collect();
    assert_eq!(fixture.shoot(&from_orbit()), expected);

    fixture.load(&format!("billboards.displace = false\n{layers}"));
    let still = fixture.shoot(&from_orbit());
    assert_eq!((still.len(), still[7].1), (16, [100, 100, 251, 255]));
}

#[test]
fn a_billboard_in_metres_has_its_size_and_holds_still_at_earths_radius() {
    let mut fixture = Fixture::new();
    let mut view = View::new(place(31.0, 47.0), EARTH_RADIUS_M + 9000.0, 20.0, 0.0);
    // 32 pixels tall at 1 m, where one f32 step of the position would be 28 pixels.
    let size_m = 30_f64.to_radians().tan();
    fixture.load(&format!(
        "{}sprite = 'grid.png'\nsize_m = {size_m}",
        standing_at(view.eye + view.forward)
    ));
    let first = fixture.shoot(&view);
    assert_eq!((first.len(), first[0].0), (32 * 32, [32, 0]));
    let right = view.forward.cross(view.up);
    for step in 1..4 {
        view.eye -= right * size_m / 32.0;
        assert_eq!(fixture.shoot(&view)[0], ([32 + step, 0], texel(0, 0)));
    }
    view.eye -= view.forward;
    assert_eq!(fixture.shoot(&view).len(), 16 * 16);
}

#[test]
fn an_overhang_hides_a_billboard_unless_it_is_on_top() {
    let mut fixture = Fixture::new();
    wall::copy_to(fixture.folder.path());
    fixture.ground = "shader.file = 'wall.wgsl'";
    fixture.load("");
    let patch = fixture.planet.patch(wall::target(), 200.0, 2.0).unwrap();
    let level = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).dot(a.normalize());
    let facets = patch.triangles().map(|corners| corners.map(|n| patch.positions()[n]));
    let roof =
        Place::under(facets.min_by(|a, b| level(*a).total_cmp(&level(*b))).unwrap().iter().sum());
    let hits_m = fixture.planet.crossings(&[roof]).unwrap().concat();
    let foot = roof.up() * (EARTH_RADIUS_M + hits_m[2].max(hits_m[1] - 1.0));

    let above = View::new(roof, EARTH_RADIUS_M + hits_m[0] + 20.0, 0.0, -90.0);
    let mut below = View::new(roof, foot.length() - 0.3, 0.0, 90.0);
    below.fov_deg = 30.0;
    fixture.load(&format!("{}sprite = 'grid.png'\nsize_px = 4", standing_at(foot)));
    assert_eq!([above, below].map(|view| fixture.shoot(&view).len()), [0, 16]);
    fixture.load(&format!("{}sprite = 'grid.png'\nsize_px = 4\non_top = true", standing_at(foot)));
    assert_eq!(fixture.shoot(&above).len(), 16);

    // By default it stands on the highest ground.
    fixture.load(&format!(
        "[[billboard]]\nat = [{}, {}]\nsprite = 'grid.png'\nsize_px = 4",
        roof.lat_deg(),
        roof.lon_deg()
    ));
    assert_eq!([above, below].map(|view| fixture.shoot(&view).len()), [16, 0]);
}

#[test]
fn nearer_billboards_cover_farther_ones_in_any_order_and_number() {
    let mut fixture = Fixture::new();
    let view = View::new(place(5.0, 5.0), EARTH_RADIUS_M + 9000.0, 0.0, 0.0);
    let billboard = |n: u32| {
        let rank = (n * 733 + 500) % 1500;
        let (distance_m, tint) =
            (10.0 + f64::from(rank), if rank == 0 { "ffffff" } else { "000000" });
        format!(
            "{}sprite = 'grid.png'\ntint = '#{tint}'\n",
            standing_at(view.eye + view.forward * distance_m)
        )
    };
    fixture.load(&(0..1500).map(billboard).collect::<String>());
    assert_eq!(fixture.shoot(&view).len(), 64);
}

#[test]
fn states_play_by_their_delays_and_turn_with_the_camera() {
    let mut fixture = Fixture::new();
    std::fs::create_dir(fixture.folder.path().join("dial.rsi")).unwrap();
    let meta = r#"{"size": {"x": 1, "y": 1}, "states": [{"name": "four", "directions": 4, "delays": [[0.1, 0.5], [1], [1], [1]]},
                   {"name": "eight", "directions": 8}]}"#;
    std::fs::write(fixture.folder.path().join("dial.rsi/meta.json"), meta).unwrap();
    fixture.draw_file("dial.rsi/four.png", [5, 1], texel);
    fixture.draw_file("dial.rsi/eight.png", [8, 1], texel);

    let foot = place(40.0, -3.0).up() * (EARTH_RADIUS_M + 9000.0);
    let cell_seen = |fixture: &mut Fixture, heading_deg: f64, pitch_deg: f64, time_s: f64| {
        let mut view = View::new(Place::under(foot), foot.length(), heading_deg, pitch_deg);
        (view.eye, view.time_s) = (foot - view.forward * 10.0, time_s);
        fixture.shoot(&view)[0].1[0] / 20
    };
    // It faces east, so a camera that looks west sees its front, and one that looks north its right.
    fixture.load(&format!(
        "{}sprite = 'dial.rsi'\nstate = 'four'\nheading_deg = 90",
        standing_at(foot)
    ));
    assert_eq!(
        [270.0, 90.0, 0.0, 180.0, 310.0, 320.0].map(|heading| cell_seen(
            &mut fixture,
            heading,
            0.0,
            0.0
        )),
        [0, 2, 3, 4, 0, 3]
    );
    assert_eq!([0.0, 90.0].map(|heading| cell_seen(&mut fixture, heading, -90.0, 0.0)), [3, 2]);
    assert_eq!(
        [0.09, 0.11, 0.59, 0.61, 600.15].map(|time_s| cell_seen(&mut fixture, 270.0, 0.0, time_s)),
        [0, 1, 1, 0, 1]
    );
    fixture.load(&format!(
        "{}sprite = 'dial.rsi'\nstate = 'eight'\nheading_deg = 90",
        standing_at(foot)
    ));
    assert_eq!(
        [315.0, 225.0, 45.0, 135.0].map(|heading| cell_seen(&mut fixture, heading, 0.0, 0.0)),
        [4, 5, 6, 7]
    );
}

#[test]
fn the_named_views_have_labelled_flags_that_wave_if_the_scene_asks() {
    let mut planet = planet("");
    let eye = planet.view(NamedView::Ground).unwrap().eye;
    let mut view = View::new(Place::under(eye), eye.length() + 1300.0, 0.0, -80.0);
    view.time_s = 0.25;
    let mut renderer = renderer([240, 200], |options| {
        (options.layer, options.quality) = (Layer::Color, overhang::Quality::Low)
    });
    let [bare, limp, waving] =
        ["viewpoints=auto", "displace=false", "displace=true"].map(|setting| {
            planet
                .set_scene(&scene(&format!("billboards.viewpoints=true billboards.{setting}")))
                .unwrap();
            picture(&mut renderer, &planet, &view)
        });
    let count = |picture: &[u8], colour: [u8; 4]| {
        picture.as_chunks().0.iter().filter(|&&pixel| pixel == colour).count()
    };
    assert!(count(&bare, [255, 200, 70, 255]) == 0 && count(&waving, [255, 200, 70, 255]) > 100);
    let lettering =
        |picture: &[u8]| picture.chunks(4).filter(|pixel| pixel.iter().all(|&c| c > 240)).count();
    assert!(lettering(&waving) > lettering(&bare) + 30 && limp != waving);
}

#[test]
fn a_missing_state_in_a_scene_lists_those_that_exist() {
    let mut fixture = Fixture::new();
    fixture.load("[[billboard]]\nscreen = [0.5, 0.5]\nsprite = 'grid.png'\nmap = 'builtin'\nmap_state = 'thin'");
    let error =
        fixture.renderer.draw_still(&fixture.planet, &from_orbit()).unwrap_err().to_string();
    assert!(error.contains("no state `thin`; it has") && error.contains("stout"), "{error}");
}

#[test]
fn a_sprite_map_displaces_terrain_by_its_steps_from_128_and_its_alpha() {
    let mut fixture = Fixture::new();
    let mut moves_m = |name: &str, technique: &str, pixel: &dyn Fn(u32, u32) -> [u8; 4]| {
        fixture.draw_file(name, [4, 4], pixel);
        let [base, displaced] = [0, 1].map(|strength| {
            fixture.load(&format!(
                "terrain.relief = 0\n[displacement]\ntechnique = '{technique}'\nstrength = {strength}\n\
                 mask.enabled = false\nsprite_map = {{ file = '{name}', step_m = 1.5 }}"
            ));
            fixture.planet.patch(place(0.0, 0.0), 128.0, 2.0).unwrap()
        });
        displaced.positions().iter().zip(base.positions()).map(|(a, b)| a - b).collect::<Vec<_>>()
    };
    for (name, technique, texel, expected_m) in [
        ("neutral.png", "surface-aligned", [128, 128, 77, 255], DVec3::ZERO),
        ("out.png", "surface-aligned", [132, 128, 0, 255], DVec3::X * 6.0),
        ("faint.png", "vertical", [118, 128, 0, 51], DVec3::X * -3.0),
        ("cut.png", "surface-aligned", [0, 0, 0, 0], DVec3::ZERO),
        ("slide.png", "vector", [130, 127, 0, 255], DVec3::new(0.0, 3.0, -1.5)),
    ] {
        assert!(
            moves_m(name, technique, &|_, _| texel).iter().all(|m| m.distance(expected_m) < 1e-3),
            "{name}"
        );
    }
    // Half is raised and half is cut. The cut half's zeros must not dig a trench between them.
    let halves = moves_m("halves.png", "surface-aligned", &|x, _| {
        if x < 2 { [132, 128, 0, 255] } else { [0; 4] }
    });
    let (low_m, high_m) =
        halves.iter().fold((f64::MAX, f64::MIN), |(low, high), m| (low.min(m.x), high.max(m.x)));
    assert!(low_m.abs() < 1e-3 && (high_m - 6.0).abs() < 1e-3, "{low_m} to {high_m}");
}
