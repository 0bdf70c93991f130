//! The sprite tab's side panel.

use super::tab::{NUDGES, SpriteTab};
use crate::formats::sheet::FACINGS;
use crate::sprite::edit::Edit;
use egui::{Key, Ui};
use std::path::Path;

const KEYS: &str = "Drag on a picture to select, and Esc to select all. The arrow keys nudge. \
                    Ctrl+Z undoes, Ctrl+Y redoes, Ctrl+S saves. Files reload when they change.";

pub fn show(ui: &mut Ui, tab: &mut SpriteTab) {
    if tab.unsaved.leftover().is_some() {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "This map has unsaved edits from an earlier run.",
        );
        ui.horizontal(|ui| {
            if ui.button("Restore them").clicked() {
                tab.status = tab.unsaved.restore(&mut tab.document).map(|()| "restored".to_owned());
            }
            if ui.button("Discard them").clicked() {
                tab.unsaved.discard();
            }
        });
        ui.separator();
    }
    egui::Grid::new("files").min_col_width(30.0).show(ui, |ui| {
        for (file, name) in ["map", "sprite", "body"].into_iter().enumerate() {
            ui.label(name);
            file_row(ui, tab, file);
            ui.end_row();
        }
    });
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        ui.label("facing");
        for (facing, name) in FACINGS.into_iter().enumerate().take(tab.facings()) {
            ui.selectable_value(&mut tab.facing, facing, name);
        }
    });
    ui.add(egui::Slider::new(&mut tab.map_size, 0..=254).text("size"))
        .on_hover_text("Pixels that a map value of 255 moves. The game's is 127.");
    ui.checkbox(&mut tab.arrows, "show offsets as arrows");
    ui.separator();

    edit_row(ui, tab, "nudge", &NUDGES.map(|(name, _, by)| (name, Edit::Nudge(by))));
    let flips = [
        ("across", Edit::Flip { axis: 0 }),
        ("over", Edit::Flip { axis: 1 }),
        ("west from east", Edit::WestFromEast),
    ];
    edit_row(ui, tab, "flip", &flips);
    edit_row(ui, tab, "mask", &[("cut", Edit::Cut), ("restore", Edit::Restore)]);
    ui.checkbox(&mut tab.all_facings, "edit all directions at once");
    ui.checkbox(&mut tab.mark, "mark edited pixels in blue");
    ui.separator();
    history(ui, tab);
    match &tab.status {
        Ok(news) => ui.label(news),
        Err(error) => ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
    };
    ui.separator();
    ui.label(KEYS);
}

fn file_row(ui: &mut Ui, tab: &mut SpriteTab, file: usize) {
    let field = egui::TextEdit::singleline(&mut tab.paths[file]).hint_text("PNG or .rsi");
    let entered = ui.add_sized([130.0, 20.0], field).lost_focus()
        && ui.input(|input| input.key_pressed(Key::Enter));
    let mut wanted = entered.then(|| (tab.paths[file].trim().into(), None));

    if let Some((rsi, current)) =
        tab.document.files[file].as_ref().and_then(|open| open.rsi.as_ref())
    {
        egui::ComboBox::from_id_salt(file).selected_text(current).truncate().show_ui(ui, |ui| {
            for state in &rsi.meta.states {
                if ui.selectable_label(state.name == *current, &state.name).clicked() {
                    wanted = Some((rsi.folder.clone(), Some(state.name.clone())));
                }
            }
        });
    }
    if let Some((path, state)) = wanted {
        tab.status = tab.document.replace(file, &path, state.as_deref()).map(|()| String::new());
    }
}

fn edit_row(ui: &mut Ui, tab: &mut SpriteTab, title: &str, edits: &[(&str, Edit)]) {
    ui.horizontal_wrapped(|ui| {
        ui.label(title);
        for &(name, edit) in edits {
            if ui.button(name).clicked() {
                tab.edit(edit);
            }
        }
    });
}

fn history(ui: &mut Ui, tab: &mut SpriteTab) {
    type Action = fn(&mut SpriteTab);
    let actions: [(&str, Action); 4] = [
        ("undo", |tab| tab.document.undo()),
        ("redo", |tab| tab.document.redo()),
        ("revert", |tab| tab.document.revert()),
        ("save", SpriteTab::save),
    ];
    ui.horizontal(|ui| {
        actions
            .into_iter()
            .filter(|(name, _)| ui.button(*name).clicked())
            .for_each(|(_, action)| action(tab));
    });
    ui.horizontal(|ui| {
        ui.add(
            egui::TextEdit::singleline(&mut tab.paths[3])
                .hint_text("new.rsi or new.png")
                .desired_width(170.0),
        );
        if ui.button("save as").clicked() {
            let outcome = tab.document.save_as(Path::new(tab.paths[3].trim()));
            tab.end_save(outcome);
            if tab.status.is_ok() {
                tab.paths[0] = std::mem::take(&mut tab.paths[3]);
            }
        }
    });
}
