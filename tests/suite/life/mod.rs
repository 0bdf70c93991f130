//! Plants, boulders, clouds and moving water.

mod air;
mod boulders;
mod clouds;
mod forest;
mod instances;
mod species;
mod water;

use crate::own_terrain::Files;
use crate::program::*;
use crate::support::*;
use overhang::glam::DVec3;
use overhang::{Layer, Place, Planet, Renderer, View};

/// Makes a scene damp, and as wooded as can be.
const WOODED: &str = "plants.enabled=true materials.moisture=0.7 plants.forest=1";

fn colour_renderer(size: [u32; 2]) -> Renderer {
    renderer(size, |options| options.layer = Layer::Color)
}

/// An entry of `export --instances`, back on the planet.
#[derive(Clone, Debug, PartialEq)]
struct Instance {
    kind: String,
    position: DVec3,
    scale: f64,
    height_m: f64,
}

/// Those of a square around a place, in the scene file `scene.toml`.
fn instances(files: &Files, centre: Place, extent_m: f64, settings: &str) -> Vec<Instance> {
    let sets: String = settings.split_whitespace().map(|pair| format!(" --set {pair}")).collect();
    let area =
        format!("--at {},{} --extent {extent_m} --size 3", centre.lat_deg(), centre.lon_deg());
    let said = succeed(
        files.0.path(),
        &format!("export scene.toml -o area.ply --instances area.json {area}{sets}"),
    );
    let origin =
        said.stderr.split(" m above sea level").next().unwrap().rsplit(' ').next().unwrap();
    let origin = centre.up() * (EARTH_RADIUS_M + origin.parse::<f64>().unwrap());
    let read = |entry: &serde_json::Value| {
        let local =
            DVec3::from(serde_json::from_value::<[f64; 3]>(entry["position"].clone()).unwrap());
        assert!(local.truncate().abs().max_element() <= extent_m / 2.0);
        assert!((0.0..=360.0).contains(&entry["heading_deg"].as_f64().unwrap()));
        Instance {
            kind: entry["kind"].as_str().unwrap().to_owned(),
            position: origin + centre.axes() * local,
            scale: entry["scale"].as_f64().unwrap(),
            height_m: entry["height_m"].as_f64().unwrap(),
        }
    };
    crate::export::read::json(&files.path("area.json"))
        .as_array()
        .unwrap()
        .iter()
        .map(read)
        .collect()
}

fn wall_files() -> Files {
    let files = Files::new();
    wall::copy_to(files.0.path());
    files
}

/// Level ground, well away from the wall.
fn plain() -> Place {
    place(20.02, 30.0)
}

fn from_above(planet: &Planet, place: Place, height_m: f64) -> View {
    planet.view_above(place, height_m, 0.0, -90.0).unwrap()
}

fn share_changed(a: &[u8], b: &[u8]) -> f64 {
    let pairs = colours(a).into_iter().zip(colours(b));
    pairs.filter(|(a, b)| a.distance(*b) > 6.0).count() as f64 / (a.len() / 4) as f64
}

#[test]
fn a_scene_of_version_1_has_none_of_it_and_the_other_layers_never_do() {
    let all = format!(
        "{WOODED} boulders.enabled=true clouds.enabled=true clouds.cover=0.9 sea.moving=true"
    );
    let none = "plants.enabled=false boulders.enabled=false clouds.enabled=false sea.moving=false";
    let mut renderer = colour_renderer([48, 27]);
    let [old, bare, living] =
        ["", none, &all].map(|more| wall(&format!("materials.moisture=0.7 {more}")));
    let view = old.view_above(plain(), 40.0, 0.0, -10.0).unwrap();
    let [as_saved, without, with] =
        [&old, &bare, &living].map(|planet| picture(&mut renderer, planet, &view));
    assert!(as_saved == without && share_changed(&with, &without) > 0.8);
    for &layer in cases(2, Layer::ALL.iter().filter(|&&layer| layer != Layer::Color)) {
        change(&mut renderer, |options| options.layer = layer);
        assert!(
            picture(&mut renderer, &living, &view) == picture(&mut renderer, &bare, &view),
            "{layer}"
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn the_forest_flight_times_each_of_their_passes() {
    let files = wall_files();
    let settings = format!("{WOODED} clouds.enabled=true");
    let sets: String = settings.split_whitespace().map(|pair| format!(" --set {pair}")).collect();
    let bench = "bench scene.toml --path forest --frames 1 --size 48x27 -o report.json";
    succeed(files.0.path(), &format!("{bench}{sets}"));
    let report = crate::export::read::json(&files.path("report.json"));
    let passes_ms = report["passes_ms"].as_object().unwrap();
    assert!(["props", "clouds"].iter().all(|&name| passes_ms[name].as_f64().unwrap() > 0.0));
    let listed_ms: f64 = passes_ms.values().map(|ms| ms.as_f64().unwrap()).sum();
    assert!((listed_ms / report["gpu_ms"]["p50"].as_f64().unwrap() - 1.0).abs() < 1e-3, "{report}");
}
