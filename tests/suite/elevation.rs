//! Heightmaps made here, from a formula.

use crate::support::*;
use overhang::{Place, Planet};
use std::path::Path;

/// Lopsided in every axis, so that a mirrored or turned planet fails.
fn formula_m(place: Place) -> f64 {
    let up = place.up();
    1500.0 * up.x + 900.0 * (5.0 * up.y).sin() + 2000.0 * up.z + 700.0 * up.x * up.y
}

fn load(file: &Path, settings: &str) -> overhang::Result<Planet> {
    let mut scene = scene(settings);
    scene.add_elevation(file, 0.25, -8000.0);
    Planet::new(&GPU, &scene)
}

#[test]
fn a_heightmap_lies_the_right_way_round_with_no_seam_at_edges_poles_or_the_date_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.png");
    let pixel = |x: u32, y: u32| {
        let centre = place(90.0 - (f64::from(y) + 0.5) * 0.9, f64::from(x) + 0.5 - 180.0);
        image::Luma([((formula_m(centre) + 8000.0) * 4.0).round() as u16])
    };
    image::ImageBuffer::from_fn(360, 200, pixel).save(&file).unwrap();

    let mut places = awkward_places().to_vec();
    places.extend([
        place(10.0, 180.0),
        place(-33.0, -179.9),
        place(44.9, 0.0),
        place(-60.0, 100.0),
    ]);
    let heights = |settings| load(&file, settings).unwrap().crossings(&places).unwrap().concat();
    for (place, height_m) in places.iter().zip(heights("terrain.detail=0 displacement.strength=0"))
    {
        assert!((height_m - formula_m(*place)).abs() < 0.5, "{place:?}: {height_m}");
    }
    let detailed = places.iter().zip(heights("displacement.strength=0"));
    let greatest_m = detailed.map(|(place, m)| (m - formula_m(*place)).abs()).fold(0.0, f64::max);
    assert!((20.0..1500.0).contains(&greatest_m), "{greatest_m}");
}

#[test]
fn a_file_that_is_no_heightmap_is_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    image::RgbImage::from_pixel(4, 4, image::Rgb([9, 200, 9])).save(path("photo.png")).unwrap();
    std::fs::write(path("cut.png"), &std::fs::read(path("photo.png")).unwrap()[..50]).unwrap();
    for (name, cause) in [
        ("photo.png", "must be grey"),
        ("cut.png", "not a readable PNG"),
        ("none.png", "cannot read"),
    ] {
        let error = load(&path(name), "").err().unwrap().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}
