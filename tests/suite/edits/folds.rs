//! Edits that move a tall, overhanging wall by tens of metres.

use super::*;
use overhang::glam::UVec2;

/// Evenly spread shares, by the additive recurrence on square roots of primes.
fn shares(case: usize) -> [f64; 4] {
    [2.0, 3.0, 5.0, 7.0].map(|prime: f64| (prime.sqrt() * (case + 1) as f64).fract())
}

fn edit_on_the_wall(chart: Chart, case: usize) -> String {
    let [east, north, turn, size] = shares(case);
    let middle = DVec2::new(60.0 * east - 30.0, 50.0 * north - 25.0);
    let (radius_m, level_m) = (3.0 * 7_f64.powf(size), (242.0 + 3.75 * middle.y).min(325.0));
    let along = |count: u32, step_m: f64| {
        let step = DVec2::from_angle(std::f64::consts::TAU * turn) * step_m;
        Vec::from_iter(
            (0..count)
                .map(|n| (middle + step * (f64::from(n) - f64::from(count) / 2.0)).to_array()),
        )
    };
    let stroke = |brush: &str, count, step_m| {
        let dab = |at| format!("[{}, {level_m}, 180, 90]", chart.numbers(at));
        let dabs = Vec::from_iter(along(count, step_m).into_iter().map(dab)).join(", ");
        format!(
            "[[stroke]]\nbrush = '{brush}'\nradius_m = {radius_m}\namount = 1\ndabs = [{dabs}]\n"
        )
    };
    let disc = format!(
        "[[region]]\nat = [{}]\nradius_m = {}\nfeather_m = 0\n",
        chart.numbers(middle.into()),
        1.5 * radius_m
    );
    match case % 6 {
        0 | 1 => stroke("flatten", 20, radius_m / 4.0),
        2 => stroke(["raise", "lower"][case / 6 % 2], 40, radius_m / 16.0),
        3 => format!("[[road]]\npath = {}", chart.path(&along(3, 70.0))),
        4 => disc + ["raise_m = 30", "raise_m = -30", "flatten = 1"][case / 6 % 3],
        _ => format!(
            "{}strength = 1\n{}",
            disc.replace("feather_m = 0", "feather_m = 90"),
            stroke("flatten", 12, radius_m / 4.0)
        ),
    }
}

/// The cases that fold the wall of a scene, each with its count of crossings.
fn folded(scene: &Scene, edits: impl Iterator<Item = (usize, String)>) -> Vec<(usize, usize)> {
    let (chart, mut planet) = (Chart(wall::target()), planet(""));
    let count = |(case, edit): (usize, String)| {
        let mut scene = scene.clone();
        scene.add_edits(&edit).unwrap();
        planet.set_scene(&scene).unwrap();
        (case, folds(chart, &planet.patch(chart.0, 192.0, 0.75).unwrap()))
    };
    edits.map(count).filter(|(_, folds)| *folds > 0).collect()
}

fn cases(range: std::ops::Range<usize>) -> impl Iterator<Item = (usize, String)> {
    range.map(|case| (case, edit_on_the_wall(Chart(wall::target()), case)))
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn slots_buttresses_and_roads_in_any_direction_fold_nothing() {
    assert_eq!(folded(&wall::scene("displacement.small_walls=true"), cases(0..24)), []);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn they_fold_nothing_on_a_wall_in_a_users_file() {
    let (files, chart) = (crate::own_terrain::Files::new(), Chart(wall::target()));
    // A wall that faces south as the analytic one does, with bays and buttresses of other sizes.
    files.floats("wall.r32", [257; 2], |column, row| {
        let (east_m, north_m) = (2.0 * (column - 128.0), 2.0 * (128.0 - row));
        let inside_m = north_m + 22.0 + 9.0 * (east_m / 31.0).sin();
        100.0
            + 60.0 * (1.0 + inside_m / 115.0).clamp(0.0, 1.0)
            + 165.0 * (inside_m / 44.0).clamp(0.0, 1.0)
    });
    let mut scene = flat("");
    scene.add_elevation(files.path("wall.r32"));
    let place = chart.numbers([0.0; 2]).replace(' ', "");
    let settings = format!("elevation.width_m=512 elevation.scale_m=1 elevation.at={place}");
    assert_eq!(folded(&wall::with_settings(scene, &settings), cases(24..30)), []);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_mask_with_a_hard_edge_folds_nothing() {
    let (folder, chart) = (tempfile::tempdir().unwrap(), Chart(wall::target()));
    let mask = |(case, change): (usize, &str)| {
        let (file, [east, north, ..]) = (folder.path().join(format!("{case}.png")), shares(case));
        let middle = DVec2::new(44.0 + 40.0 * east, 44.0 + 40.0 * north);
        // Some are white up to their edges, and some have grey stripes.
        let is_painted = |x, y| case % 5 == 4 || middle.distance(UVec2::new(x, y).into()) < 20.0;
        let grey = |x| if case % 4 == 1 && x % 32 < 16 { 127 } else { 255 };
        let paint = |x, y| overhang::image::Luma([grey(x) * u8::from(is_painted(x, y))]);
        overhang::image::GrayImage::from_fn(129, 129, paint).save(&file).unwrap();
        let at = chart.numbers([0.0; 2]);
        (
            case,
            format!(
                "[[region]]\nmask = {file:?}\nat = [{at}]\nwidth_m = 128\nfeather_m = 0\n{change}"
            ),
        )
    };
    let masks = ["raise_m = 30", "raise_m = -30", "flatten = 1"]
        .into_iter()
        .cycle()
        .take(6)
        .enumerate()
        .map(mask);
    assert_eq!(folded(&wall::scene("displacement.small_walls=true"), masks), []);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_narrow_region_has_its_full_height_and_folds_nothing() {
    let (chart, mut planet) = (Chart::ordinary(), planet(""));
    let disc = |radius_m: f64| format!("at = [{}]\nradius_m = {radius_m}", chart.numbers([0.0; 2]));
    let corners = [[-4.0, -30.0], [4.0, -30.0], [4.0, 30.0], [-4.0, 30.0]];
    let clockwise = Vec::from_iter(corners.into_iter().rev());
    let [strip, turned] =
        [&corners[..], &clockwise].map(|all| format!("outline = {}", chart.path(all)));
    for (shape, raise_m) in [
        (disc(2.0), 40.0),
        (disc(6.0), 120.0),
        (disc(5.0), -60.0),
        (disc(14.0), 70.0),
        (disc(14.0), 100.0),
        (strip, 70.0),
        (turned, -50.0),
    ] {
        let mut scene = flat("terrain.detail=0");
        scene
            .add_edits(&format!("[[region]]\n{shape}\nfeather_m = 0\nraise_m = {raise_m}"))
            .unwrap();
        planet.set_scene(&scene).unwrap();
        let patch = planet.patch(chart.0, 96.0, 0.375).unwrap();
        let middle_m = chart.of(patch.positions()[patch.positions().len() / 2]).z;
        assert!((middle_m / raise_m - 1.0).abs() < 0.05, "{shape}: {middle_m}");
        assert_eq!(folds(chart, &patch), 0, "{shape}");
    }
}
