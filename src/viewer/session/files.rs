//! Files into the session, and out of it.

use super::state::Session;
use crate::camera::Recording;
use crate::formats::has_extension;
use crate::viewer::command::Purpose;
use crate::viewer::dialogs::Dialog;
use crate::viewer::import::{Import, Imported, add_model, is_geojson, set_file};
use crate::viewer::placing::add_billboard;
use crate::viewer::render_thread::{Frame, Gesture};
use crate::{Error, Place, Result};
use glam::DVec3;
use std::path::{Path, PathBuf};

/// A camera that looks down by less than this sine is taken to look at what is near it.
const LEAST_DIP: f64 = 0.3;

/// About where the picture's middle meets level ground.
fn middle_of(Frame { view, clearance_m, .. }: &Frame) -> DVec3 {
    view.eye + view.forward * clearance_m / (-view.forward.dot(view.eye.normalize())).max(LEAST_DIP)
}

impl Session {
    /// Does what a file was picked for.
    pub(super) fn use_file(&mut self, purpose: &Purpose, file: &Path) -> Result<()> {
        match purpose {
            Purpose::Open => self.open(file),
            Purpose::Add => self.take_file(file),
            Purpose::Save => self.save_as(file),
            Purpose::Export(_) | Purpose::ExportFolder(_) => {
                self.export.job(file, &self.document.scene).map(|job| self.start_job(job))
            }
            Purpose::Setting(key) => set_file(&mut self.document.scene, key, file),
        }
    }

    /// A file that was dropped, or added.
    fn take_file(&mut self, file: &Path) -> Result<()> {
        let file = std::path::absolute(file).map_err(|cause| Error::file(file, cause))?;
        let file =
            if file.ends_with("meta.json") { crate::formats::folder_of(&file) } else { &file };
        if has_extension(file, "toml") {
            self.open(file)
        } else if has_extension(file, "wgsl") {
            set_file(&mut self.document.scene, "shader.file", file)
        } else if has_extension(file, "onnx") {
            let ahead = self.tools.marker.or(self.renderer.frame().map(middle_of));
            add_model(&mut self.document.scene, file, ahead.map(Place::under))?;
            self.notices
                .tell("The model's area and spacing are under Your own terrain.".to_owned());
            Ok(())
        } else if has_extension(file, "json") && !is_geojson(file) {
            self.renderer
                .steer(Gesture::Play(Recording::read(file, self.document.scene.radius_m())?));
            Ok(())
        } else {
            let import = Import::new(file)?;
            if import.roles.len() == 1 {
                return self.import(&import);
            }
            self.dialogs.open = Some(Dialog::Import(import));
            Ok(())
        }
    }

    pub(super) fn import(&mut self, import: &Import) -> Result<()> {
        match (import.apply(&mut self.document.scene)?, self.renderer.frame()) {
            (Imported::Billboard(layer), Some(frame)) => {
                let ahead = frame.view.eye + frame.view.forward * 0.5 * frame.clearance_m;
                let point = self.tools.marker.unwrap_or(ahead);
                add_billboard(&mut self.document.scene, point, frame.view.eye, Some(layer));
            }
            (Imported::MapToEdit(file, state), _) => self.map_to_edit = Some((file, state)),
            (Imported::Drawn(id), _) => self.editor.select(id),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, file: &Path) -> Result<()> {
        self.document.autosave(self.camera())?;
        let (document, camera) = self.document.open_another(file)?;
        let old = std::mem::replace(&mut self.document, document);
        if old.has_unsaved_edits() {
            self.notices.tell(format!(
                "The unsaved edits of {} are kept for when it is opened again.",
                old.name()
            ));
        }
        self.recent.add(self.document.file());
        self.tools.marker = None;
        self.editor.choose(None);
        self.cut_to(camera);
        Ok(())
    }

    fn save_as(&mut self, file: &Path) -> Result<()> {
        self.document.save_as(file, self.camera())?;
        self.recent.add(self.document.file());
        self.notices.tell(format!("Saved {}", file.display()));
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

    pub(super) fn save_flight(&mut self, flight: &Recording) -> Result<()> {
        let file = self.free_name("flight", "json");
        flight.write(&file, self.document.scene.radius_m())?;
        self.notices.tell(format!(
            "Wrote {}. Drop it here to replay it, or give it to --path.",
            file.display()
        ));
        Ok(())
    }
}
