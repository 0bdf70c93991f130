//! The folder that keeps what models have made, under the hash of all that went into it.

use crate::{Error, Result};
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;
use tempfile::NamedTempFile;

const FOLDER_VARIABLE: &str = "OVERHANG_CACHE_DIR";
/// Past this, the results that were used longest ago are removed. The newest always stays.
const MOST_BYTES: u64 = 4 << 30;
const SUFFIX: &str = ".overhang-pages";

pub struct Cache {
    folder: PathBuf,
    most_bytes: u64,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let own =
            std::env::var_os(FOLDER_VARIABLE).filter(|text| !text.is_empty()).map(PathBuf::from);
        let folder = own.or_else(|| Some(dirs::cache_dir()?.join("overhang")));
        let homeless =
            || Error::Invalid(format!("there is no folder for caches; set {FOLDER_VARIABLE}"));
        Self::at(folder.ok_or_else(homeless)?.join("models"), MOST_BYTES)
    }

    pub fn at(folder: PathBuf, most_bytes: u64) -> Result<Self> {
        let cache = Self { folder, most_bytes };
        std::fs::create_dir_all(&cache.folder).map_err(|cause| cache.failure(cause))?;
        Ok(cache)
    }

    pub fn failure(&self, cause: io::Error) -> Error {
        let cause = format!(
            "cannot keep a model's result here: {cause}; {FOLDER_VARIABLE} names another folder"
        );
        Error::file(&self.folder, cause)
    }

    /// It is gone once it is closed. The system's own folder for those may be in memory.
    pub fn scratch(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.folder)
    }

    pub fn find(&self, key: u128) -> io::Result<File> {
        let file = File::options().read(true).write(true).open(self.path(key))?;
        file.set_modified(SystemTime::now()).map(|()| file)
    }

    /// One that a crash leaves behind is removed in its turn.
    pub fn begin(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)
    }

    pub fn keep(&self, key: u128, file: NamedTempFile) -> io::Result<()> {
        file.as_file().sync_all()?;
        let mut bytes = file.persist(self.path(key))?.metadata()?.len();
        let is_other =
            |path: &PathBuf| path.to_string_lossy().ends_with(SUFFIX) && *path != self.path(key);
        let others = self.folder.read_dir()?.flatten().map(|entry| entry.path()).filter(is_other);
        let mut others =
            Vec::from_iter(others.filter_map(|path| Some((path.metadata().ok()?, path))));
        others.sort_by_key(|(found, _)| std::cmp::Reverse(found.modified().ok()));
        for (found, path) in others {
            bytes += found.len();
            if bytes > self.most_bytes {
                // Another process may have been first.
                _ = std::fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}{SUFFIX}"))
    }
}
