use super::*;
use crate::gpu::test_gpu;
use crate::scene::{Billboard, Bookmark, Group, Stand, Value};
use crate::{Error, Layer, Place, Planet, Quality, RenderOptions, Renderer, Scene, View};
use glam::DVec3;
use std::path::Path;

/// Each choice is a shader to compile, so only `with_choices` are those changed too.
fn any_scene(rng: &mut Rng, with_choices: bool) -> Scene {
    let mut scene = Scene::default();
    let share = [0.1, 0.3, 1.0][rng.usize(..3)];
    scene.settings.each(&mut |setting| match setting.value {
        _ if rng.f64() > share
            || setting.key.contains("map.")
            || setting.key.starts_with("protect.") => {}
        Value::Number(value, range) => *value = within(rng, range),
        Value::Optional(value, range) => *value = Some(within(rng, range)),
        Value::Count(value, range) => {
            *value = within(rng, f64::from(*range.start())..=f64::from(*range.end())) as u32
        }
        Value::Colour(value) => value.0 = [(); 4].map(|()| within(rng, 0.0..=255.0) as u8),
        Value::Switch(value) if with_choices => *value = rng.bool(),
        Value::Choice(value) if with_choices => value.choose(rng.usize(..value.names().len())),
        _ => {}
    });
    scene.settings.billboards.enabled = false;
    scene
}

#[test]
fn any_scene_with_any_text_in_it_reads_back_the_same() {
    for_seeds(60, |rng| {
        let mut scene = any_scene(rng, true);
        let letters: Vec<_> = "\"'\\#=[]{}<&é中 ut".chars().collect();
        let mut text = || {
            "a".chars()
                .chain((0..12).map(|_| letters[rng.usize(..letters.len())]))
                .collect::<String>()
        };
        let stand = Stand { at: Some([1.0, 2.0]), label: text(), ..Stand::default() };
        scene.billboards.push(Billboard::flag(stand, [255; 4]));
        let mut bookmark = Bookmark { name: text(), ..Bookmark::default() };
        bookmark.pose.0.at = Some([1.0, 2.0]);
        scene.bookmarks.push(bookmark);
        scene.add_elevation(std::env::temp_dir().join(text().replace('\\', "")));
        assert_eq!(Scene::from_text(&scene.to_toml(), Path::new("")).unwrap(), scene);
    });
}

fn small_renderer() -> Renderer {
    let options = RenderOptions {
        size: [32, 24],
        quality: Quality::Low,
        layer: Layer::Color,
        temporal: true,
        cache_chunks: Some(384),
        ..Default::default()
    };
    Renderer::new(test_gpu(), options).unwrap()
}

/// A still, and then a frame of a flight.
fn assert_draws_numbers(renderer: &mut Renderer, planet: &mut Planet, view: View) {
    renderer.draw_still(planet, &view).unwrap();
    assert!(renderer.read_depth().unwrap().iter().all(|&m| m > 0.0), "{view:?}");
    renderer.draw(planet, &View { eye: view.eye + view.up, ..view }).unwrap();
    for light in &renderer.targets.light {
        let texels = test_gpu().read_texture::<[half::f16; 4]>(light).unwrap();
        assert!(
            texels.as_flattened().iter().all(|value| value.is_finite()),
            "{view:?}, {:?}",
            planet.scene().differences_from(&Scene::default())
        );
    }
}

#[test]
fn any_settings_draw_with_no_panic_or_nan() {
    let mut planet = Planet::new(test_gpu(), &Scene::default()).unwrap();
    let mut renderer = small_renderer();
    for_seeds(8, |rng| {
        planet.set_scene(&any_scene(rng, false)).unwrap();
        let place = Place::new(within(rng, -90.0..=90.0), within(rng, -180.0..=180.0)).unwrap();
        let ground_m = match planet.patch(place, 2.0, 1.0) {
            Ok(patch) => patch.positions()[4].length(),
            Err(error) => panic!("{error}"),
        };
        let height_m = within(rng, 2.0..=planet.scene().radius_m());
        let view = View::new(place, ground_m + height_m, 0.0, within(rng, -90.0..=0.0));
        let view = planet.at_time_of_day(view);
        assert_draws_numbers(&mut renderer, &mut planet, view);
    });
}

#[test]
fn any_camera_draws_with_no_panic_or_nan() {
    let scene = Scene::from_text("billboards.enabled = false", Path::new("")).unwrap();
    let mut planet = Planet::new(test_gpu(), &scene).unwrap();
    let mut renderer = small_renderer();
    let mut altitudes_m = [-6_370_990.0, -3e4, -2.0, 0.0, 900.0, 1e9].into_iter().cycle();
    for_seeds(12, |rng| {
        let up = [DVec3::Z, DVec3::NEG_Z, DVec3::ONE, DVec3::new(1.0, -1.0, 0.0)][rng.usize(..4)];
        let (radius_m, heading_deg) =
            (scene.radius_m() + altitudes_m.next().unwrap(), rng.f64() * 360.0);
        let view = View::new(Place::under(up), radius_m, heading_deg, within(rng, -90.0..=90.0));
        let sun = [view.sun, up, -up, view.forward][rng.usize(..4)];
        assert_draws_numbers(
            &mut renderer,
            &mut planet,
            View { fov_deg: within(rng, 1.0..=160.0), sun, ..view },
        );
    });
    let nowhere = View { eye: DVec3::NAN, ..View::new(Place::under(DVec3::Z), 1.0, 0.0, 0.0) };
    assert!(matches!(renderer.draw(&mut planet, &nowhere), Err(Error::Invalid(_))));
}
