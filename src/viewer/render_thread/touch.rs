//! Where a brush meets the displaced surface, and which way that faces on the brush's own scale.

use super::messages::Touch;
use crate::{Renderer, Result, View};
use glam::{DVec2, DVec3};

/// The surface is sampled on a square of this many pixels each way from the pointer, which spans this share of the brush.
const SAMPLES_EACH_WAY: i32 = 3;
const SAMPLED_SHARE: f64 = 0.7;

/// In the last frame, of this view. `at` is from 0 to 1 across it and down.
pub fn touch(renderer: &Renderer, view: &View, at: DVec2, radius_m: f64) -> Result<Option<Touch>> {
    let size = renderer.options().size;
    let pixel = at * glam::UVec2::from(size).as_dvec2();
    let Some((distance_m, own_normal)) = renderer.probe(&[pixel])?[0] else { return Ok(None) };
    let point = |pixel: DVec2, m: f64| view.eye + view.direction_through(pixel.into(), size) * m;
    let position = point(pixel, distance_m);

    let step_px =
        SAMPLED_SHARE * radius_m / distance_m * view.focal_px(size) / f64::from(SAMPLES_EACH_WAY);
    let steps = || (-SAMPLES_EACH_WAY..=SAMPLES_EACH_WAY).map(|step| f64::from(step) * step_px);
    let around =
        steps().flat_map(|down| steps().map(move |across| pixel + DVec2::new(across, down)));
    let on_screen = |at: &DVec2| {
        at.cmpge(DVec2::ZERO).all() && at.cmplt(glam::UVec2::from(size).as_dvec2()).all()
    };
    let pixels: Vec<_> = around.filter(on_screen).chain([pixel]).collect();
    let (mut normals, mut offsets_m, mut count) = (DVec3::ZERO, DVec3::ZERO, 0.0);
    for (&pixel, found) in pixels.iter().zip(renderer.probe(&pixels)?) {
        let within = found.map(|(m, normal)| (point(pixel, m) - position, normal));
        if let Some((offset_m, normal)) =
            within.filter(|(offset_m, _)| offset_m.length() <= radius_m)
        {
            (normals, offsets_m, count) = (normals + normal, offsets_m + offset_m, count + 1.0);
        }
    }
    let normal = normals.normalize_or(own_normal);
    Ok(Some(Touch { position, normal, mean_m: offsets_m.dot(normal) / f64::max(count, 1.0) }))
}
