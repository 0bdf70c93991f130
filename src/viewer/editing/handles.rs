//! The handles that select a region, a cliff or a road, and move, add and remove its points.

use super::drawn::{Drawn, DrawnId};
use super::outlines::{Outline, Outlines};
use crate::scene::Point;
use crate::viewer::projector::Projector;
use crate::{Result, Scene};
use egui::{Color32, Pos2, Rect, Response, Ui};
use glam::DVec3;

const GRIP: f32 = 18.0;
const LARGEST_DISC_M: f64 = 1e6;
/// Between points that are closer on screen, there is no room for a handle that adds one.
const ROOM_TO_ADD: f32 = 3.0 * GRIP;

#[derive(Clone, Copy, PartialEq, Hash, Debug)]
enum Grip {
    Point(usize),
    /// Halfway to the next.
    After(usize),
    Rim,
}

#[derive(Default)]
pub struct Handles {
    /// What is being dragged, and where it was when that began.
    dragged: Option<(Grip, DVec3)>,
}

pub fn colour(id: DrawnId) -> Color32 {
    match id {
        DrawnId::Region(_) => Color32::from_rgb(90, 170, 255),
        DrawnId::Cliff(_) => Color32::from_rgb(255, 180, 50),
        DrawnId::Road(_) => Color32::WHITE,
    }
}

impl Handles {
    /// A move that would make a line cross itself is refused, and the point stays where it last could.
    pub fn show(
        &mut self,
        (ui, projector): (&Ui, &Projector),
        outlines: &Outlines,
        selected: &mut Option<DrawnId>,
        scene: &mut Scene,
    ) -> Result<()> {
        let mut outcome = Ok(());
        for outline in &outlines.shown {
            let (id, is_selected) = (outline.id, Some(outline.id) == *selected);
            projector.line(
                outline.line.iter().copied(),
                colour(id).gamma_multiply(if is_selected { 1.0 } else { 0.6 }),
            );
            if let Some(drawn) = id.get(&scene.edits).filter(|_| is_selected) {
                outcome = self.of_selected((ui, projector), outline, drawn, scene);
            } else if let Some(at) = middle_on_screen(projector, &outline.line) {
                let label = id.label(&scene.edits);
                let response = handle(ui, at, &format!("select {label}"), (4.5, colour(id)));
                *selected = response.on_hover_text(label).clicked().then_some(id).or(*selected);
            }
        }
        outcome
    }

    fn of_selected(
        &mut self,
        (ui, projector): (&Ui, &Projector),
        outline: &Outline,
        old: Drawn,
        scene: &mut Scene,
    ) -> Result<()> {
        let (mut new, line, radius_m) = (old.clone(), old.line(), scene.radius_m());
        let ground_m = |index: usize| {
            outline.points.get(index).or(outline.line.first()).map_or(radius_m, |at| at.length())
        };
        let position = |(index, (_, point)): (usize, &(usize, Point))| {
            point.up() * point.altitude_m.map_or(ground_m(index), |m| radius_m + m)
        };
        let points: Vec<_> = line.points.iter().enumerate().map(position).collect();
        let has_room = |&[from, to]: &[usize; 2]| {
            let ends = projector.project(points[from]).zip(projector.project(points[to]));
            ends.is_some_and(|(from, to)| from.distance(to) > ROOM_TO_ADD)
        };
        let middles = line
            .segments()
            .filter(has_room)
            .map(|[from, to]| (Grip::After(from), points[from].midpoint(points[to])));
        let rim = outline
            .line
            .first()
            .filter(|_| new.disc_radius_m().is_some())
            .map(|&at| (Grip::Rim, at));
        for (grip, position) in
            middles.chain(rim).chain((0..).map(Grip::Point).zip(points.iter().copied()))
        {
            let Some(at) = projector
                .project(position)
                .filter(|&at| projector.painter.clip_rect().contains(at))
            else {
                continue;
            };
            let (label, size, help) = match grip {
                Grip::Point(index) => (
                    format!("point {}", index + 1),
                    6.0,
                    "Drag to move it; right-click to remove it.",
                ),
                Grip::After(index) => {
                    (format!("after point {}", index + 1), 3.5, "Drag to add a point.")
                }
                Grip::Rim => ("rim".to_owned(), 5.0, "Drag to change the radius."),
            };
            let response = handle(ui, at, &label, (size, colour(outline.id))).on_hover_text(help);
            match grip {
                Grip::Point(index) if response.secondary_clicked() => {
                    new.change_points(|all| _ = all.remove(index))
                }
                _ if response.drag_started_by(egui::PointerButton::Primary) => {
                    self.dragged = Some((grip, position))
                }
                _ => {}
            }
        }

        let pointer = ui.input(|input| input.pointer.latest_pos());
        let dragged = self
            .dragged
            .zip(pointer)
            .and_then(|((grip, from), at)| Some((grip, projector.level_with(from, at)?)));
        match dragged {
            Some((Grip::Point(index), to)) if index < points.len() => {
                new.change_points(|all| all[index].at = Point::under(to).at)
            }
            Some((Grip::After(index), to)) if index < points.len() => {
                new.change_points(|all| all.insert(index + 1, Point::under(to)));
            }
            Some((Grip::Rim, to)) => {
                let across_m = (to.angle_between(points[0]) * radius_m * 10.0).round() / 10.0;
                new.disc_radius_m().into_iter().for_each(|m| *m = across_m.min(LARGEST_DISC_M));
            }
            _ => {}
        }
        self.dragged = self.dragged.filter(|_| ui.input(|input| input.pointer.primary_down()));
        if new != old {
            new.put(Some(outline.id), scene)?;
            if let Some((grip, _)) = &mut self.dragged
                && let Grip::After(index) = *grip
            {
                *grip = Grip::Point(index + 1);
            }
        }
        Ok(())
    }
}

fn middle_on_screen(projector: &Projector, line: &[DVec3]) -> Option<Pos2> {
    let on_screen = line.iter().filter_map(|&at| projector.project(at));
    let seen: Vec<_> = on_screen.filter(|&at| projector.painter.clip_rect().contains(at)).collect();
    seen.get(seen.len() / 2).copied()
}

fn handle(ui: &Ui, at: Pos2, label: &str, (radius, colour): (f32, Color32)) -> Response {
    let rect = Rect::from_center_size(at, egui::Vec2::splat(GRIP));
    let response = ui.interact(rect, ui.scope_id().with(label), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
    ui.painter().circle(
        at,
        radius + 1.5 * f32::from(response.hovered()),
        colour,
        (1.5, Color32::BLACK),
    );
    response.on_hover_and_drag_cursor(egui::CursorIcon::Grab)
}
