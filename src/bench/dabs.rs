//! The time from a dab of a brush to the frame that shows it.

use super::report::Spread;
use super::warm_up::warm_up;
use crate::scene::Point;
use crate::scene::edits::{Brush, Stroke};
use crate::{Hit, Planet, Ray, Renderer, Result, View};
use std::time::Instant;

/// The brush's radius against its distance from the eye, which makes it a sixth of the picture high.
const BRUSH_SHARE: f64 = 0.1;
/// In each stroke, on a GPU and on a software adapter. They cross the middle of the picture.
const DABS: [u32; 2] = [10, 1];
const STROKE_ACROSS: f64 = 0.2;

/// A stroke of each brush on what a view shows, with a frame after each dab.
pub fn dab_ms(renderer: &mut Renderer, planet: &Planet, view: &View) -> Result<Option<Spread>> {
    let (mut planet, size) = (planet.clone(), renderer.options().size);
    let (mut scene, dabs) = (planet.scene().clone(), DABS[usize::from(planet.gpu().is_software())]);
    let ray = |index: u32| {
        let from_middle = f64::from(index) - f64::from(dabs / 2);
        let share = [0.5 + STROKE_ACROSS * from_middle / f64::from(dabs), 0.5];
        let pixel = [0, 1].map(|axis| share[axis] * f64::from(size[axis]));
        Ray { origin: view.eye, direction: view.direction_through(pixel, size) }
    };
    let hits: Vec<_> =
        planet.cast_rays(&Vec::from_iter((0..dabs).map(ray)))?.into_iter().flatten().collect();
    let Some(first) = hits.first() else { return Ok(None) };
    let radius_m = (BRUSH_SHARE * first.distance_m).clamp(0.25, 5000.0);
    let dab = |hit: &Hit| Point::facing(hit.position, hit.normal, planet.scene().radius_m());
    let dabs = Vec::from_iter(hits.iter().map(dab));

    // A scene's first edit compiles shaders, and meanwhile the GPU lowers its clock.
    let mut pushed = scene.clone();
    let push = Stroke { brush: Brush::Push, radius_m, dabs: vec![dabs[0]], ..Stroke::default() };
    pushed.edits.strokes.push(push.into());
    for scene in [&pushed, &scene] {
        planet.reload(scene, &[])?;
        warm_up(renderer, &planet, &[*view])?;
    }

    let mut all_ms = Vec::new();
    for &brush in Brush::ALL {
        let index = scene.edits.strokes.len();
        scene.edits.strokes.push(Stroke { brush, radius_m, ..Stroke::default() }.into());
        for &dab in &dabs {
            scene.edits.strokes[index].dabs.push(dab);
            let start = Instant::now();
            planet.reload(&scene, &[])?;
            let generated = renderer.draw(&planet, view)?.generated;
            planet.gpu().wait()?;
            all_ms.push(start.elapsed().as_secs_f64() * 1e3);
            log::debug!("{brush}: {:.2} ms, {generated} chunks", all_ms[all_ms.len() - 1]);
        }
    }
    Ok(Spread::of(all_ms))
}
