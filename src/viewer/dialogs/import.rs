//! Asks what a dropped image or sprite is for.

use super::buttons;
use crate::formats::bands::{Bands, Layout, PICTURE_EXTENSIONS, RAW_EXTENSIONS, SURVEY_EXTENSIONS};
use crate::formats::has_extension;
use crate::formats::rsi::Rsi;
use crate::scene::{ElevationFile, MAX_ELEVATION_FILES, SpriteLayer};
use crate::viewer::panel::controls::{labelled, number};
use crate::viewer::session::Session;
use crate::{Error, Result, Technique};
use egui::Ui;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Tile,
    Survey,
    Map,
    Mask,
    Billboard,
    SpriteMap,
    Edited,
}

pub struct Import {
    file: PathBuf,
    roles: Vec<Role>,
    role: Role,
    width_m: f64,
    height_m: f64,
    /// An RSI's.
    states: Vec<String>,
    state: usize,
}

impl Import {
    /// `None` if the file could only be one thing, and has been added as that.
    pub fn begin(session: &mut Session, file: &Path) -> Result<Option<Self>> {
        use Role::*;
        let named = |extensions: &[&str]| extensions.iter().any(|one| has_extension(file, one));
        let (roles, states) = match () {
            () if file.is_dir() => (
                vec![Billboard, SpriteMap, Edited],
                Rsi::open(file)?.meta.states.into_iter().map(|state| state.name).collect(),
            ),
            () if named(&SURVEY_EXTENSIONS) => (vec![Survey], Vec::new()),
            () if named(&["tif", "tiff"]) => (vec![Survey, Tile, Map, Mask], Vec::new()),
            () if named(&["png"]) || named(&PICTURE_EXTENSIONS) => {
                (vec![Tile, Survey, Map, Mask, Billboard], Vec::new())
            }
            () if named(&["exr", "npy"]) => (vec![Tile, Survey, Map], Vec::new()),
            () if named(&RAW_EXTENSIONS) => (vec![Tile, Survey], Vec::new()),
            () => {
                return Err(Error::file(
                    file,
                    "is not a scene, an elevation file, a map, a shader, an RSI or a flight",
                ));
            }
        };
        let is_placed = Bands::read_header(file, Layout::default())
            .is_ok_and(|header| header.whereabouts.is_some());
        let import = Self {
            file: file.to_owned(),
            role: if is_placed { Survey } else { roles[0] },
            roles,
            width_m: 4000.0,
            height_m: 1200.0,
            states,
            state: 0,
        };
        if import.roles.len() > 1 {
            Ok(Some(import))
        } else {
            import.finish(session).map(|()| None)
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.heading(format!("Use {} as", self.file.file_name().unwrap_or_default().display()));
        let technique = session.document.scene.settings.displacement.technique;
        for &role in &self.roles {
            let label = match role {
                Role::Tile => "a tile of terrain, from a sculpting tool".to_owned(),
                Role::Survey => {
                    "terrain that lies where its header says, or on the whole planet".to_owned()
                }
                Role::Map => format!("the displacement map of {technique}"),
                Role::Mask => "a mask that protects roads and pads".to_owned(),
                Role::Billboard => {
                    "a billboard, at the clicked point or in front of the camera".to_owned()
                }
                Role::SpriteMap => "a sprite's displacement map, on the terrain".to_owned(),
                Role::Edited => "a displacement map to edit, in the Sprite tab".to_owned(),
            };
            ui.radio_value(&mut self.role, role, label);
        }
        if self.role == Role::Tile {
            labelled(ui, "width", "The tile's side.", |ui, id| {
                number(ui, id, &mut self.width_m, 10.0..=200_000.0, " m")
            });
            labelled(ui, "height", "From black to white.", |ui, id| {
                number(ui, id, &mut self.height_m, 1.0..=20_000.0, " m")
            });
        }
        if self.states.len() > 1 {
            egui::ComboBox::from_label("state").show_index(
                ui,
                &mut self.state,
                self.states.len(),
                |index| &self.states[index],
            );
        }
        let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter))
            && ui.memory(|memory| memory.focused().is_none());
        if is_entered {
            ui.close();
        }
        if buttons(ui, "Add", true) || is_entered {
            let outcome = self.finish(session);
            session.report(outcome);
        }
    }

    fn finish(&self, session: &mut Session) -> Result<()> {
        let (scene, state) =
            (&mut session.document.scene, self.states.get(self.state).cloned().unwrap_or_default());
        match self.role {
            Role::Tile | Role::Survey if scene.elevation.len() >= MAX_ELEVATION_FILES => {
                return Err(Error::Invalid(format!(
                    "a scene has at most {MAX_ELEVATION_FILES} elevation files"
                )));
            }
            Role::Survey => scene.add_elevation(&self.file),
            Role::Tile => {
                let mut entry = ElevationFile {
                    height_m: Some(self.height_m),
                    ..ElevationFile::new(&self.file)
                };
                entry.tile.0.width_m = Some(self.width_m);
                scene.elevation.push(entry);
            }
            Role::Map => {
                let layer = match scene.settings.displacement.technique {
                    Technique::SeparateAxis => "separate_axis.x".to_owned(),
                    other => other.to_string(),
                };
                session.set_file(&format!("displacement.{layer}.map.file"), &self.file)?;
            }
            Role::Mask => session.set_file("protect.file", &self.file)?,
            Role::SpriteMap => {
                let map = &mut scene.settings.displacement.sprite_map;
                (map.file, map.state) = (self.file.clone(), state);
            }
            Role::Billboard => {
                let ahead = session
                    .frame
                    .as_ref()
                    .map(|frame| frame.view.eye + frame.view.forward * 0.5 * frame.clearance_m);
                let layer =
                    SpriteLayer { sprite: self.file.clone(), state, ..SpriteLayer::default() };
                session
                    .marker
                    .or(ahead)
                    .into_iter()
                    .for_each(|point| session.place_billboard(point, Some(layer.clone())));
            }
            Role::Edited => session.sprite_to_edit = Some((self.file.clone(), state)),
        }
        Ok(())
    }
}
