//! The one error type of the library.

use std::path::{Path, PathBuf};

/// The result of anything in Overhang that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Each message names the place, the cause and, where there is one, the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, understood or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, as the caller named it.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A line of a scene is wrong, or of a shader, a flight or a `meta.json`.
    #[error("{}:{line}: {cause}", path.display())]
    Scene {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A setting or an argument is unknown or out of range.
    #[error("{0}")]
    Invalid(String),
    /// There is no usable adapter, or the device failed.
    #[error("{0}")]
    Gpu(String),
    /// The work was stopped through its [`Watch`](crate::Watch).
    #[error("cancelled; nothing more was written")]
    Cancelled,
    /// The viewer could not open or keep its window.
    #[error("{0}")]
    Window(String),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
