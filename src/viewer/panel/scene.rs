//! The scene's own settings.

use super::controls::{Form, labelled, menu};
use super::fold;
use crate::Technique;
use crate::scene::{ElevationFile, PRESETS, Settings};
use crate::viewer::actions::Action;
use crate::viewer::dialogs::Purpose;
use crate::viewer::session::Session;
use egui::Ui;

const TECHNIQUE_HELP: [&str; 4] = [
    "Up and down only: a heightfield, which cannot overhang.",
    "Three independent layers, one along each of the planet's axes.",
    "One three-component field: a prebaked map, or noise.",
    "One layer, along the surface's own normal.",
];
/// Of a layer.
const MAIN_KEYS: [&str; 4] = ["amplitude_m", "wavelength_m", "roughness", "strata"];

fn with_form(ui: &mut Ui, session: &mut Session, body: impl FnOnce(&mut Ui, &mut Form<Settings>)) {
    let mut form = Form::new(&mut session.document.scene.settings, &session.document.usual);
    body(ui, &mut form);
    form.browsed.into_iter().for_each(|key| session.pick(Purpose::Setting(key)));
}

fn layer_table(technique: Technique) -> String {
    format!("displacement.{technique}").replace('-', "_")
}

pub fn main_controls(ui: &mut Ui, session: &mut Session) {
    let chosen = &mut session.document.scene.settings.displacement.technique;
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
    with_form(ui, session, |ui, form| {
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
        menu(ui, &mut session.options.layer).labelled_by(label)
    });
}

pub fn folded_controls(ui: &mut Ui, session: &mut Session) {
    with_form(ui, session, |ui, form| {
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
                ("slope mask", "displacement.mask"),
                ("sprite map", "displacement.sprite_map"),
                ("noise", "noise"),
            ] {
                egui::CollapsingHeader::new(title)
                    .show_unindented(ui, |ui| form.table(ui, table, &[]));
            }
        });
    });
    fold(ui, "Planet", |ui| {
        presets(ui, session);
        with_form(ui, session, |ui, form| {
            ["planet", "terrain"].into_iter().for_each(|table| form.table(ui, table, &[]))
        });
    });
    fold(ui, "Your own terrain", |ui| own_terrain(ui, session));
    with_form(ui, session, |ui, form| {
        for (title, tables) in [
            ("Light", &["sun", "light"][..]),
            ("Materials", &["materials"]),
            ("Atmosphere", &["atmosphere"]),
            ("Sea", &["sea"]),
        ] {
            fold(ui, title, |ui| tables.iter().for_each(|table| form.table(ui, table, &[])));
        }
    });
    fold(ui, "Billboards", |ui| {
        with_form(ui, session, |ui, form| form.table(ui, "billboards", &[]));
        ui.checkbox(&mut session.keep_animating, "keep animating")
            .on_hover_text("Otherwise they rest when you do.");
        ui.horizontal(|ui| {
            session.placing ^=
                ui.add(egui::Button::new("Place by clicking").selected(session.placing)).clicked();
            let all = &mut session.document.scene.billboards;
            if ui.add_enabled(!all.is_empty(), egui::Button::new("Remove the last")).clicked() {
                all.pop();
            }
        });
    });
}

fn presets(ui: &mut Ui, session: &mut Session) {
    ui.horizontal_wrapped(|ui| {
        for (name, _) in PRESETS {
            let button = ui.button(name).on_hover_text("Replaces every setting but the technique.");
            if let Some(Ok(mut preset)) = button.clicked().then(|| crate::Scene::open(name)) {
                let document = &mut session.document;
                preset.settings.displacement.technique =
                    document.scene.settings.displacement.technique;
                (document.usual, document.scene.settings) =
                    (preset.settings.clone(), preset.settings);
                session.cut_to(crate::scene::Camera {
                    layer: session.options.layer,
                    ..Default::default()
                });
            }
        }
    });
}

fn own_terrain(ui: &mut Ui, session: &mut Session) {
    let mut removed = None;
    for (index, entry) in session.document.scene.elevation.iter_mut().enumerate() {
        let name = entry.file.file_name().unwrap_or_default().display().to_string();
        egui::CollapsingHeader::new(name).id_salt(index).show_unindented(ui, |ui| {
            Form::new(entry, &ElevationFile::default()).table(ui, "", &["file"]);
            removed = removed.or(ui.button("Remove this file").clicked().then_some(index));
        });
    }
    removed.map(|index| session.document.scene.elevation.remove(index));
    if ui.button("Add a file…").on_hover_text("Or drop one on the window.").clicked() {
        session.act(Action::Add);
    }
    with_form(ui, session, |ui, form| {
        for (title, table) in [("protecting mask", "protect"), ("shader", "shader")] {
            egui::CollapsingHeader::new(title).show_unindented(ui, |ui| form.table(ui, table, &[]));
        }
    });
}
