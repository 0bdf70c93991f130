//! Space Station 14's own RSIs.

use image::RgbaImage;
use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};

/// Runs in the folder of RSIs. `OUT` in an argument stands for a scratch folder.
fn run(scratch: &Path, arguments: &str) -> Output {
    let arguments = arguments
        .split_whitespace()
        .map(|word| word.replace("OUT/", &format!("{}/", scratch.display())));
    Command::new(env!("CARGO_BIN_EXE_overhang"))
        .current_dir(crate::data("sprites"))
        .args(arguments)
        .output()
        .unwrap()
}

fn succeed(scratch: &Path, arguments: &str) {
    let output = run(scratch, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

fn pixels(file: &Path) -> RgbaImage {
    image::open(file).unwrap().into_rgba8()
}

#[test]
fn apply_matches_the_games_shader_byte_for_byte_in_all_26_cases() {
    let scratch = tempfile::tempdir().unwrap();
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(crate::data("sprites/cases.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 26);
    for case in cases {
        let [sprite, state, map, map_state, expected] =
            ["sprite", "state", "map", "map_state", "expected"]
                .map(|key| case[key].as_str().unwrap());
        let size = &case["size"];
        succeed(
            scratch.path(),
            &format!(
                "sprite apply {sprite} --state {state} --map {map} --map-state {map_state} --size {size} -o OUT/a.png"
            ),
        );
        assert!(
            pixels(&scratch.path().join("a.png")) == pixels(&crate::data("sprites").join(expected)),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn every_state_of_every_rsi_loads() {
    let names = std::fs::read_dir(crate::data("sprites"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let rsis: Vec<_> = names.filter(|name| name.ends_with(".rsi")).collect();
    assert!(rsis.len() > 40);
    rsis.iter().for_each(|rsi| succeed(Path::new(""), &format!("info {rsi}")));
}

#[test]
fn check_finds_the_real_maps_that_read_outside_and_takes_no_sprite_for_a_map() {
    let output = run(Path::new(""), "sprite check . --json");
    let findings: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(findings.iter().all(|finding| finding["rsi"].as_str().unwrap().contains("map_")));

    // At size 127 a step is a pixel, so the count needs no shader.
    let maps = ["harpy", "human", "moth", "mothroach", "parrot", "pets", "vox"]
        .map(|name| crate::data(&format!("sprites/map_{name}.rsi")));
    let files = maps
        .iter()
        .flat_map(|rsi| std::fs::read_dir(rsi).unwrap())
        .map(|entry| entry.unwrap().path());
    let outside = |(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
        pixel[3] > 0
            && [x % 32 + u32::from(pixel[0]), y % 32 + u32::from(pixel[1])]
                .iter()
                .any(|at| !(128..160).contains(at))
    };
    let sheets = files.filter(|file| file.extension().unwrap() == "png");
    let expected: usize =
        sheets.map(|file| pixels(&file).enumerate_pixels().filter(outside).count()).sum();
    assert_eq!(findings.iter().filter(|finding| finding["pixel"].is_array()).count(), expected);
}

/// Each garment in turn is left out of the fit. `--nocapture` prints the figures in `docs/sprites.md`.
#[test]
fn a_fitted_map_beats_the_neutral_one_on_a_garment_that_it_was_not_given() {
    let scratch = tempfile::tempdir().unwrap();
    let garments = ["jumpsuit_deathsquad", "jumpsuit_kimono", "jumpskirt_security"]
        .map(|name| format!("{name}.rsi"));
    let worn = "--state equipped-INNERCLOTHING";
    let sheet = |rsi: &Path| pixels(&rsi.join("equipped-INNERCLOTHING.png"));
    let agreement = |a: &RgbaImage, b: &RgbaImage| {
        let shown: Vec<_> =
            a.pixels().zip(b.pixels()).filter(|(a, b)| a[3] > 0 || b[3] > 0).collect();
        shown.iter().filter(|(a, b)| a == b).count() as f64 / shown.len() as f64
    };
    for (map, state) in [
        ("vox", "jumpsuit"),
        ("harpy", "jumpsuit"),
        ("moth", "jumpsuit-female"),
        ("human", "jumpsuit-female"),
    ] {
        for garment in &garments {
            succeed(
                scratch.path(),
                &format!(
                    "sprite apply {garment} {worn} --map map_{map}.rsi --map-state {state} -o OUT/{garment}"
                ),
            );
        }
        let (mut fitted, mut neutral) = (0.0, 0.0);
        for held_out in &garments {
            let given = garments.iter().filter(|garment| *garment != held_out);
            let pairs: String =
                given.map(|garment| format!(" --pair {garment} OUT/{garment}")).collect();
            let report =
                run(scratch.path(), &format!("sprite fit {pairs} {worn} -o OUT/fit.rsi --force"))
                    .stdout;
            assert_eq!(
                String::from_utf8_lossy(&report).matches(": 100.0% of its pixels match").count(),
                2,
                "{map}"
            );

            succeed(
                scratch.path(),
                &format!("sprite apply {held_out} {worn} --map OUT/fit.rsi -o OUT/tried.rsi"),
            );
            let truth = sheet(&scratch.path().join(held_out));
            fitted += agreement(&truth, &sheet(&scratch.path().join("tried.rsi"))) / 3.0;
            neutral += agreement(&truth, &sheet(&crate::data("sprites").join(held_out))) / 3.0;
        }
        println!("{map}: fitted {:.1}%, neutral {:.1}%", fitted * 100.0, neutral * 100.0);
        assert!(1.0 - fitted < (1.0 - neutral) / 2.0, "{map}: {fitted} against {neutral}");
    }
}
