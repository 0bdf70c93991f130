//! Unsaved edits, kept as files in a folder of their own, so that they outlive the program.

use crate::formats::{FileSet, OutputFile, folder_of};
use crate::{Error, Result};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// Each run has a file of its own, so that new edits never replace old ones. So many are kept for
/// one scene or map.
const KEPT: usize = 10;

pub struct Autosave {
    own: Option<PathBuf>,
    /// What earlier runs left of the same file, the newest last.
    pub left: Vec<PathBuf>,
}

/// Where the system wants such files.
pub fn usual_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("overhang").join("unsaved"))
}

impl Autosave {
    /// `source` is the file that is being edited, or its preset.
    pub fn new(folder: Option<&Path>, source: &Path, extension: &str) -> Self {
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
        Self { own: folder.map(|folder| folder.join(format!("{prefix}{now}.{extension}"))), left }
    }

    pub fn keep(&self, contents: &[u8]) -> Result<()> {
        let kept = self
            .own
            .as_ref()
            .map_or(Err(Error::Invalid("there is no home folder".to_owned())), |file| {
                write_state(file, contents)
            });
        kept.map_err(|cause| {
            Error::Invalid(format!("unsaved edits cannot be kept, so save them: {cause}"))
        })
    }

    pub fn forget(&self) {
        self.own.iter().for_each(|file| remove(file));
    }

    /// The newest has been taken up. Older ones wait for another run.
    pub fn finish_restoring(&mut self) {
        self.discard_newest();
        self.left.clear();
    }

    /// After a save, what earlier runs left is older than the file, and would undo it. It stays in the folder under another name.
    pub fn set_aside(&mut self) {
        for file in self.left.drain(..) {
            let mut name = std::ffi::OsString::from("superseded-");
            name.extend(file.file_name());
            // One that stays is only offered again.
            let _ = std::fs::rename(&file, file.with_file_name(name));
        }
    }

    pub fn discard_newest(&mut self) {
        self.left.pop().iter().for_each(|file| remove(file));
    }
}

/// Replaces one of the viewer's own files whole, and makes its folder if need be.
pub fn write_state(file: &Path, contents: &[u8]) -> Result<()> {
    let mut files = FileSet::default();
    files.make_folder(folder_of(file))?;
    files.add_all(&[(&OutputFile::unprobed(file)?, contents)])?;
    files.commit()
}

/// One that stays is only offered again.
fn remove(file: &Path) {
    let _ = std::fs::remove_file(file);
}
