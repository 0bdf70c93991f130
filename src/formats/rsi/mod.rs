//! Space Station 14's RSI folders: a `meta.json`, and one sheet for each state.

mod meta;
mod source;

pub use meta::{Meta, State};
pub use source::{NewMap, Source};

use super::sheet::{self, Sheet};
use super::text::read_text;
use super::{png, write_together};
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// In place of a path, this names the art that is built in.
pub const BUILTIN: &str = "builtin";
const META_FILE: &str = "meta.json";

macro_rules! builtin_sheets {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("../../../assets/builtin.rsi/", $name, ".png")))),*]
    };
}
const BUILTIN_SHEETS: &[(&str, &[u8])] =
    builtin_sheets!("pole", "flag", "wave", "climber", "jacket", "stout");
const BUILTIN_META: &str = include_str!("../../../assets/builtin.rsi/meta.json");

#[derive(Clone, Debug, PartialEq)]
pub struct Rsi {
    pub folder: PathBuf,
    pub meta: Meta,
}

impl Rsi {
    pub fn open(folder: &Path) -> Result<Self> {
        let file = file_in(folder, META_FILE);
        let builtin = folder == Path::new(BUILTIN);
        let text = if builtin {
            BUILTIN_META.to_owned()
        } else {
            read_text(&file, "an RSI's description")?
        };
        Ok(Self { folder: folder.to_owned(), meta: Meta::parse(&file, &text)? })
    }

    pub fn is_in(folder: &Path) -> bool {
        file_in(folder, META_FILE).is_file()
    }

    pub fn is_builtin(&self) -> bool {
        self.folder == Path::new(BUILTIN)
    }

    pub fn meta_path(&self) -> PathBuf {
        file_in(&self.folder, META_FILE)
    }

    pub fn sheet_path(&self, state: &str) -> PathBuf {
        file_in(&self.folder, &format!("{state}.png"))
    }

    /// The state of this name. No name will do if there is only one.
    pub fn state(&self, name: Option<&str>) -> Result<&State> {
        let states = &self.meta.states;
        let found = match (name, states.as_slice()) {
            (None, [only]) => Some(only),
            _ => states.iter().rfind(|state| Some(state.name.as_str()) == name),
        };
        found.ok_or_else(|| {
            let names: Vec<_> = states.iter().map(|state| state.name.as_str()).collect();
            let problem = name
                .map_or("name one of its states".to_owned(), |name| format!("no state `{name}`"));
            Error::file(
                &self.folder,
                format!(
                    "{problem}; it has {}",
                    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
                ),
            )
        })
    }

    pub fn sheet(&self, state: &State) -> Result<Sheet> {
        let path = self.sheet_path(&state.name);
        let image = match BUILTIN_SHEETS
            .iter()
            .find(|(name, _)| self.is_builtin() && *name == state.name)
        {
            Some((_, bytes)) => sheet::decode(&path, std::io::Cursor::new(bytes))?,
            None => sheet::read_image(&path)?,
        };
        Sheet::new(image, self.meta.frame_size, &state.delays_s)
            .map_err(|cause| Error::file(&path, cause))
    }

    /// Writes these sheets, and `meta.json` if it differs: all of them, or none.
    pub fn save(&self, sheets: &[(&str, &Sheet)]) -> Result<()> {
        if self.is_builtin() {
            return Err(Error::file(
                &self.folder,
                "the built-in art cannot be changed; `overhang sprite new` starts a map",
            ));
        }
        let encode = |&(state, sheet): &(&str, &Sheet)| {
            Ok((self.sheet_path(state), png::encode_rgba(&sheet.image)?))
        };
        let mut files = sheets.iter().map(encode).collect::<Result<Vec<_>>>()?;
        if Self::open(&self.folder).ok().is_none_or(|stored| stored.meta != self.meta) {
            files.push((self.meta_path(), self.meta.to_text().into_bytes()));
        }
        let created = !self.folder.exists();
        if created {
            std::fs::create_dir(&self.folder).map_err(|cause| {
                Error::file(&self.folder, format!("cannot make the folder: {cause}"))
            })?;
        }
        write_together(&files).inspect_err(|_| {
            if created {
                // It is empty, and the error that matters is the first.
                let _ = std::fs::remove_dir(&self.folder);
            }
        })
    }
}

/// With its extension in capitals, if only that file is there.
fn file_in(folder: &Path, name: &str) -> PathBuf {
    let file = folder.join(name);
    let capitals = file.with_extension(file.extension().unwrap_or_default().to_ascii_uppercase());
    if !file.exists() && capitals.exists() { capitals } else { file }
}
