//! The program, as scripts use it.

use crate::program::*;
use serde_json::Value;
use std::path::Path;

fn json(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&succeed(folder, arguments).stdout).unwrap()
}

#[test]
fn bad_input_gives_one_clear_error_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("typo.toml"), "[planet]\nsead = 3\n").unwrap();
    for (arguments, code, expected) in [
        (
            "render -o a.png --technique sideways",
            2,
            "vertical, separate-axis, vector, surface-aligned",
        ),
        ("render missing.toml -o a.png", 1, "missing.toml: cannot read the scene"),
        (
            "render typo.toml -o a.png",
            1,
            "typo.toml:2: unknown key `planet.sead`; did you mean `planet.seed`?",
        ),
        ("render pluto -o a.png", 1, "no such scene file or preset"),
        ("render -o nowhere/a.png", 1, "nowhere/a.png: cannot write"),
        ("render -o a.jpg", 2, "written as .png"),
        ("render -o a.png --layer depth", 2, "written as .exr"),
        ("render -o a.png --size 0x9", 2, "1920x1080"),
        ("render -o a.png --size 99999x9", 2, "65535 pixels a side"),
        ("render -o a.png --radius -5", 2, "a number from 100"),
        ("render -o a.png --set terrain.relief", 2, "KEY=VALUE"),
        ("render -o a.png --view attic", 2, "orbit, horizon, cliff, ground"),
        ("render -o a.png --camera -95,0,10,0,0", 2, "latitude -95"),
        ("render mars.img -o a.png", 2, "write `--elevation mars.img`"),
        ("export -o a.glb --tiles 64 --size 200001", 2, "131072 cells a side"),
        ("export -o a.glb --footprint --size 9 --spacing 2", 2, "not both"),
        ("query --at 91,0", 2, "latitude 91"),
        ("query --at 0,nan", 2, "not a finite number"),
        ("init -o typo.toml", 1, "already exists"),
    ] {
        assert_one_error(command(folder.path(), arguments), code, expected);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn no_command_writes_over_an_elevation_file() {
    let folder = tempfile::tempdir().unwrap();
    image::GrayImage::new(8, 4).save(folder.path().join("land.png")).unwrap();
    for name in ["render", "compare", "init --force"] {
        let arguments = format!("{name} --elevation land.png -o land.png");
        refuse(folder.path(), &arguments, 1, "one of the inputs");
    }
}

#[test]
fn another_seed_drops_the_saved_camera_but_not_the_keys_given_with_it() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "init -o saved.toml --set camera.at=[12,34]");
    let output =
        succeed(folder.path(), "init saved.toml --seed 7 --set camera.fov_deg=33 -o new.toml");
    let text = std::fs::read_to_string(folder.path().join("new.toml")).unwrap();
    assert!(text.contains("fov_deg = 33") && !text.contains("[12"), "{text}");
    assert!(output.stderr.contains("unused without `camera.at`"));
}

#[test]
fn no_adapter_gives_one_clear_error() {
    let mut render = command(&std::env::temp_dir(), "render -o a.png");
    // No such backend is built in.
    render.env("WGPU_BACKEND", "webgpu");
    assert_one_error(render, 1, "no graphics adapter found; install");
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
fn no_display_gives_one_clear_error() {
    assert_one_error(command(&std::env::temp_dir(), ""), 1, "there is no display");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_scene_file_draws_what_the_same_options_draw() {
    let folder = tempfile::tempdir().unwrap();
    let settings =
        "--seed 3 --technique vertical --set terrain.relief=0.8 --set billboards.enabled=false";
    succeed(folder.path(), &format!("init -o my.toml {settings}"));
    let draw = |scene: &str| {
        succeed(
            folder.path(),
            &format!("render {scene} -o out.PNG --size 48x27 --camera 30,40,3e4,0,-40"),
        );
        image::open(folder.path().join("out.PNG")).unwrap().into_rgb8()
    };
    let from_file = draw("my.toml");
    assert_eq!(from_file.dimensions(), (48, 27));
    assert!(from_file == draw(settings) && from_file != draw("earth"));
}

#[test]
fn depth_is_one_channel_of_metres_along_each_ray() {
    let folder = tempfile::tempdir().unwrap();
    succeed(
        folder.path(),
        "render -o z.exr --layer depth --size 33x33 --fov 90 --set terrain.relief=0 --camera -13.9,-59.2,5,0,-30",
    );
    let image = exr::prelude::read_first_flat_layer_from_file(folder.path().join("z.exr")).unwrap();
    let [channel] = &image.layer_data.channel_data.list[..] else { panic!("not one channel") };
    let exr::prelude::FlatSamples::F32(depth_m) = &channel.sample_data else { panic!("not f32") };
    assert_eq!(channel.name.to_string(), "Z");
    assert!(depth_m[0] == f32::INFINITY && (depth_m[16 * 33 + 16] - 10.0).abs() < 1e-3);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_path_writes_numbered_frames_and_a_benchmark_with_a_small_cache_warns_once() {
    let folder = tempfile::tempdir().unwrap();
    let flight = "--size 64x36 --path descent --frames 3 --set billboards.enabled=false \
                  --set terrain.drainage.enabled=false";
    succeed(folder.path(), &format!("render -o shot.png {flight} --quality low"));
    let output = succeed(folder.path(), &format!("bench {flight} --cache-chunks 200"));
    assert_eq!(output.stderr.matches("warning: the chunk cache is full").count(), 1);
    assert!((1..=3).all(|frame| folder.path().join(format!("shot_{frame:04}.png")).exists()));
}

#[test]
fn query_prints_one_entry_for_each_place() {
    let answer = json(
        &std::env::temp_dir(),
        "query --at -13.9,-59.2 --at 90,0 --json --set terrain.relief=0",
    );
    assert_eq!(
        (&answer[0]["lat"], &answer[0]["lon"], &answer[1]["lat"]),
        (&(-13.9).into(), &(-59.2).into(), &90.0.into())
    );
    assert!(answer[1]["hits_m"][0].as_f64().unwrap().abs() < 1e-4);
}

#[test]
fn bench_reports_every_figure() {
    let report = json(
        &std::env::temp_dir(),
        "bench --json --size 64x36 --frames 6 --path skim --raster hardware --quality low \
         --set billboards.enabled=false",
    );
    for (key, expected) in [("raster", "hardware"), ("quality", "low"), ("path", "skim")] {
        assert_eq!(report[key], expected);
    }
    assert!(
        report["adapter"].is_string()
            && report["frames"] == 6
            && report["size"] == serde_json::json!([64, 36])
    );
    for key in
        ["frame_ms/p50", "frame_ms/p99", "frame_ms/max", "cpu_ms/p50", "edge_px/p50", "edge_px/p99"]
            .into_iter()
            .chain(["triangles", "gpu_memory_mib", "regenerate_ms", "redisplace_ms"])
            .chain(["settle_ms", "planted_ms"])
    {
        assert!(report.pointer(&format!("/{key}")).unwrap().as_f64().unwrap() > 0.0, "{key}");
    }
    let ms = |key: &str| report.pointer(key).unwrap().as_f64().unwrap();
    let passes_ms = ms("/passes_ms/generate") + ms("/passes_ms/raster") + ms("/passes_ms/shade");
    assert!(ms("/passes_ms/raster") > 0.0 && passes_ms < ms("/frame_ms/max") * 2.0);
    assert!(ms("/gpu_ms/p50") > 0.0 && ms("/cpu_ms/p50") < ms("/frame_ms/p50"));
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn bench_times_all_techniques_plots_them_and_fails_against_a_faster_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let key =
        r#"{"time_s": 0, "at": [0, 0], "altitude_m": 1e7, "heading_deg": 0, "pitch_deg": -90}"#;
    std::fs::write(folder.path().join("a&b.json"), format!(r#"{{"keys": [{key}]}}"#)).unwrap();
    crate::wall::copy_to(folder.path());
    let bench = "bench scene.toml --radius 100 --size 32x18 --frames 2 --path a&b.json --quality low \
         --set billboards.enabled=false";
    let reports = json(
        folder.path(),
        &format!("{bench} --all-techniques --json -o all.json --plot times.svg"),
    );
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&read("all.json")).unwrap()[3]["technique"],
        reports[3]["technique"]
    );
    for (index, name) in
        ["vertical", "separate-axis", "vector", "surface-aligned"].iter().enumerate()
    {
        assert_eq!(reports[index]["technique"], *name);
        assert!(reports[index]["generate_ns_per_vertex"].as_f64().unwrap() > 0.0);
        assert!(read("times.svg").contains(name));
    }

    assert!(read("times.svg").contains("a&amp;b.json"));

    let mut faster = reports[3].clone();
    faster["frame_ms"]["p50"] = 1e-3.into();
    std::fs::write(folder.path().join("faster.json"), faster.to_string()).unwrap();
    let output = run(folder.path(), &format!("{bench} --baseline faster.json"));
    let refusal = output.stderr;
    assert_eq!(output.status, 1);
    assert!(refusal.contains("frame_ms/p50 was 0.00"), "{refusal}");
}
