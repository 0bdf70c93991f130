//! Holds a scene that a release saved to the ground and the walls that it had then.

use overhang::glam::DVec3;
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// The ground within 1 cm. The walls' margin leaves room for mending folds, and for nothing else.
pub fn assert_unchanged(folder: &Path, case: &Value) {
    let scene = case["scene"].as_str().unwrap();
    let run = |subcommand: &str, arguments: Vec<String>| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_overhang"));
        let output =
            command.arg(subcommand).arg(folder.join(scene)).args(arguments).output().unwrap();
        assert!(output.status.success(), "{scene}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };

    let ground: Vec<[f64; 3]> = serde_json::from_value(case["ground"].clone()).unwrap();
    let places = ground.iter().map(|[lat, lon, _]| format!("--at={lat},{lon}"));
    let options = ["--json", "--set=displacement.strength=0"].map(str::to_owned);
    let answers: Vec<Value> =
        serde_json::from_slice(&run("query", places.chain(options).collect())).unwrap();
    assert!(ground.len() > 5 && answers.len() == ground.len());
    for ([.., metres], answer) in ground.iter().zip(answers) {
        assert!(
            (answer["hits_m"][0].as_f64().unwrap() - metres).abs() <= 0.01,
            "{scene}: {answer}, not {metres}"
        );
    }

    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("patch.ply");
    let area: Vec<String> = serde_json::from_value(case["export"].clone()).unwrap();
    run("export", [area, vec!["-o".to_owned(), file.display().to_string()]].concat());
    let ply = std::fs::read(file).unwrap();
    let vertices: Vec<(usize, f64, f64, f64)> =
        serde_json::from_value(case["vertices"].clone()).unwrap();
    let miss_m =
        |&(index, x, y, z): &(usize, _, _, _)| position(&ply, index).distance(DVec3::new(x, y, z));
    let mut misses_m: Vec<_> = vertices.iter().map(miss_m).collect();
    misses_m.sort_by(f64::total_cmp);
    let [median_m, most_m] =
        [50, 80].map(|percent| misses_m[(misses_m.len() * percent).div_ceil(100) - 1]);
    println!(
        "{scene}: {} of {} within 1 m",
        misses_m.partition_point(|&m| m <= 1.0),
        misses_m.len()
    );
    assert!(median_m <= 0.05 && most_m <= 1.0, "{scene}: {misses_m:?}");
}

fn position(ply: &[u8], index: usize) -> DVec3 {
    /// A position, a normal, three bytes of colour and the mask.
    const VERTEX_BYTES: usize = 31;
    let body = ply.windows(11).position(|word| word == b"end_header\n").unwrap() + 11;
    let floats = ply[body + index * VERTEX_BYTES..].as_chunks().0;
    DVec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(floats[axis]).into()))
}
