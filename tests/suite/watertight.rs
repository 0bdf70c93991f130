//! No pixel shows through the terrain, and culling changes nothing.

use crate::support::*;
use overhang::{Flight, NamedView, Planet, Raster, Renderer, View};

const SIZE: [u32; 2] = [128, 96];

/// Pixels that have no terrain in front of a ball which lies deep under all of it.
fn holes(renderer: &mut Renderer, view: &View, ball_radius_m: f64) -> usize {
    let rays = pixel_rays(view, renderer.options().size);
    let is_hole = |(ray, depth_m): &(overhang::Ray, f32)| {
        let middle_m = -ray.origin.dot(ray.direction);
        let inside =
            middle_m * middle_m - ray.origin.length_squared() + ball_radius_m * ball_radius_m;
        middle_m > 0.0
            && inside > 0.0
            && (depth_m.is_nan() || f64::from(*depth_m) > middle_m - inside.sqrt())
    };
    rays.into_iter().zip(renderer.read_depth().unwrap()).filter(is_hole).count()
}

const DEEP_M: f64 = EARTH_RADIUS_M - 30_000.0;

fn fly_without_holes(
    planet: &Planet,
    renderer: &mut Renderer,
    views: impl IntoIterator<Item = View>,
) -> usize {
    let mut generated = 0;
    for (frame, view) in views.into_iter().enumerate() {
        generated += renderer.draw(planet, &view).unwrap().generated;
        assert_eq!(
            holes(renderer, &view, DEEP_M),
            0,
            "frame {frame}, {view:?}, {:?}",
            renderer.options()
        );
    }
    generated
}

#[test]
fn a_descent_has_no_hole_at_cube_corners_edges_or_poles() {
    let mut planet = planet("");
    for (seed, (technique, place)) in techniques().zip(awkward_places()).enumerate() {
        let settings = format!(
            "planet.seed={seed} displacement.technique={technique} displacement.mask.enabled=false"
        );
        planet.set_scene(&scene(&settings)).unwrap();
        let ground_m = EARTH_RADIUS_M + planet.crossings(&[place]).unwrap()[0][0];
        let views = (0..32)
            .map(|n| View::new(place, ground_m + 5e6 * 0.6_f64.powi(n), f64::from(n) * 4.0, -80.0));
        for raster in cases(1, RASTERS) {
            let mut renderer = renderer(SIZE, |options| options.raster = raster);
            fly_without_holes(&planet, &mut renderer, views.clone());
        }
    }
}

#[test]
fn a_slow_flight_on_a_tiny_budget_has_no_hole_in_any_frame() {
    let (planet, cliff) = (wall(""), wall::view());
    for raster in cases(1, RASTERS) {
        let mut renderer =
            renderer(SIZE, |options| (options.raster, options.chunks_per_frame) = (raster, 1));
        renderer.draw_still(&planet, &cliff).unwrap();
        let views = (0..30).map(|frame| {
            let mut view = cliff;
            view.eye += cliff.forward * f64::from(frame) * 3.0;
            view
        });
        assert!((20..=30).contains(&fly_without_holes(&planet, &mut renderer, views)));
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn the_ground_is_always_drawn_at_a_kilometre_a_second_and_in_a_dive() {
    let planet = planet("");
    let start = planet.view_target(NamedView::Cliff).unwrap();
    let step_deg = (1000.0 / 60.0 / EARTH_RADIUS_M).to_degrees();
    let route: Vec<_> = (0..30)
        .map(|n| place(start.lat_deg() + f64::from(n - 15) * step_deg, start.lon_deg()))
        .collect();
    let heights = planet.crossings(&route).unwrap();
    let over = |n: usize, altitude_m: f64, pitch_deg| {
        View::new(route[n], EARTH_RADIUS_M + heights[n][0] + altitude_m, 0.0, pitch_deg)
    };
    let dive = (0..6).map(|n| over(29, 30.0 - 5.7 * f64::from(n), -60.0));
    let views: Vec<_> = (0..30).map(|n| over(n, 30.0, -15.0)).chain(dive).collect();
    for raster in cases(1, RASTERS.into_iter().rev()) {
        let mut renderer =
            renderer(SIZE, |options| (options.raster, options.chunks_per_frame) = (raster, 32));
        renderer.draw_still(&planet, &views[0]).unwrap();
        fly_without_holes(&planet, &mut renderer, views.iter().copied());
    }
}

#[test]
fn a_jump_from_orbit_to_the_ground_leaves_no_hole_even_on_a_tiny_budget() {
    let planet = planet("");
    let mut views = planet.flight(Flight::Teleport, if is_wide() { 12 } else { 4 }).unwrap();
    for place in cases(1, awkward_places()) {
        views.extend(
            [-60.0, -5.0].map(|pitch_deg| planet.view_above(place, 2.0, 0.0, pitch_deg).unwrap()),
        );
    }
    for raster in cases(1, RASTERS) {
        let mut renderer =
            renderer(SIZE, |options| (options.raster, options.chunks_per_frame) = (raster, 1));
        fly_without_holes(&planet, &mut renderer, views.iter().copied());
    }
}

/// Straight on, a crack shows as a pixel far deeper than all four of its neighbours, or empty.
#[test]
fn level_borders_on_a_displaced_wall_leak_no_pixel() {
    const SIZE: [u32; 2] = [320, 240];
    let mut renderer = renderer(SIZE, |options| options.quality = overhang::Quality::Low);
    for technique in techniques() {
        let planet = wall(&format!("displacement.technique={technique}"));
        let cliff = wall::view();
        let target = wall::target();
        let facing = close_to(&planet, cliff, 6.0);
        let mut along = facing;
        along.forward = (cliff.forward.cross(cliff.up) - cliff.up * 0.7).normalize();
        let down = planet.view_above(target, 15.0, 0.0, -90.0).unwrap();
        for (view, raster) in
            cases(2, [along, down, facing]).flat_map(|view| RASTERS.map(|raster| (view, raster)))
        {
            change(&mut renderer, |options| options.raster = raster);
            renderer.draw_still(&planet, &view).unwrap();
            assert_eq!(holes(&mut renderer, &view, DEEP_M), 0, "{technique} {raster}");
            let depth = renderer.read_depth().unwrap();
            let is_pinhole = |&n: &usize| {
                [n - 1, n + 1, n - 320, n + 320]
                    .iter()
                    .all(|&other| depth[n] > depth[other] + 500.0)
            };
            assert_eq!(
                (320..depth.len() - 320).filter(is_pinhole).count(),
                0,
                "{technique} {raster}"
            );
        }
    }
}

#[test]
fn culling_never_changes_the_picture() {
    let planet = planet("");
    let mut renderer = renderer(if is_wide() { [96, 72] } else { [28, 21] }, |_| ());
    let mut same_both_ways = |planet: &Planet, view: &View, raster: Raster| {
        let [(culled, few), (whole, all)] = [true, false].map(|culling| {
            change(&mut renderer, |options| (options.culling, options.raster) = (culling, raster));
            let stats = renderer.draw_still(planet, view).unwrap();
            ((renderer.read_picture().unwrap(), renderer.read_depth().unwrap()), stats.chunks)
        });
        assert!(few <= all && culled == whole, "{raster}, {view:?}");
        all - few
    };
    for &name in cases(1, NamedView::ALL.iter().rev()) {
        let view = planet.view(name).unwrap();
        assert!(same_both_ways(&planet, &view, Raster::Compute) > 0, "{name}");
    }

    // Looking up from a wall's foot, at the greatest strength and at the greatest amplitude too.
    let foot = wall("").view_above(place(19.9965, 30.0), 2.0, 0.0, 45.0).unwrap();
    for (technique, raster) in techniques().zip(RASTERS.into_iter().rev().cycle()) {
        let greatest = "displacement.surface_aligned.amplitude_m=200 displacement.fold_guard=false";
        let planet =
            wall(&format!("displacement.technique={technique} displacement.strength=8 {greatest}"));
        same_both_ways(&planet, &foot, raster);
    }
}

#[test]
fn both_rasterisers_draw_the_same_terrain() {
    let (planet, cliff) = (wall(""), wall::view());
    // Up close, most triangles are large or cut by the near plane.
    let views = [close_to(&planet, cliff, 0.02), planet.view(NamedView::Orbit).unwrap(), cliff];
    let mut renderer = renderer([301, 203], |options| options.cache_chunks = None);
    for view in cases(2, views) {
        let [compute, hardware] = RASTERS.map(|raster| {
            change(&mut renderer, |options| options.raster = raster);
            renderer.draw_still(&planet, &view).unwrap();
            renderer.read_depth().unwrap()
        });
        let differing =
            compute.iter().zip(&hardware).filter(|(a, b)| a != b && (**a / **b - 1.0).abs() > 1e-3);
        assert!(differing.count() <= 10);
        assert!(compute.iter().filter(|m| m.is_finite()).count() > 20_000);
    }
}

#[test]
fn a_tiny_cache_gives_coarser_terrain_without_holes() {
    let planet = wall("");
    let view = planet.view_above(place(19.9965, 30.0), 2.0, 0.0, 10.0).unwrap();
    let mut roomy = renderer(SIZE, |_| ());
    let full = roomy.draw_still(&planet, &view).unwrap();
    let mut tiny = renderer(SIZE, |options| options.cache_chunks = Some(700));
    let still = tiny.draw_still(&planet, &view).unwrap();
    assert!(still.settled && still.resident <= 700 && still.chunks < full.chunks);
    assert_eq!(holes(&mut tiny, &view, DEEP_M), 0);

    let mut flying = renderer(SIZE, |options| options.cache_chunks = Some(700));
    let settled = (0..400).any(|_| {
        let stats = flying.draw(&planet, &view).unwrap();
        flying.read_picture().unwrap();
        assert!(stats.resident <= 700);
        stats.settled
    });
    assert!(settled, "a full cache comes to rest");
    assert_eq!(holes(&mut flying, &view, DEEP_M), 0);
}

#[test]
fn a_still_does_not_depend_on_what_was_drawn_before() {
    let (planet, cliff) = (wall(""), wall::view());
    let ground = planet.view_above(wall::target(), 30.0, 180.0, -20.0).unwrap();
    let mut renderer = renderer(SIZE, |_| ());
    let first = picture(&mut renderer, &planet, &cliff);
    renderer.draw_still(&planet, &ground).unwrap();
    renderer.draw(&wall("planet.seed=5"), &cliff).unwrap();
    assert!(picture(&mut renderer, &planet, &cliff) == first);
}
