//! The menu bar's menus.

use super::actions::{Action, COMMAND, MENUS, shortcut_text};
use super::command::{Command, Purpose};
use super::idle::file_name;
use super::session::Session;
use egui::{Key, KeyboardShortcut, Ui};

pub enum MenuChoice {
    Do(Command),
    /// Quit works even while nothing else can be done.
    Quit,
}

pub fn show(ui: &mut Ui, session: &Session, is_live: bool) -> Option<MenuChoice> {
    let mut choice = None;
    for (title, entries) in MENUS {
        ui.menu_button(title, |ui| {
            for entry @ &(action, label, ..) in entries {
                let label = session
                    .step_of(action)
                    .map_or(label.to_owned(), |step| format!("{label} {step}"));
                let button = egui::Button::new(label).shortcut_text(shortcut_text(ui, entry));
                if ui.add_enabled(is_live && session.can(action), button).clicked() {
                    choice = Some(MenuChoice::Do(Command::Act(action)));
                }
                if action == Action::Open {
                    let recent = ui.add_enabled_ui(is_live, |ui| {
                        ui.menu_button("Open recent", |ui| recent_files(ui, session))
                    });
                    choice = recent.inner.inner.flatten().or(choice.take());
                }
            }
            if title == "File" {
                ui.separator();
                let keys = ui.ctx().format_shortcut(&KeyboardShortcut::new(COMMAND, Key::Q));
                if ui.add(egui::Button::new("Quit").shortcut_text(keys)).clicked() {
                    choice = Some(MenuChoice::Quit);
                }
            }
        });
    }
    choice
}

fn recent_files(ui: &mut Ui, session: &Session) -> Option<MenuChoice> {
    let (files, mut choice) = (session.recent.all(), None);
    if files.is_empty() {
        ui.weak("No scene file has been opened yet.");
    }
    for file in files {
        let folder = crate::formats::folder_of(&file).display().to_string();
        if ui.add(egui::Button::new(file_name(&file)).shortcut_text(folder)).clicked() {
            choice = Some(MenuChoice::Do(Command::UseFile(Purpose::Open, file)));
        }
    }
    choice
}
