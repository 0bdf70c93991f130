use super::*;
use crate::gpu::test_gpu;
use crate::scene::{Billboard, Bookmark, Group, Stand, Value};
use crate::{Error, Layer, Place, Planet, Quality, RenderOptions, Renderer, Scene, View};
use glam::DVec3;
use std::path::Path;

/// Each choice is a shader to compile, so only `with_choices` are those changed too.
fn any_scene(with_choices: bool) -> impl Strategy<Value = Scene> {
    let count = crate::scene::changes::entries(&Scene::default().settings).len();
    let changes = select(&[0.1, 0.3, 0.99][..]).prop_flat_map(move |chance| {
        prop::collection::vec(prop::option::weighted(chance, share()), count)
    });
    changes.prop_map(move |shares| {
        let (mut scene, mut shares) = (Scene::default(), shares.into_iter());
        scene.settings.each(&mut |setting| {
            let Some(share) = shares.next().flatten() else { return };
            match setting.value {
                _ if setting.key.contains("map.") || setting.key.starts_with("protect.") => {}
                Value::Number(value, range) => *value = at_share(share, range),
                Value::Optional(value, range) => *value = Some(at_share(share, range)),
                Value::Count(value, range) => {
                    *value =
                        at_share(share, f64::from(*range.start())..=f64::from(*range.end())) as u32
                }
                Value::Colour(value) => {
                    value.0 = ((share * f64::from(u32::MAX)) as u32).to_be_bytes()
                }
                Value::Switch(value) if with_choices => *value = share > 0.5,
                Value::Choice(value) if with_choices => {
                    value.choose((share * (value.names().len() - 1) as f64).round() as usize)
                }
                _ => {}
            }
        });
        scene.settings.billboards.enabled = false;
        scene
    })
}

#[test]
fn any_scene_with_any_text_in_it_reads_back_the_same() {
    let text = r#"a["'\\#=\[\]{}<&é中 ut]{12}"#;
    check(8, (any_scene(true), [text; 3]), |(mut scene, [label, name, file])| {
        let stand = Stand { at: Some([1.0, 2.0]), label, ..Stand::default() };
        scene.billboards.push(Billboard::flag(stand, [255; 4]));
        let mut bookmark = Bookmark { name, ..Bookmark::default() };
        bookmark.pose.0.at = Some([1.0, 2.0]);
        scene.bookmarks.push(bookmark);
        scene.add_elevation(std::env::temp_dir().join(file.replace('\\', "")));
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
fn assert_draws_numbers(renderer: &mut Renderer, planet: &Planet, view: View) {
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
    let camera =
        [within(-90.0..=90.0), within(-180.0..=180.0), within(0.0..=1.0), within(-90.0..=0.0)];
    check(4, (any_scene(false), camera), |(scene, [lat_deg, lon_deg, height, pitch_deg])| {
        planet.set_scene(&scene).unwrap();
        let place = Place::new(lat_deg, lon_deg).unwrap();
        let ground_m = planet.patch(place, 2.0, 1.0).unwrap().positions()[4].length();
        let height_m = at_share(height, 2.0..=scene.radius_m());
        let view = View::new(place, ground_m + height_m, 0.0, pitch_deg);
        let view = crate::camera::at_time_of_day(&scene, view);
        assert_draws_numbers(&mut renderer, &planet, view);
    });
}

#[test]
fn any_camera_draws_with_no_panic_or_nan() {
    let scene = Scene::from_text("billboards.enabled = false", Path::new("")).unwrap();
    let planet = Planet::new(test_gpu(), &scene).unwrap();
    let mut renderer = small_renderer();
    let mut altitudes_m = [-6_370_990.0, -3e4, -2.0, 0.0, 900.0, 1e9].into_iter().cycle();
    let ups = select(vec![DVec3::Z, DVec3::NEG_Z, DVec3::ONE, DVec3::new(1.0, -1.0, 0.0)]);
    let cameras = (ups, 0.0..360.0, within(-90.0..=90.0), within(1.0..=160.0), 0..4_usize);
    check(6, cameras, |(up, heading_deg, pitch_deg, fov_deg, sun)| {
        let radius_m = scene.radius_m() + altitudes_m.next().unwrap();
        let view = View::new(Place::under(up), radius_m, heading_deg, pitch_deg);
        let sun = [view.sun, up, -up, view.forward][sun];
        assert_draws_numbers(&mut renderer, &planet, View { fov_deg, sun, ..view });
    });
    let nowhere = View { eye: DVec3::NAN, ..View::new(Place::under(DVec3::Z), 1.0, 0.0, 0.0) };
    assert!(matches!(renderer.draw(&planet, &nowhere), Err(Error::Invalid(_))));
}
