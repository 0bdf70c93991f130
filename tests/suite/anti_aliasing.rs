//! Samples in a still, and blending in a flight.

use crate::support::*;
use overhang::glam::DVec3;
use overhang::{Layer, Renderer, View};

const SIZE: [u32; 2] = [128, 72];

#[test]
fn a_sampled_edge_shows_the_share_of_each_pixel_that_the_planet_covers() {
    let planet =
        planet(&format!("{SPHERE} atmosphere.enabled=false light.stars=false light.exposure=-3"));
    let mut view = View::new(place(10.0, 20.0), 3.0 * EARTH_RADIUS_M, 0.0, -90.0);
    (view.sun, view.fov_deg) = (view.eye, 50.0);
    let mut renderer = renderer(SIZE, |options| options.layer = Layer::Clay);
    let covered = |pixel: usize| {
        let corner = [pixel % 128, pixel / 128].map(|n| n as f64);
        let point = |n: i32| {
            [corner[0] + (f64::from(n % 8) + 0.5) / 8.0, corner[1] + (f64::from(n / 8) + 0.5) / 8.0]
        };
        (0..64)
            .filter(|&n| {
                view.direction_through(point(n), SIZE).cross(view.eye).length() < EARTH_RADIUS_M
            })
            .count()
    };
    let mut depths = Vec::new();
    let [single, many] = [1, 32].map(|samples| {
        change(&mut renderer, |options| options.samples = samples);
        let shown = colours(&picture(&mut renderer, &planet, &view));
        depths.push(renderer.read_depth().unwrap());
        // Pixels that are about half covered, and yet are black.
        let half: Vec<_> =
            (0..shown.len()).filter(|&pixel| (16..32).contains(&covered(pixel))).collect();
        assert!(
            half.len() > 20
                && (0..shown.len()).all(|pixel| covered(pixel) > 0 || shown[pixel].x < 8.0)
        );
        half.iter().filter(|&&pixel| shown[pixel].x < 3.0).count() as f64 / half.len() as f64
    });
    assert!(single > 0.8 && many == 0.0, "{single} and {many}");
    assert!(depths[0] == depths[1], "depth is not anti-aliased");
}

fn sharpness(picture: &[u8]) -> f64 {
    colours(picture).windows(2).map(|pair| (pair[0] - pair[1]).abs().dot(DVec3::ONE)).sum()
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_blended_flight_is_nearer_the_truth_than_single_frames_and_does_not_smear() {
    let planet = wall("");
    let end = close_to(&planet, wall::view(), 60.0);
    let mut renderer = renderer(SIZE, |options| options.layer = Layer::Color);
    change(&mut renderer, |options| options.samples = 16);
    let truth = picture(&mut renderer, &planet, &end);
    let depth = renderer.read_depth().unwrap();

    let right = end.forward.cross(end.up);
    let [single, flown] = [false, true].map(|temporal| {
        change(&mut renderer, |options| (options.samples, options.temporal) = (1, temporal));
        for left in (0..12).rev() {
            let mut view = end;
            view.eye -= right * 0.7 * f64::from(left);
            view.forward += right * 0.011 * f64::from(left);
            let draw = if left == 11 { Renderer::draw_still } else { Renderer::draw };
            draw(&mut renderer, &planet, &view).unwrap();
        }
        renderer.read_picture().unwrap()
    });
    let errors = [&flown, &single].map(|picture| mean_difference(picture, &truth));
    let kept = sharpness(&flown) / sharpness(&truth);
    println!("{errors:.2?}, {kept:.2} of the contrast");
    assert!(errors[0] < errors[1] && kept > 0.8, "{errors:?}, {kept}");

    change(&mut renderer, |options| options.samples = 16);
    assert!((0..200).any(|_| renderer.draw(&planet, &end).unwrap().settled));
    let rested = renderer.read_picture().unwrap();
    assert!(
        mean_difference(&rested, &truth) < 0.7 * errors[1],
        "{}",
        mean_difference(&rested, &truth)
    );
    renderer.draw(&planet, &end).unwrap();
    assert!(renderer.read_picture().unwrap() == rested && renderer.read_depth().unwrap() == depth);
}
