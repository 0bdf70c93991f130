//! The tools that shape the ground, and the settings of the brush or of what is selected.

use crate::Scene;
use crate::camera::Viewpoint;
use crate::scene::edits::{Brush, Cliff, Edit, Region, Road, Stroke, named};
use crate::scene::{Group, Point};
use crate::viewer::command::Command;
use crate::viewer::editing::{Drawn, DrawnId, Editor, Tool};
use crate::viewer::labels::label_of;
use crate::viewer::widgets::{Form, heading, labelled, number};
use egui::Ui;

const TOOL_HELP: [&str; 6] = [
    "Shows the regions, cliffs and roads, to change them and move their points.",
    "A round region, which sets the strength, the rock and the plants, and raises or flattens the ground.",
    "The same, within points that you click.",
    "A wall along a path, with an overhang. Closed, it is a butte, or clockwise a pit.",
    "A smooth bed along a path, cut and filled.",
    "Sculpts and paints the surface under the cursor.",
];
const BRUSH_HELP: [&str; 9] = [
    "Lifts the ground.",
    "Sinks it.",
    "Evens out the ground, or a wall.",
    "Levels the ground at the height where the stroke begins.",
    "Pulls rock out along the normal. Hold it on a wall for an overhang.",
    "Cuts into it.",
    "Paints what multiplies displacement: 0 is a plain wall.",
    "Paints a type of rock.",
    "Paints what multiplies the density of plants: 0 is none, and 2 a forest.",
];

/// The tools, for the menu bar.
pub fn toolbar(ui: &mut Ui, in_hand: Option<Tool>) -> Option<Command> {
    ui.weak("Shape the ground:");
    let is_clicked = |(tool, help): &(&Tool, &str)| {
        ui.selectable_label(in_hand == Some(**tool), tool.to_string())
            .on_hover_text(*help)
            .clicked()
    };
    let clicked =
        Tool::ALL.iter().zip(TOOL_HELP).filter(is_clicked).fold(None, |_, (&tool, _)| Some(tool));
    clicked.map(|tool| Command::TakeTool(Some(tool).filter(|_| clicked != in_hand)))
}

/// Nothing, unless the tool in hand has settings.
pub fn show(ui: &mut Ui, editor: &mut Editor, scene: &mut Scene) -> Option<Command> {
    let tool = editor.tool().filter(|tool| matches!(tool, Tool::Brush | Tool::Select))?;
    heading(ui, if tool == Tool::Brush { "Brush and paint" } else { "Regions, cliffs and roads" });
    if tool == Tool::Select {
        return selection(ui, editor, scene);
    }
    brush(ui, &mut editor.brush);
    None
}

/// Three to a row. Returns the one that was clicked.
fn buttons<T: Copy + PartialEq + ToString>(
    ui: &mut Ui,
    all: &[T],
    helps: &[&str],
    chosen: Option<T>,
) -> Option<T> {
    let (mut clicked, width) =
        (None, (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0);
    for (row, helps) in all.chunks(3).zip(helps.chunks(3)) {
        ui.horizontal(|ui| {
            for (&one, &help) in row.iter().zip(helps) {
                let button = egui::Button::new(one.to_string()).selected(chosen == Some(one));
                let response = ui.add_sized([width.floor(), 20.0], button).on_hover_text(help);
                clicked = response.clicked().then_some(one).or(clicked);
            }
        });
    }
    clicked
}

fn rows<G: Group + Clone + Default>(ui: &mut Ui, group: &mut G, keys: &[&str]) {
    let mut form = Form::new(group, &G::default());
    keys.iter().for_each(|key| form.row(ui, key, &label_of(key)));
}

fn brush(ui: &mut Ui, stroke: &mut Stroke) {
    stroke.brush = buttons(ui, Brush::ALL, &BRUSH_HELP, Some(stroke.brush)).unwrap_or(stroke.brush);
    rows(ui, stroke, &["radius_m", "amount"]);
    let most = match stroke.brush {
        Brush::Rock => return rows(ui, stroke, &["rock"]),
        Brush::Strength => 4.0,
        Brush::Plants => 2.0,
        _ => return,
    };
    stroke.value = stroke.value.min(most);
    labelled(ui, "paints", "1 is as it was at first.", |ui, label| {
        number(ui, label, &mut stroke.value, 0.0..=most, " ×")
    });
}

fn selection(ui: &mut Ui, editor: &mut Editor, scene: &mut Scene) -> Option<Command> {
    let edits = &scene.edits;
    labelled(ui, "selected", "Or click its dot in the picture.", |ui, label| {
        let menu =
            egui::ComboBox::from_id_salt("drawn").width(ui.available_width() - 8.0).height(400.0);
        let shown = editor.selected.map_or("none".to_owned(), |id| id.label(edits));
        let entries = |ui: &mut Ui| {
            DrawnId::all(edits).for_each(|id| {
                _ = ui.selectable_value(&mut editor.selected, Some(id), id.label(edits))
            })
        };
        menu.selected_text(shown).show_ui(ui, entries).response.labelled_by(label)
    });
    let (id, old) = editor.selected.and_then(|id| Some((id, id.get(edits)?)))?;
    let mut new = old.clone();
    ui.push_id(id, |ui| match &mut new {
        Drawn::Region(one) => region(ui, one),
        Drawn::Cliff(one) => cliff(ui, one),
        Drawn::Road(one) => road(ui, one),
    });
    let first = old.line().points.first().and_then(|(_, point)| point.place());
    let row = ui.horizontal(|ui| {
        let flies = ui.add_enabled(first.is_some(), egui::Button::new("Fly to it")).clicked();
        (flies, ui.button("Remove it").clicked())
    });
    match row.inner {
        (true, _) => first.map(|place| Command::FlyTo(Viewpoint::Toward(place))),
        (_, true) => {
            editor.selected.take()?.remove(&mut scene.edits);
            None
        }
        _ if new != old => new.put(Some(id), scene).err().map(Command::Report),
        _ => None,
    }
}

fn region(ui: &mut Ui, region: &mut Region) {
    rows(ui, region, &["name"]);
    if let Some(radius_m) = &mut region.radius_m {
        labelled(ui, "radius", "Or drag its rim.", |ui, label| {
            number(ui, label, radius_m, 0.5..=1e6, " m")
        });
    }
    if named(&region.mask).is_some() {
        rows(ui, region, &["at", "width_m", "heading_deg"]);
    }
    rows(ui, region, &["feather_m", "raise_m", "flatten"]);
    match region.flatten > 0.0 {
        true => rows(ui, region, &["level_m"]),
        false => region.level_m = None,
    }
    rows(ui, region, &["strength", "rock", "plants"]);
}

fn cliff(ui: &mut Ui, cliff: &mut Cliff) {
    rows(ui, cliff, &["name", "height_m", "overhang_m"]);
    if cliff.path.first() != cliff.path.last() || cliff.file().is_some() {
        rows(ui, cliff, &["back_m"]);
    }
    let turn = ui.add_enabled(cliff.file().is_none(), egui::Button::new("Turn it round"));
    if turn
        .on_hover_text("The ground rises on the other side, and a butte becomes a pit.")
        .clicked()
    {
        cliff.path.reverse();
    }
}

fn road(ui: &mut Ui, road: &mut Road) {
    rows(ui, road, &["name", "width_m", "steepest_deg"]);
    let mut pins =
        (1..).zip(&mut road.path).filter(|(_, point)| point.altitude_m.is_some()).peekable();
    if pins.peek().is_some() {
        egui::CollapsingHeader::new("pinned points")
            .default_open(true)
            .show(ui, |ui| pins.for_each(|(number, point)| pin(ui, number, point)));
    }
}

fn pin(ui: &mut Ui, place: usize, point: &mut Point) {
    labelled(
        ui,
        &format!("altitude {place}"),
        "The bed passes through this altitude there.",
        |ui, label| {
            point.altitude_m.iter_mut().for_each(|m| _ = number(ui, label, m, -1e5..=1e5, " m"));
            point.altitude_m.take_if(|_| ui.button("Unpin").clicked());
        },
    );
}
