//! Bookmarks and billboards, added to the scene from where the camera is.

use crate::scene::{Billboard, Bookmark, Camera, Datum, MAX_BILLBOARDS, SpriteLayer, Stand};
use crate::{Place, Scene};
use glam::DVec3;

pub fn add_bookmark(scene: &mut Scene, Camera { pose, .. }: Camera) {
    let all = &mut scene.bookmarks;
    let free = |name: &String| all.iter().all(|other| other.name != *name);
    let name = (1..).map(|number| format!("view {number}")).find(free).unwrap_or_default();
    all.push(Bookmark { name, pose });
}

/// Facing the camera, under an overhang too. With no layer, it is the built-in climber.
pub fn add_billboard(scene: &mut Scene, point: DVec3, eye: DVec3, layer: Option<SpriteLayer>) {
    if scene.billboards.len() >= MAX_BILLBOARDS {
        return;
    }
    // Off the rock by a share of the distance, or a wall's own ledges would hide it.
    let position = point.lerp(eye, 0.04);
    let place = Place::under(position);
    let stand = Stand {
        at: Some([place.lat_deg(), place.lon_deg()]),
        altitude_m: position.length() - scene.radius_m(),
        above: Datum::Radius,
        heading_deg: place.frame().heading_deg(eye - point).round(),
        ..Stand::default()
    };
    let climber = || {
        ["climber", "jacket"]
            .map(|state| SpriteLayer::builtin(state, Some("stout"), [255; 4]))
            .into()
    };
    scene
        .billboards
        .push(Billboard { stand, layers: layer.map_or_else(climber, |layer| vec![layer]) });
}
