//! Writing a file so that a failure leaves the old one whole.

use crate::{Error, Result};
use std::io::Write;
use std::path::{Path, PathBuf};

pub type Writer<'a> = std::io::BufWriter<&'a std::fs::File>;

/// Whether the path ends in this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The folder that a file is in, which for a bare name is the current one.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// With this added to its name, before the extension.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(suffix);
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// The name of one tile of it, by column and row.
pub fn with_tile(path: &Path, tile: glam::UVec2) -> PathBuf {
    with_suffix(path, &format!("_x{}_y{}", tile.x, tile.y))
}

pub fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .map_err(|cause| Error::file(folder, format!("cannot make the folder: {cause}")))
}

/// Fails if writing `output` would destroy one of the inputs.
pub fn spare_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let target = output.canonicalize().ok();
    if target.is_some() && inputs.into_iter().any(|input| input.canonicalize().ok() == target) {
        return Err(Error::file(output, "is one of the inputs; write the result somewhere else"));
    }
    Ok(())
}

/// A path that was writable when it was checked: ask for one before long work, not after.
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// As `check`, for `what` that can only be written with one extension.
    pub fn with_extension(path: &Path, extension: &str, what: &str) -> Result<Self> {
        if !has_extension(path, extension) {
            return Err(Error::Invalid(format!(
                "{}: {what} is written as .{extension}",
                path.display()
            )));
        }
        Self::check(path)
    }

    pub fn check(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::file(path, "is a folder; name a file to write"));
        }
        // Through a link, to the file that it names.
        let output = Self(if path.is_symlink() {
            path.canonicalize().unwrap_or(path.to_owned())
        } else {
            path.to_owned()
        });
        output.temporary()?;
        Ok(output)
    }

    /// Writes beside the file, then renames over it.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(|out| out.write_all(bytes))
    }

    /// The same, for a file that is too large to put together in memory first.
    pub fn write_with(&self, fill: impl FnOnce(&mut Writer) -> std::io::Result<()>) -> Result<()> {
        self.commit(self.stage(fill)?)
    }

    fn stage(
        &self,
        fill: impl FnOnce(&mut Writer) -> std::io::Result<()>,
    ) -> Result<tempfile::TempPath> {
        let temporary = self.temporary()?;
        let mut out = Writer::with_capacity(1 << 18, temporary.as_file());
        fill(&mut out).and_then(|()| out.flush()).map_err(|cause| self.failure(&cause))?;
        drop(out);
        // A network disk may report only here that it is full.
        temporary.as_file().sync_data().map_err(|cause| self.failure(&cause))?;
        if let Ok(old) = self.0.metadata() {
            temporary
                .as_file()
                .set_permissions(old.permissions())
                .map_err(|cause| self.failure(&cause))?;
        }
        Ok(temporary.into_temp_path())
    }

    fn commit(&self, staged: tempfile::TempPath) -> Result<()> {
        staged.persist(&self.0).map_err(|cause| self.failure(&cause.error))
    }

    fn temporary(&self) -> Result<tempfile::NamedTempFile> {
        // Created as any file is: tempfile's own would be readable by its owner alone.
        tempfile::Builder::new()
            .prefix(".overhang")
            .make_in(folder_of(&self.0), |path| std::fs::File::create_new(path))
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

/// Writes every file beside its place before it renames any, so that a full disk or a refused
/// folder leaves all the old ones whole.
pub fn write_together(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let stage = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let output = OutputFile::check(path)?;
        output.stage(|out| out.write_all(bytes)).map(|staged| (output, staged))
    };
    let staged = files.iter().map(stage).collect::<Result<Vec<_>>>()?;
    staged.into_iter().try_for_each(|(output, staged)| output.commit(staged))
}
