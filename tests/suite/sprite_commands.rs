//! `overhang sprite`, on RSIs made here.

use crate::program::*;
use image::{AnimationDecoder, Rgba, RgbaImage};
use serde_json::Value;
use std::path::Path;

const SHIRT: &str = r#"{"version": 1, "license": "CC-BY-4.0", "copyright": "Ada", "copyright": "Bo",
    "size": {"x": 4, "y": 4}, "custom": [1, {"deep": true}],
    "states": [{"name": "icon"}, {"name": "equipped-SHIRT", "directions": 4, "note": "kept",
                "delays": [[0.1, 0.3], [0.4], [0.4], [0.4]]}]}"#;

/// A folder with `shirt.rsi`, and `maps.rsi` whose `suit` moves everything one pixel right.
pub fn wardrobe() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let shirt = folder.path().join("shirt.rsi");
    std::fs::create_dir(&shirt).unwrap();
    std::fs::write(shirt.join("meta.json"), format!("\u{feff}{SHIRT}")).unwrap();
    for (state, width, height) in [("icon", 4, 4), ("equipped-SHIRT", 12, 8)] {
        let pixel = |x: u32, y: u32| Rgba([20 * x as u8, 30 * y as u8, 200, 255]);
        RgbaImage::from_fn(width, height, pixel).save(shirt.join(format!("{state}.png"))).unwrap();
    }
    succeed(folder.path(), "sprite new maps.rsi --state suit --frame 4x4 --copyright Cy");
    succeed(folder.path(), "sprite new -o maps.rsi --state hat --directions 1");
    succeed(folder.path(), "sprite nudge maps.rsi --state suit --by 1,0");
    folder
}

pub fn meta(rsi: &Path) -> Value {
    serde_json::from_str(
        std::fs::read_to_string(rsi.join("meta.json")).unwrap().trim_start_matches('\u{feff}'),
    )
    .unwrap()
}

pub fn pixels(file: &Path) -> RgbaImage {
    image::open(file).unwrap().into_rgba8()
}

fn all_bytes(rsi: &Path) -> Vec<Vec<u8>> {
    let mut files: Vec<_> =
        std::fs::read_dir(rsi).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| std::fs::read(file).unwrap_or_default()).collect()
}

#[test]
fn apply_writes_a_sheet_a_whole_rsi_with_its_credits_and_an_animation() {
    let folder = wardrobe();
    let at = |name: &str| folder.path().join(name);
    let apply = "sprite apply shirt.rsi --map maps.rsi --map-state suit";
    succeed(folder.path(), &format!("{apply} --state equipped-SHIRT -o out.png"));
    let sheet = pixels(&at("out.png"));
    let [moved, vacated, spare_cell] =
        [(5, 1), (4, 1), (10, 6)].map(|(x, y)| sheet.get_pixel(x, y).0);
    assert_eq!((moved, vacated, spare_cell), ([80, 30, 200, 255], [0; 4], [0; 4]));
    succeed(
        folder.path(),
        "sprite apply shirt.rsi/equipped-SHIRT.png --map maps.rsi/suit.png -o same.png",
    );
    assert_eq!(pixels(&at("same.png")), sheet);

    succeed(folder.path(), &format!("{apply} -o out.rsi"));
    let (old, new) = (meta(&at("shirt.rsi")), meta(&at("out.rsi")));
    assert!(["license", "states", "custom", "size"].iter().all(|key| old[key] == new[key]));
    assert!(
        ["Ada", "Bo", "Cy"].iter().all(|name| new["copyright"].as_str().unwrap().contains(name))
    );
    assert!(pixels(&at("out.rsi/equipped-SHIRT.png")) == sheet && at("out.rsi/icon.png").exists());

    succeed(folder.path(), &format!("{apply} --state equipped-SHIRT -o out.gif"));
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(
        std::fs::read(at("out.gif")).unwrap(),
    ));
    let frames = gif.unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(
        frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect::<Vec<_>>(),
        [100, 300]
    );
    assert_ne!(frames[0].buffer(), frames[1].buffer());
}

#[test]
fn editing_keeps_other_states_and_unknown_keys_and_sets_the_srgb_key() {
    let folder = wardrobe();
    let shirt = folder.path().join("shirt.rsi");
    std::fs::copy(folder.path().join("maps.rsi/hat.png"), shirt.join("icon.png")).unwrap();
    let (before, icon) = (meta(&shirt), std::fs::read(shirt.join("icon.png")).unwrap());
    succeed(
        folder.path(),
        "sprite mask shirt.rsi --state equipped-SHIRT --facing N --rect 1,1,1,2",
    );
    let after = meta(&shirt);
    assert!(["license", "states", "custom"].iter().all(|key| before[key] == after[key]));
    assert!(after["load"]["srgb"] == false && after["copyright"] == "Ada; Bo");
    assert_eq!(std::fs::read(shirt.join("icon.png")).unwrap(), icon);
    let sheet = pixels(&shirt.join("equipped-SHIRT.png"));
    let cut: Vec<_> = sheet
        .enumerate_pixels()
        .filter(|(.., p)| p[3] == 0)
        .map(|(x, y, p)| (x, y, p[2]))
        .collect();
    assert_eq!(cut, [(9, 1, 200), (9, 2, 200)]);
}

#[test]
fn a_failed_write_leaves_the_old_files_whole() {
    let folder = wardrobe();
    let out = folder.path().join("out.rsi");
    succeed(folder.path(), "sprite apply shirt.rsi --map maps.rsi --map-state hat -o out.rsi");
    // The second sheet cannot be written, so the first must not be either.
    std::fs::remove_file(out.join("equipped-SHIRT.png")).unwrap();
    std::fs::create_dir(out.join("equipped-SHIRT.png")).unwrap();
    let before = all_bytes(&out);
    refuse(
        folder.path(),
        "sprite apply shirt.rsi --map maps.rsi --map-state suit -o out.rsi",
        1,
        "is a folder",
    );
    assert_eq!(all_bytes(&out), before);
}

#[test]
fn check_names_each_fault_and_fix_mends_those_that_it_can() {
    let folder = wardrobe();
    let maps = folder.path().join("maps.rsi");
    let mut plain = meta(&maps);
    plain.as_object_mut().unwrap().remove("load");
    std::fs::write(maps.join("meta.json"), plain.to_string()).unwrap();
    std::fs::remove_file(folder.path().join("shirt.rsi/icon.png")).unwrap();

    let output = run(folder.path(), "sprite check .");
    let report = output.stdout;
    assert_eq!((output.status, report.lines().count()), (1, 18), "{report}");
    for line in [
        "maps.rsi: state suit: west frame 0, pixel 0,3: reads -1,3, outside",
        "\"srgb\": false",
        "state icon: icon.png: cannot read",
    ] {
        assert!(report.contains(line), "{report}");
    }

    succeed(folder.path(), "sprite check maps.rsi --fix");
    assert!(succeed(folder.path(), "sprite check maps.rsi").stdout.is_empty());
    assert!(
        pixels(&maps.join("suit.png"))
            .enumerate_pixels()
            .all(|(x, _, p)| (p[3] == 0) == (x % 4 == 0))
    );
    let shirt = all_bytes(&folder.path().join("shirt.rsi"));
    assert_eq!(run(folder.path(), "sprite check . --fix").status, 1);
    assert_eq!(
        all_bytes(&folder.path().join("shirt.rsi")),
        shirt,
        "a sprite is not taken for a map"
    );
}

#[test]
fn fit_and_preview_work_from_the_command_line() {
    let folder = wardrobe();
    succeed(folder.path(), "sprite apply shirt.rsi --map maps.rsi --map-state suit -o redrawn.rsi");
    let fit = "sprite fit --pair shirt.rsi redrawn.rsi --state equipped-SHIRT -o maps.rsi --map-state fitted";
    assert!(succeed(folder.path(), fit).stdout.contains("100.0% of its pixels match"));
    assert_eq!(
        pixels(&folder.path().join("maps.rsi/fitted.png")).get_pixel(2, 2).0,
        [127, 128, 0, 255]
    );

    succeed(
        folder.path(),
        "sprite preview shirt.rsi redrawn.rsi --map maps.rsi --map-state fitted --body shirt.rsi/icon.png --zoom 10 -o sheet.png",
    );
    let sheet = pixels(&folder.path().join("sheet.png"));
    // The first row's south frame, as drawn and displaced; where it has moved off, the body shows.
    let [drawn, displaced, body] =
        [4 + 25, 4 + 188 + 25, 4 + 188 + 5].map(|x| sheet.get_pixel(x, 22 + 15).0);
    assert_eq!(
        (drawn, displaced, body),
        ([40, 30, 200, 255], [20, 30, 200, 255], [0, 30, 200, 255])
    );
}

#[test]
fn bad_sprites_get_an_error_with_the_file_and_the_cause() {
    let folder = wardrobe();
    let broken = |name: &str, states: &str, sheet: &dyn Fn(&Path)| {
        let rsi = folder.path().join(name);
        std::fs::create_dir(&rsi).unwrap();
        std::fs::write(
            rsi.join("meta.json"),
            format!(r#"{{"size": {{"x": 4, "y": 4}}, "states": [{states}]}}"#),
        )
        .unwrap();
        sheet(&rsi.join("a.png"));
    };
    broken("ragged.rsi", r#"{"name": "a"}"#, &|file| RgbaImage::new(5, 4).save(file).unwrap());
    broken("short.rsi", r#"{"name": "a", "directions": 4}"#, &|file| {
        RgbaImage::new(8, 4).save(file).unwrap()
    });
    broken("noise.rsi", r#"{"name": "a"}"#, &|file| {
        std::fs::write(file, b"\x89PNG\r\n\x1a\n..").unwrap()
    });
    broken("json.rsi", r#"{"name": "a",,}"#, &|_| ());
    broken("escape.rsi", r#"{"name": "../shirt.rsi/icon"}"#, &|_| ());
    pixels(&folder.path().join("maps.rsi/hat.png")).save(folder.path().join("map.webp")).unwrap();
    let maps = all_bytes(&folder.path().join("maps.rsi"));

    let apply =
        |sprite: &str| format!("sprite apply {sprite} --map maps.rsi --map-state hat -o out.png");
    for (arguments, code, expected) in [
        (apply("shirt.rsi --state hat"), 1, "no state `hat`; it has icon, equipped-SHIRT"),
        (apply("ragged.rsi"), 1, "a.png: 5x4 is not a whole number of 4x4 frames"),
        (apply("short.rsi"), 1, "holds 2 frames of 4x4, but the state has 4"),
        (apply("noise.rsi"), 1, "a.png: not a readable image"),
        (apply("json.rsi"), 1, "meta.json:1: not valid JSON"),
        (apply("escape.rsi"), 1, "could leave its folder"),
        (
            "sprite apply builtin --state flag --map maps.rsi --map-state boots -o out.png".into(),
            1,
            "it has suit, hat",
        ),
        (
            "sprite apply shirt.rsi --map maps.rsi --map-state hat -o shirt.rsi".into(),
            1,
            "one of the inputs",
        ),
        (
            "sprite apply shirt.rsi/icon.png --map maps.rsi/hat.png -o maps.rsi/hat.png".into(),
            1,
            "one of the inputs",
        ),
        (
            "sprite preview shirt.rsi --map maps.rsi/hat.png -o maps.rsi/hat.png".into(),
            1,
            "one of the inputs",
        ),
        ("sprite preview shirt.rsi --state icon --map maps.rsi/hat.png -o shirt.rsi/icon.png".into(), 1, "one of the inputs"),
        ("sprite preview shirt.rsi --body shirt.rsi --body-state icon --map maps.rsi/hat.png -o shirt.rsi/icon.png".into(), 1, "one of the inputs"),
        ("sprite preview shirt.rsi --map maps.rsi/hat.png --map-state suit -o out.png".into(), 1, "is the state `hat`, not `suit`"),
        ("sprite nudge map.webp --by 1,0".into(), 2, "an edited map is written as .png"),
        (
            "sprite apply shirt.rsi/icon.png --noise 1 -o maps.rsi".into(),
            1,
            "state `suit` that would be lost",
        ),
        (apply("shirt.rsi/icon.png --body builtin"), 2, "--body is for a .gif"),
        (
            "sprite nudge maps.rsi/hat.png --state suit --by 1,0".into(),
            1,
            "is the state `hat`, not `suit`",
        ),
        ("sprite new out.png --directions 4".into(), 1, "write it to an .rsi"),
        ("sprite new maps.rsi --state ../up".into(), 2, "could leave its folder"),
        ("sprite new maps.rsi --state suit".into(), 1, "already exists"),
        ("sprite nudge maps.rsi --state suit --by 200,0".into(), 2, "would leave the range"),
        ("sprite flip maps.rsi --state suit --rect 3,3,2,2".into(), 2, "leaves the 4x4 frame"),
        ("sprite flip maps.rsi --state hat --west-from-east".into(), 2, "no west frame"),
    ] {
        refuse(folder.path(), &arguments, code, expected);
    }
    assert!(
        !folder.path().join("out.png").exists()
            && all_bytes(&folder.path().join("maps.rsi")) == maps
    );
}

#[test]
fn fix_does_not_erase_a_picture_that_claims_to_be_a_map() {
    let folder = wardrobe();
    let claim = SHIRT.replace("\"size\"", r#""load": {"srgb": false}, "size""#);
    std::fs::write(folder.path().join("shirt.rsi/meta.json"), claim).unwrap();
    let before = all_bytes(&folder.path().join("shirt.rsi"));
    let output = run(folder.path(), "sprite check --fix shirt.rsi");
    assert!(output.status == 1 && output.stdout.contains("is it a map?"));
    assert_eq!(all_bytes(&folder.path().join("shirt.rsi")), before);
}

#[cfg(unix)]
#[test]
fn an_edit_works_from_inside_the_rsi_and_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = wardrobe();
    let (maps, real) = (folder.path().join("maps.rsi"), folder.path().join("real.png"));
    std::fs::rename(maps.join("hat.png"), &real).unwrap();
    symlink(&real, maps.join("hat.png")).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    succeed(&maps, "sprite nudge hat.png --by 0,2");
    assert!(
        maps.join("hat.png").is_symlink() && pixels(&real).get_pixel(0, 0).0 == [128, 126, 0, 255]
    );
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
