//! Writing a file so that a failure leaves the old one whole.

use crate::{Error, Result};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Whether the path ends in this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A path that was writable when it was checked: ask for one before long work, not after.
pub struct OutputFile(PathBuf);

impl OutputFile {
    pub fn check(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::file(path, "is a folder; name a file to write"));
        }
        let output = Self(path.to_owned());
        output.temporary()?;
        Ok(output)
    }

    /// Writes beside the file, then renames over it.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut temporary = self.temporary()?;
        temporary.write_all(bytes).map_err(|cause| self.failure(&cause))?;
        temporary.persist(&self.0).map_err(|cause| self.failure(&cause.error))?;
        Ok(())
    }

    fn temporary(&self) -> Result<tempfile::NamedTempFile> {
        let folder = self.0.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Created as any file is: tempfile's own would be readable by its owner alone.
        tempfile::Builder::new()
            .prefix(".overhang")
            .make_in(folder.unwrap_or(Path::new(".")), |path| std::fs::File::create_new(path))
            .map_err(|cause| self.failure(&cause))
    }

    fn failure(&self, cause: &std::io::Error) -> Error {
        match cause.kind() {
            std::io::ErrorKind::NotFound => {
                Error::file(&self.0, "cannot write: its folder does not exist")
            }
            _ => Error::file(&self.0, format!("cannot write: {cause}")),
        }
    }
}
