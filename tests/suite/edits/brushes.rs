use super::*;

fn bell(share: f64) -> f64 {
    (1.0 - share * share).max(0.0).powi(2)
}

#[test]
fn dabs_finer_than_the_lattice_raise_and_push_by_their_formula_at_any_spacing() {
    let chart = Chart(place(12.0, 45.0));
    let (raised, pushed) =
        ([[-1.0, 0.0], [-0.5, 0.25]], [DVec3::new(1.0, 0.0, 0.2), DVec3::new(1.2, 0.0, 0.3)]);
    let dabs =
        pushed.map(|at| format!("[{}, {}, 90, 30]", chart.numbers([at.x, at.y]), at.z)).join(", ");
    let edits = format!(
        "[[stroke]]\nradius_m = 2\namount = 0.8\ndabs = {}\n[[stroke]]\nbrush = 'push'\nradius_m = 1.5\namount = 1\ndabs = [{dabs}]",
        chart.path(&raised)
    );
    let (planet, normal) =
        (edited(flat("displacement.strength=0"), &edits), DVec3::new(0.75_f64.sqrt(), 0.0, 0.5));
    for spacing_m in [0.25, 1.0] {
        for (base, at) in chart.vertices(&planet.patch(chart.0, 8.0, spacing_m).unwrap(), spacing_m)
        {
            let rise_m = raised
                .iter()
                .map(|&dab| 0.8 * 2.0 / 8.0 * bell(base.distance(dab.into()) / 2.0))
                .sum();
            let push =
                |at: DVec3, dab: &DVec3| at + normal * 1.5 / 8.0 * bell(at.distance(*dab) / 1.5);
            let expected = pushed.iter().fold(base.extend(rise_m), push);
            assert!(at.distance(expected) < 2e-3, "{at} for {expected}");
        }
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn pushing_a_plain_wall_again_and_again_sculpts_an_overhang_that_queries_meet_and_that_does_not_fold()
 {
    let (chart, plain) = (Chart(wall::target()), wall::scene("displacement.strength=0"));
    let south = overhang::Ray {
        origin: chart.place([0.0, -100.0]).up() * (EARTH_RADIUS_M + 260.0),
        direction: chart.0.axes().y_axis,
    };
    let face =
        chart.of(edited(plain.clone(), "").cast_rays(&[south]).unwrap()[0].unwrap().position);
    let dabs =
        Vec::from_iter((0..16).map(|step| {
            format!("[{}, 260, 180, 0]", chart.numbers([0.0, face.y - f64::from(step)]))
        }));
    let planet = edited(
        plain,
        &format!(
            "[[stroke]]\nbrush = 'push'\nradius_m = 8\namount = 1\ndabs = [{}]",
            dabs.join(", ")
        ),
    );
    let tip = chart.of(planet.cast_rays(&[south]).unwrap()[0].unwrap().position);
    assert!((face.y - tip.y - 16.0).abs() < 0.05, "{face} {tip}");
    let hits_m = &chart.heights_m(&planet, &[[0.0, face.y - 13.0]])[0];
    assert!(
        hits_m.len() == 3 && hits_m[0] > 260.0 && (250.0..260.0).contains(&hits_m[1]),
        "{hits_m:?}"
    );
    let around = Chart(chart.place([0.0, face.y]));
    assert_eq!(folds(around, &planet.patch(around.0, 24.0, 0.125).unwrap()), 0);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn smoothing_evens_out_ground_and_walls_and_painted_strength_keeps_to_its_height() {
    let chart = Chart::ordinary();
    let bumps =
        format!("[[stroke]]\nradius_m = 2\namount = 1\ndabs = {}\n", chart.path(&[[0.0; 2]; 4]));
    let stroke = |brush: &str, radius_m: f64, dab: &str| {
        format!(
            "[[stroke]]\nbrush = '{brush}'\nradius_m = {radius_m}\namount = 1\ndabs = [{}]\n",
            [dab; 8].join(", ")
        )
    };
    let level = format!("[{}, 0.2, 0, 90]", chart.numbers([0.0; 2]));
    let top_m = |edits: &str| {
        chart.heights_m(&edited(flat("displacement.strength=0"), edits), &[[0.0; 2]])[0][0]
    };
    assert!((top_m(&bumps) - 1.0).abs() < 0.01);
    for brush in ["smooth", "flatten"] {
        assert!(
            (top_m(&(bumps.clone() + &stroke(brush, 10.0, &level))) - 0.2).abs() < 0.01,
            "{brush}"
        );
    }

    let chart = Chart(wall::target());
    let vertices = |planet: Planet| chart.vertices(&planet.patch(chart.0, 64.0, 0.5).unwrap(), 0.5);
    let [plain, rough] = ["displacement.strength=0", ""].map(|settings| vertices(wall(settings)));
    let middle = plain
        .iter()
        .map(|vertex| vertex.1)
        .min_by_key(|at| (at.x.abs() + (at.z - 250.0).abs()) as u32)
        .unwrap();
    let dab = format!("[{}, {}, 180, 10]", chart.numbers([middle.x, middle.y]), middle.z);
    let [painted, smoothed] = [("strength", 20.0), ("smooth", 60.0)]
        .map(|(brush, m)| vertices(edited(wall::scene(""), &stroke(brush, m, &dab))));
    let normal = DVec3::new(0.0, -10_f64.to_radians().cos(), 10_f64.to_radians().sin());
    let near =
        Vec::from_iter((0..plain.len()).filter(|&index| plain[index].1.distance(middle) < 7.0));
    let relief_m = |all: &[(DVec2, DVec3)]| {
        near.iter().map(|&index| (all[index].1 - middle).dot(normal).abs()).sum::<f64>()
    };
    assert!(near.len() > 20 && relief_m(&smoothed) < 0.2 * relief_m(&rough));
    assert!(near.iter().all(|&index| painted[index].1.distance(plain[index].1) < 0.01));
    let far_over =
        Vec::from_iter((0..plain.len()).filter(|&index| plain[index].1.z > middle.z + 35.0));
    assert!(far_over.len() > 100 && far_over.iter().all(|&index| painted[index] == rough[index]));
}

/// More than a workgroup has bits for, and more on one spot than a thread gathers at once.
#[test]
fn thousands_of_strokes_act_in_their_order_on_a_fine_mesh_and_a_coarse_one() {
    let chart = Chart::ordinary();
    let strokes = Vec::from_iter((0..2500).map(|index| {
        let at =
            DVec2::from_angle(2.4 * f64::from(index)) * 9.0 * f64::from(index * 7 % 2500).sqrt();
        (at, (index % 5 == 0).then_some(f64::from(index % 13)))
    }));
    let entry = |&(at, level_m): &(DVec2, Option<f64>)| {
        let brush = if level_m.is_some() { "flatten" } else { "raise" };
        let dab = format!("{}, {}, 0, 90", chart.numbers(at.into()), level_m.unwrap_or(0.0));
        format!("[[stroke]]\nbrush = '{brush}'\nradius_m = 64\namount = 0.25\ndabs = [[{dab}]]\n")
    };
    let planet =
        edited(flat("displacement.strength=0"), &String::from_iter(strokes.iter().map(entry)));
    for spacing_m in [1.0, 32.0] {
        let patch = planet.patch(chart.0, 32.0 * spacing_m, spacing_m).unwrap();
        for (base, at) in chart.vertices(&patch, spacing_m) {
            let expected_m = strokes.iter().fold(0.0, |height_m, &(dab, level_m)| {
                let out = base.distance(dab) / 64.0;
                let inward = ((1.0 - out) / 0.6).clamp(0.0, 1.0);
                let flattened = 0.25 * inward * inward * (3.0 - 2.0 * inward);
                height_m
                    + level_m.map_or(2.0 * bell(out), |level_m| flattened * (level_m - height_m))
            });
            assert!((at.z - expected_m).abs() < 0.01, "{base}: {} for {expected_m}", at.z);
        }
    }
}
