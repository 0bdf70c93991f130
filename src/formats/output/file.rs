//! A file that may be written, and the job that it belongs to.

use super::stamp::JobId;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// A place that may be written.
#[derive(Clone)]
#[cfg_attr(not(feature = "export"), expect(dead_code, reason = "only numbered jobs resume"))]
pub struct OutputFile {
    pub(super) path: PathBuf,
    /// The name that was asked for, even if that is a link.
    pub(super) name: String,
    /// What its stamp will say, if it gets one.
    pub(super) job: Option<JobId>,
    /// What the stamp of the file that is there says.
    pub(super) made_by: Option<JobId>,
}

impl OutputFile {
    /// The same, in a folder that may not be there yet.
    pub fn unprobed(path: &Path) -> Result<Self> {
        // Renaming over somebody else's file needs only the folder's permission.
        let opened = || std::fs::File::options().write(true).open(path);
        let is_denied =
            || opened().is_err_and(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied);
        match path.metadata() {
            Ok(found) if found.is_dir() => {
                Err(Error::file(path, "is a folder; name a file to write"))
            }
            Ok(found) if found.permissions().readonly() || found.is_file() && is_denied() => {
                Err(Error::file(path, "is read-only; make it writable, or write somewhere else"))
            }
            _ => {
                // Through a link, to the file that it names.
                let target = path.canonicalize().ok().filter(|_| path.is_symlink());
                let name = path.file_name().unwrap_or_default().display().to_string();
                Ok(Self { name, path: target.unwrap_or(path.to_owned()), job: None, made_by: None })
            }
        }
    }

    #[cfg(feature = "export")]
    pub fn path(&self) -> &Path {
        &self.path
    }

    #[cfg(feature = "export")]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// As the result of this job, which is worked out only if the file gets a stamp.
    #[cfg(feature = "export")]
    pub fn of_job(self, job: impl FnOnce() -> JobId) -> Self {
        Self { job: self.job.map(|_| job()), ..self }
    }

    /// Whether the file that is there is already what its job would write.
    #[cfg(feature = "export")]
    pub fn is_done(&self) -> bool {
        self.job.is_some() && self.job == self.made_by
    }

    /// What an EXR or a mesh must hold in its header, if it gets a stamp. A PNG is given its own.
    #[cfg(feature = "export")]
    pub fn blank_stamp(&self) -> Option<String> {
        self.job.map(super::stamp::blank)
    }
}
