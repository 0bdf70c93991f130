//! The Khronos validator and Blender read what the program writes.

use crate::{overhang, run};
use serde_json::Value;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn assert_valid(folder: &Path, file: &str) {
    let script = format!("{ROOT}/tests/other_programs/validate.cjs");
    let validator = format!("{ROOT}/target/node_modules/gltf-validator");
    let report: Value =
        serde_json::from_str(&run(folder, "node", [&*script, &validator, file])).unwrap();
    assert!(report["info"]["totalTriangleCount"].as_u64().unwrap() > 10);
    assert!(
        report["issues"]["numErrors"] == 0 && report["issues"]["numWarnings"] == 0,
        "{file}: {report:#}"
    );
}

/// The result of a function of `in_blender.py`.
pub fn blender(folder: &Path, arguments: &str) -> Value {
    let script = format!("{ROOT}/tests/other_programs/in_blender.py");
    let options =
        ["--background", "--factory-startup", "--python-exit-code", "1", "--python", &script, "--"];
    let printed = run(folder, "blender", options.into_iter().chain(arguments.split(' ')));
    serde_json::from_str(printed.lines().find_map(|line| line.strip_prefix("RESULT")).unwrap())
        .unwrap()
}

#[test]
fn the_khronos_validator_finds_no_error_or_warning() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in [
        "-o patch.glb --extent 200 --spacing 2",
        "-o fewer.glb --extent 200 --spacing 2 --simplify 0.5 --tiles 2",
        "-o walls.glb --extent 200 --spacing 2 --cliffs-only",
        "-o baked.glb --extent 200 --spacing 2 --textures 256",
        "-o globe.glb --planet --spacing 400000",
    ] {
        overhang(folder.path(), &format!("export {arguments}"));
    }
    for name in ["patch", "fewer_x1_y0", "walls", "baked", "globe"] {
        assert_valid(folder.path(), &format!("{name}.glb"));
    }
}

#[test]
fn blender_imports_every_format_the_right_way_up_and_to_scale() {
    let folder = tempfile::tempdir().unwrap();
    // 80 m square, rising 8 m to the east and 24 m to the north.
    let ramp =
        (0..81_u8).flat_map(|n| (500.0 + f32::from(n % 9) - 3.0 * f32::from(n / 9)).to_le_bytes());
    std::fs::write(folder.path().join("ramp.r32"), ramp.collect::<Vec<_>>()).unwrap();
    for name in ["a.glb", "a.ply", "a.obj"] {
        overhang(
            folder.path(),
            &format!(
                "export -o {name} --elevation ramp.r32 --width-m 80 --footprint --set terrain.detail=0"
            ),
        );
        let mesh = blender(folder.path(), &format!("describe {name}"));
        let points: Vec<[f64; 3]> = serde_json::from_value(mesh["points"].clone()).unwrap();
        assert!(
            points.len() == 81 && mesh["faces_up"] == 128 && mesh["colours"] == true,
            "{name}: {mesh}"
        );
        assert!(
            points.iter().all(|[x, y, z]| (0.1 * x + 0.3 * y - z).abs() < 0.002),
            "{name}: {mesh}"
        );
        assert!(
            points.iter().any(|[x, y, _]| (x - 40.0).hypot(y - 40.0) < 0.002),
            "{name}: {mesh}"
        );
    }
}

#[test]
fn blenders_modifiers_rebuild_the_exported_vertices_from_a_bake() {
    let folder = tempfile::tempdir().unwrap();
    overhang(folder.path(), "export -o mesh.glb --extent 200 --spacing 2");
    overhang(folder.path(), "bake -o baked --extent 200 --spacing 2");
    let result = blender(folder.path(), "compare baked mesh.glb");
    assert!(
        result["vertices"] == 101 * 101 && result["faces_down"].as_u64().unwrap() > 100,
        "{result}"
    );
    assert!(result["error_m"].as_f64().unwrap() < 0.01, "{result}");
}
