//! Where plants stand, as `export --instances` lists them.

use super::*;

fn altitude_m(instance: &Instance) -> f64 {
    instance.position.length() - EARTH_RADIUS_M
}

fn places(instances: &[&Instance]) -> Vec<Place> {
    instances.iter().map(|one| Place::under(one.position)).collect()
}

#[test]
fn plants_stand_on_the_highest_rock_of_their_vertical_on_ledges_too() {
    let settings = format!("{WOODED} boulders.enabled=true displacement.small_walls=true");
    let (extent_m, count) = if is_wide() { (300.0, 100) } else { (180.0, 6) };
    let all = instances(&wall_files(), wall::target(), extent_m, &settings);
    // The wall runs from 160 to 325 m. Those by its foot could be under its roofs.
    let on_wall = all.iter().filter(|one| (170.0..315.0).contains(&altitude_m(one)));
    let by_foot = all.iter().filter(|one| (152.0..170.0).contains(&altitude_m(one)));
    let picked = Vec::from_iter(on_wall.clone().take(count).chain(by_foot.take(count)));
    assert!(on_wall.count() >= 2 && picked.len() > count / 2, "{}", picked.len());
    for (one, hits_m) in picked.iter().zip(wall(&settings).crossings(&places(&picked)).unwrap()) {
        let stands = hits_m.iter().any(|m| (m - altitude_m(one)).abs() < 0.05);
        assert!(
            stands && hits_m[0] < altitude_m(one) + 1.0,
            "{one:?} at {}: {hits_m:?}",
            altitude_m(one)
        );
    }
}

#[test]
fn a_forest_goes_on_over_a_corner_of_the_cube_and_areas_that_overlap_agree() {
    let (files, corner) = (wall_files(), awkward_places()[0]);
    let settings = format!("{WOODED} plants.shrubs=0 materials.snow_line_m=20000");
    let all = instances(&files, corner, 200.0, &settings);
    // Sites are 2 to 4 m apart, so a gap in the lattice would leave a square bare, and a fold would crowd it.
    let mut squares = [0; 25];
    for local in all.iter().map(|one| corner.axes().transpose() * one.position) {
        let [x, y] = [local.x, local.y].map(|m| ((m + 100.0) / 40.01) as usize);
        squares[5 * y + x] += 1;
    }
    let mean = all.len() / 25;
    assert!(mean > 25 && squares.iter().all(|&n| n > mean / 2 && n < mean * 3 / 2), "{squares:?}");

    let part = instances(
        &files,
        Place::under(all[all.len() / 2].position.lerp(corner.up() * EARTH_RADIUS_M, 0.6)),
        60.0,
        &settings,
    );
    let is_listed = |one: &Instance| {
        all.iter().any(|other| {
            other.position.distance(one.position) < 0.005
                && (&other.kind, other.scale) == (&one.kind, one.scale)
        })
    };
    assert!(part.len() > 30 && part.iter().all(is_listed));
}

#[test]
fn kinds_follow_the_climate_and_nothing_grows_in_water_over_the_tree_line_or_on_protected_ground() {
    let files = wall_files();
    let share = |settings: &str, kinds: &[&str]| {
        let all = instances(&files, plain(), 100.0, &format!("plants.enabled=true {settings}"));
        (
            all.iter().filter(|one| kinds.contains(&&*one.kind) && one.height_m > 0.0).count(),
            all.len(),
        )
    };
    let trees = ["conifer", "pine", "broadleaf", "birch", "dead-tree"];
    let (warm, cold) = (
        format!("{WOODED} plants.shrubs=0"),
        format!("{WOODED} plants.shrubs=0 materials.snow_line_m=1900"),
    );
    let is_mostly = |(some, all): (usize, usize)| all > 20 && some * 10 > all * 8;
    assert!(is_mostly(share(&warm, &["broadleaf", "birch"])));
    assert!(is_mostly(share(&cold, &["conifer", "pine"])));
    assert!(is_mostly(share("materials.moisture=-0.3", &["dry-shrub"])));
    assert_eq!(share(&format!("{WOODED} materials.snow_line_m=600"), &trees).0, 0);

    // A beach that climbs eastward out of the sea, with a painted pad in its south-east quarter.
    files.write("wall.wgsl", "fn height(at: Point) -> f32 { return clamp(0.2 * metres_from(at, 20.02, 30.0).x, -30.0, 30.0); }");
    let pad = |x: u32, y: u32| image::Luma([if x >= 50 && y >= 50 { 255_u8 } else { 0 }]);
    image::GrayImage::from_fn(100, 100, pad).save(files.path("pad.png")).unwrap();
    let all = instances(
        &files,
        plain(),
        100.0,
        &format!("{WOODED} protect.file=pad.png protect.at=[20.02,30] protect.width_m=110"),
    );
    let is_clear = |one: &Instance| {
        altitude_m(one) > 0.1 && (plain().axes().transpose() * one.position).y > -1.0
    };
    assert!(all.len() > 50 && all.iter().all(is_clear));
}

#[test]
fn a_list_that_cannot_be_written_is_refused_before_any_mesh_is() {
    let files = wall_files();
    for (arguments, status, expected) in [
        ("--instances trees.csv", 2, ".json"),
        ("--instances trees.json --extent 20000 --spacing 50", 2, "up to 8192 m"),
        ("--instances mesh_height.json --cliffs-only", 1, "the heightmap's notes"),
    ] {
        refuse(
            files.0.path(),
            &format!("export scene.toml -o mesh.glb {arguments}"),
            status,
            expected,
        );
    }
    assert!(!files.path("mesh.glb").exists());
}
