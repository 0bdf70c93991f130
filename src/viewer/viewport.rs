//! The picture: the mouse and keys that move its camera.

use super::display::Display;
use super::layout::{CompareMode, PaneLayout};
use super::render_thread::{Drag, Gesture, Pointer, RenderClient, RenderCommand};
use egui::{Key, PointerButton, Pos2, Rect, Response, Ui};
use glam::DVec3;
use std::time::{Duration, Instant};

/// The camera covers this share of its distance from the ground in a second.
const SPEED: f64 = 0.9;
const SHIFT_SPEED_UP: f64 = 4.0;
/// One notch of the wheel takes off about a fifth of the distance.
const ZOOM_PER_POINT: f64 = 0.005;
/// A larger window is filled by scaling the picture up.
const MOST_PIXELS: f32 = 5120.0 * 2880.0;
const LONGEST_SIDE_PX: f32 = 8192.0;
const HANDLE_WIDTH: f32 = 18.0;

/// Billboards hold still after this long with no input.
const IDLE_AFTER: Duration = Duration::from_secs(6);

/// What the render thread was last told.
#[derive(Default)]
pub struct Viewport {
    hover: Option<Pointer>,
    thrust: DVec3,
    /// The pane that a drag began in.
    dragged: Option<usize>,
    /// Whether a field had the keys when the last frame ended. One slow frame can hold a word and its Enter.
    was_typing: bool,
    /// Whether no field or dialog has them.
    pub has_keys: bool,
    last_input: Option<Instant>,
    /// Whether the user has done anything since the first picture.
    pub has_been_used: bool,
    /// A plain drag is a brush's, and does not move the camera.
    pub leaves_drags: bool,
}

impl Viewport {
    /// Fills what is left of `ui`, and returns the response of that area.
    pub fn take_input(
        &mut self,
        ui: &mut Ui,
        display: &mut Display,
        renderer: &RenderClient,
        marker: Option<DVec3>,
        has_dialog: bool,
    ) -> Response {
        ui.input(|input| {
            if !input.events.is_empty() || self.last_input.is_none() {
                self.last_input = Some(Instant::now());
            }
            let is_used =
                input.pointer.any_pressed() || !input.keys_down.is_empty() || input.is_scrolling();
            self.has_been_used |= is_used && renderer.frame().is_some();
        });
        let (area, response) = ui.allocate_exact_size(
            ui.available_size().max(egui::Vec2::splat(1.0)),
            egui::Sense::click_and_drag(),
        );
        let size_px = area.size() * ui.pixels_per_point();
        let scale = (MOST_PIXELS / (size_px.x * size_px.y))
            .sqrt()
            .min(LONGEST_SIDE_PX / size_px.max_elem())
            .min(display.resolution);
        display.options.pixels_per_point = ui.pixels_per_point() * scale;
        display.options.size =
            [size_px.x, size_px.y].map(|side| ((side * scale).round() as u32).max(1));
        if display.layout.mode == CompareMode::Wipe {
            let at = area.lerp_inside([display.layout.wipe, 0.5]);
            let handle = Rect::from_center_size(at, egui::vec2(HANDLE_WIDTH, area.height()));
            let handle = ui
                .interact(handle, ui.scope_id().with("wipe"), egui::Sense::drag())
                .on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
            handle.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Splitter, true, "wipe handle")
            });
            // Not by the frame's motion, which on a slow adapter includes the way to the handle.
            if let Some(pointer) = handle.interact_pointer_pos() {
                display.layout.wipe = ((pointer.x - area.left()) / area.width()).clamp(0.01, 0.99);
            }
        }
        self.take_mouse(ui, &response, &display.layout, renderer, marker);
        self.take_keys(ui, renderer, has_dialog);
        response
    }

    pub fn is_user_active(&self) -> bool {
        self.last_input.is_none_or(|last| last.elapsed() < IDLE_AFTER)
    }

    /// A new render thread knows of no hover, drag or thrust.
    pub fn forget_render_thread(&mut self) {
        (self.hover, self.thrust, self.dragged) = (None, DVec3::ZERO, None);
    }

    fn take_mouse(
        &mut self,
        ui: &Ui,
        response: &Response,
        layout: &PaneLayout,
        renderer: &RenderClient,
        marker: Option<DVec3>,
    ) {
        let pointer =
            |at: Pos2| response.rect.contains(at).then(|| layout.pointer_at(response.rect, at));
        let latest = response.interact_pointer_pos();

        if let Some(start) = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.drag_started())
            .and_then(pointer)
        {
            let is_seen = |point: &DVec3| {
                renderer.frame().is_some_and(|frame| {
                    (point - frame.view.eye).normalize().dot(frame.view.forward) > 0.7
                })
            };
            let modified = ui.input(|input| input.modifiers.alt || input.modifiers.ctrl);
            let kind = match () {
                () if response.dragged_by(PointerButton::Secondary) => Drag::Look,
                () if response.dragged_by(PointerButton::Middle) || modified => {
                    Drag::Orbit(marker.filter(is_seen))
                }
                () => Drag::Grab,
            };
            if !(kind == Drag::Grab && self.leaves_drags) {
                renderer.steer(Gesture::Press(start, kind));
                self.dragged = Some(start.pane);
            }
        }
        if let Some((pane, at)) = self.dragged.zip(latest) {
            renderer.steer(Gesture::Move(layout.pointer_in(pane, response.rect, at).at));
        }
        if self.dragged.take_if(|_| !response.dragged()).is_some() {
            renderer.steer(Gesture::Release);
        }
        latest
            .filter(|_| response.clicked())
            .and_then(pointer)
            .into_iter()
            .for_each(|at| renderer.send(RenderCommand::Click(at)));

        let hover = response.hover_pos().filter(|_| self.dragged.is_none()).and_then(pointer);
        if std::mem::replace(&mut self.hover, hover) != hover {
            renderer.send(RenderCommand::Hover(hover));
        }
        let amount = ui.input(|input| {
            f64::from(input.smooth_scroll_delta.y) * ZOOM_PER_POINT
                + f64::from(input.zoom_delta().ln())
        });
        if let Some(at) = hover.filter(|_| amount != 0.0) {
            renderer.steer(Gesture::Zoom(at, -amount));
        }
    }

    fn take_keys(&mut self, ui: &Ui, renderer: &RenderClient, has_dialog: bool) {
        let is_typing = ui.egui_wants_keyboard_input() || has_dialog;
        let is_free = !(std::mem::replace(&mut self.was_typing, is_typing) || is_typing);
        self.has_keys = is_free;
        let thrust = ui.input(|input| {
            // A tap can begin and end within one frame.
            let is_down = |&key: &Key| input.key_down(key) || input.key_pressed(key);
let held = |keys: &[Key]| f64::from(keys.iter().any(is_down));
            let keys = DVec3::new(
                held(&[Key::D, Key::ArrowRight]) - held(&[Key::A, Key::ArrowLeft]),
                held(&[Key::W, Key::ArrowUp]) - held(&[Key::S, Key::ArrowDown]),
                held(&[Key::E, Key::PageUp]) - held(&[Key::Q, Key::PageDown]),
            );
            let with_command = |event: &egui::Event| matches!(event, egui::Event::Key { modifiers, .. } if modifiers.command);
let is_shortcut = input.modifiers.command || input.events.iter().any(with_command);
let speed = SPEED * if input.modifiers.shift { SHIFT_SPEED_UP } else { 1.0 };
keys * speed * f64::from(is_free && !is_shortcut)
        });
        self.set_thrust(thrust, renderer);
        if thrust != DVec3::ZERO && ui.input(|input| !input.events.is_empty()) {
            ui.request_repaint();
        }
    }

    pub fn set_thrust(&mut self, thrust: DVec3, renderer: &RenderClient) {
        if std::mem::replace(&mut self.thrust, thrust) != thrust {
            renderer.steer(Gesture::Thrust(thrust, Instant::now()));
        }
    }
}
