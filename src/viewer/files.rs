//! Files into the session, and out of it.

use super::dialogs::{Dialog, ExportChoices, Import, Purpose};
use super::errands::Outcome;
use super::session::Session;
use super::stage::Gesture;
use crate::camera::{Recording, Viewpoint};
use crate::formats::{Guard, has_extension};
use crate::tools::area::{Area, check_cells};
use crate::tools::export::{Export, Pieces};
use crate::{Error, Place, Result};
use glam::DVec2;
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
        if old.has_unsaved_edits() {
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
    pub(super) fn free_name(&mut self, name: &str, extension: &str) -> PathBuf {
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

    /// Around the clicked point, or else the middle of the picture.
    fn export(&mut self, file: &Path) -> Result<()> {
        let ExportChoices { extent_m, spacing_m, simplify_m, cliffs_only } = self.export;
        let cells = check_cells(DVec2::splat((extent_m / spacing_m).round()), spacing_m, 1)?;
        let (file, inputs) = (file.to_owned(), self.document.scene.files());
        let (marker, middle) =
            (self.marker.map(Place::under), Viewpoint::of_camera(&self.camera()));
        self.start_errand("exporting", move |planet| {
            let pieces = if cliffs_only { Pieces::Walls } else { Pieces::Tiles(1) };
            let (simplify_m, guard) =
                (Some(simplify_m).filter(|&m| m > 0.0), Guard::new(inputs, false));
            let export = Export::to(&file, pieces, simplify_m, &guard, Default::default())?;
            let centre = marker.map_or_else(|| planet.place_seen_from(middle), Ok)?;
            let area = Area::patch(planet, centre, cells, spacing_m)?;
            export.area(planet, &area)?;
            Ok(Outcome::Wrote(format!("Wrote {}", file.display())))
        });
        Ok(())
    }
}
