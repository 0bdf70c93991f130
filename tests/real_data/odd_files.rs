//! Small hills, saved as survey offices, GIS programs and paint programs save them.

use crate::{cases, data, overhang};
use serde_json::Value;

/// Why a case is not met, if it is not.
fn fault(case: &Value) -> Option<String> {
    let points = case["points"].as_array().unwrap();
    let mut command = overhang(&data("odd-files"));
    command.args([
        "query",
        "--json",
        "--set",
        "terrain.detail=0",
        "--set",
        "displacement.strength=0",
    ]);
    command.args(case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
    command.args(points.iter().map(|point| format!("--at={},{}", point["lat"], point["lon"])));
    let output = command.args(points.is_empty().then_some("--at=0,0")).output().unwrap();
    if !output.status.success() {
        let said = String::from_utf8(output.stderr).unwrap();
        let is_allowed = case["or_refuse"].as_str().is_some_and(|word| said.contains(word));
        return (!is_allowed).then_some(said);
    } else if points.is_empty() {
        return Some("it was not refused".to_owned());
    }
    let answers: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answers.len(), points.len());
    points.iter().zip(answers).find_map(|(point, answer)| {
        let [metres, tolerance, found] =
            [&point["metres"], &point["tolerance"], &answer["hits_m"][0]]
                .map(|m| m.as_f64().unwrap());
        ((found - metres).abs() > tolerance).then(|| format!("{found} at {point}"))
    })
}

#[test]
fn every_file_gives_its_heights_or_a_refusal_that_names_the_way_out() {
    let all = cases("odd-files");
    assert!(all.len() >= 64);
    let faults = all.iter().filter_map(|case| Some(format!("{}: {}", case["name"], fault(case)?)));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
