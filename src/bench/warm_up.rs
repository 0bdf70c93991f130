//! The frames before any that are timed.

use crate::{Planet, Renderer, Result, View};
use std::time::{Duration, Instant};

/// A GPU that has been idle takes about 0.2 s of work to raise its clock.
const WARM_UP: Duration = Duration::from_millis(500);

pub fn warm_up(renderer: &mut Renderer, planet: &Planet, views: &[View]) -> Result<()> {
    let Some(first) = views.first() else { return Ok(()) };
    renderer.draw_still(planet, first)?;
    // Moving frames have pipelines of their own, so the first may take long.
    let mut since = None;
    for shrink in [0.9999, 0.9998].into_iter().cycle() {
        renderer.draw(planet, &View { fov_deg: first.fov_deg * shrink, ..*first })?;
        planet.gpu().wait()?;
        if planet.gpu().is_software() || since.get_or_insert_with(Instant::now).elapsed() > WARM_UP
        {
            break;
        }
    }
    Ok(())
}
