//! The kinds of rock, as measured on meshes.

use crate::gpu::test_gpu;
use crate::matrix::cases;
use crate::meshing::figures::MeshFigures;
use crate::sphere::{ChunkId, Face};
use crate::terrain::{Detail, Grid, GridVertices, patch_grids};
use crate::{Patch, Place, Planet, Scene, wall};
use glam::{DVec2, DVec3};

fn median(mut all: Vec<f64>) -> f64 {
    all.sort_by(f64::total_cmp);
    all[all.len() / 2]
}

fn wall_patch(settings: &str) -> Patch {
    wall::planet(test_gpu(), settings).patch(wall::target(), 120.0, 0.4).unwrap()
}

/// The wall's vertices that move fully, column by column from its foot up. Each column is a fall line.
fn fall_lines(patch: &Patch) -> Vec<Vec<DVec3>> {
    let column = |x: usize| (0..patch.side()).map(move |y| y * patch.side() + x);
    let line = |x| {
        column(x).filter(|&at| patch.masks()[at] > 0.99).map(|at| patch.positions()[at]).collect()
    };
    (0..patch.side()).map(line).collect()
}

/// How far steep faces turn, in radians at the median: going along the wall, and going up it.
fn turning(patch: &Patch) -> DVec2 {
    let (side, at) = (patch.side(), patch.positions());
    let steep = (5 * side..at.len() - 5 * side)
        .filter(|&n| patch.masks()[n] > 0.99 && (5..side - 5).contains(&(n % side)));
    let turn = |n: usize, step: usize| (at[n] - at[n - step]).angle_between(at[n + step] - at[n]);
    let turns: Vec<_> = steep.map(|n| DVec2::new(turn(n, 3), turn(n, side))).collect();
    DVec2::from([0, 1].map(|axis| median(turns.iter().map(|turn| turn[axis]).collect())))
}

/// For each fall line, the altitude of every place where it starts to lean out by over 1.5 m.
fn roofs_m(patch: &Patch) -> Vec<Vec<f64>> {
    let south = -wall::target().axes().y_axis;
    let roofs = |line: Vec<DVec3>| {
        let leaning = line.chunk_by(|below, above| (*above - *below).dot(south) > 0.2);
        leaning
            .filter(|run| (run[run.len() - 1] - run[0]).dot(south) > 1.5)
            .map(|run| run[0].length())
            .collect()
    };
    fall_lines(patch).into_iter().map(roofs).collect()
}

#[test]
fn each_rock_overhangs_without_a_fold_and_has_its_own_grain() {
    // Columns and flutes turn a face along the wall, and beds turn it on the way up.
    let all = [
        ("basalt", 3.5..9.0),
        ("sandstone", 0.0..1.5),
        ("limestone", 2.0..3.5),
        ("granite", 1.4..2.4),
        ("breccia", 0.7..1.6),
    ];
    for (rock, grain) in cases(1, all) {
        let patch = wall_patch(&format!("rock.type={rock}"));
        let (figures, turns) = (MeshFigures::measure(&patch, &patch), turning(&patch));
        println!("{rock}: {figures:.2?} {turns:.2}");
        assert!(
            figures.overhang_share > 0.1 && figures.folded_triangles == 0,
            "{rock}: {figures:?}"
        );
        assert!(grain.contains(&(turns.x / turns.y)), "{rock}: {turns}");
    }
}

#[test]
fn a_rocks_settings_do_what_they_say() {
    let plain = "rock.sandstone.weathering=0 displacement.surface_aligned.octaves=1";
    let patch = |own: &str| wall_patch(&format!("{plain} rock.sandstone.{own}"));
    let count = |own| roofs_m(&patch(own)).concat().len() as f64;
    let [thick, thin, flush] = ["bed_thickness=0.8", "bed_thickness=0.4", "undercut=0"].map(count);
    assert!(
        thick > 300.0 && (1.5..2.7).contains(&(thin / thick)) && flush < 0.2 * thick,
        "{thick} {thin} {flush}"
    );

    // The highest roof's change in altitude from one fall line to the next, which is 0.4 m away.
    let dip_deg = |own| {
        let tops_m: Vec<_> = roofs_m(&patch(own)).iter().map(|line| line.last().copied()).collect();
        let rises = tops_m
            .windows(51)
            .filter_map(|ends| Some((ends[50]? - ends[0]?).abs() / 20.0))
            .collect();
        median(rises).atan().to_degrees()
    };
    let [level, tilted] = ["dip_deg=0", "dip_deg=30"].map(dip_deg);
    assert!(level < 4.0 && tilted > 8.0, "{level} {tilted}");

    let [narrow, wide] = ["block_size=0.25", "block_size=2"].map(|own| turning(&patch(own)).x);
    assert!(narrow > 2.0 * wide, "{narrow} {wide}");
}

#[test]
fn weathering_gives_a_face_relief_at_arms_length_and_the_sea_a_notch() {
    let close = |weathering: u32| {
        let planet = wall::planet(test_gpu(), &format!("rock.sandstone.weathering={weathering}"));
        planet.patch(wall::target(), 2.0, 0.01).unwrap()
    };
    let [fresh, worn] = [0, 1].map(|weathering| turning(&close(weathering)).length());
    assert!(worn > 1.25 * fresh, "{fresh} {worn}");

    // The wall is sunk so that the sea stands half way up it.
    let folder = tempfile::tempdir().unwrap();
    wall::copy_to(folder.path());
    let shader = std::fs::read_to_string(folder.path().join("wall.wgsl")).unwrap();
    std::fs::write(
        folder.path().join("wall.wgsl"),
        shader.replace("return 100.0", "return -140.0"),
    )
    .unwrap();
    let [fresh, worn] = [0, 1].map(|weathering| {
        let scene = Scene::open(folder.path().join("scene.toml")).unwrap();
        let scene = wall::with_settings(scene, &format!("rock.sandstone.weathering={weathering}"));
        Planet::new(test_gpu(), &scene).unwrap().patch(wall::target(), 80.0, 0.4).unwrap()
    });
    let base = |n: usize| fresh.positions()[n].distance(worn.positions()[n]);
    let cut: Vec<_> = (0..fresh.positions().len()).filter(|&n| base(n) > 3.0).collect();
    assert!(cut.len() > fresh.side(), "{}", cut.len());
    let altitude_m = |n: usize| worn.positions()[n].length() - 6_371_000.0;
    assert!(cut.iter().all(|&n| altitude_m(n).abs() < 12.0));
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_river_cuts_a_notch_in_the_wall_beside_it() {
    let [base, fresh, worn] = [(0, 0), (1, 0), (1, 1)].map(|(strength, weathering)| {
        let settings = format!(
            "planet.seed=8205 displacement.strength={strength} rock.granite.weathering={weathering}"
        );
        let scene = wall::with_settings(Scene::open("alpine").unwrap(), &settings);
        let gorge = Place::new(27.428_658, 73.141_493).unwrap();
        Planet::new(test_gpu(), &scene).unwrap().patch(gorge, 200.0, 1.0).unwrap()
    });

    let (all, at) = (|| 0..fresh.positions().len(), base.positions());
    let wet = all().filter(|&n| fresh.water_depths_m()[n] > 0.0);
    let river_m =
        median(wet.map(|n| at[n].length() + f64::from(fresh.water_depths_m()[n])).collect());
    let [low_m, high_m] = [1.0..5.0, 12.0..20.0].map(|over_m| {
        let wall = all()
            .filter(|&n| fresh.masks()[n] > 0.9 && over_m.contains(&(at[n].length() - river_m)));
        median(wall.map(|n| fresh.positions()[n].distance(worn.positions()[n])).collect())
    });
    assert!(low_m > 1.5 * high_m && low_m > 3.0, "{low_m} {high_m}");
}

/// Each land vertex of the six coarsest chunks, and the place of its rock among the types.
fn rocks_on_land(planet: &Planet) -> Vec<(DVec3, f64)> {
    let grids = Face::ALL.map(|face| Grid::of_chunk(planet.surface(), ChunkId::root(face)));
    let mut all = Vec::new();
    let each = |_, grid: GridVertices| {
        let vertices = (0..33 * 33).map(|n| (n % 33, n / 33));
        all.extend(vertices.map(|at| (grid.position(at), grid.rock(at))));
    };
    planet.terrain.generate_grids(&grids, Detail::Spacing, each).unwrap();
    all.retain(|(position, _)| position.length() > planet.surface().radius_m);
    all
}

#[test]
fn auto_lays_out_four_rocks_and_the_presets_have_their_own() {
    let least_shares = [
        ("earth", [0.08, 0.04, 0.04, 0.2, 0.0]),
        ("alpine", [0.0, 0.0, 0.0, 1.0, 0.0]),
        ("canyon", [0.4, 0.0, 0.0, 0.0, 0.0]),
        ("moon", [0.0, 0.0, 0.0, 0.0, 1.0]),
    ];
    for (preset, least) in cases(1, least_shares) {
        let rocks = rocks_on_land(&Planet::new(test_gpu(), &Scene::open(preset).unwrap()).unwrap());
        let share = |kind: usize| {
            rocks.iter().filter(|(_, rock)| rock.round() as usize == kind).count() as f64
                / rocks.len() as f64
        };
        let shares = [0, 1, 2, 3, 4].map(share);
        println!("{preset}: {shares:.2?}");
        assert!(
            (0..5).all(|kind| shares[kind] >= least[kind])
                && (preset == "moon" || shares[4] == 0.0),
            "{preset}: {shares:?}"
        );
    }
}

/// A place that is as much one rock as the next, by bisection between two on land that are whole.
fn contact(planet: &Planet) -> (Place, usize) {
    let rock_at = |at: DVec3| {
        let (grids, mut rock) = (patch_grids(planet.surface(), Place::under(at), 1, 2.0), 0.0);
        let each = |_, grid: GridVertices| rock = grid.rock((0, 0));
        planet.terrain.generate_grids(&grids, Detail::Spacing, each).unwrap();
        rock
    };
    let land = rocks_on_land(planet);
    let is_crossed = |pair: &&[(DVec3, f64)]| {
        pair[0].0.distance(pair[1].0) < 4e5 && rock_at(pair[1].0) - rock_at(pair[0].0) >= 1.0
    };
    let pair = land.windows(2).filter(|pair| pair[1].1 > pair[0].1).find(is_crossed).unwrap();
    let (mut ends, first) = ([pair[0].0, pair[1].0], rock_at(pair[0].0).ceil());
    while ends[0].distance(ends[1]) > 4.0 {
        let middle = ends[0].midpoint(ends[1]);
        ends[usize::from(rock_at(middle) > first + 0.5)] = middle;
    }
    (Place::under(ends[0]), first as usize)
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_wall_goes_from_one_rock_to_the_next_with_no_seam() {
    let folder = tempfile::tempdir().unwrap();
    let planet = |mesa_at: Place, rock: &str| {
        wall::copy_to(folder.path());
        let path = folder.path().join("wall.wgsl");
        let at = format!("{:.6}, {:.6}", mesa_at.lat_deg(), mesa_at.lon_deg());
        let shader = std::fs::read_to_string(&path).unwrap().replace("20.0, 30.0", &at);
        std::fs::write(path, shader).unwrap();
        let scene = Scene::open(folder.path().join("scene.toml")).unwrap();
        let settings =
            format!("terrain.drainage.enabled=true materials.moisture=0 rock.type={rock}");
        Planet::new(test_gpu(), &wall::with_settings(scene, &settings)).unwrap()
    };
    let (place, first) = contact(&planet(wall::target(), "auto"));
    let kinds = ["sandstone", "limestone", "basalt", "granite"];
    let [both, one, other] = ["auto", kinds[first], kinds[first + 1]]
        .map(|rock| planet(place, rock).patch(place, 680.0, 2.0).unwrap());
    assert_eq!(MeshFigures::measure(&both, &both).folded_triangles, 0);

    // How far each vertex is from the first rock's toward the other's, where those differ.
    let share = |n: usize| {
        let [at, from, to] = [&both, &one, &other].map(|patch| patch.positions()[n]);
        (from.distance(to) > 3.0).then(|| (at - from).dot(to - from) / from.distance_squared(to))
    };
    let shares: Vec<_> = (0..both.positions().len()).map(share).collect();
    let count = |range: std::ops::Range<f64>| {
        shares.iter().flatten().filter(|share| range.contains(share)).count()
    };
    let counts = [-0.02..0.02, 0.2..0.8, 0.98..1.02].map(count);
    let steps = shares.windows(2).filter_map(|pair| Some((pair[1]? - pair[0]?).abs()));
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
    assert!(steps.fold(0.0, f64::max) < 0.05);
}
