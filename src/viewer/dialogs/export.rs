//! Asks what mesh to export.

use crate::Place;
use crate::export::{AreaOptions, ExportOptions, Pieces, Site};
use crate::viewer::command::{Command, Purpose};
use crate::viewer::widgets::{dialog_buttons, labelled, number};
use egui::Ui;

#[derive(Clone, Copy)]
pub struct ExportChoices {
    extent_m: f64,
    spacing_m: f64,
    /// 0 for none.
    simplify_m: f64,
    cliffs_only: bool,
}

impl Default for ExportChoices {
    fn default() -> Self {
        Self {
            extent_m: AreaOptions::USUAL_EXTENT_M,
            spacing_m: AreaOptions::USUAL_SPACING_M,
            simplify_m: 0.0,
            cliffs_only: false,
        }
    }
}

impl ExportChoices {
    pub fn options(&self, centre: Place) -> ExportOptions {
        ExportOptions {
            area: AreaOptions { site: Site::At(centre), ..self.area() },
            pieces: if self.cliffs_only { Pieces::Walls } else { Pieces::Whole },
            simplify_m: Some(self.simplify_m).filter(|&m| m > 0.0),
            ..ExportOptions::default()
        }
    }

    fn area(&self) -> AreaOptions {
        AreaOptions {
            extent_m: Some(self.extent_m),
            spacing_m: Some(self.spacing_m),
            ..AreaOptions::default()
        }
    }
}

pub fn show(ui: &mut Ui, choices: &mut ExportChoices, has_marker: bool) -> Option<Command> {
    ui.heading("Export a mesh");
    ui.label(match has_marker {
        true => "A square around the point that you clicked, as .glb, .ply or .obj.",
        false => "A square around the middle of the picture, as .glb, .ply or .obj.",
    });

    for (label, help, value, range) in [
        ("extent", "The side of the square.", &mut choices.extent_m, 1.0..=20_000.0),
        ("spacing", "The distance between vertices.", &mut choices.spacing_m, 0.02..=100.0),
        (
            "simplify to",
            "Drops triangles while the surface stays this near; 0 keeps all.",
            &mut choices.simplify_m,
            0.0..=2.0,
        ),
    ] {
        labelled(ui, label, help, |ui, id| number(ui, id, value, range, " m"));
    }
    ui.checkbox(&mut choices.cliffs_only, "only the walls, with a heightmap to go under them");
    let cells = (choices.extent_m / choices.spacing_m).round();
    let fits = choices.area().grid(1).is_ok();
    ui.label(match fits {
        true => format!("{:.2} million triangles, before any are dropped.", 2e-6 * cells * cells),
        false => format!("That is {cells} cells a side, and a file holds 1 to 4,096."),
    });
    dialog_buttons(ui, "Export…", fits).then_some(Command::PickFile(Purpose::Export))
}
