//! Edits that move a tall, overhanging wall by tens of metres.

use super::*;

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

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn slots_buttresses_and_roads_in_any_direction_fold_nothing() {
    let (chart, mut planet) = (Chart(wall::target()), planet(""));
    let count = |case: usize| {
        let mut scene = wall::scene("displacement.small_walls=true");
        scene.add_edits(&edit_on_the_wall(chart, case)).unwrap();
        planet.set_scene(&scene).unwrap();
        (case, folds(chart, &planet.patch(chart.0, 192.0, 0.75).unwrap()))
    };
    assert_eq!(Vec::from_iter((0..24).map(count).filter(|(_, folds)| *folds > 0)), []);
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
