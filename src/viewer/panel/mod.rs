//! The panel: the technique and its main controls first, and the rest folded away.

mod comparison;
mod edits;
mod files;
mod navigation;
mod performance;
mod scene;

pub use edits::toolbar;

use super::command::Command;
use super::display::Display;
use super::document::Document;
use super::editing::Editor;
use super::render_thread::RenderClient;
use super::widgets::{fold, heading};
use egui::Ui;

/// What the panel edits in place. It asks for anything else with a command.
pub struct Panel<'a> {
    pub document: &'a mut Document,
    pub display: &'a mut Display,
    pub editor: &'a mut Editor,
    pub is_placing: &'a mut bool,
    pub shows_cross_section: &'a mut bool,
    pub renderer: &'a RenderClient,
}

impl Panel<'_> {
    pub fn show(self, ui: &mut Ui) -> Vec<Command> {
        let Self { document, display, editor, is_placing, shows_cross_section, renderer } = self;
        let mut commands = Vec::from_iter(alerts(ui, document, &renderer.output.fault));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            commands.extend(edits::show(ui, editor, &mut document.scene));
            heading(ui, "Technique");
            commands.extend(scene::main_controls(ui, document, &mut display.options.layer));
            files::in_use(ui, &mut document.scene);
            heading(ui, "Compare");
            comparison::show(ui, &mut display.layout, &document.scene, shows_cross_section);
            heading(ui, "Go to");
            commands.extend(navigation::show(ui, &mut document.scene.bookmarks));
            ui.add_space(4.0);
            ui.separator();
            commands.extend(scene::folded_controls(ui, document, display, is_placing));
            display.measure = fold(ui, "Performance", |ui| {
                commands.extend(performance::controls(ui, display, renderer.view()));
                performance::figures(ui, renderer);
            });
        });
        commands
    }
}

fn alerts(ui: &mut Ui, document: &mut Document, render_fault: &Option<String>) -> Option<Command> {
    let mut command = None;
    let boxed = |ui: &mut Ui, colour: egui::Color32, body: &mut dyn FnMut(&mut Ui)| {
        ui.add_space(4.0);
        egui::Frame::group(ui.style())
            .stroke((1.0, colour))
            .fill(colour.gamma_multiply(0.12))
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                body(ui);
            });
    };
    let folder = format!("{}{}", document.folder().display(), std::path::MAIN_SEPARATOR);
    for fault in [&document.fault, render_fault].into_iter().flatten() {
        boxed(ui, ui.visuals().error_fg_color, &mut |ui| {
            egui::ScrollArea::vertical()
                .id_salt(fault)
                .max_height(160.0)
                .show(ui, |ui| ui.strong(fault.replace(&folder, "")));
            ui.label("The picture shows the last state that worked.");
        });
    }
    if document.has_leftovers() {
        boxed(ui, ui.visuals().warn_fg_color, &mut |ui| {
            ui.strong("This scene has unsaved edits from an earlier run.");
            ui.horizontal(|ui| {
                if ui.button("Restore them").clicked() {
                    command = Some(Command::RestoreUnsaved);
                }
                if ui.button("Discard them").clicked() {
                    document.discard_leftovers();
                }
            });
        });
    }
    command
}
