//! The tool in hand, and what the mouse and the keys do with it.

use super::brushing::{REPEAT, Stroking};
use super::drawing::{Sketch, disc};
use super::drawn::{Drawn, DrawnId};
use super::handles::{Handles, colour};
use super::outlines::Outlines;
use crate::names::choice;
use crate::scene::edits::Stroke;
use crate::viewer::layout::PaneLayout;
use crate::viewer::projector::Projector;
use crate::viewer::render_thread::{PickedPoint, RenderClient, RenderCommand, Touch};
use crate::{Result, Scene};
use egui::{Color32, Key, Response, Ui};
use glam::DVec3;
use std::collections::VecDeque;

/// What `[` and `]` do to the brush's radius, and its limits.
const RADIUS_STEP: f64 = 1.25;
const RADII_M: [f64; 2] = [0.25, 5000.0];
/// The cursor lies flat on gentler ground, and faces the eye on a wall.
const WALL_DEG: f64 = 45.0;
/// The ticks on a new cliff's high side, against their distance from the eye.
const TICK_SHARE: f64 = 0.04;

choice! {
    pub enum Tool: "tool" {
        #[default]
        Select = "Select",
        Disc = "Disc",
        Outline = "Outline",
        Cliff = "Cliff",
        Road = "Road",
        Brush = "Brush",
    }
}

#[derive(Default)]
pub struct Editor {
    /// With none, the mouse only moves the camera.
    tool: Option<Tool>,
    pub selected: Option<DrawnId>,
    /// The next stroke, with no dabs.
    pub brush: Stroke,
    pub outlines: Outlines,
    handles: Handles,
    sketch: Sketch,
    /// Oldest first. On a slow adapter, a stroke may begin before the last one is in.
    strokes: VecDeque<Stroking>,
}

impl Editor {
    pub fn tool(&self) -> Option<Tool> {
        self.tool
    }

    pub fn choose(&mut self, tool: Option<Tool>) {
        (self.tool, self.sketch) = (tool, Sketch::default());
        self.selected = self.selected.filter(|_| tool == Some(Tool::Select));
    }

    /// As `choose`, but a line that is being drawn is ended first, and not lost.
    pub fn change_tool(&mut self, tool: Option<Tool>, scene: &mut Scene) -> Result<()> {
        if self.sketch.clicks.len() > 1 {
            self.end_sketch(scene)?;
        }
        self.choose(tool);
        Ok(())
    }

    pub fn select(&mut self, id: DrawnId) {
        self.choose(Some(Tool::Select));
        self.selected = Some(id);
    }

    /// Gives up a line that is being drawn, or else the tool.
    pub fn escape(&mut self) {
        self.choose(self.tool.filter(|_| !self.sketch.clicks.is_empty()));
    }

    /// A stroke is one step to undo, however late its last dab arrives.
    pub fn is_stroking(&self) -> bool {
        !self.strokes.is_empty()
    }

    /// No answer will come from the last one.
    pub fn forget_render_thread(&mut self) {
        (self.strokes, self.outlines) = Default::default();
    }

    pub fn hint(&self) -> Option<&'static str> {
        Some(match (self.tool?, self.selected) {
            (Tool::Select, None) => {
                "Click a dot to select a region, a cliff or a road. Esc puts the tool down."
            }
            (Tool::Select, Some(_)) => {
                "Drag its points, or a small dot to add one. Delete removes it; Esc puts the tool down."
            }
            (Tool::Disc, _) => "Click where the region goes.",
            (Tool::Outline, _) => {
                "Click around the region. Enter ends it; Backspace takes a point back."
            }
            (Tool::Cliff, _) => {
                "Click along its foot; the side with the ticks will rise. Enter ends it, or its first point closes it."
            }
            (Tool::Road, _) => {
                "Click along the road; on a wall it is a ledge at that height. Enter ends it."
            }
            (Tool::Brush, _) => {
                "Drag to brush, and right-drag to look. [ and ] change its size; Esc puts it down."
            }
        })
    }

    #[cfg(test)]
    pub fn clicks(&self) -> usize {
        self.sketch.clicks.len()
    }

    pub fn takes_clicks(&self) -> bool {
        self.tool.is_some_and(|tool| tool != Tool::Select)
    }

    pub fn clicked(&mut self, click: PickedPoint, eye: DVec3, scene: &mut Scene) -> Result<()> {
        match self.tool {
            Some(Tool::Disc) => self.add(disc(click), scene),
            Some(Tool::Outline | Tool::Cliff | Tool::Road) if self.sketch.add(click, eye) => {
                self.end_sketch(scene)
            }
            _ => Ok(()),
        }
    }

    pub fn touched(&mut self, touch: Option<Touch>, scene: &mut Scene) -> Result<()> {
        self.strokes.front_mut().map_or(Ok(()), |stroking| stroking.take(touch, scene))
    }

    /// All clicks and touches before the button came up, or before Enter, are in.
    pub fn lifted(&mut self, scene: &mut Scene) -> Result<()> {
        self.strokes.pop_front_if(|stroking| !stroking.is_held);
        if self.sketch.clicks.is_empty() { Ok(()) } else { self.end_sketch(scene) }
    }

    /// A line that is refused stays, to be mended.
    fn end_sketch(&mut self, scene: &mut Scene) -> Result<()> {
        let drawn = match self.tool {
            Some(Tool::Cliff) => self.sketch.cliff(),
            Some(Tool::Road) => self.sketch.road(scene.radius_m()),
            _ => self.sketch.outline(),
        };
        self.sketch.is_closed = false;
        self.add(drawn, scene)
    }

    fn add(&mut self, drawn: Drawn, scene: &mut Scene) -> Result<()> {
        drawn.put(None, scene).map(|id| self.select(id))
    }

    pub fn take_keys(&mut self, ui: &Ui, renderer: &RenderClient, scene: &mut Scene) {
        let presses =
            |key| ui.input(|input| input.num_presses(key)) * usize::from(self.tool.is_some());
        let [enter, back, delete, smaller, larger] =
            [Key::Enter, Key::Backspace, Key::Delete, Key::OpenBracket, Key::CloseBracket]
                .map(presses);
        if enter > 0 && !self.is_stroking() {
            renderer.send(RenderCommand::Lift);
        }
        self.sketch.clicks.truncate(self.sketch.clicks.len().saturating_sub(back));
        self.selected
            .take_if(|_| delete > 0)
            .into_iter()
            .for_each(|id| id.remove(&mut scene.edits));
        if larger != smaller && !self.is_stroking() {
            let radius_m = self.brush.radius_m * RADIUS_STEP.powi(larger as i32 - smaller as i32);
            self.brush.radius_m =
                ((radius_m * 100.0).round() / 100.0).clamp(RADII_M[0], RADII_M[1]);
        }
    }

    /// `picture` is the response of the whole picture.
    pub fn take_brush(&mut self, picture: &Response, layout: &PaneLayout, renderer: &RenderClient) {
        let touch = |at| {
            let pointer = layout.pointer_at(picture.rect, picture.rect.shrink(0.5).clamp(at));
            renderer.send(RenderCommand::Touch(pointer, self.brush.radius_m));
        };
        let events = picture.ctx.input(|input| input.events.clone());
        let may_begin = self.tool == Some(Tool::Brush);
        // By the events, since one slow frame can hold a whole stroke.
        for event in events {
            match (event, self.strokes.back_mut().filter(|stroking| stroking.is_held)) {
                (egui::Event::PointerMoved(at), Some(stroking)) => {
                    stroking.follow(at, false).into_iter().for_each(touch)
                }
                (
                    egui::Event::PointerButton {
                        button: egui::PointerButton::Primary,
                        pressed: false,
                        ..
                    },
                    Some(stroking),
                ) => {
                    stroking.is_held = false;
                    renderer.send(RenderCommand::Lift);
                }
                (
                    egui::Event::PointerButton {
                        button: egui::PointerButton::Primary,
                        pressed: true,
                        pos,
                        modifiers,
                    },
                    None,
                ) => {
                    let is_on_picture = picture.rect.contains(pos)
                        && picture.ctx.layer_id_at(pos).is_none_or(|top| top == picture.layer_id);
                    if may_begin && is_on_picture && !modifiers.alt && !modifiers.ctrl {
                        self.strokes.push_back(Stroking::begin(pos, self.brush.clone()));
                        touch(pos);
                    }
                }
                _ => {}
            }
        }
        let held = self.strokes.back_mut().filter(|stroking| stroking.is_held);
        if let Some((stroking, at)) = held.zip(picture.ctx.pointer_latest_pos()) {
            stroking.follow(at, renderer.wait().is_none()).into_iter().for_each(touch);
            picture.ctx.request_repaint_after(REPEAT / 2);
        }
    }

    /// Paints its lines and its cursor, and lets its handles be dragged.
    pub fn show(
        &mut self,
        ui: &Ui,
        projector: &Projector,
        renderer: &RenderClient,
        scene: &mut Scene,
    ) -> Result<()> {
        self.selected = self.selected.filter(|id| id.get(&scene.edits).is_some());
        let hovered = renderer.output.hovered;
        match self.tool {
            None => {}
            Some(Tool::Brush) => {
                hovered.into_iter().for_each(|point| ring(projector, point, self.brush.radius_m))
            }
            Some(Tool::Select) => {
                let asked =
                    renderer.frame().and_then(|frame| self.outlines.follow(frame, self.selected));
                asked.into_iter().for_each(|points| renderer.send(RenderCommand::Drape(points)));
                return self.handles.show(
                    (ui, projector),
                    &self.outlines,
                    &mut self.selected,
                    scene,
                );
            }
            Some(tool) => self.paint_sketch(projector, tool, hovered),
        }
        Ok(())
    }

    fn paint_sketch(&self, projector: &Projector, tool: Tool, hovered: Option<PickedPoint>) {
        let colour = colour(match tool {
            Tool::Cliff => DrawnId::Cliff(0),
            Tool::Road => DrawnId::Road(0),
            _ => DrawnId::Region(0),
        });
        let points: Vec<_> =
            self.sketch.clicks.iter().chain(&hovered).map(|click| click.position).collect();
        projector.line(
            points.iter().chain(points.first().filter(|_| tool == Tool::Outline)).copied(),
            colour,
        );
        for at in points.iter().filter_map(|&point| projector.project(point)) {
            projector.painter.circle(at, 4.0, colour, (1.5, Color32::BLACK));
        }
        for pair in points.windows(2).filter(|_| tool == Tool::Cliff) {
            let left = pair[0].cross(pair[1] - pair[0]).normalize_or_zero();
            for at in [0.25, 0.5, 0.75].map(|share| pair[0].lerp(pair[1], share)) {
                let tip = at + left * TICK_SHARE * at.distance(projector.view.eye);
                projector.line([at, tip].into_iter(), colour);
            }
        }
    }
}

fn ring(projector: &Projector, point: PickedPoint, radius_m: f64) {
    let is_wall = point.slope_deg.is_some_and(|deg| deg > WALL_DEG);
    let facing = if is_wall { projector.view.eye - point.position } else { point.position };
    let (right, up) = facing.normalize().any_orthonormal_pair();
    let on_rim = |step: u8| {
        let (sine, cosine) = (std::f64::consts::TAU * f64::from(step) / 48.0).sin_cos();
        point.position + (right * cosine + up * sine) * radius_m
    };
    projector.line((0..=48).map(on_rim), Color32::WHITE);
}
