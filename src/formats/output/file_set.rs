//! Files that replace the old ones all together, or not at all.
//!
//! Each is written beside its place, and all are renamed once all are whole.

use super::{OutputFile, stamp};
use crate::formats::folder_of;
use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub type Writer<'a> = io::BufWriter<&'a File>;

/// The temporary files and new folders of all sets, oldest first. It is held while a set is
/// renamed into place.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to be stopped. Waits for a set that is being renamed, removes what
/// the others have made, and keeps all from going on.
#[cfg(feature = "cli")]
pub fn abandon_unfinished() {
    let all = unfinished();
    all.iter().rev().for_each(|path| remove(path));
    std::mem::forget(all);
}

/// The error that matters came before, if there was one.
fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
}

/// Dropped without a `commit`, it leaves nothing behind.
#[derive(Default)]
pub struct FileSet {
    /// Each temporary file and its place.
    staged: Vec<(PathBuf, PathBuf)>,
    made: Vec<PathBuf>,
}

impl FileSet {
    pub fn make_folder(&mut self, folder: &Path) -> Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
        for missing in
            folder.ancestors().take_while(is_missing).collect::<Vec<_>>().into_iter().rev()
        {
            let mut unfinished = unfinished();
            match fs::create_dir(missing) {
                Ok(()) => self.note(&mut unfinished, missing),
                // Another part of a split job got there first.
                Err(_) if missing.is_dir() => {}
                Err(cause) => {
                    return Err(Error::file(folder, format!("cannot make the folder: {cause}")));
                }
            }
        }
        Ok(())
    }

    /// Of those that get a stamp, the PNGs vouch for the rest.
    pub fn add_all(&mut self, files: &[(&OutputFile, &[u8])]) -> Result<()> {
        let others = files.iter().map(|&(_, bytes)| bytes).filter(|bytes| !stamp::is_png(bytes));
        let companions: Vec<_> = others.collect();
        files.iter().try_for_each(|&(output, bytes)| {
            self.add_with(output, |out| match output.job.filter(|_| stamp::is_png(bytes)) {
                Some(job) => stamp::write_png(out, bytes, job, &companions),
                None => out.write_all(bytes),
            })
        })
    }

    /// For a file that is too large to put together in memory first.
    pub fn add_with(
        &mut self,
        output: &OutputFile,
        fill: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) -> Result<()> {
        let stage = || {
            let (file, temporary) = self.temporary_beside(&output.path, &mut unfinished())?;
            let mut out = Writer::with_capacity(1 << 18, &file);
            fill(&mut out).and_then(|()| out.flush())?;
            output.job.iter().try_for_each(|_| stamp::seal(&file))?;
            // A network disk may report only here that it is full.
            file.sync_data()?;
            output
                .path
                .metadata()
                .iter()
                .try_for_each(|old| file.set_permissions(old.permissions()))?;
            Ok(temporary)
        };
        let temporary = stage().map_err(|cause| failure(&output.path, &cause))?;
        self.staged.push((temporary, output.path.clone()));
        Ok(())
    }

    /// Returns the temporary file, for another program to fill before the `commit`.
    #[cfg(feature = "cli")]
    pub fn add_empty(&mut self, output: &OutputFile) -> Result<PathBuf> {
        self.add_with(output, |_| Ok(()))?;
        Ok(self.staged[self.staged.len() - 1].0.clone())
    }

    /// If one cannot take its place, as on Windows when a program has the old one open, those
    /// before it are put back.
    pub fn commit(mut self) -> Result<()> {
        crate::progress::check_cancelled()?;
        let (mut unfinished, staged) = (unfinished(), std::mem::take(&mut self.staged));
        let mut moves = Vec::new();
        let mut rename = |from: &Path, to: &Path| {
            fs::rename(from, to).map(|()| moves.push([to, from].map(Path::to_owned)))
        };
        let outcome = staged.iter().enumerate().try_for_each(|(index, (temporary, place))| {
            let mut replace = || {
                // Nothing can fail after the last.
                if index + 1 < staged.len() && place.is_file() {
                    rename(place, &self.temporary_beside(place, &mut unfinished)?.1)?;
                }
                rename(temporary, place)
            };
            replace().map_err(|cause| failure(place, &cause))
        });
        if outcome.is_err() {
            for [from, to] in moves.iter().rev() {
                if fs::rename(from, to).is_err() {
                    // Better a stray file than a lost one.
                    self.made.retain(|path| path != from);
                }
            }
        }
        // Folders that now hold files stay.
        self.clean_up(&mut unfinished);
        outcome
    }

    fn temporary_beside(
        &mut self,
        place: &Path,
        unfinished: &mut Vec<PathBuf>,
    ) -> io::Result<(File, PathBuf)> {
        // Created as any file is: tempfile's own would be readable by its owner alone.
        let temporary = tempfile::Builder::new()
            .prefix(".overhang")
            .make_in(folder_of(place), |path| File::create_new(path));
        let (file, path) = temporary?.keep()?;
        self.note(unfinished, &path);
        Ok((file, path))
    }

    fn note(&mut self, unfinished: &mut Vec<PathBuf>, path: &Path) {
        unfinished.push(path.to_owned());
        self.made.push(path.to_owned());
    }

    fn clean_up(&mut self, unfinished: &mut Vec<PathBuf>) {
        unfinished.retain(|path| !self.made.contains(path));
        self.made.drain(..).rev().for_each(|path| remove(&path));
    }
}

impl OutputFile {
    /// For the file that is being edited, or one that is Overhang's own.
    pub fn check(path: &Path) -> Result<Self> {
        let output = Self::unprobed(path)?;
        output.probe_folder().map(|()| output)
    }

    /// Fails if nothing can be written in its folder.
    pub fn probe_folder(&self) -> Result<()> {
        FileSet::default().add_with(self, |_| Ok(()))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut files = FileSet::default();
        files.add_all(&[(self, bytes)])?;
        files.commit()
    }
}

impl Drop for FileSet {
    fn drop(&mut self) {
        self.clean_up(&mut unfinished());
    }
}

fn failure(place: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::file(place, "cannot write: its folder does not exist"),
        _ => Error::file(place, format!("cannot write: {cause}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_take_its_place_brings_the_old_set_back() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"]
            .map(|name| OutputFile::check(&folder.path().join(name)).unwrap());
        old.write(b"before").unwrap();
        let mut files = FileSet::default();
        files.add_all(&[(&old, b"after"), (&new, b"after"), (&blocked, b"after")]).unwrap();
        fs::create_dir_all(blocked.path().join("inner")).unwrap();

        assert!(files.commit().unwrap_err().to_string().contains("blocked: cannot write"));
        assert_eq!(fs::read(old.path()).unwrap(), b"before");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
