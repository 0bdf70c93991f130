//! The scene files that were opened or saved last.

use super::autosave::write_state;
use std::path::{Path, PathBuf};

const KEPT: usize = 8;

/// The list is read at each use, since several viewers may share it.
pub struct RecentFiles {
    list: Option<PathBuf>,
}

impl RecentFiles {
    /// The list lies beside the folder of unsaved edits.
    pub fn new(autosave_folder: Option<&Path>) -> Self {
        Self { list: autosave_folder.map(|folder| folder.with_file_name("recent.json")) }
    }

    /// The newest first. A list that cannot be read is empty.
    pub fn all(&self) -> Vec<PathBuf> {
        let bytes = self.list.as_ref().and_then(|list| std::fs::read(list).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// It is a convenience, so a failure to keep it stops nothing.
    pub fn add(&self, file: Option<&Path>) {
        let (Some(list), Some(file)) = (&self.list, file) else { return };
        let others = self.all().into_iter().filter(|other| other != file);
        let files: Vec<_> = std::iter::once(file.to_owned()).chain(others).take(KEPT).collect();
        if let Ok(Err(cause)) = serde_json::to_vec(&files).map(|json| write_state(list, &json)) {
            log::debug!("the recent files are not kept: {cause}");
        }
    }
}
