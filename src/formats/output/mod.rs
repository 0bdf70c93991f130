//! The one rule for replacing files.
//!
//! | The file that is there | Is replaced |
//! |---|---|
//! | is read-only, or one of the inputs | never |
//! | was named by the user, and is no part of an RSI | always |
//! | any other | only if Overhang made it and nobody has changed it since, or with `--force` |
//!
//! Ask for an [`OutputFile`] before long work, not after.

mod file_set;
mod stamp;

pub use file_set::{FileSet, abandon_unfinished};
pub use stamp::JobId;

use super::paths::{folder_of, has_extension};
use crate::{Error, Result};
use stamp::Stamp;
use std::path::{Path, PathBuf};

/// What a command may replace.
#[derive(Clone, Default)]
pub struct Guard {
    inputs: Vec<PathBuf>,
    force: bool,
}

impl Guard {
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>, force: bool) -> Self {
        let inputs = inputs.into_iter().filter_map(|input| input.canonicalize().ok());
        Self { inputs: inputs.collect(), force }
    }

    /// A file that the user named.
    pub fn named(&self, path: &Path) -> Result<OutputFile> {
        self.spare_inputs(path)?;
        let output = OutputFile::check(path)?;
        match is_part_of_rsi(&output.path) {
            true => Ok(self.unnamed(&[path.to_owned()])?.remove(0)),
            false => Ok(output),
        }
    }

    /// One that the user named as new.
    pub fn new_file(&self, path: &Path) -> Result<OutputFile> {
        self.spare_inputs(path)?;
        let output = OutputFile::unprobed(path)?;
        if path.exists() && !self.force {
            return Err(Error::file(path, "already exists; pick another name, or pass --force"));
        }
        Ok(output)
    }

    /// Files whose names Overhang makes up, and which it writes together.
    pub fn unnamed(&self, paths: &[PathBuf]) -> Result<Vec<OutputFile>> {
        let stamps: Vec<_> = paths.iter().map(|path| Stamp::of_file(path)).collect();
        let check = |(path, own): (&PathBuf, &Option<Stamp>)| {
            self.spare_inputs(path)?;
            let output = OutputFile::unprobed(path)?;
            let made_by =
                own.as_ref().or_else(|| stamp::voucher_of(path, &stamps)).map(|stamp| stamp.job);
            if path.exists() && made_by.is_none() && !self.force {
                let cause = "was not made by Overhang, or has been changed since; move it away, or \
                             pass --force to replace it";
                return Err(Error::file(path, cause));
            }
            Ok(OutputFile { job: Some(JobId::default()), made_by, ..output })
        };
        // A changed PNG is blamed first, since the files that it vouched for are refused with it.
        let all = paths.iter().zip(&stamps);
        all.clone()
            .filter(|(path, _)| has_extension(path, "png"))
            .try_for_each(|png| check(png).map(drop))?;
        all.map(check).collect()
    }

    pub fn spare_inputs(&self, path: &Path) -> Result<()> {
        match path.canonicalize().is_ok_and(|target| self.inputs.contains(&target)) {
            true => Err(Error::file(path, "is one of the inputs; write the result somewhere else")),
            false => Ok(()),
        }
    }
}

fn is_part_of_rsi(path: &Path) -> bool {
    let folder = folder_of(path);
    let lists_states = || {
        std::fs::read(folder.join("meta.json"))
            .is_ok_and(|meta| super::text::decode(&meta).contains("\"states\""))
    };
    (has_extension(path, "png") || path.ends_with("meta.json"))
        && (has_extension(folder, "rsi") || lists_states())
}

/// A place that may be written.
#[derive(Clone)]
pub struct OutputFile {
    path: PathBuf,
    /// As it was asked for, even if that is a link.
    name: String,
    /// What its stamp will say, if it gets one.
    job: Option<JobId>,
    /// What the stamp of the file that is there says.
    made_by: Option<JobId>,
}

impl OutputFile {
    /// For the file that is being edited, or one that is Overhang's own.
    pub fn check(path: &Path) -> Result<Self> {
        let output = Self::unprobed(path)?;
        output.probe_folder().map(|()| output)
    }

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

    /// Fails if nothing can be written in its folder.
    pub fn probe_folder(&self) -> Result<()> {
        FileSet::default().add_with(self, |_| Ok(()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// As the result of this job, which is worked out only if the file gets a stamp.
    pub fn of_job(self, job: impl FnOnce() -> JobId) -> Self {
        Self { job: self.job.map(|_| job()), ..self }
    }

    /// Whether the file that is there is already what its job would write.
    pub fn is_done(&self) -> bool {
        self.job.is_some() && self.job == self.made_by
    }

    /// What an EXR or a mesh must hold in its header, if it gets a stamp. A PNG is given its own.
    pub fn blank_stamp(&self) -> Option<String> {
        self.job.map(stamp::blank)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut files = FileSet::default();
        files.add_all(&[(self, bytes)])?;
        files.commit()
    }
}
