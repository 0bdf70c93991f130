//! The sun, shadows, sky and sea.

use crate::support::*;
use overhang::glam::DVec3;
use overhang::{Layer, NamedView, Planet, Ray, Renderer, Scene, View};

/// For each pixel, its point and whether shadows darken it.
fn shadowed(
    planet: &mut Planet,
    scene_with: fn(&str) -> Scene,
    view: &View,
    size: [u32; 2],
) -> Vec<(DVec3, bool)> {
    let mut renderer = renderer(size, |options| options.layer = Layer::Clay);
    let [lit, shaded] = [false, true].map(|shadows| {
        let settings =
            format!("light.occlusion=false atmosphere.enabled=false light.shadows={shadows}");
        planet.set_scene(&scene_with(&settings)).unwrap();
        colours(&picture(&mut renderer, planet, view))
    });
    let points = pixel_points(&mut renderer, view).into_iter().zip(lit).zip(shaded);
    // Faces that are turned from the sun are dark either way.
    let sunward = points.filter(|((_, lit), _)| lit.x > 95.0);
    sunward.filter_map(|((point, lit), shaded)| Some((point?, shaded.x < 0.8 * lit.x))).collect()
}

/// As many of the shadowed pixels as of the lit ones must agree with the truth, where it is known.
fn assert_agree(pixels: &[(DVec3, bool)], mut truth: impl FnMut(&[DVec3]) -> Vec<Option<bool>>) {
    for dark in [false, true] {
        let all: Vec<_> =
            pixels.iter().filter(|pixel| pixel.1 == dark).map(|pixel| pixel.0).collect();
        assert!(all.len() > 200, "only {} with dark = {dark}", all.len());
        let some: Vec<_> = all.iter().copied().step_by(all.len() / 50).collect();
        let known: Vec<_> = truth(&some).into_iter().flatten().collect();
        let agreeing = known.iter().filter(|&&blocked| blocked == dark).count();
        assert!(
            known.len() >= 20 && agreeing * 10 >= known.len() * 9,
            "{agreeing} of {}, dark = {dark}",
            known.len()
        );
    }
}

#[test]
fn a_wall_is_in_shadow_where_a_ray_from_the_sun_meets_rock_first() {
    let mut planet = wall("");
    let view = with_sun_at(wall::view(), 55.0);
    let mut pixels = shadowed(&mut planet, wall::scene, &view, [320, 180]);
    pixels.retain(|pixel| pixel.0.distance(view.eye) < 400.0);
    assert_agree(&pixels, |points| {
        let rays: Vec<_> = points
            .iter()
            .map(|&at| Ray { origin: at + view.sun * 300.0, direction: -view.sun })
            .collect();
        // This picture's mesh is within a few metres of the true surface.
        let short_m =
            planet.cast_rays(&rays).unwrap().into_iter().map(|hit| 300.0 - hit.unwrap().distance_m);
        short_m.map(|m| (!(3.0..8.0).contains(&m)).then_some(m > 8.0)).collect()
    });
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_range_shades_what_lies_under_its_skyline() {
    let mut planet = planet("");
    let mut view = planet.view(NamedView::Horizon).unwrap();
    view.sun = view.forward;
    let view = with_sun_at(view, 24.0);
    // Shadow maps follow the rows. With fewer, a texel 10 km off would be wider than the doubt below.
    let mut pixels = shadowed(&mut planet, scene, &view, [160, 410]);
    pixels.retain(|pixel| pixel.0.distance(view.eye) < 14e3);
    let land = planet.patch(overhang::Place::under(view.eye), 60e3, 150.0).unwrap();
    let blocked = |&at: &DVec3| {
        let (side, up) = (view.sun.cross(at).normalize(), at.normalize());
        let toward = land.positions().iter().map(|&other| other - at);
        let in_line = toward.filter(|to| to.dot(side).abs() < 75.0 && to.dot(view.sun) > 900.0);
        // A vertex beside the line may be this much higher or lower than the ground on it.
        let over = |doubt_m: f64| {
            let rises = in_line.clone().map(|to| (to.dot(up) + doubt_m) / to.length());
            rises.fold(-1.0, f64::max) > view.sun.dot(up)
        };
        // Nearer than that, the patch is too coarse to say.
        let mut near = land.positions().iter().map(|&other| other - at);
        let may_block = |to: DVec3| {
            to.dot(side).abs() < 75.0
                && (150.0..900.0).contains(&to.dot(view.sun))
                && to.dot(up) > to.length() * view.sun.dot(up)
        };
        (over(-100.0) == over(100.0) && (over(0.0) || !near.any(may_block))).then(|| over(0.0))
    };
    assert_agree(&pixels, |points| points.iter().map(blocked).collect());
}

fn colour_renderer() -> Renderer {
    renderer([96, 54], |options| options.layer = Layer::Color)
}

#[test]
fn level_ground_never_shades_itself() {
    let mut planet = planet("");
    let mut renderer = renderer([96, 54], |options| options.layer = Layer::Clay);
    for (place, (height_m, sun_deg)) in cases(2, awkward_places()).zip([
        (2.0, 3.0),
        (0.3, 15.0),
        (300.0, 6.0),
        (4e4, 10.0),
        (9.0, 89.0),
    ]) {
        let view = with_sun_at(View::new(place, EARTH_RADIUS_M + height_m, 70.0, -25.0), sun_deg);
        let [plain, shaded] = [false, true].map(|on| {
            planet
                .set_scene(&scene(&format!("{SPHERE} light.shadows={on} light.occlusion={on}")))
                .unwrap();
            picture(&mut renderer, &planet, &view)
        });
        let worst = plain.iter().zip(&shaded).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(worst <= Some(3), "{worst:?} from {height_m} m");
    }
}

#[test]
fn kept_shadow_maps_give_the_picture_that_fresh_ones_do() {
    let (planet, end) = (wall(""), wall::view());
    let mut renderer = renderer([160, 90], |options| options.layer = Layer::Clay);
    let mut view = end;
    for step in (0..8).rev() {
        view.eye = end.eye - end.forward.cross(end.up) * 5.0 * f64::from(step);
        let draw = if step == 7 { Renderer::draw_still } else { Renderer::draw };
        draw(&mut renderer, &planet, &view).unwrap();
    }
    let settled = (0..200).any(|_| renderer.draw(&planet, &end).unwrap().settled);
    let flown = renderer.read_picture().unwrap();
    let difference = mean_difference(&flown, &picture(&mut renderer, &planet, &end));
    assert!(settled && difference < 0.1, "{difference}");
}

#[test]
fn the_sun_stands_where_the_time_of_day_and_the_season_put_it() {
    let mut planet = planet("");
    for (lat_deg, time_h, declination_deg) in
        [(0.0, 6.0, 0.0), (48.0, 15.5, 23.4), (-70.0, 1.0, -20.0)]
    {
        planet
            .set_scene(&scene(&format!(
                "sun.time_h={time_h} sun.declination_deg={declination_deg}"
            )))
            .unwrap();
        let view = planet.view_above(place(lat_deg, -123.0), 10.0, 90.0, 0.0).unwrap();
        let [lat, tilt, hour]: [f64; 3] =
            [lat_deg, declination_deg, 15.0 * (time_h - 12.0)].map(f64::to_radians);
        let rise = lat.sin() * tilt.sin() + lat.cos() * tilt.cos() * hour.cos();
        assert!((view.sun.dot(view.eye.normalize()) - rise).abs() < 1e-9);
        assert!(
            (view.sun.dot(view.forward) + tilt.cos() * hour.sin()).abs() < 1e-9,
            "east in the morning"
        );
    }
}

#[test]
fn the_sky_is_blue_by_day_red_at_sunset_and_dim_at_night_and_from_below_the_datum_too() {
    let (planet, mut renderer) =
        (planet("terrain.continents.land=0 sea.enabled=false"), colour_renderer());
    let mut deep = planet.view_above(place(-13.9, -59.2), 300.0, 0.0, 0.0).unwrap();
    assert!(deep.eye.length() < EARTH_RADIUS_M - 3000.0);
    deep.sun = deep.forward;
    let mut high = deep;
    high.eye = deep.eye.normalize() * EARTH_RADIUS_M;
    for view in [deep, high] {
        let [day, sunset, night] =
            [60.0, 1.5, -30.0].map(|deg| picture(&mut renderer, &planet, &with_sun_at(view, deg)));
        let rows = |picture: &[u8], rows: std::ops::Range<usize>| {
            mean_colour(&picture[rows.start * 384..rows.end * 384])
        };
        let (sky, glow) = (rows(&day, 0..10), rows(&sunset, 23..26));
        assert!(sky.z > sky.x + 25.0 && sky.z > 120.0, "{sky}");
        assert!(glow.x > glow.z + 40.0, "{glow}");
        let ground = [&day, &night].map(|picture| rows(picture, 40..54).max_element());
        assert!(ground[0] > 60.0 && (6.0..ground[0] * 0.6).contains(&ground[1]), "{ground:?}");
    }
}

#[test]
fn the_night_side_is_dark_from_orbit() {
    let (planet, mut renderer) = (planet(""), colour_renderer());
    let view = with_sun_at(planet.view(NamedView::Orbit).unwrap(), 0.0);
    let shown = colours(&picture(&mut renderer, &planet, &view));
    let mut sides = [0, 0];
    for (point, colour) in pixel_points(&mut renderer, &view).into_iter().zip(shown) {
        let rise = point.map_or(0.0, |at| at.normalize().dot(view.sun));
        assert!(rise > -0.2 || colour.max_element() < 6.0, "{colour} at {rise}");
        assert!(rise < 0.2 || colour.max_element() > 20.0, "{colour} at {rise}");
        sides[usize::from(rise > 0.0)] += u32::from(rise.abs() > 0.2);
    }
    assert!(sides[0] > 200 && sides[1] > 200, "{sides:?}");
}

#[test]
fn the_sea_glints_where_a_mirror_would_and_darkens_with_depth() {
    let (mut planet, mut renderer) = (planet(""), colour_renderer());
    let mut view = View::new(place(5.0, 5.0), EARTH_RADIUS_M + 3000.0, 0.0, -40.0);
    let ray = view.direction_through([70.5, 20.5], [96, 54]);
    view.sun = ray.reflect(view.eye.normalize());
    let [shallow, deep] = [3, 3000].map(|depth_m| {
        let bed = "terrain.continents.land=0 terrain.hills.height_m=0 sea.waves=0";
        planet.set_scene(&scene(&format!("{bed} terrain.continents.depth_m={depth_m}"))).unwrap();
        colours(&picture(&mut renderer, &planet, &view))
    });
    let glint: Vec<_> = (0..96 * 54)
        .filter(|&n| deep[n].x > 200.0)
        .map(|n| DVec3::new((n % 96) as f64, (n / 96) as f64, 0.0))
        .collect();
    let middle = glint.iter().sum::<DVec3>() / glint.len() as f64;
    assert!(middle.distance(DVec3::new(70.0, 20.0, 0.0)) < 1.5, "{middle}");
    let corner = 96 * 50 + 5;
    assert!(shallow[corner].y > deep[corner].y + 20.0 && deep[corner].z > deep[corner].x + 20.0);
}

#[test]
fn coasts_and_air_are_the_same_through_a_telescope_from_far_away() {
    let (planet, mut renderer) = (planet("light.stars=false"), colour_renderer());
    let orbit = planet.view(NamedView::Orbit).unwrap();
    let [near, far] = [3e8, 7e8].map(|distance_m: f64| {
        let mut view = orbit;
        view.eye = orbit.eye.normalize() * distance_m;
        view.fov_deg = 2.0 * (EARTH_RADIUS_M / distance_m).atan().to_degrees();
        picture(&mut renderer, &planet, &view)
    });
    assert!(mean_difference(&near, &far) < 1.0, "{}", mean_difference(&near, &far));
}

#[test]
fn low_land_stays_dry_from_orbit_while_its_chunks_morph() {
    let mut renderer = colour_renderer();
    let low = "terrain.continents.land=1 terrain.relief=0.02";
    let mut planet = planet("");
    for radii in [1.5, 1.8, 2.2, 2.7] {
        let view = View::new(place(20.0, 30.0), radii * EARTH_RADIUS_M, 0.0, -90.0);
        let [dry, flooded] = [false, true].map(|sea| {
            planet.set_scene(&scene(&format!("{low} sea.enabled={sea}"))).unwrap();
            picture(&mut renderer, &planet, &view)
        });
        let changed = dry.iter().zip(&flooded).filter(|(a, b)| a.abs_diff(**b) > 20).count();
        assert!(changed < 10, "{changed} from {radii} radii");
    }
}

#[test]
fn every_effect_has_a_switch() {
    let (mut planet, mut renderer) = (planet(""), colour_renderer());
    let [cliff, orbit] =
        [NamedView::Cliff, NamedView::Orbit].map(|name| planet.view(name).unwrap());
    let mut night_sky = orbit;
    (night_sky.forward, night_sky.fov_deg) = (orbit.eye, 6.0);
    let switches = [
        (
            cliff,
            "",
            &["light.shadows", "light.occlusion", "materials.textures", "atmosphere.enabled"][..],
        ),
        (orbit, LIFE, &["sea.enabled", "clouds.enabled", "plants.enabled"]),
        (night_sky, "", &["light.stars"]),
    ];
    for (view, settings, keys) in switches {
        let mut draw = |scene: Scene| {
            planet.set_scene(&scene).unwrap();
            picture(&mut renderer, &planet, &view)
        };
        let all_on = draw(scene(settings));
        for key in keys {
            let changed = all_on
                .iter()
                .zip(draw(scene(&format!("{settings} {key}=false"))))
                .filter(|(a, b)| a.abs_diff(*b) > 4);
            assert!(changed.count() > 20, "{key}");
        }
    }
}
