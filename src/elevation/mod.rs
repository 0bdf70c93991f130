//! Lays a user's files on the planet: heights, displacement maps and the protecting mask.
//!
//! The shader reads a file's own pixels. Resampling it onto the cube's faces would blur a fine
//! survey or take several times its memory, so only the way to its pixels, a [`Chart`], is worked
//! out here, in f64.

mod chart;
mod crs;
mod georeference;
mod heights;
mod maps;
mod placement;
mod plane;
mod protect;
mod repair;
mod rim;

pub use chart::Chart;
pub use georeference::Georeference;
pub use heights::Heights;
pub use maps::DisplacementMap;
pub use plane::Plane;
pub use protect::read_protection;
pub use rim::Rim;

use crate::scene::{ElevationFile, MAX_ELEVATION_FILES};
use crate::{Error, Result};
use std::path::Path;

/// Reads a scene's elevation files, bottom first, each with how it meets what lies around it.
pub fn read_elevation(entries: &[ElevationFile], radius_m: f64) -> Result<Vec<(Heights, Rim)>> {
    if entries.len() > MAX_ELEVATION_FILES {
        return Err(Error::Invalid(format!(
            "a scene has at most {MAX_ELEVATION_FILES} elevation files; merge some with `gdal_merge`"
        )));
    }
    let mut files: Vec<(Heights, Rim)> = Vec::new();
    for entry in entries {
        entry.check().map_err(|cause| Error::file(&entry.file, cause))?;
        let under: Vec<_> = files.iter().map(|(heights, _)| heights).collect();
        let heights = Heights::read(entry, radius_m, &under)?;
        announce(&entry.file, &heights.guesses);
        let rim = Rim::measure(&heights, &under);
        files.push((heights, rim));
    }
    Ok(files)
}

fn announce(file: &Path, guesses: &[String]) {
    guesses.iter().for_each(|guess| log::warn!("{}: {guess}", file.display()));
}
