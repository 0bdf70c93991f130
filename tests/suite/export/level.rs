use super::*;
use crate::levels::Tile;
use crate::levels::checks::{assert_sound, open_edges};

const ENGINES: [&str; 4] = ["unity", "unreal", "godot", "blender"];
const SMALL: &str = "--footprint --triangles 4000 --textures 128";

/// 320 m square. A butte stands north-east of the middle, on ground that rises to the east and falls to the north.
fn butte_m(east_m: f64, north_m: f64) -> f64 {
    let inside_m = 45.0 - (east_m - 50.0).hypot((north_m - 30.0) * 0.8);
    700.0 + 0.08 * east_m - 0.03 * north_m + 25.0 * (inside_m / 9.0).tanh()
}

fn butte(more: &str) -> Files {
    let files = Files::new();
    files.floats("butte.r32", [65, 65], |x, y| butte_m(5.0 * x - 160.0, 160.0 - 5.0 * y));
    let file = "[[elevation]]\nfile = 'butte.r32'\nsize = [65, 65]\nscale_m = 1\nat = [20, 30]\npixel_m = 5";
    files.write(
        "butte.toml",
        format!("terrain.detail = 0\ndisplacement.strength = 0.5\n{more}\n{file}"),
    );
    files
}

fn level(files: &Files, engine: &str, arguments: &str) -> Tile {
    let size = if engine == "unreal" { 127 } else { 129 };
    succeed(
        files.0.path(),
        &format!("export butte.toml -o {engine} --engine {engine} --size {size} {arguments}"),
    );
    Tile::open(&files.path(engine), "level.json")
}

#[test]
fn after_each_engines_own_transform_the_walls_stand_on_the_heightmap_and_nothing_is_mirrored() {
    let files = butte("");
    for engine in cases(1, ENGINES) {
        let tile = level(&files, engine, SMALL);
        // North is -Y in Unreal and -Z in Godot.
        let north = if ["unreal", "godot"].contains(&engine) { -1.0 } else { 1.0 };
        let (mut kept, mut lowered) = (0, 0);
        for node in tile.nodes() {
            let drop_m = butte_m(node.x, north * node.y) - node.z;
            let is_far = (node.x - 50.0).hypot((north * node.y - 30.0) * 0.8) > 95.0;
            assert!(
                drop_m > -0.5 && (!is_far || drop_m.abs() < 0.02),
                "{engine}: {drop_m} at {node}"
            );
            (kept, lowered) = (kept + u32::from(is_far), lowered + u32::from(drop_m > 1.0));
        }
        assert!(kept > 9000 && lowered > 500, "{engine}: {kept} {lowered}");
        assert_sound(&tile);

        let pieces = tile.pieces();
        let count =
            |lod: usize| pieces.iter().map(|meshes| meshes[lod].triangles.len()).sum::<usize>();
        assert!(pieces.len() == 1 && (3900..=4000).contains(&count(0)) && count(2) * 6 < count(0));
        let all = &pieces[0][0].positions;
        let middle = all.iter().sum::<DVec3>() / all.len() as f64;
        assert!(
            middle.truncate().distance(DVec2::new(50.0, north * 30.0)) < 10.0,
            "{engine}: {middle}"
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn pieces_meet_at_every_level_of_detail_and_tiles_share_their_borders() {
    let files = butte("");
    let arguments = "--footprint --triangles 12000 --textures 256";
    let whole = level(&files, "godot", arguments);
    assert!(whole.pieces().len() > 1);
    assert_sound(&whole);

    succeed(
        files.0.path(),
        &format!("export butte.toml -o cut --engine godot --size 65 --tiles 2 {arguments}"),
    );
    let names = read::json(&files.path("cut/level.json"))["tiles"].clone();
    let open = |name: &serde_json::Value| Tile::open(&files.path("cut"), name.as_str().unwrap());
    let tiles: Vec<_> = names.as_array().unwrap().iter().map(open).collect();
    let mut heights = std::collections::BTreeMap::new();
    for node in tiles.iter().flat_map(Tile::nodes) {
        let place = (node.truncate() / 2.5).round().as_ivec2().to_array();
        assert_eq!(*heights.entry(place).or_insert(node.z), node.z, "tiles differ at {node}");
        let is_far = (node.x - 50.0).hypot((-node.y - 30.0) * 0.8) > 95.0;
        assert!(!is_far || (butte_m(node.x, -node.y) - node.z).abs() < 0.02, "{node}");
    }
    assert_eq!(heights.len(), 129 * 129);

    // With each piece at another level of detail than the last, no edge is open but the buried rim.
    let pieces: Vec<_> = tiles.iter().flat_map(Tile::pieces).collect();
    let rim = open_edges(pieces.iter().enumerate().flat_map(|(n, meshes)| meshes[n % 3].faces()));
    assert!(pieces.len() > 2 && rim.len() > 50);
    for at in rim.iter().map(|edge| DVec3::from_array(edge[0].map(f64::from_bits))) {
        let under = |tile: &Tile| tile.ground()(at).is_none_or(|[least_m, _]| at.z < least_m);
        assert!(tiles.iter().all(under), "an edge is open at {at}");
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_levels_instances_stand_on_its_ground_and_its_splat_maps_add_up() {
    let files = butte("plants.enabled = true\nboulders.enabled = true\nmaterials.moisture = 0.4");
    let tile = level(&files, "unity", &format!("{SMALL} --weights"));
    let (ground, instances) = (tile.ground(), read::json(&files.path("unity/instances.json")));
    let (mut on_ground, count) = (0, instances.as_array().unwrap().len());
    for instance in instances.as_array().unwrap() {
        let at = tile.imported(DVec3::from_array(
            serde_json::from_value(instance["position"].clone()).unwrap(),
        ));
        let over_m = ground(at).map_or(0.0, |[least_m, _]| at.z - least_m);
        assert!(over_m > -0.02 && (at.z - butte_m(at.x, at.y)).abs() < 45.0, "{instance}");
        assert!(
            files
                .path(&format!("unity/models/{}.glb", instance["model"].as_str().unwrap()))
                .is_file()
        );
        on_ground += usize::from(over_m < 0.1);
    }
    assert!(count > 300 && on_ground * 10 > count * 6, "{on_ground} of {count}");

    let splat = |layer: &serde_json::Value| {
        image::open(tile.folder.join(layer["file"].as_str().unwrap())).unwrap().into_luma8()
    };
    let splats: Vec<_> = tile.list["layers"].as_array().unwrap().iter().map(splat).collect();
    assert!((0..129 * 129).all(|n| {
        splats.iter().map(|one| i32::from(one.as_raw()[n])).sum::<i32>().abs_diff(255) < 5
    }));
    // North is at the top: the wall is at 95 m east and 30 m north, and its mirror image is level ground.
    assert!(splats[0][(102, 52)].0[0] > 200 && splats[0][(26, 76)].0[0] < 50);
    assert!(files.path("unity/cliffs/Cliff_x0_y0_LOD0_weights1.png").is_file());
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_level_keeps_the_heights_of_protected_ground_and_puts_no_mesh_on_it() {
    let files = butte("protect = { file = 'road.png', feather_m = 2 }");
    // From 100 to 105 m east, along the wall's foot.
    let road = |x: u32, _| image::Luma([if (210..214).contains(&x) { 255_u8 } else { 0 }]);
    image::GrayImage::from_fn(260, 260, road).save(files.path("road.png")).unwrap();
    let tile = level(&files, "blender", SMALL);
    let on_road: Vec<_> = tile.nodes().filter(|node| (100.0..105.1).contains(&node.x)).collect();
    assert!(
        on_road.len() > 300 && on_road.iter().all(|at| (butte_m(at.x, at.y) - at.z).abs() < 0.3)
    );
    for mesh in tile.pieces().iter().flatten() {
        assert!(
            mesh.faces().all(
                |face| face.iter().all(|at| at.x < 100.0) || face.iter().all(|at| at.x > 105.0)
            )
        );
    }
}

#[test]
fn a_level_of_gentle_ground_has_no_pieces_and_replaces_only_its_own_files() {
    let files = butte("");
    files.floats("butte.r32", [65, 65], |x, _| 700.0 + x / 10.0);
    let (folder, command) =
        (files.0.path(), "export butte.toml -o out --engine godot --footprint --size 33");
    succeed(folder, command);
    assert!(Tile::open(&files.path("out"), "level.json").pieces().is_empty());
    files.write("out/import_godot.gd", "mine");
    refuse(folder, command, 1, "import_godot.gd");
    assert_eq!(std::fs::read(files.path("out/import_godot.gd")).unwrap(), b"mine");
    for (arguments, cause) in [
        ("--engine unreal --size 1025", "127, 253, 505, 1009"),
        ("--engine unity --triangles 10", "500 to 8000000 triangles"),
        ("--engine unity --tiles 9", "1 to 8 tiles"),
        ("--engine unity --textures 9000", "64 to 8192"),
    ] {
        refuse(folder, &format!("export butte.toml -o new {arguments}"), 2, cause);
        assert!(!files.path("new").exists());
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn rock_whose_thin_lips_cross_when_meshed_is_untangled_and_rock_that_folds_all_over_is_refused() {
    let files = Files::new();
    let export = "export -o level --engine godot --size 129 --extent 200 --triangles 20000 --textures 256 \
        --set plants.enabled=false --set boulders.enabled=false";
    let folded = "--seed 31017 --technique separate-axis --set displacement.strength=2 --set displacement.fold_guard=false";
    refuse(files.0.path(), &format!("{export} {folded}"), 2, "folds through itself");
    succeed(files.0.path(), &format!("{export} --seed 31010 --set rock.type=basalt"));
    let tile = Tile::open(&files.path("level"), "level.json");
    assert_sound(&tile);
    assert!(tile.list["error_m"]["p95"].as_f64().unwrap() < 0.6, "{}", tile.list["error_m"]);
}
