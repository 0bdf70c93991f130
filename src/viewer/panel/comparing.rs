//! The wipe, the four-up view and the cross-section.

use super::controls::{labelled, menu};
use crate::Technique;
use crate::viewer::layout::{Mode, Reference};
use crate::viewer::session::Session;
use egui::Ui;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (layout, scene) = (&mut session.layout, &session.document.scene);
    ui.horizontal(|ui| {
        let helps = [
            "One picture.",
            "Two pictures, with a line to drag between them.",
            "All four techniques, with one camera.",
        ];
        for (&mode, help) in Mode::ALL.iter().zip(helps) {
            if ui
                .add(egui::Button::new(mode.to_string()).selected(layout.mode == mode))
                .on_hover_text(help)
                .clicked()
            {
                layout.choose(mode, scene);
            }
        }
        ui.separator();
        let button = egui::Button::new("cross-section").selected(session.cross_section.is_open);
        if ui
            .add(button)
            .on_hover_text("Plots each technique's profile through the point that you click.")
            .clicked()
        {
            session.cross_section.is_open ^= true;
        }
    });
    if layout.mode == Mode::Wipe {
        labelled(ui, "on the left", "The right is the scene that you are editing.", |ui, label| {
            match &mut layout.reference {
                Reference::Technique(technique) => _ = menu(ui, technique).labelled_by(label),
                Reference::Pinned(_) => {
                    ui.label("pinned settings");
                    if ui.button("Unpin").clicked() {
                        layout.reference = Reference::Technique(Technique::Vertical);
                    }
                }
            }
        });
    }
    let pin = ui
        .button("Pin these settings")
        .on_hover_text("Keeps them left of the wipe, to compare your next edits with.");
    if pin.clicked() {
        (layout.mode, layout.reference) = (Mode::Wipe, Reference::Pinned(Box::new(scene.clone())));
    }
}
