//! The user's files that shape the terrain, listed where they cannot be missed.

use crate::Scene;
use crate::viewer::idle::{file_name, layer_tables};
use crate::viewer::widgets::labelled;
use egui::Ui;
use std::path::{Path, PathBuf};

pub fn in_use(ui: &mut Ui, scene: &mut Scene) {
    scene.elevation.retain(|entry| !row(ui, "elevation", &entry.file));
    let settings = &scene.settings;
    let displacement = &settings.displacement;
    let maps = layer_tables(displacement.technique).into_iter().zip(displacement.layers());
    let mut files: Vec<(&str, String, PathBuf)> = maps
        .map(|(table, layer)| {
            let role = if layer.map.is_placed() { "placed map" } else { "tiled map" };
            (role, format!("{table}.map.file"), layer.map.file.clone())
        })
        .collect();
    files.extend(
        [
            ("sprite map", "displacement.sprite_map.file", &displacement.sprite_map.file),
            ("model", "displacement.model.file", &displacement.model.file),
            ("protecting mask", "protect.file", &settings.protect.file),
            ("shader", "shader.file", &settings.shader.file),
        ]
        .map(|(role, key, file)| (role, key.to_owned(), file.clone())),
    );
    for (role, key, file) in files.into_iter().filter(|entry| !entry.2.as_os_str().is_empty()) {
        if row(ui, role, &file) {
            crate::scene::Group::each(&mut scene.settings, &mut |mut setting| {
                if setting.key == key {
                    setting.restore(Some(&"".into()));
                }
            });
        }
    }
}

/// Returns whether it is to be removed.
fn row(ui: &mut Ui, role: &str, file: &Path) -> bool {
    labelled(ui, role, &file.display().to_string(), |ui, _| {
        let name = |ui: &mut Ui| ui.add(egui::Label::new(file_name(file)).truncate());
        let remove = |ui: &mut Ui| ui.small_button("×").on_hover_text("Stop using this file.");
        let button = egui::Sides::new().shrink_left().show(ui, name, remove).1;
        button.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("remove {role}"))
        });
        button.clicked()
    })
}
