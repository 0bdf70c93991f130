//! Finds what would go wrong with a map in the game, in one RSI or a tree of them.

use super::Displacer;
use crate::formats::has_extension;
use crate::formats::rsi::{Rsi, looks_like_a_map};
use crate::formats::sheet::{Cell, FACINGS, Sheet};
use crate::{Error, Result};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Debug, Default, Serialize)]
pub struct Finding {
    pub rsi: String,
    pub state: Option<String>,
    pub direction: Option<&'static str>,
    pub frame: Option<usize>,
    pub pixel: Option<[u32; 2]>,
    pub problem: String,
    pub fixed: bool,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: ", self.rsi)?;
        self.state.iter().try_for_each(|state| write!(f, "state {state}: "))?;
        if let (Some(direction), Some(frame), Some([x, y])) =
            (self.direction, self.frame, self.pixel)
        {
            write!(f, "{direction} frame {frame}, pixel {x},{y}: ")?;
        }
        write!(f, "{}{}", self.problem, if self.fixed { " (fixed)" } else { "" })
    }
}

pub struct Checker {
    displacer: Displacer,
    map_size: u32,
    fix: bool,
    pub findings: Vec<Finding>,
    pub rsis: usize,
    pub maps: usize,
}

impl Checker {
    /// With `fix`, offending pixels are cut and the missing key is set.
    pub fn new(displacer: Displacer, map_size: u32, fix: bool) -> Self {
        Self { displacer, map_size, fix, findings: Vec::new(), rsis: 0, maps: 0 }
    }

    /// In a tree, every RSI's sheets are checked, but only maps for what they read.
    pub fn check(&mut self, path: &Path) -> Result<()> {
        if is_rsi(path) && path.is_dir() {
            return self.check_rsi(path, true);
        }
        let mut found = Vec::new();
        find_rsis(path, &mut found)?;
        if found.is_empty() {
            return Err(Error::file(path, "holds no RSI folder"));
        }
        found.sort();
        found.iter().try_for_each(|folder| self.check_rsi(folder, false))
    }

    fn check_rsi(&mut self, folder: &Path, named: bool) -> Result<()> {
        self.rsis += 1;
        let finding = |state: Option<&str>, problem: String| Finding {
            rsi: folder.display().to_string(),
            state: state.map(str::to_owned),
            problem,
            ..Finding::default()
        };
        let mut rsi = match Rsi::open(folder) {
            Ok(rsi) => rsi,
            Err(error) => {
                self.findings.push(finding(None, cause_of(error)));
                return Ok(());
            }
        };
        self.findings.extend(rsi.faults().into_iter().map(|(state, fault)| finding(state, fault)));
        let mut sheets = Vec::new();
        for state in &rsi.meta.states {
            match rsi.sheet(state) {
                Ok(sheet) => sheets.push((state.name.clone(), sheet)),
                Err(error) => self.findings.push(finding(Some(&state.name), cause_of(error))),
            }
        }
        let mostly_maps =
            2 * sheets.iter().filter(|(_, sheet)| looks_like_a_map(sheet)).count() > sheets.len();
        if !(rsi.meta.is_raw() || rsi.is_called_a_map() || mostly_maps) {
            if named {
                log::warn!(
                    "{} does not look like a displacement map, so its offsets were not checked",
                    folder.display()
                );
            }
            return Ok(());
        }

        self.maps += sheets.len();
        let fixed = self.fix;
        if !rsi.meta.is_raw() {
            let is_mixed = rsi.holds_art(None);
            let advice = if is_mixed {
                ", which would change its art; give the maps an RSI of their own"
            } else {
                ""
            };
            let problem = format!("meta.json lacks \"load\": {{\"srgb\": false}}{advice}");
            self.findings.push(Finding { fixed: fixed && !is_mixed, ..finding(None, problem) });
            if !is_mixed {
                rsi.meta.set_raw();
            }
        }
        let mut mended = Vec::new();
        for (name, map) in &sheets {
            let outside = self.reads_outside(map)?;
            // Cutting would erase a picture that was only taken for a map.
            let visible = map.image.pixels().filter(|pixel| pixel[3] > 0).count();
            if outside.len() * 4 > visible && !looks_like_a_map(map) {
                let problem = format!(
                    "{} of its {visible} pixels read outside the frame; is it a map?",
                    outside.len()
                );
                self.findings.push(finding(Some(name), problem));
                continue;
            }
            let mut cut = map.clone();
            for (cell, at, [x, y]) in outside {
                let (direction, frame) = (Some(FACINGS[cell.direction]), Some(cell.frame));
                let general = finding(Some(name), format!("reads {x},{y}, outside the frame"));
                self.findings.push(Finding { direction, frame, pixel: Some(at), fixed, ..general });
                let [red, green, blue, _] = map.get(cell, at);
                cut.set(cell, at, [red, green, blue, 0]);
            }
            mended.extend((cut != *map).then_some((name.as_str(), cut)));
        }
        if self.fix {
            rsi.save(&mended.iter().map(|(name, sheet)| (*name, sheet)).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Cut pixels are left out, since they read nothing.
    fn reads_outside(&mut self, map: &Sheet) -> Result<Vec<StrayRead>> {
        let mut reads = Vec::new();
        for (cell, traced) in map.cells().zip(self.displacer.trace(map, self.map_size)?) {
            let uncut = map.frame_pixels().filter(|&at| map.get(cell, at)[3] > 0);
            reads.extend(uncut.filter_map(|at| Some((cell, at, traced.read_outside(at)?))));
        }
        Ok(reads)
    }
}

/// A pixel of a cell, and the place outside the frame that it reads.
type StrayRead = (Cell, [u32; 2], [i32; 2]);

fn is_rsi(path: &Path) -> bool {
    has_extension(path, "rsi") || Rsi::is_in(path)
}

/// Links are not followed, so a loop of them cannot trap the search.
fn find_rsis(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    let unreadable =
        |cause| Error::file(folder, format!("cannot read it as a folder of RSIs: {cause}"));
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        if entry.file_type().map_err(unreadable)?.is_dir() {
            if has_extension(&entry.path(), "rsi") {
                found.push(entry.path());
            } else {
                find_rsis(&entry.path(), found)?;
            }
        }
    }
    Ok(())
}

/// The finding names the RSI already, so the file's own name is enough.
fn cause_of(error: Error) -> String {
    match error {
        Error::File { path, cause } => {
            format!("{}: {cause}", path.file_name().unwrap_or_default().display())
        }
        other => other.to_string(),
    }
}
