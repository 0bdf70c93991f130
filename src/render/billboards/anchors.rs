//! Where a scene's billboards stand on its planet.

use crate::camera::base_altitude_m;
use crate::scene::{Billboard, Datum, Stand};
use crate::terrain::ground_heights_m;
use crate::{NamedView, Place, Planet, Result};
use glam::DVec3;

/// The middle of a billboard's bottom edge.
#[derive(Clone, Copy)]
pub enum Anchor {
    Planet {
        position: DVec3,
        up: DVec3,
        heading: DVec3,
    },
    /// A point of the picture, from 0 to 1 across and down.
    Screen([f64; 2]),
}

/// The scene's own billboards, and a flag for each named view if `flags`.
pub fn billboards_of(planet: &Planet, flags: bool) -> Result<Vec<Billboard>> {
    let mut billboards = planet.scene().billboards.clone();
    if !flags {
        return Ok(billboards);
    }
    let on_foot = planet.view(NamedView::Ground)?;
    let small = planet.surface().cliff_scale;
    // Behind the walker, where the ground is still gentle.
    let [ground, cliff] =
        [0.0, 10.0].map(|back_m| Place::under(on_foot.eye - on_foot.forward * back_m * small));
    for (name, place, range_m, tint) in [
        (NamedView::Orbit, planet.view_target(NamedView::Orbit)?, 0.0, [190, 150, 255, 255]),
        (NamedView::Horizon, planet.view_target(NamedView::Horizon)?, 0.0, [110, 200, 255, 255]),
        (NamedView::Cliff, cliff, 0.0, [255, 200, 70, 255]),
        // From any farther, this flag would cover the cliff's.
        (NamedView::Ground, ground, 1200.0 * small, [140, 230, 130, 255]),
    ] {
        // These places are gentle, so the base will do, and no setting can make that slow to find.
        let (altitude_m, above) = (base_altitude_m(&planet.terrain, place)?, Datum::Radius);
        let at = Some([place.lat_deg(), place.lon_deg()]);
        billboards.push(Billboard::flag(
            Stand { at, altitude_m, above, range_m, label: name.to_string(), ..Stand::default() },
            tint,
        ));
    }
    Ok(billboards)
}

pub fn find_anchors(planet: &Planet, billboards: &[Billboard]) -> Result<Vec<Anchor>> {
    let place = |stand: &Stand| stand.at.map(|[lat, lon]| Place::new(lat, lon)).transpose();
    let grounded = billboards.iter().filter(|billboard| billboard.stand.above == Datum::Ground);
    let places: Vec<_> = grounded
        .filter_map(|billboard| place(&billboard.stand).transpose())
        .collect::<Result<_>>()?;
    let mut grounds_m = ground_heights_m(&planet.terrain, &places)?.into_iter();

    let anchor = |Billboard { stand, .. }: &Billboard| {
        let Some(place) = place(stand)? else {
            return Ok(Anchor::Screen(stand.screen.unwrap_or_default()));
        };
        let ground_m = if stand.above == Datum::Ground { grounds_m.next() } else { None };
        let frame = place.frame();
        let position =
            frame.up * (planet.surface().radius_m + ground_m.unwrap_or(0.0) + stand.altitude_m);
        Ok(Anchor::Planet {
            position,
            up: frame.up,
            heading: frame.direction(stand.heading_deg, 0.0),
        })
    };
    billboards.iter().map(anchor).collect()
}
