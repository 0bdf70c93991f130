//! Unsaved edits, kept as scene files in a folder of their own, so that they outlive the program.

use crate::formats::OutputFile;
use crate::formats::{folder_of, make_folder};
use crate::{Error, Result, Scene};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// Each run has a file of its own, so that new edits never replace old ones. So many are kept for
/// one scene.
const KEPT: usize = 10;

pub struct Recovery {
    own: Option<PathBuf>,
    /// What earlier runs left of the same scene, the newest last.
    pub left: Vec<PathBuf>,
}

/// Where the system wants such files.
pub fn usual_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("overhang").join("unsaved"))
}

impl Recovery {
    /// `source` is the scene's file, or its preset.
    pub fn new(folder: Option<&Path>, source: &Path) -> Self {
        let hash = rustc_hash::FxBuildHasher.hash_one(source.as_os_str().as_encoded_bytes());
        let prefix = format!("{}-{hash:016x}-", source.file_stem().unwrap_or_default().display());
        let files =
            folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let own_files =
            files.filter(|file| file.file_name().to_string_lossy().starts_with(&prefix));
        let mut left: Vec<_> = own_files.map(|file| file.path()).collect();
        left.sort();
        left.drain(..left.len().saturating_sub(KEPT)).for_each(|old| remove(&old));
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        Self { own: folder.map(|folder| folder.join(format!("{prefix}{now}.toml"))), left }
    }

    pub fn keep(&self, scene: &Scene) -> Result<()> {
        let file = self
            .own
            .as_ref()
            .ok_or_else(|| Error::Invalid("there is no home folder".to_owned()))?;
        make_folder(folder_of(file))?;
        OutputFile::check(file)?.write(scene.to_toml().as_bytes())
    }

    pub fn forget(&self) {
        self.own.iter().for_each(|file| remove(file));
    }

    pub fn discard_newest(&mut self) {
        self.left.pop().iter().for_each(|file| remove(file));
    }
}

/// One that stays is only offered again.
fn remove(file: &Path) {
    let _ = std::fs::remove_file(file);
}
