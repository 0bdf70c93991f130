//! Space Station 14's RSI folders: a `meta.json`, and one sheet for each state.

mod licence;
mod meta;
#[cfg(feature = "cli")]
mod new_map;
mod source;
#[cfg(feature = "cli")]
mod validate;

pub use licence::derived as derived_licence;
#[cfg(feature = "cli")]
pub use licence::refusal as licence_refusal;
pub use meta::{Meta, State};
#[cfg(feature = "cli")]
pub use new_map::NewMap;
pub use source::Source;

use super::sheet::{self, Sheet};
use super::text::read_text;
use super::{FileSet, OutputFile, png};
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

    /// Whether a state, other than this one, is a picture that `srgb: false` would change.
    #[cfg(feature = "cli")]
    pub fn holds_art(&self, except: Option<&str>) -> bool {
        let others = self.meta.states.iter().filter(|state| Some(state.name.as_str()) != except);
        let is_art = |sheet: Sheet| {
            sheet.image.pixels().any(|pixel| pixel[3] > 0) && !looks_like_a_map(&sheet)
        };
        !self.meta.is_raw()
            && !self.is_called_a_map()
            && others.filter_map(|state| self.sheet(state).ok()).any(is_art)
    }

    #[cfg(feature = "cli")]
    pub fn is_called_a_map(&self) -> bool {
        self.folder.file_name().is_some_and(|name| name.to_string_lossy().contains("displacement"))
    }

    /// Edits it in place. Writes these sheets, and `meta.json` if it differs: all of them, or none.
    #[cfg(feature = "cli")]
    pub fn save(&self, sheets: &[(&str, &Sheet)]) -> Result<()> {
        if self.is_builtin() {
            return Err(Error::file(
                &self.folder,
                "the built-in art cannot be changed; `overhang sprite new` starts a map",
            ));
        }
        let mut paths: Vec<_> = sheets.iter().map(|(state, _)| self.sheet_path(state)).collect();
        if Self::open(&self.folder).ok().is_none_or(|stored| stored.meta != self.meta) {
            paths.push(self.meta_path());
        }
        let outputs: Vec<_> =
            paths.iter().map(|path| OutputFile::unprobed(path)).collect::<Result<_>>()?;
        self.write(&sheets.iter().map(|&(_, sheet)| sheet).collect::<Vec<_>>(), &outputs)
    }

    /// There is an output for each sheet, and one more if `meta.json` is to be written.
    pub fn write(&self, sheets: &[&Sheet], outputs: &[OutputFile]) -> Result<()> {
        let pictures = sheets.iter().map(|sheet| png::encode_rgba(&sheet.image));
        let contents: Vec<_> =
            pictures.chain([Ok(self.meta.to_text().into_bytes())]).collect::<Result<_>>()?;
        let mut files = FileSet::default();
        if super::folder_of(&self.folder).is_dir() {
            files.make_folder(&self.folder)?;
        }
        files
            .add_all(&outputs.iter().zip(contents.iter().map(Vec::as_slice)).collect::<Vec<_>>())?;
        files.commit()
    }
}

/// With its extension in capitals, if only that file is there.
fn file_in(folder: &Path, name: &str) -> PathBuf {
    let file = folder.join(name);
    let capitals = file.with_extension(file.extension().unwrap_or_default().to_ascii_uppercase());
    if !file.exists() && capitals.exists() { capitals } else { file }
}

/// Red and green stay near 128, and unlike in a grey picture, blue does not follow them.
#[cfg(feature = "cli")]
pub fn looks_like_a_map(sheet: &Sheet) -> bool {
    let visible = || sheet.image.pixels().map(|pixel| pixel.0).filter(|pixel| pixel[3] > 0);
    let near = |&[red, green, _, _]: &[u8; 4]| red.abs_diff(128) <= 24 && green.abs_diff(128) <= 24;
    let coloured = visible().filter(near).any(|[_, _, blue, _]| blue.abs_diff(128) > 64);
    coloured && visible().filter(near).count() * 10 >= visible().count() * 9
}
