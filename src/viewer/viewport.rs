//! The picture: the mouse and keys that move its camera.

use super::layout::{Mode, WHOLE};
use super::session::Session;
use super::stage::{Drag, Gesture, Order, Pointer};
use egui::emath::RectTransform;
use egui::{Key, PointerButton, Pos2, Rect, Response, Ui};
use glam::{DVec2, DVec3};
use std::time::Instant;

/// The camera covers this share of its distance from the ground in a second.
const SPEED: f64 = 0.9;
const SHIFT_SPEED_UP: f64 = 4.0;
/// One notch of the wheel takes off about a fifth of the distance.
const ZOOM_PER_POINT: f64 = 0.005;
/// A larger window is filled by scaling the picture up.
const MOST_PIXELS: f32 = 5120.0 * 2880.0;
const LONGEST_SIDE_PX: f32 = 8192.0;
const HANDLE_WIDTH: f32 = 18.0;

/// What the stage was last told.
#[derive(Default)]
pub struct Viewport {
    hover: Option<Pointer>,
    thrust: DVec3,
    /// The pane that a drag began in.
    dragged: Option<usize>,
    /// Whether a field had the keys when the last frame ended. One slow frame can hold a word and its Enter.
    was_typing: bool,
}

impl Viewport {
    /// Fills what is left of `ui`, and returns that area.
    pub fn take_input(&mut self, ui: &mut Ui, session: &mut Session) -> Rect {
        let (area, response) = ui.allocate_exact_size(
            ui.available_size().max(egui::Vec2::splat(1.0)),
            egui::Sense::click_and_drag(),
        );
        let size_px = area.size() * ui.pixels_per_point();
        let scale = (MOST_PIXELS / (size_px.x * size_px.y))
            .sqrt()
            .min(LONGEST_SIDE_PX / size_px.max_elem())
            .min(session.resolution);
        session.options.pixels_per_point = ui.pixels_per_point() * scale;
        session.options.size =
            [size_px.x, size_px.y].map(|side| ((side * scale).round() as u32).max(1));
        if session.layout.mode == Mode::Wipe {
            let at = area.lerp_inside([session.layout.wipe, 0.5]);
            let handle = Rect::from_center_size(at, egui::vec2(HANDLE_WIDTH, area.height()));
            let handle = ui
                .interact(handle, ui.scope_id().with("wipe"), egui::Sense::drag())
                .on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
            handle.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Splitter, true, "wipe handle")
            });
            // Not by the frame's motion, which on a slow adapter includes the way to the handle.
            if let Some(pointer) = handle.interact_pointer_pos() {
                session.layout.wipe = ((pointer.x - area.left()) / area.width()).clamp(0.01, 0.99);
            }
        }
        self.take_mouse(ui, &response, session);
        self.take_keys(ui, session);
        area
    }

    fn take_mouse(&mut self, ui: &Ui, response: &Response, session: &Session) {
        let (panes, shares) =
            (session.layout.panes(), RectTransform::from_to(response.rect, WHOLE));
        let within = |pane: usize, at: Pos2| {
            let at =
                RectTransform::from_to(panes.get(pane).map_or(WHOLE, |pane| pane.frame), WHOLE)
                    * (shares * at);
            DVec2::new(at.x.into(), at.y.into())
        };
        let pointer = |at: Pos2| {
            panes
                .iter()
                .position(|pane| pane.shown.contains(shares * at))
                .map(|pane| Pointer { pane, at: within(pane, at) })
        };
        let (stage, latest) = (&session.stage, response.interact_pointer_pos());

        if let Some(start) = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.drag_started())
            .and_then(pointer)
        {
            let is_seen = |point: &DVec3| {
                session.frame.as_ref().is_some_and(|frame| {
                    (point - frame.view.eye).normalize().dot(frame.view.forward) > 0.7
                })
            };
            let modified = ui.input(|input| input.modifiers.alt || input.modifiers.ctrl);
            let kind = match () {
                () if response.dragged_by(PointerButton::Secondary) => Drag::Look,
                () if response.dragged_by(PointerButton::Middle) || modified => {
                    Drag::Orbit(session.marker.filter(is_seen))
                }
                () => Drag::Grab,
            };
            stage.steer(Gesture::Press(start, kind));
            self.dragged = Some(start.pane);
        }
        if let Some((pane, at)) = self.dragged.zip(latest) {
            stage.steer(Gesture::Move(within(pane, at)));
        }
        if self.dragged.take_if(|_| !response.dragged()).is_some() {
            stage.steer(Gesture::Release);
        }
        latest
            .filter(|_| response.clicked())
            .and_then(pointer)
            .into_iter()
            .for_each(|at| stage.order(Order::Click(at)));

        let hover = response.hover_pos().filter(|_| self.dragged.is_none()).and_then(pointer);
        if std::mem::replace(&mut self.hover, hover) != hover {
            stage.order(Order::Hover(hover));
        }
        let amount = ui.input(|input| {
            f64::from(input.smooth_scroll_delta.y) * ZOOM_PER_POINT
                + f64::from(input.zoom_delta().ln())
        });
        if let Some(at) = hover.filter(|_| amount != 0.0) {
            stage.steer(Gesture::Zoom(at, -amount));
        }
    }

    fn take_keys(&mut self, ui: &Ui, session: &Session) {
        let is_typing = ui.egui_wants_keyboard_input() || session.dialog.is_some();
        let is_free = !(std::mem::replace(&mut self.was_typing, is_typing) || is_typing);
        let thrust = ui.input(|input| {
            // A tap can begin and end within one frame.
            let held = |keys: &[Key]| f64::from(keys.iter().any(|&key| input.key_down(key) || input.key_pressed(key)));
            let keys = DVec3::new(
                held(&[Key::D, Key::ArrowRight]) - held(&[Key::A, Key::ArrowLeft]),
                held(&[Key::W, Key::ArrowUp]) - held(&[Key::S, Key::ArrowDown]),
                held(&[Key::E, Key::PageUp]) - held(&[Key::Q, Key::PageDown]),
            );
            let is_shortcut = input.modifiers.command || input.events.iter().any(|event| matches!(event, egui::Event::Key { modifiers, .. } if modifiers.command));
            keys * SPEED * f64::from(is_free && !is_shortcut) * if input.modifiers.shift { SHIFT_SPEED_UP } else { 1.0 }
        });
        self.set_thrust(thrust, session);
        if thrust != DVec3::ZERO && ui.input(|input| !input.events.is_empty()) {
            ui.request_repaint();
        }
    }

    pub fn set_thrust(&mut self, thrust: DVec3, session: &Session) {
        if std::mem::replace(&mut self.thrust, thrust) != thrust {
            session.stage.steer(Gesture::Thrust(thrust, Instant::now()));
        }
    }
}
