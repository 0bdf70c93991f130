//! The panel: the technique and its main controls first, and the rest folded away.

mod comparing;
pub mod controls;
mod going;
mod performance;
mod scene;

use super::session::Session;
use egui::{CollapsingHeader, RichText, Ui};

pub fn show(ui: &mut Ui, session: &mut Session) {
    alerts(ui, session);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        heading(ui, "Technique");
        scene::main_controls(ui, session);
        heading(ui, "Compare");
        comparing::show(ui, session);
        heading(ui, "Go to");
        going::show(ui, session);
        ui.add_space(4.0);
        ui.separator();
        scene::folded_controls(ui, session);
        session.measure = fold(ui, "Performance", |ui| performance::show(ui, session));
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).strong().size(14.0));
}

/// Returns whether it is open.
fn fold(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) -> bool {
    CollapsingHeader::new(RichText::new(title).strong())
        .show_unindented(ui, body)
        .body_returned
        .is_some()
}

fn alerts(ui: &mut Ui, session: &mut Session) {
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
    let folder = format!("{}{}", session.document.folder().display(), std::path::MAIN_SEPARATOR);
    for fault in [&session.document.fault, &session.fault].into_iter().flatten() {
        boxed(ui, ui.visuals().error_fg_color, &mut |ui| {
            egui::ScrollArea::vertical()
                .id_salt(fault)
                .max_height(160.0)
                .show(ui, |ui| ui.strong(fault.replace(&folder, "")));
            ui.label("The picture shows the last state that worked.");
        });
    }
    if session.document.has_leftovers() {
        boxed(ui, ui.visuals().warn_fg_color, &mut |ui| {
            ui.strong("This scene has unsaved edits from an earlier run.");
            ui.horizontal(|ui| {
                if ui.button("Restore them").clicked() {
                    let outcome = session.document.restore_leftovers();
                    let outcome = outcome
                        .map(|camera| camera.into_iter().for_each(|camera| session.cut_to(camera)));
                    session.report(outcome);
                }
                if ui.button("Discard them").clicked() {
                    session.document.discard_leftovers();
                }
            });
        });
    }
}
