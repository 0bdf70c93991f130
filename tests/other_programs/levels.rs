//! The Khronos validator and Blender read a level.

use crate::meshes::{assert_valid, blender};
use crate::overhang;

#[test]
fn every_mesh_of_a_level_is_valid_and_blender_builds_it_by_its_script() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let area = "--extent 160 --set materials.moisture=0.4";
    overhang(
        folder,
        &format!(
            "export -o level {area} --engine blender --size 65 --tiles 2 --triangles 9000 --textures 256"
        ),
    );
    overhang(folder, &format!("export -o true.glb {area} --spacing 0.5"));
    let mut count = 0;
    for inner in [
        "models",
        "tile_x0_y0/cliffs",
        "tile_x1_y0/cliffs",
        "tile_x0_y1/cliffs",
        "tile_x1_y1/cliffs",
    ] {
        for file in folder.join("level").join(inner).read_dir().unwrap() {
            assert_valid(folder, file.unwrap().path().to_str().unwrap());
            count += 1;
        }
    }
    assert!(count > 20);

    let built = blender(folder, "build_level level true.glb");
    let number = |key: &str| built[key].as_f64().unwrap();
    assert!(
        (8900.0..=9000.0).contains(&number("wall_triangles")) && number("instances") > 50.0,
        "{built}"
    );
    assert!(number("median_miss_m") < 0.3 && number("worst_miss_m") < 3.0, "{built}");
    assert!(number("median_float_m") < 0.01 && number("tiled_materials") == 8.0, "{built}");
}
