//! Asks what a dropped image or sprite is for.

use crate::Technique;
use crate::viewer::command::Command;
use crate::viewer::import::{Import, Role};
use crate::viewer::widgets::{dialog_buttons, labelled, number};
use egui::Ui;

pub fn show(ui: &mut Ui, import: &mut Import, technique: Technique) -> Option<Command> {
    ui.heading(format!("Use {} as", import.file.file_name().unwrap_or_default().display()));

    for &role in &import.roles {
        let label = match role {
            Role::Tile => "a tile of terrain, from a sculpting tool".to_owned(),
            Role::Dem => {
                "terrain that lies where its header says, or on the whole planet".to_owned()
            }
            Role::Map => format!("the displacement map of {technique}"),
            Role::Mask => "a mask that protects roads and pads".to_owned(),
            Role::RegionMask => "a region, where it is white".to_owned(),
            Role::Roads => "roads".to_owned(),
            Role::Cliffs => "cliffs".to_owned(),
            Role::Regions => "regions".to_owned(),
            Role::Billboard => {
                "a billboard, at the clicked point or in front of the camera".to_owned()
            }
            Role::SpriteMap => "a sprite's displacement map, on the terrain".to_owned(),
            Role::Edited => "a displacement map to edit, in the Sprite tab".to_owned(),
        };
        ui.radio_value(&mut import.role, role, label);
    }
    if import.role == Role::Tile {
        labelled(ui, "width", "The tile's side.", |ui, id| {
            number(ui, id, &mut import.width_m, 10.0..=200_000.0, " m")
        });
        labelled(ui, "height", "From black to white.", |ui, id| {
            number(ui, id, &mut import.height_m, 1.0..=20_000.0, " m")
        });
    }
    if import.states.len() > 1 {
        egui::ComboBox::from_label("state").show_index(
            ui,
            &mut import.state,
            import.states.len(),
            |index| &import.states[index],
        );
    }
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter))
        && ui.memory(|memory| memory.focused().is_none());
    if is_entered {
        ui.close();
    }
    (dialog_buttons(ui, "Add", true) || is_entered).then(|| Command::Import(import.clone()))
}
