//! The shape of the surface, from patches.

use crate::reference::Reference;
use crate::support::*;
use overhang::glam::DVec3;
use overhang::{NamedView, Patch, Place, Technique};

/// Each triangle's area, and the cosine of its slope.
fn facets(patch: &Patch) -> impl Iterator<Item = (f64, f64)> {
    patch.triangles().map(|corners| {
        let [a, b, c] = corners.map(|index| patch.positions()[index]);
        let area = (b - a).cross(c - a);
        (area.length() / 2.0, area.normalize().dot(a.normalize()))
    })
}

fn overhanging_m2(patch: &Patch) -> f64 {
    facets(patch).filter(|&(_, level)| level < 0.0).map(|(area, _)| area).sum()
}

fn wall_patch(settings: &str) -> Patch {
    wall(settings).patch(wall::target(), 400.0, 2.0).unwrap()
}

#[test]
fn a_fractal_surface_under_each_formula_is_within_5_mm_of_an_f64_reference() {
    let mut planet = planet("");
    let worlds = [
        (EARTH_RADIUS_M, 1, 5000.0, 24_000.0),
        (EARTH_RADIUS_M, 77, 700.0, 3000.0),
        (1e8, 3, 900.0, 5000.0),
    ];
    for (&technique, guard) in
        Technique::ALL.iter().flat_map(|technique| [(technique, false), (technique, true)])
    {
        let (mut worst_m, mut farthest_m) = (0_f64, 0_f64);
        for (radius_m, seed, hill_height_m, hill_wavelength_m) in cases(1, worlds) {
            let reference =
                Reference { radius_m, seed, hill_height_m, hill_wavelength_m, technique, guard };
            planet.set_scene(&scene(&reference.settings())).unwrap();
            // Exactly at each awkward place, and then through the blend between faces beside it.
            for (centre, step) in awkward_places()
                .into_iter()
                .flat_map(|place| cases(3, [0, 2, 5, 1, 3, 4, 6, 7]).map(move |n| (place, n)))
            {
                let aside_m = DVec3::new(31.0, -17.0, 9.0) * f64::from(step);
                let at = Place::under(centre.up() * radius_m + aside_m);
                let (base, expected) = reference.base_and_surface(at.up());
                worst_m = worst_m
                    .max(planet.patch(at, 0.04, 0.02).unwrap().positions()[4].distance(expected));
                farthest_m = farthest_m.max(base.distance(expected));
            }
        }
        println!("{technique}, guard {guard}: {:.2} mm", worst_m * 1e3);
        assert!(
            worst_m < 0.005 && farthest_m > 5.0,
            "{technique}, guard {guard}: {worst_m} m of {farthest_m} m"
        );
    }
}

#[test]
fn the_base_has_walls_over_100_m_high_and_steeper_than_65_degrees() {
    let planet = planet("displacement.strength=0");
    let base = planet.patch(planet.view_target(NamedView::Cliff).unwrap(), 400.0, 2.0).unwrap();
    let steep = base
        .triangles()
        .zip(facets(&base))
        .filter(|(_, (_, level))| *level < 65_f64.to_radians().cos());
    // A row or column of the patch that stays that steep while it climbs 100 m.
    let mut is_steep = vec![false; base.positions().len()];
    steep.for_each(|(corners, _)| is_steep[corners[0]] = true);
    let climb_m = |start: usize, stride: usize| {
        let run = (start..is_steep.len()).step_by(stride).take_while(|&index| is_steep[index]);
        (base.positions()[run.last().unwrap_or(start)].length() - base.positions()[start].length())
            .abs()
    };
    assert!(
        (0..is_steep.len()).any(|start| climb_m(start, 1).max(climb_m(start, base.side())) > 100.0)
    );
    assert_eq!(overhanging_m2(&base), 0.0);
}

#[test]
fn the_horizontal_techniques_overhang_and_vertical_cannot() {
    for extra in cases(
        2,
        [
            "",
            "displacement.fold_guard=false",
            "displacement.vector_source=noise displacement.projection=biplanar",
        ],
    ) {
        for &technique in Technique::ALL {
            let area_m2 =
                overhanging_m2(&wall_patch(&format!("displacement.technique={technique} {extra}")));
            assert!(
                if technique == Technique::Vertical { area_m2 == 0.0 } else { area_m2 > 10_000.0 },
                "{technique} {extra}: {area_m2}"
            );
        }
    }
}

#[test]
fn by_default_all_techniques_move_a_wall_about_as_far() {
    let patch = |settings: &str| wall(settings).patch(wall::target(), 200.0, 2.0).unwrap();
    let base = patch("displacement.strength=0");
    // One wall holds only a few of the largest ledges.
    let squares_m2 = |technique: &Technique, seed: u32| {
        let moved = patch(&format!("displacement.technique={technique} planet.seed={seed}"));
        moved
            .positions()
            .iter()
            .zip(base.positions())
            .map(|(a, b)| a.distance_squared(*b))
            .sum::<f64>()
    };
    let rms = |technique| (1..=8).map(|seed| squares_m2(technique, seed)).sum::<f64>().sqrt();
    let all: Vec<_> = Technique::ALL.iter().map(rms).collect();
    assert!(all.iter().all(|own| (all[3] / own - 1.0).abs() < 0.3), "{all:?}");
}

#[test]
fn stretched_uvs_smear_displacement_down_a_wall_so_it_hardly_overhangs() {
    for technique in cases(1, [Technique::SurfaceAligned, Technique::Vector]) {
        let [projected, stretched] = ["triplanar", "uv"].map(|projection| {
            let settings =
                format!("displacement.technique={technique} displacement.projection={projection}");
            overhanging_m2(&wall_patch(&settings))
        });
        assert!(stretched < projected / 2.0, "{technique}: {stretched} and {projected}");
    }
}

#[test]
fn ground_gentler_than_the_mask_start_does_not_move_at_all() {
    let mask = "displacement.mask.start_deg=45 displacement.mask.full_deg=60";
    for &technique in Technique::ALL {
        let settings = format!("{mask} displacement.technique={technique}");
        let base = wall_patch(&format!("{settings} displacement.strength=0"));
        let displaced = wall_patch(&settings);
        assert!(technique == Technique::Vertical || overhanging_m2(&displaced) > 5000.0);

        // Ground under 40 degrees for 70 m around is under 45 however it is smoothed.
        let (side, reach) = (base.side(), 35);
        let steep: Vec<bool> =
            facets(&base).step_by(2).map(|(_, level)| level < 40_f64.to_radians().cos()).collect();
        let is_gentle = |i: usize, j: usize| {
            (j - reach..j + reach)
                .all(|y| !steep[y * (side - 1)..][i - reach..i + reach].contains(&true))
        };
        let mut gentle = 0;
        for (i, j) in (reach..side - reach).flat_map(|j| (reach..side - reach).map(move |i| (i, j)))
        {
            let index = j * side + i;
            if is_gentle(i, j) || displaced.masks()[index] == 0.0 {
                assert_eq!(displaced.positions()[index], base.positions()[index], "{technique}");
            }
            gentle += usize::from(is_gentle(i, j));
        }
        assert!(gentle > 1000, "{gentle}");
    }
}

#[test]
fn every_control_of_every_technique_changes_its_surface() {
    let (mut planet, target) = (wall(""), wall::target());
    let mut patch = |settings: &str| {
        planet
            .set_scene(&wall::scene(&format!("displacement.mask.enabled=false {settings}")))
            .unwrap();
        planet.patch(target, 1.6, 0.1).unwrap().positions().to_vec()
    };
    for layer in [
        "vertical",
        "separate_axis.x",
        "separate_axis.y",
        "separate_axis.z",
        "vector",
        "surface_aligned",
    ] {
        let technique = format!("displacement.technique={}", layer.split('.').next().unwrap());
        let plain = patch(&technique);
        for control in [
            "amplitude_m=3",
            "wavelength_m=40",
            "octaves=2",
            "roughness=0.7",
            "seed=99",
            "strata=7",
        ] {
            assert!(
                patch(&format!("{technique} displacement.{layer}.{control}")) != plain,
                "{layer}.{control}"
            );
        }
    }
}

#[test]
fn the_poles_have_no_pinch_seam_or_nan() {
    let mut planet = planet("");
    for &technique in Technique::ALL {
        planet
            .set_scene(&scene(&format!(
                "displacement.technique={technique} displacement.mask.enabled=false"
            )))
            .unwrap();
        for lat in [90.0, -90.0] {
            let patch = planet.patch(place(lat, 0.0), 3.2, 0.05).unwrap();
            // The same grid, turned a quarter, as another longitude sees it.
            let turned = planet.patch(place(lat, lat), 3.2, 0.05).unwrap();
            for (index, position) in patch.positions().iter().enumerate() {
                let (i, j) = (index % 65, index / 65);
                assert!(
                    position.distance(turned.positions()[(64 - i) * 65 + j]) < 1e-3,
                    "{technique}"
                );
            }
            let areas: Vec<_> =
                facets(&patch).map(|(area_m2, _)| area_m2 / (0.05 * 0.05 / 2.0)).collect();
            assert!(areas.iter().all(|area| (0.05..20.0).contains(area)), "{technique}");
        }
    }
}

#[test]
fn impossible_patches_are_refused() {
    let planet = planet("");
    for (extent_m, spacing_m) in
        [(1e6, 0.001), (10.0, 0.0), (-10.0, -1.0), (f64::NAN, 1.0), (1e9, 1e8)]
    {
        assert!(planet.patch(place(0.0, 0.0), extent_m, spacing_m).is_err());
    }
}
