//! The names of files.

#[cfg(feature = "export")]
use crate::{Error, Result};
use std::path::Path;
#[cfg(feature = "export")]
use std::path::PathBuf;

/// Whether the path ends in this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The folder that a file is in, which for a bare name is the current one.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// With this added to its name, before the extension.
#[cfg(feature = "export")]
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(suffix);
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// The column and row of one of N x N tiles, which are counted in rows from the top left.
#[cfg(feature = "export")]
pub fn tile_of(index: usize, across: u32) -> glam::UVec2 {
    glam::UVec2::new(index as u32 % across, index as u32 / across)
}

/// The name of that tile of it.
#[cfg(feature = "export")]
pub fn with_tile(path: &Path, index: usize, across: u32) -> PathBuf {
    let tile = tile_of(index, across);
    with_suffix(path, &format!("_x{}_y{}", tile.x, tile.y))
}

/// Fails unless it has the one extension that `what` can be written with.
#[cfg(feature = "export")]
pub fn check_extension(path: &Path, extension: &str, what: &str) -> Result<()> {
    match has_extension(path, extension) {
        true => Ok(()),
        false => {
            Err(Error::Invalid(format!("{}: {what} is written as .{extension}", path.display())))
        }
    }
}
