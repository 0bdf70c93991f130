//! Which files a job may replace.

use super::file::OutputFile;
use super::stamp::{self, JobId, Stamp};
use crate::formats::paths::{folder_of, has_extension};
use crate::{Error, Result};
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
    #[cfg(feature = "cli")]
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
            .is_ok_and(|meta| crate::formats::text::decode(&meta).contains("\"states\""))
    };
    (has_extension(path, "png") || path.ends_with("meta.json"))
        && (has_extension(folder, "rsi") || lists_states())
}
