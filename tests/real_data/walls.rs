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
fn a_low_wall_beside_a_tall_one_does_not_fold() {
    let gpu = Gpu::new().unwrap();
    for (seed, lat, lon) in
        [(102, -46.615_161_799_2, -73.313_562_265_3), (201, -46.550_414_209_9, -73.209_284_826_2)]
    {
        let planet = with_new_rock(&gpu, "exploradores_aster_utm", seed);
        let figures = folds::measure(&planet, Place::new(lat, lon).unwrap()).unwrap();
        assert_eq!(figures.folded_triangles, 0, "{lat}");
    }
}
