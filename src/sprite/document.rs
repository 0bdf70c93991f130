//! A map that is being edited, with the garment and the body that it is tried on.

use super::edit::{Edit, Selection, edit};
use crate::formats::rsi::{BUILTIN, NewMap, Rsi, Source};
use crate::formats::sheet::Sheet;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// Older edits are forgotten.
const UNDO_STEPS: usize = 500;

/// A path and a state in it; either may be left to the default.
pub type Choice<'a> = (Option<&'a Path>, Option<&'a str>);

impl Source {
    /// With no state named: the one that is worn, or else the first.
    fn open_any(path: &Path, state: Option<&str>) -> Result<Self> {
        Source::open_garment(path, state).or_else(|error| {
            let first = Rsi::open(path).ok().and_then(|rsi| rsi.meta.states.into_iter().next());
            Source::open(path, Some(&first.filter(|_| state.is_none()).ok_or(error)?.name))
        })
    }

    /// The RSI folder or the loose picture, and the state.
    pub fn name(&self) -> (&Path, Option<&str>) {
        match &self.rsi {
            Some((rsi, state)) => (&rsi.folder, Some(state)),
            None => (&self.file, None),
        }
    }

    /// Reads the file again, and says whether the sheet has changed. A broken file leaves the last
    /// good sheet in place.
    fn refresh(&mut self) -> Result<bool> {
        let (path, state) = self.name();
        let source = Source::open(path, state)?;
        Ok(std::mem::replace(self, source).sheet != self.sheet)
    }
}

pub struct Document {
    /// The map as it is on disk, the garment and the body.
    pub files: [Option<Source>; 3],
    /// The map with its edits.
    pub map: Sheet,
    undo: Vec<Sheet>,
    redo: Vec<Sheet>,
}

impl Document {
    /// Without a map, the built-in example opens. A map alone is tried on the built-in jacket.
    pub fn open([map, garment, body]: [Choice; 3]) -> Result<Self> {
        let open = |(path, state): Choice, example: &str| match path {
            Some(path) => Source::open_any(path, state),
            None => Source::open_any(Path::new(BUILTIN), state.or(Some(example))),
        };
        let has_body = body.0.is_some() || garment.0.is_none();
        let (map, garment) = (open(map, "stout")?, open(garment, "jacket")?);
        let body = has_body.then(|| open(body, "climber")).transpose()?;
        Ok(Self {
            map: map.sheet.clone(),
            files: [Some(map), Some(garment), body],
            undo: Vec::new(),
            redo: Vec::new(),
        })
    }

    pub fn sheet(&self, file: usize) -> Option<&Sheet> {
        self.files[file].as_ref().map(|source| &source.sheet)
    }

    pub fn map_file(&self) -> &Path {
        self.files[0].as_ref().map_or(Path::new(""), |map| &map.file)
    }

    /// The files and folders that it was read from.
    pub fn paths(&self) -> Vec<PathBuf> {
        let paths = self.files.iter().flatten().map(|source| source.name().0);
        paths
            .filter(|&path| path != Path::new(BUILTIN))
            .filter_map(|path| std::path::absolute(path).ok())
            .collect()
    }

    pub fn is_saved(&self) -> bool {
        self.sheet(0) == Some(&self.map)
    }

    /// Swaps one of the files for another. An empty path leaves the body out.
    pub fn replace(&mut self, file: usize, path: &Path, state: Option<&str>) -> Result<()> {
        if file == 0 && !self.is_saved() {
            return Err(Error::Invalid(
                "the map has unsaved edits: save them, or revert".to_owned(),
            ));
        }
        let left_out = file == 2 && path.as_os_str().is_empty();
        self.files[file] = (!left_out).then(|| Source::open_any(path, state)).transpose()?;
        if file == 0 {
            self.revert();
            self.undo.clear();
        }
        Ok(())
    }

    pub fn edit(&mut self, selection: Selection, change: Edit, mark: bool) -> Result<()> {
        edit(&self.map, selection, change, mark).map(|(map, _)| self.advance(map))
    }

    /// Gives the map other pixels, as an edit that can be undone.
    pub fn repaint(&mut self, image: image::RgbaImage) -> Result<()> {
        if image.dimensions() != self.map.image.dimensions() {
            return Err(Error::file(self.map_file(), "has changed its size since those edits"));
        }
        let mut map = self.map.clone();
        map.image = image;
        self.advance(map);
        Ok(())
    }

    /// Back to the map on disk, as an edit that can be undone.
    pub fn revert(&mut self) {
        if let Some(saved) = self.sheet(0).cloned() {
            self.advance(saved);
        }
    }

    fn advance(&mut self, map: Sheet) {
        if map != self.map {
            self.undo.push(std::mem::replace(&mut self.map, map));
            self.undo.drain(..self.undo.len().saturating_sub(UNDO_STEPS));
            self.redo.clear();
        }
    }

    pub fn undo(&mut self) {
        self.redo.extend(self.undo.pop().map(|map| std::mem::replace(&mut self.map, map)));
    }

    pub fn redo(&mut self) {
        self.undo.extend(self.redo.pop().map(|map| std::mem::replace(&mut self.map, map)));
    }

    pub fn save(&mut self) -> Result<()> {
        let Some(file) = &mut self.files[0] else { return Ok(()) };
        let edited = Source { sheet: self.map.clone(), ..file.clone() };
        edited.save_map()?;
        *file = edited;
        Ok(())
    }

    /// Writes the map as a new file or a new state, with its credit, and goes on editing that.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let rsi = self.files[0].as_ref().and_then(|file| file.rsi.clone());
        let meta = rsi.as_ref().map(|(rsi, _)| &rsi.meta);
        let state = rsi.as_ref().map_or("map", |(_, state)| state);
        let own = rsi.as_ref().filter(|(rsi, _)| !rsi.is_builtin());
        let license = own.map(|(rsi, _)| rsi.meta.text_of("license"));
        let new = NewMap {
            license,
            copyright: "",
            sources: Vec::from_iter(meta),
            guard: Default::default(),
        };
        new.write(path, state, &self.map)?;
        self.files[0] = Some(Source::open_any(path, Some(state))?);
        Ok(())
    }

    /// Reads the files again, and says whether any had changed. Unsaved edits are then
    /// one undo away.
    pub fn refresh(&mut self) -> Result<bool> {
        let mut any = false;
        for file in 0..self.files.len() {
            if self.files[file].as_mut().map_or(Ok(false), Source::refresh)? {
                any = true;
                if file == 0 {
                    self.revert();
                }
            }
        }
        Ok(any)
    }
}
