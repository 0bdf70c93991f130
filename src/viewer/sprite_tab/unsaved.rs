//! The map's unsaved edits, kept as a picture that outlives the program.

use crate::Result;
use crate::formats::png;
use crate::formats::sheet::{Sheet, read_image};
use crate::sprite::document::Document;
use crate::viewer::autosave::Autosave;
use std::path::{Path, PathBuf};

pub struct Unsaved {
    folder: Option<PathBuf>,
    /// The map's file, and where its edits go.
    file: PathBuf,
    autosave: Autosave,
    kept: Option<Sheet>,
}

impl Unsaved {
    pub fn new(folder: Option<PathBuf>, document: &Document) -> Self {
        let file = document.map_file().to_owned();
        let autosave =
            Autosave::new(folder.as_deref(), &file.canonicalize().unwrap_or(file.clone()), "png");
        Self { folder, file, autosave, kept: None }
    }

    /// Writes the map if it has changed, and forgets it once it is saved.
    pub fn follow(&mut self, document: &Document) -> Result<()> {
        let unsaved = Some(&document.map).filter(|_| !document.is_saved());
        if self.file != document.map_file() {
            self.autosave.forget();
            *self = Self::new(self.folder.take(), document);
        }
        if self.kept.as_ref() == unsaved {
            return Ok(());
        }
        self.kept = unsaved.cloned();
        match unsaved {
            Some(map) => self.autosave.keep(&png::encode_rgba(&map.image)?),
            None => {
                self.autosave.forget();
                Ok(())
            }
        }
    }

    /// The newest edits that an earlier run left.
    pub fn leftover(&self) -> Option<&Path> {
        self.autosave.left.last().map(PathBuf::as_path)
    }

    /// Takes them up, as a step that can be undone.
    pub fn restore(&mut self, document: &mut Document) -> Result<()> {
        let Some(file) = self.leftover() else { return Ok(()) };
        document.repaint(read_image(file)?)?;
        self.follow(document)?;
        self.autosave.finish_restoring();
        Ok(())
    }

    /// The map has been saved.
    pub fn set_aside(&mut self, document: &Document) -> Result<()> {
        self.follow(document).map(|()| self.autosave.set_aside())
    }

    pub fn discard(&mut self) {
        self.autosave.discard_newest();
    }
}
