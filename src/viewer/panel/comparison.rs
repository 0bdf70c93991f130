//! The wipe, the four-up view and the cross-section.

use crate::viewer::layout::{CompareMode, PaneLayout, Reference};
use crate::viewer::widgets::{labelled, menu};
use crate::{Scene, Technique};
use egui::Ui;

pub fn show(ui: &mut Ui, layout: &mut PaneLayout, scene: &Scene, shows_cross_section: &mut bool) {
    ui.horizontal(|ui| {
        let helps = [
            "One picture.",
            "Two pictures, with a line to drag between them.",
            "All four techniques, with one camera.",
        ];
        for (&mode, help) in CompareMode::ALL.iter().zip(helps) {
            if ui
                .add(egui::Button::new(mode.to_string()).selected(layout.mode == mode))
                .on_hover_text(help)
                .clicked()
            {
                layout.choose(mode, scene);
            }
        }
        ui.separator();
        let button = egui::Button::new("cross-section").selected(*shows_cross_section);
        if ui
            .add(button)
            .on_hover_text("Plots each technique's profile through the point that you click.")
            .clicked()
        {
            *shows_cross_section ^= true;
        }
    });
    if layout.mode == CompareMode::Wipe {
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
        (layout.mode, layout.reference) =
            (CompareMode::Wipe, Reference::Pinned(Box::new(scene.clone())));
    }
}
