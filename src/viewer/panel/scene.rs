//! The scene's own settings.

use crate::scene::{ElevationFile, PRESETS, Settings};
use crate::viewer::actions::Action;
use crate::viewer::command::{Command, Purpose};
use crate::viewer::display::Display;
use crate::viewer::document::Document;
use crate::viewer::idle::{file_name, idle_settings, layer_table};
use crate::viewer::widgets::{Form, fold, labelled, menu};
use crate::{Layer, Technique};
use egui::Ui;

const TECHNIQUE_HELP: [&str; 4] = [
    "Up and down only: a heightfield, which cannot overhang.",
    "Three independent layers, one along each of the planet's axes.",
    "One three-component field: a prebaked map, or noise.",
    "One layer, along the surface's own normal.",
];
/// The keys of a displacement layer that the panel always shows.
const MAIN_KEYS: [&str; 4] = ["amplitude_m", "wavelength_m", "roughness", "strata"];

/// Returns the command to pick a file, if one of the form's was clicked.
fn with_form(
    ui: &mut Ui,
    document: &mut Document,
    body: impl FnOnce(&mut Ui, &mut Form<Settings>),
) -> Option<Command> {
    let idle = idle_settings(&document.scene.settings);
    let mut form = Form::new(&mut document.scene.settings, &document.usual);
    form.idle = idle;
    body(ui, &mut form);
    form.browsed.map(|key| Command::PickFile(Purpose::Setting(key)))
}

pub fn main_controls(ui: &mut Ui, document: &mut Document, layer: &mut Layer) -> Option<Command> {
    let chosen = &mut document.scene.settings.displacement.technique;
    let size = egui::vec2((ui.available_width() - ui.spacing().item_spacing.x) / 2.0, 24.0);
    for row in Technique::ALL.chunks(2) {
        ui.horizontal(|ui| {
            for &technique in row {
                let button =
                    egui::Button::new(technique.to_string()).selected(*chosen == technique);
                let button =
                    button.shortcut_text((technique as usize + 1).to_string()).min_size(size);
                if ui.add(button).on_hover_text(TECHNIQUE_HELP[technique as usize]).clicked() {
                    *chosen = technique;
                }
            }
        });
    }
    ui.add_space(4.0);
    let technique = *chosen;
    let command = with_form(ui, document, |ui, form| {
        let table = layer_table(technique);
        form.row(ui, "displacement.strength", "strength");
        if technique == Technique::SeparateAxis {
            for axis in ["x", "y", "z"] {
                form.row(ui, &format!("{table}.{axis}.amplitude_m"), &format!("{axis} amplitude"));
            }
        } else {
            for key in MAIN_KEYS {
                form.row(ui, &format!("{table}.{key}"), key.trim_end_matches("_m"));
            }
        }
        form.row(ui, "displacement.mask.start_deg", "from slope");
    });
    labelled(ui, "show", "The picture itself, or a view that explains it.", |ui, label| {
        menu(ui, layer).labelled_by(label)
    });
    command
}

pub fn folded_controls(
    ui: &mut Ui,
    document: &mut Document,
    display: &mut Display,
    is_placing: &mut bool,
) -> Vec<Command> {
    let displacement = with_form(ui, document, |ui, form| {
        let technique = form.group().displacement.technique;
        fold(ui, "More displacement", |ui| {
            let table = layer_table(technique);
            form.row(ui, &format!("{table}_source"), "source");
            form.row(ui, "displacement.fold_guard", "fold guard");
            form.row(ui, "displacement.projection", "projection");
            form.table(
                ui,
                &table,
                if technique == Technique::SeparateAxis { &[] } else { &MAIN_KEYS },
            );
            for (title, table) in [
                ("rock", "rock"),
                ("slope mask", "displacement.mask"),
                ("sprite map", "displacement.sprite_map"),
                ("noise", "noise"),
            ] {
                form.section(ui, title, table, &[]);
            }
        });
    });
    let mut commands = Vec::from_iter(displacement);
    fold(ui, "Planet", |ui| {
        commands.extend(presets(ui, document, display.options.layer));
        commands.extend(with_form(ui, document, |ui, form| {
            ["planet", "terrain"].into_iter().for_each(|table| form.table(ui, table, &[]))
        }));
    });
    fold(ui, "Your own terrain", |ui| commands.extend(own_terrain(ui, document)));
    commands.extend(with_form(ui, document, |ui, form| {
        for (title, tables) in [
            ("Light", &["sun", "light"][..]),
            ("Materials", &["materials"]),
            ("Atmosphere", &["atmosphere"]),
        ] {
            fold(ui, title, |ui| tables.iter().for_each(|table| form.table(ui, table, &[])));
        }
        fold(ui, "Plants, clouds and sea", |ui| {
            for table in ["plants", "boulders", "clouds", "sea"] {
                form.section(ui, table, table, &[]);
            }
        });
    }));
    fold(ui, "Billboards", |ui| {
        commands.extend(with_form(ui, document, |ui, form| form.table(ui, "billboards", &[])));
        ui.checkbox(&mut display.keep_animating, "keep animating")
            .on_hover_text("Otherwise they rest when you do, as wind, clouds and water do.");
        ui.horizontal(|ui| {
            *is_placing ^=
                ui.add(egui::Button::new("Place by clicking").selected(*is_placing)).clicked();
            let all = &mut document.scene.billboards;
            if ui.add_enabled(!all.is_empty(), egui::Button::new("Remove the last")).clicked() {
                all.pop();
            }
        });
    });
    commands
}

fn presets(ui: &mut Ui, document: &mut Document, layer: Layer) -> Option<Command> {
    let mut command = None;
    ui.horizontal_wrapped(|ui| {
        for (name, _) in PRESETS {
            let button = ui.button(name).on_hover_text("Replaces every setting but the technique.");
            if let Some(Ok(mut preset)) = button.clicked().then(|| crate::Scene::open(name)) {
                preset.settings.displacement.technique =
                    document.scene.settings.displacement.technique;
                (document.usual, document.scene.settings) =
                    (preset.settings.clone(), preset.settings);
                command =
                    Some(Command::CutTo(crate::scene::Camera { layer, ..Default::default() }));
            }
        }
    });
    command
}

fn own_terrain(ui: &mut Ui, document: &mut Document) -> Option<Command> {
    for (index, entry) in document.scene.elevation.iter_mut().enumerate() {
        let name = file_name(&entry.file);
        egui::CollapsingHeader::new(name).id_salt(index).show(ui, |ui| {
            Form::new(entry, &ElevationFile::default()).table(ui, "", &["file"]);
        });
    }
    let add = ui.button("Add a file…").on_hover_text("Or drop one on the window.");
    let command = with_form(ui, document, |ui, form| {
        for (title, table) in
            [("model", "displacement.model"), ("protecting mask", "protect"), ("shader", "shader")]
        {
            form.section(ui, title, table, &[]);
        }
    });
    command.or(add.clicked().then_some(Command::Act(Action::Add)))
}
