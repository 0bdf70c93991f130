//! The dialogs, of which one is open at a time.

mod help;
mod import;
mod picker;

pub use picker::FilePicker;

use super::command::Command;
use super::import::Import;
use crate::Technique;
use egui::Ui;

pub enum Dialog {
    Help,
    Import(Import),
    Picker(FilePicker),
}

#[derive(Default)]
pub struct Dialogs {
    pub open: Option<Dialog>,
    /// Whether to ask the system for its file dialog.
    pub native: bool,
}

impl Dialogs {
    pub fn show(&mut self, ui: &Ui, technique: Technique) -> Option<Command> {
        let dialog = self.open.as_mut()?;
        let id = egui::Id::unique("dialog").with(std::mem::discriminant(dialog));
        let modal = egui::Modal::new(id).show(ui.ctx(), |ui| {
            ui.set_width(if matches!(dialog, Dialog::Help) { 700.0 } else { 420.0 });
            match dialog {
                Dialog::Help => {
                    help::show(ui);
                    None
                }
                Dialog::Import(import) => import::show(ui, import, technique),
                Dialog::Picker(picker) => picker.show(ui),
            }
        });
        // A picker stays until its file has been accepted.
        self.open.take_if(|_| {
            modal.should_close() && !matches!(modal.inner, Some(Command::UseFile(..)))
        });
        modal.inner
    }
}
