//! Paints the panes' pictures, and what lies over them.

use super::cross_section::COLOURS;
use super::layout::{Mode, WHOLE};
use super::session::Session;
use crate::View;
use egui::emath::RectTransform;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Ui, vec2};
use glam::DVec3;
use std::time::Duration;

/// How long news stays up, and an error.
const NOTICE_TIMES: [Duration; 2] = [Duration::from_secs(6), Duration::from_secs(20)];
const SHADE: Color32 = Color32::from_black_alpha(190);

pub fn paint(ui: &Ui, area: Rect, session: &Session) {
    let painter = ui.painter_at(area);
    let Some(frame) = &session.frame else {
        return tag(&painter, area.center(), Align2::CENTER_CENTER, "Making the planet…", SHADE);
    };
    let (on_screen, scene) = (RectTransform::from_to(WHOLE, area), &session.document.scene);
    let (panes, mut captions) =
        (session.layout.panes(), session.layout.captions(scene).into_iter());
    for (index, pane) in panes.iter().enumerate() {
        let [whole, shown] = [pane.frame, pane.shown].map(|rect| on_screen.transform_rect(rect));
        let painter = painter.with_clip_rect(shown);
        painter.add(super::gallery::picture_of(index, whole));
        let lens = Lens { view: frame.view, whole, painter: &painter };
        frame
            .frozen
            .iter()
            .for_each(|frozen| lens.frustum(frozen, 0.25 * frozen.eye.distance(frame.view.eye)));
        if let Some(section) = &session.cross_section.section {
            let technique = session.layout.technique_of(index, scene) as usize;
            for line in &section.techniques[technique].lines {
                lens.line(line.iter().map(|&point| section.position(point)), COLOURS[technique]);
            }
        }
        if let Some(at) = session
            .marker
            .filter(|&point| !is_behind_planet(point, frame.view.eye))
            .and_then(|point| lens.project(point))
        {
            painter.circle_stroke(at, 6.0, (3.5, Color32::BLACK));
            painter.circle_stroke(at, 6.0, (1.5, Color32::WHITE));
        }
        if let Some(caption) = captions.next() {
            match session.layout.mode == Mode::Wipe && index == 1 {
                true => tag(
                    &painter,
                    shown.right_top() + vec2(-12.0, 12.0),
                    Align2::RIGHT_TOP,
                    &caption,
                    SHADE,
                ),
                false => tag(
                    &painter,
                    shown.left_top() + vec2(12.0, 12.0),
                    Align2::LEFT_TOP,
                    &caption,
                    SHADE,
                ),
            }
        }
    }
    dividers(&painter, area, session);
    notices(ui, &painter, area, session);
}

/// Whether the line of sight passes well under the point's own level.
fn is_behind_planet(point: DVec3, eye: DVec3) -> bool {
    let toward = (eye - point).normalize_or_zero();
    let lowest = point + toward * (-point.dot(toward)).clamp(0.0, eye.distance(point));
    lowest.length() < 0.999 * point.length().min(eye.length())
}

fn dividers(painter: &Painter, area: Rect, session: &Session) {
    let handle = area.lerp_inside([session.layout.wipe, 0.5]);
    match session.layout.mode {
        Mode::Off => {}
        Mode::Wipe => {
            painter.vline(handle.x, area.y_range(), (2.0, Color32::WHITE));
            painter.circle(handle, 13.0, SHADE, (2.0, Color32::WHITE));
            for side in [-1.0, 1.0] {
                let arrow = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)]
                    .map(|corner| handle + corner * side);
                painter.line(arrow.into(), (1.5, Color32::WHITE));
            }
        }
        Mode::FourUp => {
            painter.vline(area.center().x, area.y_range(), (2.0, Color32::BLACK));
            painter.hline(area.x_range(), area.center().y, (2.0, Color32::BLACK));
        }
    }
}

fn notices(ui: &Ui, painter: &Painter, area: Rect, session: &Session) {
    let states = [
        (session.recording, "Recording a flight; R stops."),
        (session.frozen, "LOD and culling are frozen; F thaws them."),
        (session.placing, "Click to place a billboard; Esc stops."),
        (
            ui.input(|input| !input.raw.hovered_files.is_empty()),
            "Drop a scene, terrain, a map, a sprite or a flight.",
        ),
        (
            session.is_untouched,
            "Drag to move, right-drag to look, wheel to zoom, W A S D to fly. F1 shows the rest.",
        ),
    ];
    let mut lines: Vec<_> =
        states.into_iter().filter(|state| state.0).map(|(_, text)| (text, SHADE)).collect();
    if let Some(notice) = &session.notice
        && let Some(left) =
            NOTICE_TIMES[usize::from(notice.is_error)].checked_sub(notice.since.elapsed())
    {
        lines.push((
            &notice.text,
            if notice.is_error { Color32::from_rgb(130, 20, 20) } else { SHADE },
        ));
        ui.request_repaint_after(left);
    }
    for (row, (text, fill)) in (0_u8..).zip(lines) {
        tag(
            painter,
            area.center_bottom() - vec2(0.0, 16.0 + 30.0 * f32::from(row)),
            Align2::CENTER_BOTTOM,
            text,
            fill,
        );
    }
}

fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, fill: Color32) {
    let galley = painter.layout(
        text.to_owned(),
        FontId::proportional(14.0),
        Color32::WHITE,
        (painter.clip_rect().width() - 40.0).max(160.0),
    );
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(7.0, 4.0)), 4.0, fill);
    painter.galley(rect.min, galley, Color32::WHITE);
}

struct Lens<'a> {
    view: View,
    whole: Rect,
    painter: &'a Painter,
}

impl Lens<'_> {
    fn project(&self, point: DVec3) -> Option<Pos2> {
        let seen = self.view.planet_from_view().transpose() * (point - self.view.eye);
        let across =
            seen.truncate() / seen.z * self.view.focal_px([0, 1]) * f64::from(self.whole.height());
        (seen.z > 0.0 && across.length() < 1e5)
            .then(|| self.whole.center() + vec2(across.x as f32, across.y as f32))
    }

    fn line(&self, points: impl Iterator<Item = DVec3>, colour: Color32) {
        let points: Vec<_> = points.map(|point| self.project(point)).collect();
        for part in points.split(Option::is_none) {
            self.painter.line(part.iter().flatten().copied().collect(), (1.5, colour));
        }
    }

    fn frustum(&self, of: &View, length_m: f64) {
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
