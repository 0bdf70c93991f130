//! The export window. It leaves the picture free, so that the area can be seen and moved.

use super::choices::{Choices, Product};
use crate::camera::Viewpoint;
use crate::export::level::{LEVEL_TRIANGLES, MAX_LEVEL_TILES};
use crate::export::textured::TEXTURE_SIDES;
use crate::export::{AreaOptions, Site};
use crate::viewer::command::{Command, Purpose};
use crate::viewer::jobs::{Job, Jobs, Outcome};
use crate::viewer::render_thread::Frame;
use crate::viewer::widgets::{labelled, menu, number};
use crate::{Error, Place, Result, Scene};
use egui::Ui;
use glam::DVec3;
use std::ops::RangeInclusive;
use std::path::Path;

const DOING: &str = "outlining the area";
const AUTOMATIC: &str = "automatic";

/// An area on the terrain.
pub struct Outline {
    pub centre: Place,
    /// The borders of its tiles.
    pub lines: Vec<Vec<DVec3>>,
}

/// All that an outline follows from.
#[derive(Clone, PartialEq)]
struct Framing {
    /// Its middle is the clicked point, or else what the camera looked at as the window opened.
    marker: Option<DVec3>,
    camera: Viewpoint,
    /// `None` for a file's footprint.
    extent_m: Option<f64>,
    tiles: u32,
    scene: Scene,
}

#[derive(Default)]
pub struct ExportWindow {
    /// The camera as it opened, while it is open.
    pub opened_at: Option<Viewpoint>,
    pub outline: Option<Outline>,
    choices: Choices,
    asked: Option<Framing>,
}

impl ExportWindow {
    /// A new outline, if the last is out of date and has finished.
    pub fn next_job(
        &mut self,
        marker: Option<DVec3>,
        frame: Option<&Frame>,
        jobs: &Jobs,
    ) -> Option<Job> {
        let (Some(camera), Some(frame)) = (self.opened_at, frame) else {
            (self.outline, self.asked) = (None, None);
            return None;
        };
        let (choices, tiles, scene) =
            (self.choices, self.choices.tiles(), frame.planet.scene().clone());
        let extent_m = choices.area(Site::Camera).extent_m;
        let wanted = Some(Framing { marker, camera, extent_m, tiles, scene });
        if wanted == self.asked || jobs.doing().any(|doing| doing == DOING) {
            return None;
        }
        self.asked = wanted;
        Some(Job::new(DOING, move |planet| {
            let centre =
                marker.map(Place::under).map_or_else(|| planet.place_seen_from(camera), Ok)?;
            let area = choices.area(Site::At(centre));
            let area = AreaOptions { spacing_m: None, size: Some(65), ..area }.find(&planet, 1)?;
            Ok(Outcome::Outlined { centre, lines: area.tile_borders(&planet, tiles)? })
        }))
    }

    /// Of the area that is outlined. Fails at once if its files could not be written.
    pub fn job(&mut self, path: &Path, scene: &Scene) -> Result<Job> {
        let not_yet = || Error::Invalid("the area has not been found yet".to_owned());
        let centre = self.outline.as_ref().ok_or_else(not_yet)?.centre;
        let (work, path) = (self.choices.plan(path, scene, Site::At(centre))?, path.to_owned());
        self.opened_at = None;
        Ok(Job::new("exporting", move |planet| work(&planet).map(|()| Outcome::Wrote(path)))
            .cancellable())
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        picture: egui::Rect,
        scene: &Scene,
        jobs: &Jobs,
    ) -> Option<Command> {
        self.opened_at?;
        let is_outlined = self.outline.is_some() && jobs.doing().all(|doing| doing != DOING);
        let choices = &mut self.choices;
        choices.is_footprint &= !scene.elevation.is_empty();
        let window = egui::Window::new("Export").collapsible(false).resizable(false);
        let window =
            window.default_pos(picture.left_top() + egui::vec2(8.0, 8.0)).default_width(340.0);
        let shown = window.show(ui.ctx(), |ui| {
            ui.set_width(340.0);
            product_rows(ui, choices);
            area_rows(ui, choices, !scene.elevation.is_empty());
            if choices.product != Product::Maps {
                mesh_rows(ui, choices);
            }
            let fault = choices.check().err();
            fault.iter().for_each(|fault| {
                drop(ui.colored_label(ui.visuals().error_fg_color, fault.to_string()))
            });
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                let accept = egui::Button::new("Export…").selected(true);
                [ui.add_enabled(fault.is_none() && is_outlined, accept), ui.button("Close")]
                    .map(|button| button.clicked())
            })
            .inner
        });
        let [is_accepted, is_closed] = shown?.inner?;
        self.opened_at.take_if(|_| is_closed);
        let purpose = match (choices.product, choices.textures) {
            (Product::Mesh, None) => Purpose::Export(&["glb", "ply", "obj"]),
            (Product::Mesh, Some(_)) => Purpose::Export(&["glb"]),
            (Product::Level, _) => Purpose::ExportFolder("level"),
            (Product::Maps, _) => Purpose::ExportFolder("maps"),
        };
        is_accepted.then_some(Command::PickFile(purpose))
    }
}

fn product_rows(ui: &mut Ui, choices: &mut Choices) {
    ui.horizontal(|ui| {
        for (product, name) in
            [(Product::Mesh, "Mesh"), (Product::Level, "Level"), (Product::Maps, "Bake")]
        {
            ui.selectable_value(&mut choices.product, product, name);
        }
    });
    ui.label(match choices.product {
        Product::Mesh => "The surface as .glb, .ply or .obj.",
        Product::Level => "A heightmap, textured walls, plants and an import script.",
        Product::Maps => "Images of height, displacement, normals and water.",
    });
    ui.separator();
    if choices.product == Product::Level {
        labelled(ui, "engine", "The program that will import it.", |ui, id| {
            menu(ui, &mut choices.engine).labelled_by(id)
        });
    }
}

fn area_rows(ui: &mut Ui, choices: &mut Choices, has_file: bool) {
    ui.add_enabled(
        has_file,
        egui::Checkbox::new(&mut choices.is_footprint, "the elevation file's footprint"),
    );
    if !choices.is_footprint {
        ui.weak("Click the terrain to move the square.");
        labelled(ui, "extent", "The side of the square.", |ui, id| {
            number(ui, id, &mut choices.extent_m, 1.0..=20_000.0, " m")
        });
    }
    let help = "Between the grid's nodes. Unless set, about 1 m, or a file's pixel.";
    optional(
        ui,
        ("spacing", help, AUTOMATIC),
        &mut choices.spacing_m,
        (AreaOptions::USUAL_SPACING_M, 0.02..=100.0),
        " m",
    );
}

fn mesh_rows(ui: &mut Ui, choices: &mut Choices) {
    let is_level = choices.product == Product::Level;
    if is_level || !choices.cliffs_only {
        labelled(ui, "tiles", "Along each side, for streaming.", |ui, id| {
            number(ui, id, &mut choices.tiles, 1..=MAX_LEVEL_TILES, "")
        });
    }
    let unset = if is_level { AUTOMATIC } else { "off" };
    let help = "The most in all files together; of a level, at its finest.";
    optional(ui, ("triangles", help, unset), &mut choices.triangles, (50_000, LEVEL_TRIANGLES), "");
    if !is_level && choices.triangles.is_none() {
        let help = "Drops triangles while the surface stays this near.";
        optional(
            ui,
            ("simplify to", help, unset),
            &mut choices.simplify_m,
            (0.05, 0.001..=2.0),
            " m",
        );
    }
    let help = "The side of the baked colour, normal and occlusion maps. A level always has them.";
    optional(ui, ("textures", help, unset), &mut choices.textures, (2048, TEXTURE_SIDES), " px");
    if is_level || choices.textures.is_some() {
        ui.checkbox(&mut choices.weights, "also the materials' weights");
    }
    if !is_level {
        ui.checkbox(&mut choices.cliffs_only, "only the walls, and a heightmap under them");
    }
}

/// A number that is set only while its box is ticked.
fn optional<N: egui::emath::Numeric>(
    ui: &mut Ui,
    (label, help, unset): (&str, &str, &str),
    value: &mut Option<N>,
    (usual, range): (N, RangeInclusive<N>),
    unit: &str,
) {
    labelled(ui, label, help, |ui, id| {
        let mut is_set = value.is_some();
        ui.checkbox(&mut is_set, "").labelled_by(id);
        *value = is_set.then(|| value.unwrap_or(usual));
        ui.spacing_mut().slider_width -= ui.spacing().interact_size.y + ui.spacing().item_spacing.x;
        match value {
            Some(value) => drop(number(ui, id, value, range, unit)),
            None => drop(ui.weak(unset)),
        }
    });
}
