//! Water and flow, as `query`, `bake` and the `flow` layer give them.

use super::flood::*;
use super::water::{WET_LAND, deepest_water};
use crate::export::read;
use crate::program::*;
use crate::support::*;
use overhang::Layer;

#[test]
fn query_bake_and_the_flow_layer_agree_on_where_a_river_is_and_what_it_drains() {
    let planet = planet(&format!("{WET_LAND} terrain.drainage.lakes=0"));
    // A coarse patch leaves out the smallest bends, so it only says where to look.
    let (near, _) = deepest_water(&planet, 8, 5e3).next().unwrap();
    let (river, _) = Survey::new(&planet, near, 200.0, 4.0).deepest_water().unwrap();
    let at = format!("--at {},{}", river.lat_deg(), river.lon_deg());
    let settings: String = WET_LAND.split(' ').map(|each| format!(" --set {each}")).collect();
    let settings = format!("{settings} --set terrain.drainage.lakes=0");
    let folder = tempfile::tempdir().unwrap();

    succeed(folder.path(), &format!("bake -o . {at} --size 201 --spacing 4 {settings}"));
    let [heights_m, depths_m, flows_km2] = ["height", "water", "flow"]
        .map(|name| read::exr(&folder.path().join(format!("{name}.exr"))).remove(0));
    let middle = heights_m.len() / 2;
    let (wet, dry): (Vec<_>, Vec<_>) =
        (0..depths_m.len()).partition(|&index| depths_m[index] > 0.0);
    assert!(wet.contains(&middle) && dry.iter().all(|&index| depths_m[index] == 0.0));
    let median_km2 = |of: &[usize]| {
        let mut all: Vec<_> = of.iter().map(|&index| flows_km2[index]).collect();
        all.sort_by(f32::total_cmp);
        all[all.len() / 2]
    };
    let (wet_km2, dry_km2) = (median_km2(&wet), median_km2(&dry));
    assert!(wet_km2 > 1.0 && dry_km2 < wet_km2 / 20.0 && dry_km2 > 0.0, "{wet_km2} {dry_km2}");

    let land = Survey::new(&planet, river, 800.0, 40.0);
    let highest = (0..land.places.len()).max_by_key(|&index| land.ground_m[index] as i64).unwrap();

    let others: String = [land.places[highest], place_in_ocean(&planet)]
        .map(|at| format!(" --at {},{}", at.lat_deg(), at.lon_deg()))
        .concat();
    let answers = succeed(folder.path(), &format!("query --json {at} {others} {settings}")).stdout;
    let answers: Vec<serde_json::Value> = serde_json::from_str(&answers).unwrap();
    let baked_m = f64::from(heights_m[middle] + depths_m[middle]);
    assert!((answers[0]["water_m"].as_f64().unwrap() - baked_m).abs() < 0.05, "{answers:?}");
    assert!(answers[1]["water_m"].is_null() && answers[2]["water_m"] == 0.0, "{answers:?}");

    let mut renderer = renderer([24, 24], |options| options.layer = Layer::Flow);
    let [on_river, on_hill] = [river, land.places[highest]].map(|over| {
        let mut view = planet.view_above(over, 300.0, 0.0, -90.0).unwrap();
        view.fov_deg = 1.0;
        let colour = mean_colour(&picture(&mut renderer, &planet, &view));
        (colour.max_element() - colour.min_element()) / colour.max_element()
    });
    assert!(on_river > 0.3 && on_hill < 0.6 * on_river, "{on_river} {on_hill}");
}

#[test]
fn a_scene_of_version_1_is_told_once_how_to_get_the_new_land() {
    let folder = tempfile::tempdir().unwrap();
    for (text, told) in [("version = 1", 1), ("version = 2", 0)] {
        std::fs::write(folder.path().join("a.toml"), text).unwrap();
        let output = command(folder.path(), "init a.toml -o b.toml --force").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{said}");
        assert_eq!(said.matches("terrain.drainage.enabled = true").count(), told, "{said}");
    }
}
