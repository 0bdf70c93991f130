//! `overhang sprite` does what a spriter means, and makes RSIs that the game accepts.

use crate::overwriting::contents;
use crate::program::*;
use crate::sprite_commands::{meta, pixels, wardrobe};
use image::{Rgba, RgbaImage};
use std::path::Path;

fn change_meta(rsi: &Path, change: impl FnOnce(&mut serde_json::Value)) {
    let mut json = meta(rsi);
    change(&mut json);
    std::fs::write(rsi.join("meta.json"), json.to_string()).unwrap();
}

#[test]
fn a_nudge_moves_the_displaced_picture_whatever_offsets_the_map_has() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    RgbaImage::from_fn(12, 12, |x, y| Rgba([20 * x as u8, 20 * y as u8, 9, 255]))
        .save(folder.join("a.png"))
        .unwrap();
    let offsets = |x: u32, y: u32| {
        Rgba([126 + (x * y % 5) as u8, 127 + (x % 3) as u8, 0, if x == y { 0 } else { 255 }])
    };
    RgbaImage::from_fn(12, 12, offsets).save(folder.join("map.png")).unwrap();
    let displaced = || {
        succeed(folder, "sprite apply a.png --map map.png -o out.png");
        pixels(&folder.join("out.png"))
    };
    let mut moved = RgbaImage::new(12, 12);
    image::imageops::replace(&mut moved, &displaced(), 2, -1);
    succeed(folder, "sprite nudge map.png --by 2,-1");
    assert_eq!(displaced(), moved);
}

#[test]
fn only_worn_states_are_displaced_unless_others_are_named() {
    let folder = wardrobe();
    let folder = folder.path();
    let changed = |output: &str, states: &str| {
        succeed(
            folder,
            &format!("sprite apply shirt.rsi --map maps.rsi --map-state suit -o {output} {states}"),
        );
        ["icon.png", "equipped-SHIRT.png"].map(|name| {
            let [old, new] = ["shirt.rsi", output].map(|rsi| pixels(&folder.join(rsi).join(name)));
            old.get_pixel(1, 1) != new.get_pixel(1, 1)
        })
    };
    assert_eq!(changed("worn.rsi", ""), [false, true]);
    assert_eq!(changed("named.rsi", "--state icon --state equipped-SHIRT"), [true, true]);

    change_meta(&folder.join("maps.rsi"), |meta| meta["license"] = "CC-BY-NC-SA-3.0".into());
    changed("worn.rsi", "");
    assert_eq!(meta(&folder.join("worn.rsi"))["license"], "CC-BY-NC-SA-4.0");
}

#[test]
fn a_map_never_gives_art_the_key_that_would_change_its_colours() {
    let folder = wardrobe();
    let (folder, shirt) = (folder.path(), folder.path().join("shirt.rsi"));
    let before = contents(folder);
    refuse(folder, "sprite new shirt.rsi --force", 1, "holds art");
    assert!(contents(folder) == before);

    std::fs::copy(folder.join("maps.rsi/hat.png"), shirt.join("icon.png")).unwrap();
    succeed(folder, "sprite nudge shirt.rsi --state icon --by 1,0");
    assert!(meta(&shirt)["load"].is_null());
}

#[test]
fn a_fitted_map_keeps_the_conditions_and_the_credit_of_its_art() {
    let folder = wardrobe();
    let folder = folder.path();
    let fit = "sprite fit --pair shirt.rsi shirt.rsi --state icon -o";
    for (art, map) in [
        ("CC-BY-NC-SA-3.0", "CC-BY-NC-SA-3.0"),
        ("CC-BY-NC-4.0", "CC-BY-NC-4.0"),
        ("CC0-1.0", "CC-BY-SA-3.0"),
    ] {
        change_meta(&folder.join("shirt.rsi"), |meta| {
            (meta["license"], meta["copyright"]) = (art.into(), "Ada".into())
        });
        succeed(folder, &format!("{fit} {art}.rsi"));
        let written = meta(&folder.join(format!("{art}.rsi")));
        assert_eq!((&written["license"], &written["copyright"]), (&map.into(), &"Ada".into()));
        if art.contains("NC") {
            refuse(folder, &format!("{fit} maps.rsi"), 1, &format!("comes from is under {art}"));
        }
    }
    refuse(folder, "sprite new a.rsi --license WTFPL", 2, "does not accept the licence");
}

#[test]
fn check_finds_what_the_games_validator_would() {
    let folder = wardrobe();
    let (folder, shirt) = (folder.path(), folder.path().join("shirt.rsi"));
    succeed(folder, "sprite check shirt.rsi");
    std::fs::write(shirt.join("old.png"), "").unwrap();
    change_meta(&shirt, |meta| {
        meta["license"] = "Proprietary".into();
        meta["states"][1]["delays"][2][0] = 0.5.into();
        meta["states"].as_array_mut().unwrap().push(serde_json::json!({"name": "icon"}));
        meta.as_object_mut().unwrap().remove("copyright");
    });
    let output = run(folder, "sprite check shirt.rsi");
    let said = output.stdout;
    let faults = [
        "lacks `copyright`",
        "`Proprietary`",
        "old.png is no state's",
        "different times",
        "icon: is a duplicate",
    ];
    assert!(faults.iter().all(|fault| said.contains(fault)) && said.lines().count() == 5, "{said}");
    assert_eq!(output.status, 1);
}

#[test]
fn keys_of_meta_json_are_read_in_any_case_and_a_long_gif_is_refused() {
    let folder = wardrobe();
    let (folder, file) = (folder.path(), folder.path().join("shirt.rsi/meta.json"));
    let clean = succeed(folder, "info shirt.rsi").stdout;
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(
        &file,
        text.replace("directions", "Directions")
            .replace("delays", "DELAYS")
            .replace("size", "Size"),
    )
    .unwrap();
    assert_eq!(succeed(folder, "info shirt.rsi").stdout, clean);

    std::fs::write(&file, text.replace("0.3", "90")).unwrap();
    let gif = command(folder, "sprite apply shirt.rsi --state equipped-SHIRT --noise 1 -o a.gif");
    assert_one_error(gif, 2, "more than 600 frames");
    assert!(!folder.join("a.gif").exists());
}
