//! Bookmarks and billboards, added to the scene from where the camera is.

use super::session::Session;
use crate::Place;
use crate::scene::{Billboard, Bookmark, Datum, MAX_BILLBOARDS, SpriteLayer, Stand};
use glam::DVec3;

impl Session {
    pub fn add_bookmark(&mut self) {
        let (pose, all) = (self.camera().pose, &mut self.document.scene.bookmarks);
        let free = |name: &String| all.iter().all(|other| other.name != *name);
        let name = (1..).map(|number| format!("view {number}")).find(free).unwrap_or_default();
        all.push(Bookmark { name, pose });
    }

    /// Facing the camera, under an overhang too. With no layer, it is the built-in climber.
    pub fn place_billboard(&mut self, point: DVec3, layer: Option<SpriteLayer>) {
        let scene = &mut self.document.scene;
        let Some(frame) = self.frame.as_ref().filter(|_| scene.billboards.len() < MAX_BILLBOARDS)
        else {
            return;
        };
        // Off the rock by a share of the distance, or a wall's own ledges would hide it.
        let position = point.lerp(frame.view.eye, 0.04);
        let place = Place::under(position);
        let stand = Stand {
            at: Some([place.lat_deg(), place.lon_deg()]),
            altitude_m: position.length() - scene.radius_m(),
            above: Datum::Radius,
            heading_deg: place.frame().heading_deg(frame.view.eye - point).round(),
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
}
