//! The dialogs, of which one is open at a time.

mod help;
mod import;
mod picker;

pub use import::Import;
pub use picker::Purpose;

use super::panel::controls::{labelled, number};
use super::session::Session;
use crate::tools::area::{USUAL_EXTENT_M, USUAL_SPACING_M, check_cells};
use egui::Ui;
use picker::{Browser, SystemPicker};

pub enum Dialog {
    Help,
    Export,
    Import(Import),
    Browser(Browser),
    System(SystemPicker),
}

#[derive(Clone, Copy)]
pub struct ExportChoices {
    pub extent_m: f64,
    pub spacing_m: f64,
    /// 0 for none.
    pub simplify_m: f64,
    pub cliffs_only: bool,
}

impl Default for ExportChoices {
    fn default() -> Self {
        Self {
            extent_m: USUAL_EXTENT_M,
            spacing_m: USUAL_SPACING_M,
            simplify_m: 0.0,
            cliffs_only: false,
        }
    }
}

pub fn show(ui: &Ui, session: &mut Session) {
    let Some(mut dialog) = session.dialog.take() else { return };
    let modal = egui::Modal::new(egui::Id::unique("dialog").with(std::mem::discriminant(&dialog)))
        .show(ui.ctx(), |ui| {
            ui.set_width(if matches!(dialog, Dialog::Help) { 700.0 } else { 420.0 });
            match &mut dialog {
                Dialog::Help => help::show(ui),
                Dialog::Export => export(ui, session),
                Dialog::Import(import) => import.show(ui, session),
                Dialog::Browser(browser) => browser.show(ui, session),
                Dialog::System(picker) => picker.show(ui, session),
            }
        });
    // One dialog may have led to another.
    if !modal.should_close() && session.dialog.is_none() {
        session.dialog = Some(dialog);
    }
}

/// The last row of a dialog. Returns whether it was accepted; either button closes it.
fn buttons(ui: &mut Ui, accept: &str, enabled: bool) -> bool {
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        [
            ui.add_enabled(enabled, egui::Button::new(accept).selected(true)).clicked(),
            ui.button("Cancel").clicked(),
        ]
    });
    if row.inner.contains(&true) {
        ui.close();
    }
    row.inner[0]
}

fn export(ui: &mut Ui, session: &mut Session) {
    ui.heading("Export a mesh");
    ui.label(match session.marker {
        Some(_) => "A square around the point that you clicked, as .glb, .ply or .obj.",
        None => "A square around the middle of the picture, as .glb, .ply or .obj.",
    });
    let choices = &mut session.export;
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
    let fits = check_cells(glam::DVec2::splat(cells), choices.spacing_m, 1).is_ok();
    ui.label(match fits {
        true => format!("{:.2} million triangles, before any are dropped.", 2e-6 * cells * cells),
        false => format!("That is {cells} cells a side, and a file holds 1 to 4,096."),
    });
    if buttons(ui, "Export…", fits) {
        session.pick(Purpose::Export);
    }
}
