//! Paints the panes' pictures, and what lies over them.

use super::cross_section::COLOURS;
use super::display::{Display, Tools};
use super::exporting::Outline;
use super::layout::{CompareMode, PaneLayout, WHOLE};
use super::notices::Notice;
use super::projector::Projector;
use super::render_thread::Frame;
use crate::Scene;
use crate::analysis::section::Section;
use egui::emath::RectTransform;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Ui, vec2};
use glam::DVec3;
use std::time::Instant;

const SHADE: Color32 = Color32::from_black_alpha(190);
const OUTLINE: Color32 = Color32::from_rgb(255, 120, 40);

pub struct Overlay<'a> {
    pub scene: &'a Scene,
    pub display: &'a Display,
    pub tools: &'a Tools,
    pub section: Option<&'a Section>,
    pub outline: Option<&'a Outline>,
    pub notice: Option<&'a Notice>,
    /// The user has done nothing yet, and is shown how to begin.
    pub shows_hint: bool,
    /// How to use the tool in hand.
    pub tool_hint: Option<&'static str>,
}

impl Overlay<'_> {
    pub fn paint(&self, ui: &Ui, area: Rect, frame: Option<&Frame>) {
        let painter = ui.painter_at(area);
        let Some(frame) = frame else {
            return tag(
                &painter,
                area.center(),
                Align2::CENTER_CENTER,
                "Making the planet…",
                SHADE,
            );
        };
        let (on_screen, scene) = (RectTransform::from_to(WHOLE, area), self.scene);
        let (panes, mut captions) = (
            self.display.layout.panes(),
            self.display.layout.captions(scene, &frame.techniques).into_iter(),
        );
        for (index, pane) in panes.iter().enumerate() {
            let [whole, shown] =
                [pane.frame, pane.shown].map(|rect| on_screen.transform_rect(rect));
            let painter = painter.with_clip_rect(shown);
            if let Some(picture) = self.display.layout.picture_of(index, scene, &frame.techniques) {
                painter.add(super::pane_textures::picture_of(picture, whole));
            }
            let projector = Projector { view: frame.view, whole, painter: &painter };
            frame.frozen.iter().for_each(|frozen| {
                projector.frustum(frozen, 0.25 * frozen.eye.distance(frame.view.eye))
            });
            if let Some(section) = self.section {
                let technique = self.display.layout.technique_of(index, scene) as usize;
                for line in &section.techniques[technique].lines {
                    projector.line(
                        line.iter().map(|&point| section.position(point)),
                        COLOURS[technique],
                    );
                }
            }
            for line in self.outline.iter().flat_map(|outline| &outline.lines) {
                let seen =
                    line.iter().copied().filter(|&point| !is_behind_planet(point, frame.view.eye));
                projector.line(seen, OUTLINE);
            }
            if let Some(at) = self
                .tools
                .marker
                .filter(|&point| !is_behind_planet(point, frame.view.eye))
                .and_then(|point| projector.project(point))
            {
                painter.circle_stroke(at, 6.0, (3.5, Color32::BLACK));
                painter.circle_stroke(at, 6.0, (1.5, Color32::WHITE));
            }
            if let Some(caption) = captions.next() {
                match self.display.layout.mode == CompareMode::Wipe && index == 1 {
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
        dividers(&painter, area, &self.display.layout);
        self.notices(ui, &painter, area);
    }

    fn notices(&self, ui: &Ui, painter: &Painter, area: Rect) {
        let states = [
            (self.tools.recording, "Recording a flight; R stops."),
            (self.display.frozen, "LOD and culling are frozen; F thaws them."),
            (self.tool_hint.is_some(), self.tool_hint.unwrap_or_default()),
            (self.tools.placing, "Click to place a billboard; Esc stops."),
            (
                ui.input(|input| !input.raw.hovered_files.is_empty()),
                "Drop a scene, terrain, a map, a sprite or a flight.",
            ),
            (
                self.shows_hint && self.tool_hint.is_none(),
                "Drag to move, right-drag to look, wheel to zoom, W A S D to fly. F1 shows the rest.",
            ),
        ];
        let mut lines: Vec<_> =
            states.into_iter().filter(|state| state.0).map(|(_, text)| (text, SHADE)).collect();
        if let Some(notice) = self.notice
            && let Some(left) = notice.until.checked_duration_since(Instant::now())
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
}

/// Whether the line of sight passes well under the point's own level.
fn is_behind_planet(point: DVec3, eye: DVec3) -> bool {
    let toward = (eye - point).normalize_or_zero();
    let lowest = point + toward * (-point.dot(toward)).clamp(0.0, eye.distance(point));
    lowest.length() < 0.999 * point.length().min(eye.length())
}

fn dividers(painter: &Painter, area: Rect, layout: &PaneLayout) {
    let handle = area.lerp_inside([layout.wipe, 0.5]);
    match layout.mode {
        CompareMode::Off => {}
        CompareMode::Wipe => {
            painter.vline(handle.x, area.y_range(), (2.0, Color32::WHITE));
            painter.circle(handle, 13.0, SHADE, (2.0, Color32::WHITE));
            for side in [-1.0, 1.0] {
                let arrow = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)]
                    .map(|corner| handle + corner * side);
                painter.line(arrow.into(), (1.5, Color32::WHITE));
            }
        }
        CompareMode::FourUp => {
            painter.vline(area.center().x, area.y_range(), (2.0, Color32::BLACK));
            painter.hline(area.x_range(), area.center().y, (2.0, Color32::BLACK));
        }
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
