//! Verticals and rays.

use crate::support::*;
use overhang::glam::DVec3;
use overhang::{NamedView, Place, Ray, Technique};

#[test]
fn a_perfect_sphere_is_crossed_once_at_its_radius() {
    let planet = planet("terrain.relief=0");
    for hits_m in planet.crossings(&awkward_places()).unwrap() {
        assert!(hits_m.len() == 1 && hits_m[0].abs() < 1e-5, "{hits_m:?}");
    }
    let origin = DVec3::new(3e7, 1e6, -2e6);
    let rays = [-DVec3::X * 5.0, DVec3::Y].map(|direction| Ray { origin, direction });
    let [Some(hit), None] = planet.cast_rays(&rays).unwrap()[..] else { panic!() };
    let expected = origin.with_x((EARTH_RADIUS_M.powi(2) - 5e12).sqrt());
    assert!(
        hit.position.distance(expected) < 1e-4
            && (hit.distance_m - (3e7 - expected.x)).abs() < 1e-4
    );
    assert!(hit.normal.distance(expected.normalize()) < 1e-3);
}

#[test]
fn a_vertical_crosses_an_overhang_three_times_and_a_ray_from_under_it_hits_its_roof() {
    for technique in cases(
        2,
        [
            Technique::SurfaceAligned,
            Technique::Vertical,
            Technique::SeparateAxis,
            Technique::Vector,
        ],
    ) {
        let planet = wall(&format!("displacement.technique={technique}"));
        let target = wall::target();
        let patch = planet.patch(target, 200.0, 1.0).unwrap();
        let mut facets: Vec<_> =
            patch.triangles().map(|corners| corners.map(|n| patch.positions()[n])).collect();
        let level = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).dot(a.normalize());
        facets.sort_by(|a, b| level(a).total_cmp(&level(b)));
        let places: Vec<_> =
            facets.iter().step_by(20).take(6).map(|&[a, b, c]| Place::under(a + b + c)).collect();

        let crossings = planet.crossings(&places).unwrap();
        assert!(
            crossings.iter().all(|hits| hits.len() % 2 == 1 && hits.is_sorted_by(|a, b| a > b)),
            "{crossings:?}"
        );
        let overhangs: Vec<_> =
            places.iter().zip(&crossings).filter(|(_, hits)| hits.len() >= 3).collect();
        assert!(if technique == Technique::Vertical {
            overhangs.is_empty()
        } else {
            overhangs.len() >= 4
        });
        for (place, hits_m) in overhangs {
            // The widest gap of air, since a fold makes gaps that are not.
            let gaps = hits_m[1..].as_chunks().0.iter();
            let [roof_m, floor_m] =
                gaps.max_by(|[a, b], [c, d]| (a - b).total_cmp(&(c - d))).unwrap();
            let origin = place.up() * (EARTH_RADIUS_M + (roof_m + floor_m) / 2.0);
            let roof =
                planet.cast_rays(&[Ray { origin, direction: place.up() }]).unwrap()[0].unwrap();
            assert!((roof.position.length() - EARTH_RADIUS_M - roof_m).abs() < 1e-4);
            assert!(roof.normal.dot(place.up()) < 0.0, "{technique}: {hits_m:?}");
        }
    }
}

/// A narrow view with the focal length of 1080p has the mesh that a user sees, or with the tests' small
/// cache a coarser one.
#[test]
fn hits_within_10_m_of_the_eye_lie_within_1_cm_of_the_drawn_surface() {
    const SIZE: [u32; 2] = [160, 120];
    let mut renderer = renderer(SIZE, |_| ());
    for technique in techniques() {
        let planet = wall(&format!("displacement.technique={technique}"));
        let cliff = wall::view();
        let (mut worst_m, mut count) = (0_f64, 0);
        let step = 83;
        for (aside, distance_m) in cases(1, [(-0.2, 9.0), (0.0, 9.5)]) {
            let mut view = cliff;
            view.forward = (cliff.forward + cliff.up * aside).normalize();
            let mut view = close_to(&planet, view, distance_m);
            view.fov_deg = 2.0 * (30_f64.to_radians().tan() * 120.0 / 1080.0).atan().to_degrees();
            renderer.draw_still(&planet, &view).unwrap();
            let rays: Vec<_> = pixel_rays(&view, SIZE).into_iter().step_by(step).collect();
            let drawn = renderer.read_depth().unwrap().into_iter().step_by(step);
            for ((hit, depth_m), ray) in
                planet.cast_rays(&rays).unwrap().into_iter().zip(drawn).zip(&rays)
            {
                if let Some(hit) = hit.filter(|hit| hit.distance_m <= 10.0) {
                    let apart_m =
                        (hit.distance_m - f64::from(depth_m)) * hit.normal.dot(ray.direction);
                    (worst_m, count) = (worst_m.max(apart_m.abs()), count + 1);
                }
            }
        }
        println!("{technique}: {:.1} mm over {count} rays", worst_m * 1e3);
        assert!(worst_m < 0.01 && count > 150, "{technique}: {worst_m} m over {count} rays");
    }
}

#[test]
fn rays_that_are_not_finite_are_refused() {
    let planet = planet("");
    for (origin, direction) in
        [(DVec3::NAN, DVec3::X), (DVec3::X, DVec3::ZERO), (DVec3::X, DVec3::INFINITY)]
    {
        assert!(planet.cast_rays(&[Ray { origin, direction }]).is_err());
    }
    assert_eq!(planet.cast_rays(&[]).unwrap(), []);
}

#[test]
fn extreme_settings_give_an_answer_or_an_error_and_still_draw() {
    let far_flung = "displacement.strength=8 displacement.surface_aligned.amplitude_m=200";
    assert_eq!(wall(far_flung).crossings(&[place(10.0, 10.0)]).unwrap()[0].len() % 2, 1);

    // Surface-aligned's guard leaves such spikes where they are, and so answers, after a minute.
    let spiky = planet(&format!(
        "{NOISE} terrain.hills.height_m=5000 terrain.hills.wavelength_m=100 terrain.plains.share=0 \
         displacement.technique=vertical billboards.viewpoints=true"
    ));
    assert!(spiky.crossings(&[place(10.0, 10.0)]).unwrap_err().to_string().contains("too rough"));
    let view = spiky.view(NamedView::Orbit).unwrap();
    let mut renderer = renderer([32, 32], |options| options.layer = overhang::Layer::Color);
    assert!(renderer.draw_still(&spiky, &view).unwrap().chunks > 0);
}

#[test]
fn a_vertical_takes_its_short_cuts_to_the_very_point_that_a_ray_finds() {
    let planet = planet("");
    let mut rng = fastrand::Rng::with_seed(5);
    let mut offset = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5;
    let (mut places, cliff) =
        (awkward_places().to_vec(), planet.view_target(NamedView::Cliff).unwrap());
    for spread_m in [1e7, 600.0] {
        let centre = if spread_m < 1e3 { cliff.up() * EARTH_RADIUS_M } else { DVec3::ZERO };
        places.extend(cases(8, 0..24).map(|_| Place::under(centre + offset() * spread_m)));
    }
    let rays: Vec<_> = places
        .iter()
        .map(|place| Ray { origin: place.up() * 7e6, direction: -place.up() })
        .collect();
    for (hits_m, hit) in
        planet.crossings(&places).unwrap().into_iter().zip(planet.cast_rays(&rays).unwrap())
    {
        assert!(
            (hits_m[0] + EARTH_RADIUS_M - hit.unwrap().position.length()).abs() < 1e-5
                && hits_m.len() % 2 == 1
        );
    }
}
