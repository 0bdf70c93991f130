//! Files into the session, and out of it.

use super::dialogs::{Dialog, ExportChoices, Import, Purpose};
use super::errands::Outcome;
use super::session::Session;
use super::stage::Gesture;
use crate::camera::{Recording, Viewpoint};
use crate::formats::{OutputFile, has_extension, png};
use crate::scene::{Billboard, Datum, MAX_BILLBOARDS, SpriteLayer, Stand};
use crate::tools::area::{Area, check_cells};
use crate::tools::export::Export;
use crate::{Error, Place, RenderOptions, Renderer, Result};
use glam::{DVec2, DVec3};
use image::RgbaImage;
use std::path::{Path, PathBuf};

impl Session {
    /// Does what a file was picked for.
    pub fn use_file(&mut self, purpose: &Purpose, file: &Path) -> Result<()> {
        match purpose {
            Purpose::Open => self.open(file),
            Purpose::Add => self.take_file(file),
            Purpose::Save => self.save_as(file),
            Purpose::Export => self.export(file),
            Purpose::Setting(key) => self.set_file(key, file),
        }
    }

    /// A file that was dropped, or added.
    pub fn take_file(&mut self, file: &Path) -> Result<()> {
        let file = std::path::absolute(file).map_err(|cause| Error::file(file, cause))?;
        let file =
            if file.ends_with("meta.json") { crate::formats::folder_of(&file) } else { &file };
        if has_extension(file, "toml") {
            self.open(file)
        } else if has_extension(file, "wgsl") {
            self.set_file("shader.file", file)
        } else if has_extension(file, "json") {
            self.stage.steer(Gesture::Play(Recording::read(file, self.document.scene.radius_m())?));
            Ok(())
        } else {
            Import::begin(self, file)
                .map(|dialog| self.dialog = dialog.map(Dialog::Import).or(self.dialog.take()))
        }
    }

    pub fn set_file(&mut self, key: &str, file: &Path) -> Result<()> {
        self.document.scene.set(key, toml_edit::Value::from(file.to_string_lossy().as_ref()))
    }

    fn open(&mut self, file: &Path) -> Result<()> {
        self.document.keep_safe(self.camera())?;
        let (document, camera) = self.document.open_another(file)?;
        let old = std::mem::replace(&mut self.document, document);
        if !old.is_saved() && old.can_undo() {
            self.tell(format!(
                "The unsaved edits of {} are kept for when it is opened again.",
                old.name()
            ));
        }
        self.marker = None;
        self.cut_to(camera);
        Ok(())
    }

    pub fn save_as(&mut self, file: &Path) -> Result<()> {
        self.document.save_as(file, self.camera())?;
        self.tell(format!("Saved {}", file.display()));
        Ok(())
    }

    /// The first of `NAME-0001.EXTENSION` and so on that is free, beside the scene.
    fn free_name(&mut self, name: &str, extension: &str) -> PathBuf {
        let folder = self.document.folder();
        loop {
            self.files_numbered += 1;
            let file = folder.join(format!("{name}-{:04}.{extension}", self.files_numbered));
            if !file.exists() {
                return file;
            }
        }
    }

    pub fn save_flight(&mut self, flight: &Recording) -> Result<()> {
        let file = self.free_name("flight", "json");
        flight.write(&file, self.document.scene.radius_m())?;
        self.tell(format!(
            "Wrote {}. Drop it here to replay it, or give it to --path.",
            file.display()
        ));
        Ok(())
    }

    /// The panes at full quality, with nothing over them.
    pub fn take_screenshot(&mut self) {
        let Some(view) = self.frame.as_ref().map(|frame| frame.view) else { return };
        let (file, layout, options) =
            (self.free_name("screenshot", "png"), self.layout.clone(), self.options);
        let (scenes, _) = layout.scenes(&self.document.scene);
        self.start_errand("taking the screenshot", move |planet| {
            let (output, size) = (
                OutputFile::check(&file)?,
                options.size.map(|side| side.div_ceil(layout.across())),
            );
            let mut renderer = Renderer::new(
                &planet.gpu,
                RenderOptions { size, samples: planet.gpu.usual_samples(), ..options },
            )?;
            let mut sheet = RgbaImage::new(options.size[0], options.size[1]);
            for (scene, pane) in scenes.iter().zip(layout.panes()) {
                planet.set_scene(scene)?;
                renderer.draw_still(planet, &view)?;
                let picture = RgbaImage::from_raw(size[0], size[1], renderer.read_picture()?)
                    .unwrap_or_default();
                let pixel = |at: egui::Pos2| {
                    [at.x * sheet.width() as f32, at.y * sheet.height() as f32]
                        .map(|side| side as u32)
                };
                let ([left, top], [x, y], [right, bottom]) =
                    (pixel(pane.frame.min), pixel(pane.shown.min), pixel(pane.shown.max));
                let part =
                    image::imageops::crop_imm(&picture, x - left, y - top, right - x, bottom - y);
                image::imageops::replace(&mut sheet, &*part, x.into(), y.into());
            }
            output.write(&png::encode_rgba(&sheet)?)?;
            Ok(Outcome::Wrote(format!("Wrote {}", file.display())))
        });
    }

    /// Around the clicked point, or else the middle of the picture.
    fn export(&mut self, file: &Path) -> Result<()> {
        let ExportChoices { extent_m, spacing_m, simplify_m, cliffs_only } = self.export;
        let cells = check_cells(DVec2::splat((extent_m / spacing_m).round()), spacing_m, 1)?;
        let (file, inputs) = (file.to_owned(), self.document.scene.files());
        let (marker, middle) =
            (self.marker.map(Place::under), Viewpoint::of_camera(&self.camera()));
        self.start_errand("exporting", move |planet| {
            let export = Export::to(&file, Some(simplify_m).filter(|&m| m > 0.0), inputs)?;
            let centre = marker.map_or_else(|| planet.place_seen_from(middle), Ok)?;
            let area = Area::patch(planet, centre, cells, spacing_m)?;
            if cliffs_only {
                export.walls(planet, &area)?
            } else {
                export.tiles(planet, &area, 1, |_, _| true)?
            }
            Ok(Outcome::Wrote(format!("Wrote {}", file.display())))
        });
        Ok(())
    }

    /// Facing the camera, under an overhang too. With no layer, it is the built-in climber.
    pub fn place_billboard(&mut self, point: DVec3, layer: Option<SpriteLayer>) {
        let scene = &mut self.document.scene;
        let Some(frame) = self.frame.as_ref().filter(|_| scene.billboards.len() < MAX_BILLBOARDS)
        else {
            return;
        };
        // Off the rock by a share of the distance, or a wall's own ledges would hide it.
        let position = point.lerp(frame.view.eye, 0.04);
        let place = Place::under(position);
        let stand = Stand {
            at: Some([place.lat_deg(), place.lon_deg()]),
            altitude_m: position.length() - scene.radius_m(),
            above: Datum::Radius,
            heading_deg: place.frame().heading_deg(frame.view.eye - point).round(),
            ..Stand::default()
        };
        let climber = || {
            ["climber", "jacket"]
                .map(|state| SpriteLayer::builtin(state, Some("stout"), [255; 4]))
                .into()
        };
        scene
            .billboards
            .push(Billboard { stand, layers: layer.map_or_else(climber, |layer| vec![layer]) });
    }
}
