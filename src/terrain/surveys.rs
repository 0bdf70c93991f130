//! What the river network keeps of an elevation file, once that has gone to the GPU.

use super::scale::relief_scale;
use super::shared::{COARSE_PIXEL_M, RELIEF_RETURN_PERCENT};
use crate::Place;
use crate::drainage::{Sounder, Survey};
use crate::elevation::{Heights, Rim};
use glam::{DVec2, IVec2};

/// Positions are rounded to this many steps of a pixel, so that two machines' sines all but always agree.
const PIXEL_STEPS: f64 = 64.0;

/// `is_over_files` says whether its edge blends into earlier files.
pub fn survey(file: &Heights, rim: &Rim, is_dry: bool, is_over_files: bool) -> Survey {
    let at = &file.georeference;
    let pixel_m = at.pixel_m.max_element();
    let is_coarse =
        pixel_m.log2().round().exp2() > f64::from(COARSE_PIXEL_M) * relief_scale(at.radius_m);
    let relief_return = f64::from(RELIEF_RETURN_PERCENT) / 100.0;
    let blend_m = if is_over_files { rim.seam_m } else { relief_return * rim.skirt_m };
    Survey {
        centre: at.centre.up(),
        reach: (at.extent_m().length() / 2.0 + rim.skirt_m) / at.radius_m,
        level_m: rim.level_m as f32,
        relief_m: rim.relief_m as f32,
        is_dry,
        pixel: pixel_m / at.radius_m,
        sound: is_coarse.then(|| sounder(file, blend_m)),
    }
}

/// It keeps the heights in 16 bits, which is half the memory and finer than any coarse file is true.
fn sounder(file: &Heights, blend_m: f64) -> Box<Sounder> {
    let (at, [low_m, high_m]) = (file.georeference.clone(), file.metres.range());
    let step_m = (high_m - low_m) / f32::from(u16::MAX) + f32::MIN_POSITIVE;
    let steps: Vec<_> =
        file.metres.values.iter().map(|m| ((m - low_m) / step_m + 0.5) as u16).collect();
    let (size, wraps) = (at.size.as_ivec2(), at.columns_around().is_some());
    let is_open = glam::BVec2::new(wraps, at.covers_planet());
    Box::new(move |up| {
        let pixel = (at.pixel(Place::under(up))? * PIXEL_STEPS).round() / PIXEL_STEPS;
        let outside =
            DVec2::select(is_open, DVec2::ZERO, pixel - pixel.clamp(DVec2::ZERO, at.size));
        let t = ((outside * at.pixel_m).length() / blend_m).min(1.0);
        let share = 1.0 - t * t * t * (10.0 + t * (6.0 * t - 15.0));

        let (first, across) =
            ((pixel - 0.5).floor().as_ivec2(), (pixel - 0.5).fract_gl().as_vec2());
        let value = |x, y| {
            let at = first.saturating_add(IVec2::new(x, y));
            let at = at
                .with_x(if wraps { at.x.rem_euclid(size.x) } else { at.x })
                .clamp(IVec2::ZERO, size - 1);
            f32::from(steps[at.y as usize * size.x as usize + at.x as usize])
        };
        let row = |y| value(0, y) * (1.0 - across.x) + value(1, y) * across.x;
        Some([low_m + step_m * (row(0) * (1.0 - across.y) + row(1) * across.y), share as f32])
    })
}
