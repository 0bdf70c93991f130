//! The overlay of the mouse and the keys.

use crate::viewer::actions::{MENUS, shortcut_text};
use egui::Ui;

const CAMERA: [(&str, &str); 11] = [
    ("Drag", "Grab the ground, or spin the globe"),
    ("Right drag", "Look around"),
    ("Middle, Alt, Ctrl drag", "Orbit the clicked point"),
    ("Wheel", "Zoom toward the cursor"),
    ("Click", "Mark a point, to orbit, cut or export"),
    ("W A S D, arrows", "Fly"),
    ("E, Q", "Up and down"),
    ("Shift", "Four times faster"),
    ("Ctrl +, Ctrl -", "A larger or smaller panel"),
    ("Ctrl+Shift+G", "Reset the GPU, and rebuild"),
    ("Ctrl+Q", "Quit; unsaved edits are kept"),
];

pub fn show(ui: &mut Ui) {
    ui.heading("Mouse and keys");
    let menu = |ui: &Ui, index: usize| {
        let rows = MENUS[index]
            .1
            .iter()
            .map(|entry| (shortcut_text(ui, entry), entry.1.trim_end_matches('…')));
        (MENUS[index].0, rows.collect::<Vec<_>>())
    };
    let camera = ("Camera", CAMERA.map(|(keys, meaning)| (keys.to_owned(), meaning)).into());
    let columns = [[camera, menu(ui, 1)], [menu(ui, 2), menu(ui, 0)]];
    ui.columns(2, |sides| {
        for (ui, (title, rows)) in [0, 0, 1, 1].into_iter().zip(columns.into_iter().flatten()) {
            let ui = &mut sides[ui];
            ui.add_space(8.0);
            ui.weak(title);
            egui::Grid::new(title).min_col_width(110.0).show(ui, |ui| {
                for (keys, meaning) in rows {
                    ui.strong(keys);
                    ui.label(meaning);
                    ui.end_row();
                }
            });
        }
    });
    ui.add_space(8.0);
    ui.label("Drop a scene, an elevation file, a map, GeoJSON, an RSI or a flight on the window. Files reload when they change.");
    if ui.button("Close").clicked() {
        ui.close();
    }
}
