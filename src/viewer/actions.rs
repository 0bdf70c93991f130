//! What a key or a menu item does. The menus, the keys and the help all come from this one list.

use super::dialogs::{Dialog, Purpose};
use super::layout::Mode;
use super::session::Session;
use super::stage::{Gesture, Order};
use crate::camera::Viewpoint;
use crate::{Result, Technique};
use egui::{Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Open,
    Add,
    Save,
    SaveAs,
    Screenshot,
    Export,
    Record,
    Undo,
    Redo,
    Use(Technique),
    Compare,
    NextCliff,
    Bookmark,
    FaceNorth,
    BringSun,
    Freeze,
    Unmark,
    Help,
}

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = COMMAND.plus(Modifiers::SHIFT);

pub type Entry = (Action, &'static str, Modifiers, Key);

pub const MENUS: [(&str, &[Entry]); 3] = [
    (
        "File",
        &[
            (Action::Open, "Open a scene…", COMMAND, Key::O),
            (Action::Add, "Add terrain, a map or a sprite…", COMMAND, Key::I),
            (Action::Save, "Save", COMMAND, Key::S),
            (Action::SaveAs, "Save as…", SHIFTED, Key::S),
            (Action::Screenshot, "Screenshot", PLAIN, Key::F12),
            (Action::Export, "Export a mesh…", COMMAND, Key::E),
            (Action::Record, "Record a flight, or stop", PLAIN, Key::R),
        ],
    ),
    (
        "Edit",
        &[
            (Action::Undo, "Undo", COMMAND, Key::Z),
            (Action::Redo, "Redo", SHIFTED, Key::Z),
            (Action::Use(Technique::Vertical), "Vertical", PLAIN, Key::Num1),
            (Action::Use(Technique::SeparateAxis), "Separate-axis", PLAIN, Key::Num2),
            (Action::Use(Technique::Vector), "Vector", PLAIN, Key::Num3),
            (Action::Use(Technique::SurfaceAligned), "Surface-aligned", PLAIN, Key::Num4),
        ],
    ),
    (
        "View",
        &[
            (Action::Compare, "Compare: wipe, four-up, off", PLAIN, Key::C),
            (Action::NextCliff, "Next cliff", PLAIN, Key::N),
            (Action::Bookmark, "Bookmark this view", PLAIN, Key::B),
            (Action::FaceNorth, "Face north", PLAIN, Key::Home),
            (Action::BringSun, "Sun over the shoulder", PLAIN, Key::L),
            (Action::Freeze, "Freeze LOD and culling", PLAIN, Key::F),
            (Action::Unmark, "Clear the clicked point", PLAIN, Key::Escape),
            (Action::Help, "Mouse and keys", PLAIN, Key::F1),
        ],
    ),
];
const ALSO: [Entry; 3] = [
    (Action::Redo, "", COMMAND, Key::Y),
    (Action::Help, "", PLAIN, Key::H),
    (Action::Help, "", PLAIN, Key::Questionmark),
];

pub fn shortcut_text(ui: &Ui, &(_, _, modifiers, key): &Entry) -> String {
    ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key))
}

/// The actions of this frame's keys. While the user types, only those that a field has no use for.
pub fn pressed(ui: &Ui) -> Vec<Action> {
    let typing = ui.egui_wants_keyboard_input();
    let action = |event: &egui::Event| {
        let &egui::Event::Key { key, physical_key, pressed: true, repeat, modifiers } = event
        else {
            return None;
        };
        // On some keyboards the digits need Shift, so they go by their place.
        let key = physical_key
            .filter(|key| matches!(key, Key::Num1 | Key::Num2 | Key::Num3 | Key::Num4))
            .unwrap_or(key);
        let mut all = MENUS.iter().flat_map(|menu| menu.1).chain(&ALSO);
        let &(action, _, wanted, _) = all.find(|entry| {
            entry.3 == key && (modifiers.matches_exact(entry.2) || key == Key::Questionmark)
        })?;
        let is_history = matches!(action, Action::Undo | Action::Redo);
        (!(typing && (is_history || wanted == PLAIN && key != Key::F1)) && (is_history || !repeat))
            .then_some(action)
    };
    ui.input(|input| input.events.iter().filter_map(action).collect())
}

/// Returns whether the user chose Quit, which works even while the rest are not `enabled`.
pub fn menus(ui: &mut Ui, session: &mut Session, enabled: bool) -> bool {
    let mut quits = false;
    for (title, entries) in MENUS {
        ui.menu_button(title, |ui| {
            for entry @ &(action, label, ..) in entries {
                let button = egui::Button::new(label).shortcut_text(shortcut_text(ui, entry));
                if ui.add_enabled(enabled && session.can(action), button).clicked() {
                    session.act(action);
                }
            }
            if title == "File" {
                ui.separator();
                let keys = ui.ctx().format_shortcut(&KeyboardShortcut::new(COMMAND, Key::Q));
                quits = ui.add(egui::Button::new("Quit").shortcut_text(keys)).clicked();
            }
        });
    }
    quits
}

impl Session {
    pub fn can(&self, action: Action) -> bool {
        match action {
            Action::Undo => self.document.can_undo(),
            Action::Redo => self.document.can_redo(),
            Action::Help | Action::Use(_) | Action::Open => true,
            _ => self.frame.is_some(),
        }
    }

    pub fn act(&mut self, action: Action) {
        if self.can(action) {
            let outcome = self.carry_out(action);
            self.report(outcome);
        }
    }

    fn carry_out(&mut self, action: Action) -> Result<()> {
        match (action, self.document.file().map(std::path::Path::to_owned)) {
            (Action::Open, _) => self.pick(Purpose::Open),
            (Action::Add, _) => self.pick(Purpose::Add),
            (Action::Save, Some(file)) => self.save_as(&file)?,
            (Action::Save | Action::SaveAs, _) => self.pick(Purpose::Save),
            (Action::Screenshot, _) => self.take_screenshot(),
            (Action::Export, _) => self.dialog = Some(Dialog::Export),
            (Action::Record, _) => {
                self.recording = !self.recording;
                self.stage.order(Order::Record(self.recording));
            }
            (Action::Undo | Action::Redo, _) => {
                self.document.travel(action == Action::Undo, self.camera())?
            }
            (Action::Use(technique), _) => {
                self.document.scene.settings.displacement.technique = technique
            }
            (Action::Compare, _) => self.layout.choose(
                Mode::ALL[(self.layout.mode as usize + 1) % Mode::ALL.len()],
                &self.document.scene,
            ),
            (Action::NextCliff, _) => {
                self.go(Viewpoint::OtherCliff(self.cliffs_seen));
                self.cliffs_seen += 1;
            }
            (Action::Bookmark, _) => self.add_bookmark(),
            (Action::FaceNorth, _) => self.stage.steer(Gesture::FaceNorth),
            (Action::BringSun, _) => {
                self.document.scene.settings.sun.time_h = None;
                self.stage.steer(Gesture::BringSun);
            }
            (Action::Freeze, _) => self.frozen = !self.frozen,
            (Action::Unmark, _) => (self.marker, self.placing) = (None, false),
            (Action::Help, _) => self.dialog = Some(Dialog::Help),
        }
        Ok(())
    }
}
