//! The program when things go wrong, and jobs that are split or taken up again.

use crate::matrix::cases;
use crate::program::*;
use std::fs::{read, write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

fn names(folder: &Path) -> Vec<String> {
    let mut all: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    all.sort();
    all
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_killed_sequence_resumes_and_a_range_alone_gives_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let key = |time_s, m| {
        format!(
            r#"{{"time_s": {time_s}, "at": [18, 15], "altitude_m": {m}, "heading_deg": 0, "pitch_deg": -30}}"#
        )
    };
    write(folder.join("f.json"), format!(r#"{{"keys": [{}, {}]}}"#, key(0, 9000), key(1, 3000)))
        .unwrap();
    let render = |rest: &str| format!("render --path f.json --frames 4 --size 32x18 {rest}");

    let mut program = command(folder, &render("-o a.png")).stderr(Stdio::null()).spawn().unwrap();
    while !folder.join("a_0001.png").exists() && program.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    program.kill().unwrap();
    program.wait().unwrap();
    let resumed = succeed(folder, &render("-o a.png --resume")).stderr;
    assert!(!resumed.contains("a_0001") && folder.join("a_0004.png").exists(), "{resumed}");

    succeed(folder, &render("-o b.png --range 4"));
    assert_eq!(read(folder.join("a_0004.png")).unwrap(), read(folder.join("b_0004.png")).unwrap());
    assert!(!folder.join("b_0003.png").exists());
    refuse(folder, &render("-o b.png --range 2-5"), 2, "the job ends at 4");
}

#[test]
fn a_mesh_tile_alone_has_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    for rest in ["-o a.ply", "-o b.ply --range 3"] {
        succeed(folder.path(), &format!("export --at 18.228,15.338 --extent 16 --tiles 2 {rest}"));
    }
    assert_eq!(names(folder.path())[4..], ["b_x0_y1.ply"]);
    let [a, b] = ["a_x0_y1.ply", "b_x0_y1.ply"].map(|name| read(folder.path().join(name)).unwrap());
    assert!(a == b);
}

#[test]
fn the_tiles_of_a_still_make_up_the_whole_picture() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path().join("a.toml"),
        "[[billboard]]\nscreen = [0.5, 0.8]\nsprite = 'builtin'\nstate = 'flag'\nsize_px = 32",
    )
    .unwrap();
    let render =
        "render a.toml -o a.png --camera 18.228,15.34,90,260,-10 --size 97x61 --raster hardware";
    succeed(folder.path(), render);
    succeed(folder.path(), &format!("{render} --tiles 2"));
    let open = |name: &str| image::open(folder.path().join(name)).unwrap().into_rgb8();
    let mut joined = image::RgbImage::new(97, 61);
    for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        image::imageops::replace(&mut joined, &open(&format!("a_x{x}_y{y}.png")), 48 * x, 30 * y);
    }
    // Each has its own dither.
    let apart =
        joined.iter().zip(open("a.png").iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
    assert!(apart < 20, "{apart} channels");
}

#[test]
fn a_still_wider_than_any_texture_has_the_right_depth_in_every_pixel() {
    let folder = tempfile::tempdir().unwrap();
    succeed(
        folder.path(),
        "render -o a.exr --layer depth --size 40000x40 --fov 1 --camera 0,0,50,0,-90 --set terrain.relief=0 --quality low",
    );
    let depth = exr::prelude::read_first_flat_layer_from_file(folder.path().join("a.exr")).unwrap();
    let depths_m: Vec<_> =
        depth.layer_data.channel_data.list[0].sample_data.values_as_f32().collect();
    assert_eq!(depths_m.len(), 40_000 * 40);
    let focal_px = 20.0 / 0.5_f64.to_radians().tan();
    for (index, depth_m) in depths_m.into_iter().enumerate() {
        let from_middle_px =
            ((index % 40_000) as f64 - 19_999.5).hypot((index / 40_000) as f64 - 19.5);
        let aside_m = 50.0 * from_middle_px / focal_px;
        let drop_m = 50.0 + aside_m * aside_m / (2.0 * crate::support::EARTH_RADIUS_M);
        let expected_m = drop_m * from_middle_px.hypot(focal_px) / focal_px;
        assert!(
            (f64::from(depth_m) - expected_m).abs() < 0.01,
            "{depth_m} for {expected_m} at {index}"
        );
    }
}

#[test]
fn a_still_that_does_not_fit_the_memory_or_the_cache_fails_and_is_never_drawn_coarser() {
    let folder = tempfile::tempdir().unwrap();
    let render = |mib: &str| {
        let mut render = command(
            folder.path(),
            "render -o a.png --camera 0,0,2e7,0,-90 --size 1280x720 --layer normals",
        );
        render.env("OVERHANG_GPU_MEMORY_MIB", mib);
        render
    };
    // The second would hold it at a lower quality.
    for mib in cases(1, ["250", "10"]) {
        assert_one_error(render(mib), 1, "the GPU is out of memory; try");
    }
    for subcommand in cases(1, ["render", "compare"]) {
        let arguments = format!(
            "{subcommand} -o a.png --camera 0,0,50,0,0 --size 320x180 --layer normals --cache-chunks 128"
        );
        refuse(folder.path(), &arguments, 1, "does not fit the cache of 128 chunks");
    }
    assert!(names(folder.path()).is_empty());
}

#[test]
fn past_a_limit_the_refusal_comes_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    for (name, side) in [("a.png", 100_000), ("large.png", 16_384)] {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, side, side).write_header().unwrap();
        encoder.write_chunk(png::chunk::IDAT, &[0; 9]).unwrap();
        drop(encoder);
        write(folder.path().join(name), png).unwrap();
    }
    write(folder.path().join("a.asc"), "ncols 100000\nnrows 100000\n1").unwrap();
    write(folder.path().join("a.toml"), "[[billboard]]\nat = [0, 0]\nlabel = 'a'\n".repeat(2049))
        .unwrap();
    for (arguments, code, expected) in [
        ("info a.png", 1, "1 to 270000000 pixels"),
        ("info a.asc", 1, "1 to 270000000 pixels"),
        ("info large.png --elevation large.png --elevation large.png", 2, "limit is 800 million"),
        ("compare -o b.png --size 16385x16", 2, "from 1 to 16384 pixels"),
        ("sprite nudge a.png --by 1,0", 1, "limits for a sheet"),
        ("render -o b.png --size 100000x100000", 2, "65535 pixels a side"),
        ("render -o b.png --path skim --frames 100001", 2, "100000"),
        ("render -o b.png --set displacement.vertical.octaves=99", 2, "a whole number from"),
        ("render -o b.png a.toml", 1, "at most 2048 billboards"),
        ("export -o b.glb --extent 1000000 --spacing 0.001", 2, "131072 cells a side"),
        ("export -o b.glb --extent 10000 --spacing 1", 2, "vertices to a file"),
        ("bake -o b --size 100000", 2, "vertices to a file"),
    ] {
        // With no adapter to be had, and files that hold no pixels, so it must come before any work.
        let mut refused = command(folder.path(), arguments);
        refused.env("WGPU_ADAPTER_NAME", "none such");
        assert_one_error(refused, code, expected);
    }
    assert_eq!(names(folder.path()), ["a.asc", "a.png", "a.toml", "large.png"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("a.toml"), "mine").unwrap();
    let mut limited = Command::new("sh");
    limited
        .current_dir(folder.path())
        .args(["-c", "trap '' XFSZ; ulimit -f 2; exec \"$0\" init -o a.toml --force"]);
    limited.arg(env!("CARGO_BIN_EXE_overhang"));
    assert_one_error(limited, 1, "a.toml: cannot write");
    assert_eq!(read(folder.path().join("a.toml")).unwrap(), b"mine");
    assert_eq!(names(folder.path()), ["a.toml"]);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    for (arguments, code) in
        [("info earth", 0), ("--help", 0), ("info builtin", 0), ("info absent", 1)]
    {
        let (_, pipe) = std::io::pipe().unwrap();
        let mut program = command(&std::env::temp_dir(), arguments);
        let status = program.stdout(pipe.try_clone().unwrap()).stderr(pipe).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn a_strangers_scene_writes_nothing_and_cannot_make_it_read_for_ever() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    for key in ["shader.file", "elevation.file", "materials.rock.albedo_map"] {
        write(folder.path().join("a.toml"), format!("{key} = 'pipe'")).unwrap();
        for arguments in ["query a.toml --at 0,0", "info a.toml"] {
            refuse(folder.path(), arguments, 1, "pipe: is no ordinary file");
        }
    }
    assert_eq!(names(folder.path()), ["a.toml", "pipe"]);
}
