use crate::levels::{Tile, checks};
use crate::{data, overhang};
use std::path::Path;

fn bytes_in(path: &Path) -> u64 {
    let within =
        |entries: std::fs::ReadDir| entries.map(|entry| bytes_in(&entry.unwrap().path())).sum();
    path.read_dir().map_or_else(|_| path.metadata().unwrap().len(), within)
}

#[test]
#[ignore = "minutes without a GPU: `-- --ignored` runs it"]
fn a_mountain_of_4_km_makes_a_sound_level_that_is_small_enough_to_ship() {
    let folder = tempfile::tempdir().unwrap();
    let scene = data("elevation").join("terrain3d_mountain1.toml");
    let mut export = overhang(folder.path());
    assert!(
        export
            .arg("export")
            .arg(scene)
            .args("--footprint --engine unity -o level".split(' '))
            .status()
            .unwrap()
            .success()
    );
    let tile = Tile::open(&folder.path().join("level"), "level.json");
    let count =
        |lod: usize| tile.pieces().iter().map(|meshes| meshes[lod].triangles.len()).sum::<usize>();
    assert!(bytes_in(&tile.folder) < 60_000_000 && count(0) < 500_000 && count(2) < 60_000);
    assert!(tile.nodes().any(|node| node.z > 1000.0));
    checks::assert_sound(&tile);
}
