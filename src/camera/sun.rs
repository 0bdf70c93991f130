//! The sun by the time of day.

use super::View;
use crate::{Place, Scene};
use glam::DVec3;

/// The view with the sun where the scene's `sun.time_h` puts it, if that is set.
pub fn at_time_of_day(scene: &Scene, view: View) -> View {
    let sun = scene.settings.sun;
    let Some(time_h) = sun.time_h else { return view };
    // It crosses 15 degrees of longitude in an hour, going west.
    let lon = (Place::under(view.eye).lon_deg() - 15.0 * (time_h - 12.0)).to_radians();
    let lat = sun.declination_deg.to_radians();
    View { sun: DVec3::new(lon.cos() * lat.cos(), lon.sin() * lat.cos(), lat.sin()), ..view }
}
