//! The valleys that shading adds far off, against the real ones that a larger picture has in its mesh.

use crate::support::*;
use overhang::glam::DVec3;
use overhang::image::{RgbaImage, imageops};
use overhang::{Layer, NamedView};

const SIDE: u32 = 96;

/// The mean step in colour from each pixel to the next.
fn contrast(picture: &[u8]) -> f64 {
    let colours = colours(picture);
    let steps = colours.chunks(SIDE as usize).flat_map(|row| row.windows(2));
    steps.map(|pair| pair[0].distance(pair[1])).sum::<f64>() / colours.len() as f64
}

/// As a colour, but averaged as light, which is how a larger pixel gathers it.
fn mean_light(picture: &[u8]) -> DVec3 {
    let light = colours(picture).into_iter().map(|colour| colour.powf(2.2)).sum::<DVec3>();
    (light / (picture.len() / 4) as f64).powf(1.0 / 2.2)
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn far_mountains_have_about_the_colour_and_the_contrast_of_a_finer_mesh() {
    for seed in [11, 12, 13] {
        let planet = planet(&format!("planet.seed={seed} atmosphere.enabled=false"));
        let range = planet.view_target(NamedView::Horizon).unwrap();
        let mut view = with_sun_at(planet.view_above(range, 40e3, 0.0, -89.0).unwrap(), 25.0);
        view.fov_deg = 20.0;
        let [(far_light, far), (fine_light, fine)] = [SIDE, 6 * SIDE].map(|side| {
            let mut renderer = renderer([side; 2], |options| options.layer = Layer::Color);
            let drawn = picture(&mut renderer, &planet, &view);
            let (light, image) = (mean_light(&drawn), RgbaImage::from_raw(side, side, drawn));
            (light, imageops::thumbnail(&image.unwrap(), SIDE, SIDE).into_raw())
        });
        let (shift, ratio) = (far_light / fine_light, contrast(&far) / contrast(&fine));
        assert!(shift.ln().abs().max_element() < 0.15, "{seed}: {shift}");
        assert!((0.7..1.3).contains(&ratio), "{seed}: {ratio}");
    }
}
