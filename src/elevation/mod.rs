//! Lays a user's files on the planet: heights, displacement maps and the protecting mask.
//!
//! The shader reads a file's own pixels. Resampling it onto the cube's faces would blur a fine
//! survey or take several times its memory, so only the way to its pixels, a [`Chart`], is worked
//! out here, in f64.

mod body;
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
mod scale;
mod sea;
#[cfg(test)]
mod tests;
mod tile_set;

pub use body::{is_earths, is_same_body};
pub use chart::Chart;
pub use georeference::Georeference;
pub use heights::Heights;
pub use maps::DisplacementMap;
pub use plane::Plane;
pub use protect::Protection;
pub use rim::Rim;
#[cfg(feature = "export")]
pub use scale::Scale;
pub use sea::SEA_MARK_LOG2;

use crate::formats::raster::RasterFile;
use crate::scene::{ElevationFile, MAX_ELEVATION_FILES};
use crate::{Error, Result};
use std::path::Path;
use tile_set::{TileSet, layout_of};

/// With their mipmaps they fill the 4 GiB that one texture array holds.
const MAX_PIXELS_TOGETHER: usize = 800_000_000;

/// The radius of the body that a file maps, if it names one that is not Earth.
pub fn alien_radius_m(file: &Path) -> Option<f64> {
    let header = RasterFile::read_header(file, layout_of(&ElevationFile::default())).ok()?;
    crs::System::parse(&header.georeference?.crs?.ok()?).ok()?.alien_radius_m()
}

/// Reads a scene's elevation files, bottom first, each with how it meets what lies around it.
pub fn read_elevation(entries: &[ElevationFile], radius_m: f64) -> Result<Vec<(Heights, Rim)>> {
    if entries.len() > MAX_ELEVATION_FILES {
        return Err(Error::Invalid(format!(
            "a scene has at most {MAX_ELEVATION_FILES} elevation files; merge some with `gdal_merge`"
        )));
    }
    entries
        .iter()
        .try_for_each(|entry| entry.check().map_err(|cause| Error::file(&entry.file, cause)))?;
    let sets = TileSet::all(entries);
    if entries.len() > 1 {
        check_pixels(&sets)?;
    }
    let mut files: Vec<(Heights, Rim)> = Vec::new();
    for set in sets {
        let under: Vec<_> = files.iter().map(|(heights, _)| heights).collect();
        let heights = Heights::new(set.entry, set.read()?, radius_m, &under);
        let heights = heights.map_err(|cause| Error::file(&set.entry.file, cause))?;
        let rim = Rim::measure(&heights, &under);
        files.push((heights, rim));
    }
    Ok(files)
}

fn check_pixels(sets: &[TileSet]) -> Result<()> {
    let headers = sets.iter().flat_map(TileSet::headers);
    let pixels =
        headers.map(|header| Ok(header?.size.iter().product::<usize>())).sum::<Result<usize>>()?;
    if pixels > MAX_PIXELS_TOGETHER {
        return Err(Error::Invalid(format!(
            "the elevation files have {pixels} pixels together, and the limit is 800 million; use \
             fewer or smaller ones"
        )));
    }
    Ok(())
}
