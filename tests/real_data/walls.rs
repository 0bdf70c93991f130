//! The walls of real surveys, at the steep places that `bake --count` takes.

#[path = "../../examples/unposed/folds.rs"]
mod folds;

use overhang::{Gpu, Place, Planet, Scene};

fn with_new_rock(gpu: &Gpu, survey: &str, seed: u32) -> Planet {
    let mut scene = Scene::open(crate::data("elevation").join(format!("{survey}.toml"))).unwrap();
    scene.set("planet.seed", seed).unwrap();
    scene.set("displacement.small_walls", true).unwrap();
    scene.set("rock.sandstone.weathering", 1).unwrap();
    Planet::new(gpu, &scene).unwrap()
}

/// The method of the first table in `docs/techniques.md`.
#[test]
fn steep_patches_of_surveys_overhang_and_never_fold() {
    let gpu = Gpu::new().unwrap();
    for name in ["grand_canyon_terrarium", "exploradores_aster_utm", "terrain3d_mountain1"] {
        let planet = with_new_rock(&gpu, name, 31);
        let places = folds::steep_places(&planet, 8).unwrap();
        let all: Vec<_> = places.iter().map(|&at| folds::measure(&planet, at).unwrap()).collect();
        let mean = all.iter().map(|patch| patch.overhang_share).sum::<f64>() / 8.0;
        assert!(
            mean > 0.15 && all.iter().all(|patch| patch.folded_triangles == 0),
            "{name}: {all:.2?}"
        );
    }
}

#[test]
fn low_walls_beside_tall_ones_and_small_pockets_fold_only_without_the_guard() {
    let gpu = Gpu::new().unwrap();
    for (survey, seed, lat, lon) in [
        ("exploradores_aster_utm", 102, -46.615_161_799_2, -73.313_562_265_3),
        ("exploradores_aster_utm", 201, -46.550_414_209_9, -73.209_284_826_2),
        ("grand_canyon_terrarium", 9201, 36.119_871_938_2, -112.229_627_876_3),
        ("terrain3d_mountain1", 9105, 19.998_166_148_9, 29.996_462_695_9),
    ] {
        let (mut planet, place) =
            (with_new_rock(&gpu, survey, seed), Place::new(lat, lon).unwrap());
        let guarded = folds::measure(&planet, place).unwrap().folded_triangles;
        let mut scene = planet.scene().clone();
        scene.set("displacement.fold_guard", false).unwrap();
        planet.set_scene(&scene).unwrap();
        let unguarded = folds::measure(&planet, place).unwrap().folded_triangles;
        assert!(guarded == 0 && unguarded > 0, "{survey}: {guarded} and {unguarded}");
    }
}
