//! The file that holds a document's strokes. While it is open they are in its scene, where they can be undone.

use crate::formats::folder_of;
use crate::scene::edits::{Stroke, named};
use crate::scene::{SharedList, strokes_file};
use crate::{Error, Result, Scene};
use std::path::{Path, PathBuf};

const EXTENSION: &str = "strokes.toml";

/// As last read or written.
#[derive(Clone, Default)]
pub struct StoredStrokes {
    pub file: Option<PathBuf>,
    strokes: SharedList<Stroke>,
}

impl StoredStrokes {
    /// Reads the file that a scene names, and moves its strokes into the scene.
    pub fn read_into(scene: &mut Scene) -> Result<Self> {
        let file = named(&scene.settings.strokes.file).map(Path::to_owned);
        let strokes = file.as_deref().map(strokes_file::read).transpose()?.unwrap_or_default();
        let stored = Self { file, strokes };
        stored.put_into(scene);
        scene.edits.check_stroke_totals().map(|()| stored).map_err(Error::Invalid)
    }

    /// The same for the scene that these were read for, with the file as it was then.
    pub fn put_into(&self, scene: &mut Scene) {
        if named(&std::mem::take(&mut scene.settings.strokes.file)).is_some() {
            scene.edits.strokes.splice(..0, self.strokes.iter().cloned());
        }
    }

    /// Moves the strokes out of a scene that is to be saved as `scene_file`. Returns their file's text too, unless it needs no writing.
    pub fn take_from(&self, scene: &mut Scene, scene_file: &Path) -> (Self, Option<String>) {
        let strokes = std::mem::take(&mut scene.edits.strokes);
        let stem = scene_file.file_stem().unwrap_or_default().to_string_lossy();
        let beside = |number: u32| {
            let number = if number > 1 { format!(".{number}") } else { String::new() };
            folder_of(scene_file).join(format!("{stem}{number}.{EXTENSION}"))
        };
        // Any other file may be another scene's, even the one that a copied scene still names.
        let is_free = |file: &PathBuf| Some(file) == self.file.as_ref() || !file.exists();
        let Some(file) = (1..).map(beside).find(is_free).filter(|_| !strokes.is_empty()) else {
            return (self.clone(), None);
        };
        let is_written = file.exists() && strokes == self.strokes;
        let text = (!is_written).then(|| strokes_file::to_text(&strokes));
        scene.settings.strokes.file.clone_from(&file);
        (Self { file: Some(file), strokes }, text)
    }
}
