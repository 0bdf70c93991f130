//! The named views and flights, on planets of any size.

use crate::support::*;
use overhang::glam::{DVec2, DVec3};
use overhang::{Flight, Layer, NamedView, Place, Planet, Ray, Scene, Technique};
use std::collections::HashMap;

#[test]
fn named_views_are_the_same_for_every_technique_and_clear_of_its_rock() {
    for seed in cases(1, [4_000_000_000_u32, 1, 2]) {
        let mut first = None;
        for technique in cases(2, Technique::ALL) {
            // A planet of its own, since `set_scene` would keep the views that it has found.
            let settings = format!("planet.seed={seed} displacement.technique={technique}");
            let planet = overhang::Planet::new(&GPU, &scene(&settings)).unwrap();
            let views: Vec<_> =
                NamedView::ALL.iter().map(|&name| planet.view(name).unwrap()).collect();
            // Vertices are rounded to a quantum that follows the technique's reach.
            for (a, b) in first.get_or_insert(views.clone()).iter().zip(&views) {
                let apart =
                    a.eye.distance(b.eye) + a.forward.distance(b.forward) + a.sun.distance(b.sun);
                assert!(apart < 1e-6, "seed {seed}, {technique}: {a:?}, {b:?}");
            }
            let under: Vec<_> = views.iter().map(|view| Place::under(view.eye)).collect();
            for (view, hits_m) in views.iter().zip(planet.crossings(&under).unwrap()) {
                assert!(
                    view.eye.length() - EARTH_RADIUS_M - hits_m[0] > 1.5,
                    "seed {seed}, {technique}"
                );
            }
        }
    }
}

/// The ground of a 400 m patch that has rock over it, with 5 m of air between.
fn sheltered_m2(planet: &Planet, centre: Place) -> usize {
    let (patch, axes) = (planet.patch(centre, 400.0, 1.0).unwrap(), centre.axes().transpose());
    let mut verticals = HashMap::<_, Vec<f64>>::new();
    for corners in patch.triangles() {
        let [a, b, c] = corners.map(|n| axes * patch.positions()[n]);
        let (low, high) = (a.min(b).min(c).ceil().as_ivec3(), a.max(b).max(c).floor().as_ivec3());
        for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
            let [p, q, r] = [a, b, c].map(|at| at.truncate() - DVec2::new(x.into(), y.into()));
            let weights = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
            if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                let height_m = weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum();
                verticals.entry((x, y)).or_default().push(height_m);
            }
        }
    }
    let is_sheltered = |mut heights_m: Vec<f64>| {
        heights_m.sort_by(f64::total_cmp);
        heights_m.chunks_exact(2).any(|gap| gap[1] - gap[0] >= 5.0)
    };
    verticals.into_values().map(is_sheltered).filter(|&is| is).count()
}

#[test]
fn the_cliff_view_shows_a_sunlit_overhang_in_profile() {
    const SIZE: [u32; 2] = [160, 90];
    let mut planet = planet("");
    let mut renderer = renderer(SIZE, |_| ());
    let others = [
        ("earth", 5),
        ("earth", 4),
        ("earth", 4711),
        ("canyon", 3),
        ("alpine", 2),
        ("alpine", 7203),
    ];
    for (preset, seed) in cases(1, [("earth", 6)].into_iter().chain(others)) {
        let scene = wall::with_settings(
            Scene::open(preset).unwrap(),
            &format!("planet.seed={seed} boulders.enabled=false"),
        );
        planet.set_scene(&scene).unwrap();
        let view = planet.view(NamedView::Cliff).unwrap();
        renderer.draw_still(&planet, &view).unwrap();
        let depth = renderer.read_depth().unwrap();
        let is_beneath_rock =
            |&n: &usize| (n % 160..n).step_by(160).any(|above| depth[n] > 3.0 * depth[above]);
        let beneath = (0..depth.len()).filter(is_beneath_rock).count();
        let sky = depth.iter().filter(|m| m.is_infinite()).count();
        assert!(
            beneath * 100 >= depth.len() && sky * 8 > depth.len(),
            "seed {seed}: {beneath}, {sky}"
        );
        assert!(depth.iter().all(|&m| m > 10.0), "seed {seed}");
        let ahead = Ray { origin: view.eye, direction: view.forward };
        assert!(planet.cast_rays(&[ahead]).unwrap()[0].is_some(), "seed {seed}");
        let sheltered_m2 = sheltered_m2(&planet, planet.view_target(NamedView::Cliff).unwrap());
        assert!(sheltered_m2 >= 100, "seed {seed}: {sheltered_m2}");

        let rays: Vec<_> = pixel_rays(&view, SIZE).into_iter().step_by(229).collect();
        let hits = planet.cast_rays(&rays).unwrap().into_iter().flatten();
        let wall: Vec<_> =
            hits.filter(|hit| hit.normal.dot(hit.position.normalize()) < 0.7).collect();
        let lit = wall.iter().filter(|hit| hit.normal.dot(view.sun) > 0.0).count();
        assert!(
            wall.len() * 5 > rays.len() && lit * 2 > wall.len(),
            "seed {seed}: {lit} of {}",
            wall.len()
        );
    }
}

#[test]
fn flights_stay_above_the_ground() {
    let planet = planet("");
    for flight in [Flight::Descent, Flight::Skim] {
        let views = planet.flight(flight, 240).unwrap();
        let eyes: Vec<_> = views.iter().step_by(10).map(|view| view.eye).collect();
        let under: Vec<_> = eyes.iter().copied().map(Place::under).collect();
        for (eye, hits_m) in eyes.iter().zip(planet.crossings(&under).unwrap()) {
            assert!(eye.length() - EARTH_RADIUS_M - hits_m[0] > 20.0, "{flight}");
        }
    }
    assert!(planet.flight(Flight::Skim, 0).is_err());
}

#[test]
fn radii_from_100_m_to_100_000_km_give_a_sensible_body() {
    let mut planet = planet("");
    let mut renderer = renderer([80, 60], |options| options.layer = Layer::Color);
    for radius_m in cases(2, [100.0, 1e8, 2500.0, 90_000.0]) {
        planet.set_scene(&scene(&format!("{LIFE} planet.radius_m={radius_m}"))).unwrap();
        let places: Vec<_> =
            (0..24).map(|n| place(f64::from(n) * 7.0 - 80.0, f64::from(n) * 137.5)).collect();
        let heights_m = planet.crossings(&places).unwrap().concat();
        let highest_m = heights_m.iter().fold(0.0, |most: f64, m| most.max(m.abs()));
        assert!(
            highest_m < radius_m * 0.15 && highest_m > (radius_m * 0.01).min(1000.0),
            "{radius_m}: {highest_m}"
        );

        for &name in cases(2, NamedView::ALL) {
            let view = planet.view(name).unwrap();
            let ground_m = planet.crossings(&[Place::under(view.eye)]).unwrap()[0][0];
            assert!(view.eye.length() > radius_m + ground_m, "{radius_m} m, {name}");
            let picture = picture(&mut renderer, &planet, &view);
            let depth = renderer.read_depth().unwrap();
            let terrain = depth.iter().filter(|m| m.is_finite()).count();
            assert!((600..4700).contains(&terrain), "{radius_m} m, {name}: {terrain}");
            let black = picture
                .chunks(4)
                .zip(&depth)
                .filter(|(rgb, m)| m.is_finite() && rgb[..3] == [0; 3]);
            assert!(black.count() * 20 < terrain, "{radius_m} m, {name}");
        }
    }
}

#[test]
fn every_layer_and_projection_draws_a_picture_of_its_own() {
    let mut planet = wall("");
    let view = close_to(&planet, wall::view(), 30.0);
    let mut renderer = renderer([96, 54], |_| ());
    let mut pictures = Vec::new();
    // Nothing drains through a wall of noise, so `flow` has its own test.
    let layers =
        Layer::ALL.iter().filter(|&&layer| layer != Layer::Flow).map(|&layer| (layer, "triplanar"));
    let projections = [Layer::Color, Layer::UvChecker]
        .into_iter()
        .flat_map(|layer| [(layer, "biplanar"), (layer, "uv")]);
    for (layer, projection) in layers.chain(projections) {
        planet.set_scene(&wall::scene(&format!("materials.projection={projection}"))).unwrap();
        change(&mut renderer, |options| options.layer = layer);
        let new = picture(&mut renderer, &planet, &view);
        assert!(
            pictures.iter().all(|old: &Vec<u8>| mean_difference(old, &new) > 0.1),
            "{layer}, {projection}"
        );
        pictures.push(new);
    }
}

#[test]
fn cameras_and_sizes_that_cannot_work_are_refused() {
    let planet = planet("");
    let good = overhang::View::new(place(0.0, 0.0), 2e7, 0.0, -90.0);
    let mut renderer = renderer([1, 1], |_| ());
    let breaks: [fn(&mut overhang::View); 4] =
        [|v| v.eye.x = f64::NAN, |v| v.eye *= 1e6, |v| v.up = v.forward, |v| v.fov_deg = 180.0];
    for spoil in breaks {
        let mut view = good;
        spoil(&mut view);
        assert!(renderer.draw(&planet, &view).is_err());
    }
    let mut options = renderer.options();
    for size in [[0, 5], [100_000, 5]] {
        options.size = size;
        assert!(renderer.set_options(options).is_err());
    }
    assert_eq!(picture(&mut renderer, &planet, &good).len(), 4);
}
