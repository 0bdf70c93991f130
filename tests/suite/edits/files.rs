//! Edits from files, and into them.

use super::*;
use crate::program::{refuse, succeed};

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn positions(scene: &Scene) -> Vec<DVec3> {
    edited(scene.clone(), "").patch(Chart::ordinary().0, 256.0, 8.0).unwrap().positions().to_vec()
}

#[test]
fn geojson_and_a_file_of_strokes_give_the_ground_that_the_scenes_own_points_do() {
    let square = "[36.0995, -112.2005], [36.0995, -112.1995], [36.1005, -112.1995], [36.1005, -112.2005], [36.0995, -112.2005]";
    let stroke = "[[stroke]]\nradius_m = 50\ndabs = [[36.1, -112.2]]\n";
    let geojson = "\u{feff}{\"type\": \"FeatureCollection\", \"crs\": {\"type\": \"name\", \"properties\": {\"name\": \"urn:ogc:def:crs:OGC:1.3:CRS84\"}},\r\n\
        \"features\": [{\"type\": \"Feature\", \"properties\": null, \"geometry\": null},\r\n\
        {\"type\": \"Feature\", \"properties\": {\"fid\": 1, \"Height_M\": \"25\", \"overhang_m\": null}, \"geometry\": {\"type\": \"MultiPolygon\", \"coordinates\":\r\n\
        [[[[-112.2005, 36.0995, 0], [-112.2005, 36.1005, 0], [-112.1995, 36.1005, 0], [-112.1995, 36.0995, 0], [-112.2005, 36.0995, 0]]]]}}]}";
    let base = flat("").to_toml();
    let folder = folder_with(&[
        (
            "own.toml",
            &format!(
                "{base}\n[[cliff]]\npath = [{square}]\nheight_m = 25\noverhang_m = 3\n{stroke}"
            ),
        ),
        ("files.toml", &format!("{base}\n[[cliff]]\nfile = 'butte.geojson'\noverhang_m = 3")),
        ("butte.geojson", geojson),
        ("hill.toml", &format!("version = 1\n{stroke}")),
    ]);
    let [own, mut files] =
        ["own.toml", "files.toml"].map(|name| Scene::open(folder.path().join(name)).unwrap());
    files.set("strokes.file", folder.path().join("hill.toml").display()).unwrap();
    let own = positions(&own);
    assert!(own == positions(&files) && own[own.len() / 2].length() > EARTH_RADIUS_M + 26.0);
}

#[test]
fn a_file_that_is_wrong_gets_an_error_that_names_it_its_line_and_the_cause() {
    let line = |coordinates: &str| {
        format!(
            "{{\"type\": \"Feature\",\n\"geometry\": {{\"type\": \"LineString\", \"coordinates\": {coordinates}}}}}"
        )
    };
    for (text, expected) in [
        (
            line("[[0, 0], [0.01, 0.01], [0.01, 0], [0, 0.01]]"),
            "a.json:2: a road crosses itself: from point 1 to 2, and from point 3 to 4",
        ),
        (line("[[0, 0]]"), "a.json:2: a road has one point"),
        (
            line("[[500000, 4000000], [500100, 4000000]]"),
            "no longitude and latitude; convert it with `ogr2ogr",
        ),
        (line("[[36.1, -112.2], [36.2, -112.2]]"), "GeoJSON puts longitude first"),
        (line("[0, 0]"), "do not suit its `type`"),
        (
            "{\"type\": \"FeatureCollection\", \"features\": []}".to_owned(),
            "a.json: has no line or polygon",
        ),
        ("{\"type\": \"Topology\"}".to_owned(), "is no GeoJSON"),
        ("<kml>".to_owned(), "a.json:1: not valid JSON"),
    ] {
        let folder = folder_with(&[("a.json", &text), ("scene.toml", "[[road]]\nfile = 'a.json'")]);
        refuse(folder.path(), "query scene.toml --at 0,0", 1, expected);
    }
    for (text, expected) in [
        ("version = 2", "a.toml:1: strokes of version 2 are from a newer Overhang"),
        ("[[stroke]]\ndabs = [[0, 0]]", "starts with `version = 1`"),
        (
            "version = 1\n\n[[stroke]]\nbrush = 'push'\ndabs = [[0, 0]]",
            "a.toml:3: a stroke with this brush needs all of",
        ),
    ] {
        refuse(
            folder_with(&[("a.toml", text)]).path(),
            "query --set strokes.file=a.toml --at 0,0",
            1,
            expected,
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_level_has_the_cliff_as_a_mesh_the_road_as_a_layer_and_nothing_standing_on_that_or_in_a_clearing()
 {
    let chart = Chart::ordinary();
    let mut scene = flat(
        "plants.enabled=true boulders.enabled=true materials.moisture=1 plants.forest=1 materials.snow_line_m=20000",
    );
    let across = |north_m: f64| chart.path(&[[-200.0, north_m], [200.0, north_m]]);
    let clearing = format!(
        "[[region]]\nat = [{}]\nradius_m = 25\nfeather_m = 0\nplants = 0",
        chart.numbers([40.0, -70.0])
    );
    scene
        .add_edits(&format!(
            "[[cliff]]\npath = {}\nheight_m = 40\n[[road]]\npath = {}\n{clearing}",
            across(30.0),
            across(0.0)
        ))
        .unwrap();
    let folder = folder_with(&[("scene.toml", &scene.to_toml())]);
    let area = "scene.toml --at 36.1,-112.2 --extent 200";
    succeed(
        folder.path(),
        &format!(
            "export {area} --engine blender -o level --size 129 --triangles 8000 --textures 128"
        ),
    );
    let tile = crate::levels::Tile::open(&folder.path().join("level"), "level.json");
    crate::levels::checks::assert_sound(&tile);
    let faces = Vec::from_iter(
        tile.pieces()
            .iter()
            .flat_map(|piece| piece[0].faces())
            .map(|face| face.map(|at| tile.imported(at))),
    );
    let roofs_m2: f64 =
        faces.iter().map(|[a, b, c]| (-(b - a).cross(c - a).z / 2.0).max(0.0)).sum();
    assert!(roofs_m2 > 200.0 * 5.0, "{roofs_m2}");
    let road =
        overhang::image::open(folder.path().join("level/splat_road.png")).unwrap().into_luma8();
    assert!(road[(30, 64)].0[0] > 240 && road[(30, 70)].0[0] == 0);

    succeed(folder.path(), &format!("export {area} --spacing 10 -o a.glb --instances all.json"));
    let all: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(folder.path().join("all.json")).unwrap()).unwrap();
    // Those have y up, and north along -z.
    let plan = |one: &serde_json::Value| {
        DVec2::new(one["position"][0].as_f64().unwrap(), -one["position"][2].as_f64().unwrap())
    };
    let (boulders, plants): (Vec<_>, Vec<_>) =
        all.iter().partition(|one| one["kind"].as_str().unwrap().contains("boulder"));
    assert!(all.iter().all(|one| plan(one).y.abs() > 4.5));
    let around = |east_m: f64| {
        plants.iter().filter(|one| plan(one).distance(DVec2::new(east_m, -70.0)) < 24.0).count()
    };
    assert!(around(40.0) == 0 && around(-40.0) > 20, "{} {}", around(40.0), around(-40.0));
    let on_talus = boulders.iter().filter(|one| (8.0..30.0).contains(&plan(one).y)).count();
    assert!(on_talus * 2 > boulders.len() && on_talus > 20, "{on_talus} of {}", boulders.len());
}
