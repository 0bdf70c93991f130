//! The look of every preset in every named view, against the pictures in `tests/reference`.

use crate::support::*;
use image::{RgbaImage, imageops};
use overhang::{Layer, NamedView, Scene};

const SIZE: [u32; 2] = [128, 72];

/// Blurred a little, since another driver rounds an edge or a speck differently.
fn softened(picture: &RgbaImage) -> Vec<u8> {
    imageops::resize(picture, SIZE[0] / 2, SIZE[1] / 2, imageops::FilterType::Triangle).into_raw()
}

#[test]
fn every_preset_looks_as_its_reference_pictures_do() {
    let mut planet = planet("");
    let mut renderer = renderer(SIZE, |options| options.layer = Layer::Color);
    let mut faults = Vec::new();
    for preset in cases(2, ["earth", "moon", "canyon", "alpine", "mars"]) {
        let mut scene = Scene::open(preset).unwrap();
        scene.set("billboards.enabled", false).unwrap();
        planet.set_scene(&scene).unwrap();
        let mut sheet = RgbaImage::new(SIZE[0] * 4, SIZE[1]);
        for (index, &name) in (0..).zip(NamedView::ALL) {
            let view = planet.view(name).unwrap();
            let shown = picture(&mut renderer, &planet, &view);
            let points = pixel_points(&mut renderer, &view);
            let terrain: Vec<_> = colours(&shown)
                .into_iter()
                .zip(points)
                .filter_map(|(colour, at)| at.and(Some(colour)))
                .collect();
            let readable = terrain
                .iter()
                .filter(|colour| colour.max_element() > 12.0 && colour.min_element() < 250.0);
            assert!(
                terrain.len() > 2000 && readable.count() * 10 > terrain.len() * 8,
                "{preset} {name} is black or blown out"
            );
            let shown = RgbaImage::from_raw(SIZE[0], SIZE[1], shown).unwrap();
            imageops::replace(&mut sheet, &shown, index * i64::from(SIZE[0]), 0);
        }

        let file = format!("{}/tests/reference/{preset}.png", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_REFERENCES").is_some() {
            sheet.save(&file).unwrap();
        }
        let reference = image::open(&file).expect("UPDATE_REFERENCES=1 writes it").into_rgba8();
        for (index, name) in (0..).zip(NamedView::ALL) {
            let [new, old] = [&sheet, &reference].map(|all| {
                softened(&imageops::crop_imm(all, index * SIZE[0], 0, SIZE[0], SIZE[1]).to_image())
            });
            let far_off = new.iter().zip(&old).filter(|(a, b)| a.abs_diff(**b) > 16).count();
            if mean_difference(&new, &old) > 1.0 || far_off * 200 > new.len() {
                let kept = format!("{}/{preset}.png", env!("CARGO_TARGET_TMPDIR"));
                sheet.save(&kept).unwrap();
                faults.push(format!("{preset} {name}: see {kept}"));
            }
        }
    }
    assert!(
        faults.is_empty(),
        "if these changes are meant, run with UPDATE_REFERENCES=1: {faults:#?}"
    );
}

/// A saved seed is the user's planet: once released, these must never change.
#[test]
fn every_preset_has_the_heights_that_it_was_released_with() {
    // The changelog gives these settings for keeping each preset as it was.
    assert_pinned("heights.txt", |preset| {
        let own = match preset {
            "canyon" => "materials.moisture=-0.2",
            "alpine" => "materials.moisture=0.3 terrain.cliffs.mesa_share=1",
            _ => "",
        };
        format!(
            "{NOISE} rock.type=sandstone rock.sandstone.weathering=0 displacement.small_walls=false displacement.sliding=1 {own}"
        )
    });
}

#[test]
fn every_preset_that_drains_has_its_pinned_heights() {
    assert_pinned("drained-heights.txt", |_| String::new());
}

fn assert_pinned(file: &str, settings_of: fn(&str) -> String) {
    let file = format!("{}/tests/reference/{file}", env!("CARGO_MANIFEST_DIR"));
    let (mut planet, text) = (planet(""), std::fs::read_to_string(file).unwrap());
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(lines.len() >= 15);
    for line in lines.into_iter().step_by(if is_wide() { 1 } else { 4 }) {
        let words: Vec<_> = line.split(' ').collect();
        let numbers: Vec<f64> = words[3..].iter().map(|word| word.parse().unwrap()).collect();
        let mut scene = wall::with_settings(Scene::open(words[0]).unwrap(), &settings_of(words[0]));
        scene.set("planet.seed", words[1]).unwrap();
        scene.set("displacement.technique", words[2]).unwrap();
        planet.set_scene(&scene).unwrap();
        let found_m = planet.crossings(&[place(numbers[0], numbers[1])]).unwrap().remove(0);
        let is_same =
            found_m.iter().zip(&numbers[2..]).all(|(found, pinned)| (found - pinned).abs() < 0.01);
        assert!(is_same && found_m.len() >= numbers.len() - 2, "{line}: {found_m:?}");
    }
}

/// `tests/released` has scenes that version 0.1.0 saved or accepted, and what it made of them.
#[cfg(feature = "cli")]
#[test]
fn scenes_saved_by_a_release_keep_their_ground_and_walls() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let cases: Vec<_> =
        serde_json::from_slice(&std::fs::read(folder.join("cases.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 3);
    crate::matrix::cases(1, &cases)
        .for_each(|case| crate::released::assert_unchanged(&folder, case));
}
