//! The one rule for replacing files.
//!
//! | The file that is there | Is replaced |
//! |---|---|
//! | is read-only, or one of the inputs | never |
//! | was named by the user, and is no part of an RSI | always |
//! | any other | only if Overhang made it and nobody has changed it since, or with `--force` |
//!
//! Ask for an [`OutputFile`] before long work, not after.

mod file;
mod file_set;
mod guard;
mod stamp;

pub use file::OutputFile;
pub use file_set::FileSet;
#[cfg(feature = "cli")]
pub use file_set::abandon_unfinished;
pub use guard::Guard;
#[cfg(feature = "export")]
pub use stamp::JobId;
