//! One sheet at a time, from and to an RSI or a loose picture.

use super::{BUILTIN, Rsi};
#[cfg(feature = "cli")]
use crate::formats::check_extension;
use crate::formats::sheet::{self, Sheet};
#[cfg(feature = "cli")]
use crate::formats::{OutputFile, png};
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// One sheet, and where it came from: a state of an RSI, or a loose picture.
#[derive(Clone, Debug)]
pub struct Source {
    pub sheet: Sheet,
    pub file: PathBuf,
    /// The RSI, and the state's name in it.
    pub rsi: Option<(Rsi, String)>,
}

impl Source {
    /// A picture that lies in an RSI folder is opened as that state, with its frames and directions.
    pub fn open(path: &Path, state: Option<&str>) -> Result<Self> {
        if path.is_dir() || path == Path::new(BUILTIN) {
            return Self::of_state(Rsi::open(path)?, state);
        }
        let folder = crate::formats::folder_of(path);
        if Rsi::is_in(folder) && path.is_file() {
            let (rsi, name) = (Rsi::open(folder)?, path.file_stem().and_then(|stem| stem.to_str()));
            if name.is_some() && rsi.state(name).is_ok() {
                return Self::of_state(rsi, name);
            }
        }
        Ok(Self {
            sheet: Sheet::single(sheet::read_image(path)?),
            file: path.to_owned(),
            rsi: None,
        })
    }

    /// As `open`, with a warning if the game would misread the map.
    pub fn open_map(path: &Path, state: Option<&str>) -> Result<Self> {
        let source = Self::open(path, state)?;
        if let Some((rsi, _)) =
            source.rsi.as_ref().filter(|(rsi, _)| !rsi.meta.is_raw() && !rsi.is_builtin())
        {
            let file = rsi.meta_path();
            log::warn!(
                "{}: the game needs \"load\": {{\"srgb\": false}} to read a map",
                file.display()
            );
        }
        Ok(source)
    }

    /// As `open`, but with no state named it takes the one that is worn, if just one is.
    #[cfg(feature = "cli")]
    pub fn open_garment(path: &Path, state: Option<&str>) -> Result<Self> {
        let states = Rsi::open(path).map(|rsi| rsi.meta.states).unwrap_or_default();
        let worn: Vec<_> =
            states.iter().filter(|state| state.name.starts_with("equipped-")).collect();
        Self::open(path, state.or(if let [only] = worn[..] { Some(&only.name) } else { None }))
    }

    /// Fails if a state was asked for and this is not it, as when the path names another's picture.
    pub fn being(self, state: Option<&str>) -> Result<Self> {
        match (&self.rsi, state) {
            (Some((rsi, own)), Some(asked)) if rsi.state(state)?.name != *own => Err(Error::file(
                &self.file,
                format!("is the state `{own}`, not `{asked}`; name the RSI's folder"),
            )),
            _ => Ok(self),
        }
    }

    /// The sprite's own file, and its RSI's folder.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.rsi.iter().map(|(rsi, _)| rsi.folder.clone()).chain([self.file.clone()])
    }

    fn of_state(rsi: Rsi, name: Option<&str>) -> Result<Self> {
        let state = rsi.state(name)?.clone();
        Ok(Self {
            sheet: rsi.sheet(&state)?,
            file: rsi.sheet_path(&state.name),
            rsi: Some((rsi, state.name)),
        })
    }

    /// Writes the sheet back as a map. The RSI's other states and keys stay as they are on disk.
    #[cfg(feature = "cli")]
    pub fn save_map(&self) -> Result<()> {
        let Some((rsi, state)) = &self.rsi else {
            check_extension(&self.file, "png", "an edited map")?;
            return OutputFile::check(&self.file)?.write(&png::encode_rgba(&self.sheet.image)?);
        };
        let mut rsi = Rsi::open(&rsi.folder)?;
        if !rsi.holds_art(Some(state)) {
            rsi.meta.set_raw();
        }
        rsi.save(&[(state, &self.sheet)])
    }
}
