//! The manual's commands and scenes work from an empty folder, and its links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|file| file.unwrap().path());
    let all = docs.filter(|file| file.is_file()).chain([root.join("README.md")]);
    all.map(|file| (file.clone(), std::fs::read_to_string(file).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// It must succeed, and then each file that it names must be of its kind. With none, it must print.
fn run(folder: &Path, arguments: &str) {
    let words: Vec<_> = arguments.split_whitespace().collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_overhang"));
    let output = command.current_dir(folder).args(&words).output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{arguments}: {messages}");
    let written = messages.lines().filter_map(|line| {
        let edited =
            || Some(line.split_once(" pixel(s) of ").filter(|(count, _)| *count != "changed 0")?.1);
        let rest = line.strip_prefix("wrote ").or_else(edited)?;
        rest.trim_start_matches("the lowered heightmap as ").split([' ', ',']).next()
    });
    let count = written.inspect(|name| assert_sound(&folder.join(name))).count();
    let has_answered = !output.stdout.is_empty() || messages.starts_with("0 finding(s)");
    assert!(count > 0 || has_answered, "{arguments} did nothing: {messages}");
    if words.contains(&"--edits") {
        let printed = String::from_utf8_lossy(&output.stdout) + &*messages;
        assert!(printed.contains("dab ms"), "{arguments}: {printed}");
    }
    if words.contains(&"--json") {
        serde_json::from_slice::<serde_json::Value>(&output.stdout).expect(arguments);
    }
}

fn assert_sound(path: &Path) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|file| assert_sound(&file.unwrap().path()));
    }
    let bytes = std::fs::read(path).unwrap_or_else(|cause| panic!("{path:?}: {cause}"));
    let text = String::from_utf8_lossy(&bytes);
    let is_sound = match path.extension().unwrap().to_str().unwrap() {
        // Only a mask, a splat map or a sprite's map may be all one colour.
        "png" | "gif" => image::open(path).is_ok_and(|picture| {
            let (pixels, name) = (picture.into_rgba16(), path.to_string_lossy());
            pixels.pixels().any(|pixel| pixel != &pixels[(0, 0)])
                || name.contains(".rsi")
                || name.contains("mask")
                || name.contains("splat_")
        }),
        "jpg" => image::open(path).is_ok(),
        "mp4" => bytes[4..].starts_with(b"ftyp"),
        "exr" => exr::prelude::read_first_flat_layer_from_file(path).is_ok(),
        "json" => serde_json::from_str::<serde_json::Value>(&text).is_ok(),
        "toml" => overhang::Scene::open(path).is_ok(),
        "svg" => roxmltree::Document::parse(&text).is_ok(),
        "glb" => bytes.starts_with(b"glTF") && bytes[8..12] == (bytes.len() as u32).to_le_bytes(),
        "ply" => text.contains("end_header"),
        "obj" => text.contains("\nf "),
        _ => !bytes.is_empty(),
    };
    assert!(is_sound, "{path:?}");
}

/// The two files that the manual takes its reader to have: each a round mesa.
fn folder_with_terrain() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mesa = |n: i32| {
        (60.0 - f32::hypot((n % 257 - 128) as f32, (n / 257 - 128) as f32)).clamp(0.0, 3.0) / 3.0
    };
    let shares: Vec<_> = (0..257 * 257).map(mesa).collect();
    let tile: Vec<_> =
        shares.iter().flat_map(|share| ((share * 9000.0) as u16).to_le_bytes()).collect();
    std::fs::write(folder.path().join("tile.r16"), tile).unwrap();

    let mut file =
        TiffEncoder::new(std::fs::File::create(folder.path().join("survey.tif")).unwrap()).unwrap();
    let mut image = file.new_image::<Gray32Float>(257, 257).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[3e-4, 3e-4, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, -112.0, 36.0, 0.0][..]).unwrap();
    image
        .write_data(&shares.iter().map(|share| 900.0 + 200.0 * share).collect::<Vec<_>>())
        .unwrap();
    folder
}

/// With small pictures and levels, short flights, and the viewer's opening view drawn to a file.
fn quick(arguments: &str) -> String {
    let subcommand = arguments.split_whitespace().next().filter(|word| !word.starts_with('-'));
    let added: &[&str] = match subcommand {
        None => return quick(&format!("render -o viewer.png {arguments}")),
        Some("render") if arguments.contains(".mp4") => &["--size 64x36", "--frames 2"],
        Some("export") if arguments.contains("--engine") => {
            &["--size 65", "--triangles 8000", "--textures 128"]
        }
        Some("export") if arguments.contains("--cliffs-only") => &["--spacing 8"],
        Some("render" | "compare") => &["--size 160x90"],
        Some("bench") if arguments.contains("--baseline") => {
            &["--size 64x36", "--frames 2", "--tolerance 9999"]
        }
        Some("bench") if arguments.contains("--edits") => {
            &["--size 64x36", "--frames 2", "--edits 9"]
        }
        Some("bench") => &["--size 64x36", "--frames 2"],
        Some(_) => &[],
    };
    let mut words: Vec<_> = arguments.split_whitespace().collect();
    for (option, value) in added.iter().filter_map(|option| option.split_once(' ')) {
        match words.iter().position(|word| *word == option) {
            Some(index) => words[index + 1] = value,
            None => words.extend([option, value]),
        }
    }
    words.join(" ")
}

/// Returns how many there were.
fn run_commands(folder: &Path, page: &str) -> usize {
    let script = blocks(page, "sh").collect::<String>().replace("\\\n", " ");
    let commands =
        script.lines().filter_map(|line| line.split(" #").next()?.strip_prefix("overhang"));
    commands.inspect(|arguments| run(folder, &quick(arguments))).count()
}

#[test]
fn every_command_writes_or_prints_what_it_should() {
    let count: usize =
        pages().iter().map(|(_, page)| run_commands(folder_with_terrain().path(), page)).sum();
    assert!(count > 20, "{count}");
}

#[test]
fn the_sprite_pages_scene_draws_what_its_commands_made() {
    let (folder, page) = (tempfile::tempdir().unwrap(), include_str!("../docs/sprites.md"));
    run_commands(folder.path(), page);
    std::fs::write(folder.path().join("scene.toml"), blocks(page, "toml").collect::<String>())
        .unwrap();
    run(folder.path(), &quick("render scene.toml -o scene.png"));
}

#[test]
fn every_scene_opens_and_every_link_leads_to_a_file() {
    let scene = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    for (file, page) in pages() {
        for block in blocks(&page, "toml") {
            std::fs::write(scene.path(), block).unwrap();
            overhang::Scene::open(scene.path()).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        }
        for link in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_local = !link.is_empty() && !link.contains("://");
            assert!(!is_local || file.with_file_name(link).exists(), "{file:?}: {link}");
        }
    }
}
