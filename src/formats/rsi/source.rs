//! One sheet at a time, from and to an RSI or a loose picture.

use super::{BUILTIN, Meta, Rsi};
use crate::formats::sheet::{self, Sheet};
use crate::formats::{OutputFile, has_extension, png};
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

    fn of_state(rsi: Rsi, name: Option<&str>) -> Result<Self> {
        let state = rsi.state(name)?.clone();
        Ok(Self {
            sheet: rsi.sheet(&state)?,
            file: rsi.sheet_path(&state.name),
            rsi: Some((rsi, state.name)),
        })
    }

    /// Writes the sheet back as a map. The RSI's other states and keys stay as they are on disk.
    pub fn save_map(&self) -> Result<()> {
        let Some((rsi, state)) = &self.rsi else {
            let output = OutputFile::with_extension(&self.file, "png", "an edited map")?;
            return output.write(&png::encode_rgba(&self.sheet.image)?);
        };
        let mut rsi = Rsi::open(&rsi.folder)?;
        rsi.meta.set_raw();
        rsi.save(&[(state, &self.sheet)])
    }
}

/// How a new map is written. The licence and credit go into a new RSI's `meta.json`.
pub struct NewMap<'a> {
    pub license: &'a str,
    pub copyright: &'a str,
    pub replace: bool,
}

impl NewMap<'_> {
    /// Writes a map as a PNG, or as one state of an RSI, which is made if need be.
    pub fn write(&self, path: &Path, state: &str, map: &Sheet) -> Result<()> {
        let refuse_existing = |file: &Path| match file.exists() && !self.replace {
            true => Err(Error::file(file, "already exists; pick another name, or pass --force")),
            false => Ok(()),
        };
        if !has_extension(path, "rsi") && !Rsi::is_in(path) {
            let output = OutputFile::with_extension(path, "png", "a map that is no .rsi folder")?;
            if map.cells().count() > 1 {
                return Err(Error::file(
                    path,
                    "a loose PNG is read as one frame, and this map has more; write it to an .rsi",
                ));
            }
            refuse_existing(path)?;
            output.write(&png::encode_rgba(&map.image)?)?;
        } else {
            let mut rsi = match Rsi::is_in(path) {
                true => Rsi::open(path)?,
                false => {
                    let meta = Meta::for_maps(map.frame_size(), self.license, self.copyright);
                    Rsi { folder: path.to_owned(), meta: meta.map_err(Error::Invalid)? }
                }
            };
            if rsi.meta.frame_size != map.frame_size() {
                let [width, height] = rsi.meta.frame_size;
                return Err(Error::file(
                    path,
                    format!("its frames are {width}x{height}, and the new map's are not"),
                ));
            }
            rsi.meta.put_state(state, map.direction_count()).map_err(Error::Invalid)?;
            rsi.meta.set_raw();
            refuse_existing(&rsi.sheet_path(state))?;
            rsi.save(&[(state, map)])?;
        }
        Ok(())
    }
}
