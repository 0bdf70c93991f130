//! What a key or a menu item does. The menus, the keys and the help all come from this one list.

use crate::Technique;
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
pub const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = COMMAND.plus(Modifiers::SHIFT);

pub type Entry = (Action, &'static str, Modifiers, Key);

pub const MENUS: [(&str, &[Entry]); 3] = [
    (
        "File",
        &[
            (Action::Open, "Open a scene…", COMMAND, Key::O),
            (Action::Add, "Add terrain, a map, a model or a sprite…", COMMAND, Key::I),
            (Action::Save, "Save", COMMAND, Key::S),
            (Action::SaveAs, "Save as…", SHIFTED, Key::S),
            (Action::Screenshot, "Screenshot", PLAIN, Key::F12),
            (Action::Export, "Export a mesh, a level or maps…", COMMAND, Key::E),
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
            (Action::Unmark, "Put the tool down, or clear the point", PLAIN, Key::Escape),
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
