//! The walls of real surveys, at the steep places that `bake --count` takes.

use overhang::glam::DVec3;
use overhang::{Gpu, Place, Planet, Scene};
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::Triangle;

/// Whether an edge of the first passes through the second.
fn pierces(one: &Triangle, other: &Triangle) -> bool {
    // A ray that lies in a triangle's plane meets it anywhere, by rounding.
    let normal = other.scaled_normal().normalize();
    let hits = |edge: &parry3d_f64::shape::Segment| {
        (edge.b - edge.a).dot(normal).abs() > 1e-6
            && other.intersects_local_ray(&Ray::new(edge.a, edge.b - edge.a), 1.0)
    };
    one.edges().iter().any(hits)
}

/// The share of the steep area that overhangs, and the triangles that pass through another.
fn measure(planet: &Planet, place: Place) -> (f64, usize) {
    let (patch, axes) = (planet.patch(place, 400.0, 1.0).unwrap(), place.axes().transpose());
    let local = |index: usize| axes * (patch.positions()[index] - patch.positions()[0]);
    let corners: Vec<_> = patch.triangles().collect();
    let shapes: Vec<_> = corners.iter().map(|three| Triangle::from(three.map(local))).collect();
    let area = |most_level: f64| -> f64 {
        let areas = shapes.iter().map(Triangle::scaled_normal);
        areas.filter(|area| area.z < most_level * area.length()).map(DVec3::length).sum()
    };
    let boxes: Vec<_> = shapes.iter().map(Triangle::local_aabb).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let is_folded = |&a: &usize| {
        let apart = |&b: &usize| corners[a].iter().all(|vertex| !corners[b].contains(vertex));
        tree.intersect_aabb(&boxes[a])
            .map(|b| b as usize)
            .filter(apart)
            .any(|b| pierces(&shapes[a], &shapes[b]))
    };
    (area(0.0) / area(0.5_f64.sqrt()), (0..shapes.len()).filter(is_folded).count())
}

/// The method of the first table in `docs/techniques.md`.
#[test]
fn steep_patches_of_surveys_overhang_and_never_fold() {
    let gpu = Gpu::new().unwrap();
    for name in ["grand_canyon_terrarium", "exploradores_aster_utm", "terrain3d_mountain1"] {
        let (folder, file) =
            (tempfile::tempdir().unwrap(), crate::data("elevation").join(format!("{name}.toml")));
        let mut bake = crate::overhang(folder.path());
        let options = "--count 8 --extent 400 --size 3 --seed 31 -o maps".split(' ');
        assert!(bake.arg("bake").arg(&file).args(options).status().unwrap().success());
        let mut scene = Scene::open(file).unwrap();
        for (key, value) in [
            ("planet.seed", "31"),
            ("displacement.small_walls", "true"),
            ("rock.sandstone.weathering", "1"),
        ] {
            scene.set(key, value).unwrap();
        }
        let planet = Planet::new(&gpu, &scene).unwrap();
        let of_patch = |number: u32| {
            let text =
                std::fs::read(folder.path().join(format!("maps/{number:04}/bake.json"))).unwrap();
            let about: serde_json::Value = serde_json::from_slice(&text).unwrap();
            let [lat, lon] = ["lat_deg", "lon_deg"].map(|key| about[key].as_f64().unwrap());
            measure(&planet, Place::new(lat, lon).unwrap())
        };
        let (shares, folds): (Vec<_>, Vec<_>) = (1..=8).map(of_patch).unzip();
        println!("{name}: {shares:.2?} {folds:?}");
        assert!(shares.iter().sum::<f64>() > 8.0 * 0.15 && folds == [0; 8], "{name}");
    }
}
