//! From points of the planet to places on screen, and back.

use crate::View;
use egui::{Color32, Painter, Pos2, Rect, vec2};
use glam::DVec3;

/// Against a point's distance from the eye. Toward the horizon, a pixel would take it any distance.
const FARTHEST_DRAG: f64 = 8.0;

pub struct Projector<'a> {
    pub view: View,
    /// Where the picture lies.
    pub whole: Rect,
    pub painter: &'a Painter,
}

impl Projector<'_> {
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let seen = self.view.planet_from_view().transpose() * (point - self.view.eye);
        let across =
            seen.truncate() / seen.z * self.view.focal_px([0, 1]) * f64::from(self.whole.height());
        (seen.z > 0.0 && across.length() < 1e5)
            .then(|| self.whole.center() + vec2(across.x as f32, across.y as f32))
    }

    /// The point under a place on screen that is level with another.
    pub fn level_with(&self, point: DVec3, at: Pos2) -> Option<DVec3> {
        let from_middle = (at - self.whole.center()) / self.whole.height();
        let ray = self.view.planet_from_view()
            * DVec3::new(from_middle.x.into(), from_middle.y.into(), self.view.focal_px([0, 1]));
        let along = (point - self.view.eye).dot(point) / ray.dot(point);
        let found = self.view.eye + ray * along;
        (along > 0.0 && found.distance(point) < FARTHEST_DRAG * point.distance(self.view.eye))
            .then_some(found)
    }

    pub fn line(&self, points: impl Iterator<Item = DVec3>, colour: Color32) {
        let points: Vec<_> = points.map(|point| self.project(point)).collect();
        for part in points.split(Option::is_none) {
            self.painter.line(part.iter().flatten().copied().collect(), (1.5, colour));
        }
    }

    pub fn frustum(&self, of: &View, length_m: f64) {
        let size = [self.whole.width(), self.whole.height()].map(|side| side as u32 + 1);
        let corner = |[x, y]: [u32; 2]| {
            of.eye
                + of.direction_through([x * size[0], y * size[1]].map(f64::from), size) * length_m
        };
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]].map(corner);
        for pair in corners.windows(2) {
            self.line([of.eye, pair[0], pair[1]].into_iter(), Color32::YELLOW);
        }
    }
}
