//! Forests as they are drawn.

use super::*;

/// The mean colour of what lies within `half_height_m` of a view's eye, seen from each distance behind that.
/// The sun's angle is from the northern horizon.
fn colours_from(
    distances_m: [f64; 2],
    planet: &Planet,
    mut view: View,
    sun_deg: f64,
    half_height_m: f64,
) -> [DVec3; 2] {
    let (sine, cosine) = sun_deg.to_radians().sin_cos();
    view.sun = plain().axes() * DVec3::new(0.0, cosine, sine);
    let mut renderer = colour_renderer([128, 64]);
    distances_m.map(|distance_m| {
        let mut view = view;
        view.eye -= view.forward * distance_m;
        view.fov_deg = 2.0 * (half_height_m / distance_m).atan().to_degrees();
        mean_colour(&picture(&mut renderer, planet, &view))
    })
}

#[test]
fn the_meadow_past_the_blades_has_their_colour() {
    let planet = wall(&format!("{WOODED} plants.forest=-1 plants.shrubs=0"));
    for (sun_deg, pitch_deg) in
        cases(1, [(12.0, -17.0), (168.0, -17.0), (70.0, -17.0), (12.0, -35.0), (70.0, -60.0)])
    {
        let view = planet.view_above(plain(), 0.15, 0.0, pitch_deg).unwrap();
        // A small picture draws blades to 9 m, and in full to 5.7 m.
        let [blades, ground] = colours_from([4.0, 12.0], &planet, view, sun_deg, 0.3);
        assert!(
            (ground / blades).ln().abs().max_element() < 0.2,
            "{sun_deg} {pitch_deg}: {ground} for {blades}"
        );
    }
}

#[test]
fn the_canopy_past_the_trees_has_their_colour() {
    let conifers = "materials.snow_line_m=1900";
    let looks = [
        ("", 25.0, -17.0),
        ("", 40.0, -90.0),
        (conifers, 60.0, -90.0),
        ("", 15.0, -90.0),
        (conifers, 155.0, -17.0),
    ];
    for (climate, sun_deg, pitch_deg) in cases(1, looks) {
        let planet = wall(&format!("{WOODED} {climate} atmosphere.haze=0 atmosphere.density=0.3"));
        // A small picture draws trees to 430 m, and in full to 270 m. Both of these show the same ground, through clear air.
        let view = planet.view_above(plain(), 10.0, 0.0, pitch_deg).unwrap();
        let [trees, canopy] =
            colours_from([200.0, 520.0], &planet, view, sun_deg, 0.7 * pitch_deg.abs());
        assert!(
            (canopy / trees).ln().abs().max_element() < 0.2,
            "{climate} {sun_deg} {pitch_deg}: {canopy} for {trees}"
        );
    }
}

#[test]
fn the_time_alone_decides_the_wind_and_trees_cast_shadows() {
    let planet = wall("plants.enabled=true materials.moisture=0.2 plants.ground_cover=false");
    let mut view = with_sun_at(planet.view_above(plain(), 25.0, 0.0, -20.0).unwrap(), 25.0);
    let mut renderer = colour_renderer([96, 54]);
    let [first, later, again] = [0.0, 1.7, 0.0].map(|time_s| {
        view.time_s = time_s;
        picture(&mut renderer, &planet, &view)
    });
    assert!(first == again && share_changed(&first, &later) > 0.01);
    assert!(first == picture(&mut colour_renderer([96, 54]), &planet, &view));

    // The ground is level, so nothing else can shade it.
    let unshadowed = wall(
        "plants.enabled=true materials.moisture=0.2 plants.ground_cover=false light.shadows=false",
    );
    assert!(
        mean_colour(&picture(&mut renderer, &unshadowed, &view)).y > 1.1 * mean_colour(&first).y
    );
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_flight_over_swaying_trees_is_steadier_than_single_frames_and_leaves_no_ghosts() {
    let planet = wall(&format!(
        "{WOODED} plants.forest=0 materials.moisture=0.2 plants.ground_cover=false clouds.enabled=true"
    ));
    let start = planet.view_above(plain(), 35.0, 0.0, -15.0).unwrap();
    let view = |frame: i32| {
        let mut view = start;
        (view.eye, view.time_s) =
            (start.eye + plain().axes().y_axis * 0.2 * f64::from(frame), f64::from(frame) / 60.0);
        view
    };
    let mut renderer = colour_renderer([96, 54]);
    change(&mut renderer, |options| options.samples = 24);
    let [earlier, truth] = [19, 20].map(|frame| picture(&mut renderer, &planet, &view(frame)));
    let [single, blended] = [false, true].map(|temporal| {
        change(&mut renderer, |options| (options.samples, options.temporal) = (1, temporal));
        renderer.draw_still(&planet, &view(0)).unwrap();
        let frames = (if temporal { 1 } else { 19 }..=20).map(|frame| {
            renderer.draw(&planet, &view(frame)).unwrap();
            renderer.read_picture().unwrap()
        });
        let [.., before, last] = &frames.collect::<Vec<_>>()[..] else { panic!() };
        // Shimmer is the change from one frame to the next that the true pictures do not have.
        let change = |from: &[u8], to: &[u8], n: usize| f64::from(to[n]) - f64::from(from[n]);
        let shimmer =
            (0..truth.len()).map(|n| (change(before, last, n) - change(&earlier, &truth, n)).abs());
        [shimmer.sum::<f64>() / truth.len() as f64, mean_difference(last, &truth)]
    });
    assert!(
        blended[0] < 0.6 * single[0] && blended[1] < 0.7 * single[1],
        "{blended:?} against {single:?}"
    );
}
