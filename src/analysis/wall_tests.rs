//! Walls of every size, and the fold guard on patches that nobody chose.

use crate::camera::steep_places;
use crate::gpu::test_gpu;
use crate::matrix::cases;
use crate::meshing::figures::MeshFigures;
use crate::{Place, Planet, Scene, wall};
use glam::DVec2;

const CENTRE: [f64; 2] = [35.0, -110.0];
const WALL_SLOPE: f64 = 3.270_852_6;

/// How far a point is from the floor of a winding gorge, which is as wide as it is deep. All is in depths.
fn from_floor(at: DVec2) -> f64 {
    let at = DVec2::from_angle(0.45).rotate(at);
    (at.x - 0.5 * at.y.sin()).abs() / (0.5 * at.y.cos()).hypot(1.0) - 0.5
}

/// Its walls are of 73 degrees.
fn gorge(depth_m: f64, settings: &str) -> Planet {
    let folder = tempfile::tempdir().unwrap();
    let at = |n: u32| DVec2::new(f64::from(n % 257) - 128.0, 128.0 - f64::from(n / 257)) / 32.0;
    let height_m = |n| (300.0 + depth_m * (from_floor(at(n)) * WALL_SLOPE).clamp(0.0, 1.0)) as f32;
    let bytes: Vec<_> = (0..257 * 257).flat_map(|n| height_m(n).to_le_bytes()).collect();
    std::fs::write(folder.path().join("gorge.r32"), bytes).unwrap();
    let text = format!(
        "version = 2\n[[elevation]]\nfile = 'gorge.r32'\nat = {CENTRE:?}\npixel_m = {}",
        depth_m / 32.0
    );
    let scene = Scene::from_text(&text, &folder.path().join("scene.toml")).unwrap();
    Planet::new(test_gpu(), &wall::with_settings(scene, settings)).unwrap()
}

fn centre() -> Place {
    Place::new(CENTRE[0], CENTRE[1]).unwrap()
}

#[test]
fn a_gorge_of_any_depth_overhangs_in_proportion_and_the_flats_beside_it_stay_put() {
    let others = [(4.0, "granite"), (11.0, "limestone"), (45.0, "basalt"), (1000.0, "sandstone")];
    for (depth_m, rock) in
        cases(2, [6.0, 20.0, 160.0].map(|m| (m, "auto")).into_iter().chain(others))
    {
        // The last two are about the tallest that their scales serve, and so need finer meshes.
        let cells = match depth_m {
            45.0 => 480.0,
            1000.0 => 800.0,
            _ => 240.0,
        };
        let [patch, base] = [1, 0].map(|strength| {
            let planet =
                gorge(depth_m, &format!("rock.type={rock} displacement.strength={strength}"));
            planet.patch(centre(), 5.0 * depth_m, 5.0 * depth_m / cells).unwrap()
        });
        let figures = MeshFigures::measure(&patch, &base);
        let relief = figures.rms_displacement_m / depth_m;
        println!("{depth_m} m: {figures:.2?}, relief {relief:.3}");
        assert!(figures.overhang_share >= 0.15, "{depth_m} m: {figures:?}");
        assert!(figures.folded_triangles == 0 && (0.005..0.15).contains(&relief), "{depth_m} m");

        let far = patch.positions().iter().zip(base.positions()).filter(|(_, at)| {
            from_floor((centre().axes().transpose() * **at).truncate() / depth_m)
                > 1.0 + 1.0 / WALL_SLOPE
        });
        let moves_m: Vec<_> = far.map(|(moved, at)| moved.distance(*at)).collect();
        assert!(moves_m.len() > 5000 && moves_m.iter().all(|&m| m < 0.02 * depth_m), "{depth_m} m");
    }
}

#[test]
fn a_vertical_finds_the_overhangs_of_a_low_wall() {
    let all = [(6.0, "surface-aligned"), (20.0, "surface-aligned"), (6.0, "vector")];
    for (depth_m, technique) in cases(1, all) {
        let planet = gorge(depth_m, &format!("displacement.technique={technique}"));
        let patch = planet.patch(centre(), 2.0 * depth_m, depth_m / 100.0).unwrap();
        let facets = patch.triangles().map(|corners| corners.map(|n| patch.positions()[n]));
        let roofs =
            facets.filter(|[a, b, c]| (b - a).cross(c - a).normalize().dot(a.normalize()) < -0.4);
        let roofs: Vec<_> = roofs.map(|[a, b, c]| (a + b + c) / 3.0).collect();
        let roofs: Vec<_> = roofs.iter().step_by(roofs.len() / 8).collect();
        let places: Vec<_> = roofs.iter().map(|&&at| Place::under(at)).collect();
        let is_found = |(at, hits_m): &(&&glam::DVec3, Vec<f64>)| {
            let is_it =
                |&m: &f64| (m + planet.scene().radius_m() - at.length()).abs() < 0.03 * depth_m;
            hits_m.len() >= 3 && hits_m.iter().any(is_it)
        };
        // The patch is coarser than what a query meets.
        let found = roofs.iter().zip(planet.crossings(&places).unwrap()).filter(is_found).count();
        assert!(found + 2 >= roofs.len(), "{depth_m} m, {technique}: {found} of {}", roofs.len());
    }
}

/// The method of the first table in `docs/techniques.md`.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn steep_patches_that_nobody_chose_overhang_and_never_fold() {
    for preset in ["earth", "canyon", "alpine"] {
        let scene = wall::with_settings(Scene::open(preset).unwrap(), "planet.seed=31");
        let planet = Planet::new(test_gpu(), &scene).unwrap();
        let measure = |place: Place| {
            let patch = planet.patch(place, 400.0, 1.0).unwrap();
            let figures = MeshFigures::measure(&patch, &patch);
            (figures.overhang_share, figures.folded_triangles)
        };
        let places = steep_places(&planet.terrain, 8, 400.0).unwrap();
        let (shares, folds): (Vec<_>, Vec<_>) = places.into_iter().map(measure).unzip();
        println!("{preset}: {shares:.2?} {folds:?}");
        assert!(shares.iter().sum::<f64>() > 8.0 * 0.15 && folds == [0; 8]);
    }
}

/// Each of these folds without one part of the guard.
#[test]
fn stones_rims_and_the_handover_between_guides_do_not_fold() {
    let hard = [
        ("a stone at the foot of a tall wall", "alpine", 103, 31.373_702_850_7, 120.096_716_089_3),
        ("paths that curve under a level rim", "earth", 105, -25.146_746_734_3, 153.031_759_063_7),
        ("two guides beside a slot", "earth", 105, -28.094_915_964_1, -89.929_974_133_5),
        ("a deep ledge in a bend", "canyon", 104, -20.719_852_581_5, 48.025_685_870_3),
        ("a tight bend in a great wall", "canyon", 9109, 27.232_798_456_7, -60.845_730_159_0),
        ("two guides on a fin", "canyon", 102, -19.271_847_972_5, 114.912_291_520_5),
    ];
    for (what, preset, seed, lat, lon) in crate::matrix::cases(1, hard) {
        let scene =
            wall::with_settings(Scene::open(preset).unwrap(), &format!("planet.seed={seed}"));
        let planet = Planet::new(test_gpu(), &scene).unwrap();
        let patch = planet.patch(Place::new(lat, lon).unwrap(), 400.0, 1.0).unwrap();
        let figures = MeshFigures::measure(&patch, &patch);
        assert!(
            figures.folded_triangles == 0 && figures.overhang_share > 0.1,
            "{what}: {figures:?}"
        );
    }
}

/// They are ground, which a saved scene keeps to a centimetre.
#[test]
fn stones_keep_clear_of_a_tall_wall_except_in_a_scene_without_small_walls() {
    let place = Place::new(31.373_702_850_7, 120.096_716_089_3).unwrap();
    let [kept, cleared] = [false, true].map(|small_walls| {
        let [stony, bare] = ["", "terrain.stones.density=0"].map(|stones| {
            let settings = format!("planet.seed=103 displacement.strength=0 displacement.small_walls={small_walls} {stones}");
            let scene = wall::with_settings(Scene::open("alpine").unwrap(), &settings);
            Planet::new(test_gpu(), &scene).unwrap().patch(place, 400.0, 1.0).unwrap()
        });
        let by_a_wall = |&index: &usize| stony.masks()[index] == 0.0 && stony.masks()[index - 1] > 0.0;
        let stone_m = |index: usize| stony.positions()[index].distance(bare.positions()[index]);
        (1..stony.masks().len()).filter(by_a_wall).map(stone_m).sum::<f64>()
    });
    assert!(kept > 10.0 && cleared < 0.5 * kept, "{kept} and {cleared}");
}
