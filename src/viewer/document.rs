//! The scene that is being edited: its file, its history, and what of it is unsaved.

use super::autosave::Autosave;
use super::history::History;
use super::stored_strokes::StoredStrokes;
use crate::formats::text::{MAX_BYTES, read_text};
use crate::formats::{FileSet, Guard, folder_of};
use crate::scene::{Camera, Settings, preset};
use crate::{Error, Result, Scene};
use std::path::{Path, PathBuf};

/// Its scenes have absolute paths, all their strokes, and no camera, since moving the camera is no edit.
pub struct Document {
    pub scene: Scene,
    /// What controls reset to: the preset's settings, or the defaults.
    pub usual: Settings,
    /// The file, or the preset's name.
    source: PathBuf,
    /// The file's last good text; `None` for a preset.
    text: Option<String>,
    saved: Scene,
    strokes: StoredStrokes,
    history: History,
    autosave_folder: Option<PathBuf>,
    autosave: Autosave,
    /// Why the file on disk cannot be read.
    pub fault: Option<String>,
}

fn without_camera(mut scene: Scene) -> (Scene, Camera) {
    let camera = std::mem::take(&mut scene.settings.camera);
    (scene.with_absolute_paths(), camera)
}

impl Document {
    pub fn open(source: &Path, autosave_folder: Option<PathBuf>) -> Result<(Self, Camera)> {
        let is_preset = source.to_str().and_then(preset).is_some();
        let (mut scene, camera) = without_camera(Scene::open(source)?);
        let strokes = StoredStrokes::read_into(&mut scene)?;
        let source = if is_preset { source.to_owned() } else { absolute(source) };
        let document = Self {
            usual: if is_preset { scene.settings.clone() } else { Settings::default() },
            text: (!is_preset).then(|| read_text(&source, "the scene")).transpose()?,
            autosave: Autosave::new(autosave_folder.as_deref(), &source, "toml"),
            source,
            saved: scene.clone(),
            strokes,
            history: History::new(scene.clone()),
            scene,
            autosave_folder,
            fault: None,
        };
        Ok((document, camera))
    }

    /// Another document, whose unsaved edits are kept in the same place.
    pub fn open_another(&self, source: &Path) -> Result<(Self, Camera)> {
        Self::open(source, self.autosave_folder.clone())
    }

    /// Begins from the scene as the command line has changed it.
    pub fn begin_with(&mut self, scene: Scene) -> Result<()> {
        self.scene = without_camera(scene).0;
        StoredStrokes::read_into(&mut self.scene)?;
        self.history = History::new(self.scene.clone());
        Ok(())
    }

    pub fn file(&self) -> Option<&Path> {
        self.text.as_ref().map(|_| self.source.as_path())
    }

    /// Its file, and that of its strokes.
    pub fn own_files(&self) -> Vec<PathBuf> {
        self.file().into_iter().chain(self.strokes.file.as_deref()).map(Into::into).collect()
    }

    /// Where files that go with it are looked for, and written.
    pub fn folder(&self) -> PathBuf {
        absolute(self.file().map_or(Path::new("."), folder_of))
    }

    pub fn name(&self) -> String {
        self.source.file_name().unwrap_or_default().display().to_string()
    }

    pub fn is_saved(&self) -> bool {
        self.scene == self.saved
    }

    /// What the command line alone has changed is no edit, but undoing past a save is.
    pub fn has_unsaved_edits(&self) -> bool {
        !self.is_saved() && [true, false].into_iter().any(|back| self.next_step(back).is_some())
    }

    /// Ends an edit: it becomes one step to undo, and is safe from a crash.
    pub fn commit(&mut self, camera: Camera) -> Result<()> {
        if self.history.commit(&self.scene) { self.autosave(camera) } else { Ok(()) }
    }

    /// The name of the step that would be undone, or else redone.
    pub fn next_step(&self, back: bool) -> Option<String> {
        self.history.next_name(back, &self.scene)
    }

    /// One step back, or else forward.
    pub fn travel(&mut self, back: bool, camera: Camera) -> Result<()> {
        self.commit(camera)?;
        self.scene = self.history.travel(back).clone();
        self.autosave(camera)
    }

    /// Writes what the user has changed and not saved where the next run will find it.
    pub fn autosave(&mut self, camera: Camera) -> Result<()> {
        if !self.has_unsaved_edits() {
            self.autosave.forget();
            return Ok(());
        }
        self.autosave.keep(self.with(camera).to_toml().as_bytes())
    }

    pub fn has_leftovers(&self) -> bool {
        !self.autosave.left.is_empty()
    }

    /// Takes up the newest edits that an earlier run left, as a step that can be undone.
    pub fn restore_leftovers(&mut self) -> Result<Option<Camera>> {
        let Some(file) = self.autosave.left.last() else { return Ok(None) };
        // With its strokes in it, it may be larger than a scene file can be.
        let text = std::fs::read_to_string(file).map_err(|cause| Error::file(file, cause))?;
        let camera;
        (self.scene, camera) = without_camera(Scene::from_own_text(&text, file)?);
        self.commit(camera)?;
        self.autosave.finish_restoring();
        Ok(Some(camera))
    }

    pub fn discard_leftovers(&mut self) {
        self.autosave.discard_newest();
    }

    /// Takes in what has changed in the file, and keeps unsaved edits of other keys. Returns the
    /// file's camera if that has changed.
    pub fn reload(&mut self) -> Option<Camera> {
        let old_text = self.text.as_ref()?;
        let read = || {
            let text = read_text(&self.source, "the scene")?;
            let mut old = without_camera(Scene::from_text(old_text, &self.source)?);
            let mut new = without_camera(Scene::from_text(&text, &self.source)?);
            self.strokes.put_into(&mut old.0);
            let strokes = StoredStrokes::read_into(&mut new.0)?;
            Ok::<_, Error>((old, new, text, strokes))
        };
        let outcome = read();
        self.fault = outcome.as_ref().err().map(Error::to_string);
        let ((old, old_camera), (new, camera), text, strokes) = outcome.ok()?;
        self.strokes = strokes;
        self.scene.take_changes(&old, &new);
        self.saved.take_changes(&old, &new);
        self.text = Some(text);
        (camera != old_camera).then_some(camera)
    }

    pub fn save_as(&mut self, file: &Path, camera: Camera) -> Result<()> {
        let file = absolute(file);
        if self.file() == Some(&file) && file.exists() {
            self.reload();
            if let Some(fault) = &self.fault {
                return Err(Error::Invalid(format!(
                    "not saved, since the file is being edited; mend it, or save under another name. {fault}"
                )));
            }
        }
        let mut scene = self.with(camera);
        let guard = Guard::new(scene.files(), false);
        let (strokes, strokes_text) = self.strokes.take_from(&mut scene, &file);
        let start = self.text.clone().unwrap_or_else(|| scene.to_toml());
        let text = scene
            .written_over(&start, folder_of(&file))
            .map_err(|cause| Error::file(&file, format!("not saved: {cause}")))?;
        let mut files = FileSet::default();
        for (path, text) in strokes.file.iter().zip(&strokes_text).chain([(&file, &text)]) {
            if text.len() as u64 > MAX_BYTES {
                return Err(Error::file(
                    path,
                    "not saved: it would be over 4 MiB, and could not be read again",
                ));
            }
            files.add_all(&[(&guard.named(path)?, text.as_bytes())])?;
        }
        files.commit()?;
        self.strokes = strokes;
        self.autosave.forget();
        if file != self.source {
            self.autosave = Autosave::new(self.autosave_folder.as_deref(), &file, "toml");
        }
        self.autosave.set_aside();
        (self.source, self.text, self.saved, self.fault) =
            (file, Some(text), self.scene.clone(), None);
        Ok(())
    }

    fn with(&self, camera: Camera) -> Scene {
        let mut scene = self.scene.clone();
        scene.settings.camera = camera;
        scene
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.to_owned())
}
