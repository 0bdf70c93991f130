//! ESRI ASCII grids.

use super::numbers::Numbers;
use super::source::Source;
use super::{FileGeoreference, Outcome, RasterFile, Stored, damaged};
use crate::formats::text;
use glam::DVec2;
use rustc_hash::FxHashMap;

const FORMAT: &str = "ESRI ASCII grid";
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata",
];

pub fn has_header(start: &[u8]) -> bool {
    let start = text::decode(start);
    start.split_whitespace().next().and_then(key_of).is_some_and(|key| key.starts_with('n'))
}

/// Which of `KEYS` a word stands for, in any of the spellings that are met with.
pub fn key_of(word: &str) -> Option<&'static str> {
    let plain = word.to_lowercase().replace(['_', '-', ':'], "").replace("centre", "center");
    let plain = match plain.as_str() {
        "nodatavalue" | "nodataval" | "nullvalue" | "missingvalue" => "nodata",
        "xdim" | "xcellsize" => "dx",
        "ydim" | "ycellsize" => "dy",
        other => other,
    };
    KEYS.into_iter().find(|key| *key == plain)
}

pub fn read(source: &mut Source) -> Outcome<RasterFile> {
    let (mut header, mut raster, mut numbers) = (FxHashMap::default(), None, Numbers::default());
    let with_values = source.with_values;
    for (line, text) in source.lines() {
        let text = text?;
        // DOS ends a file with Ctrl-Z.
        let mut words = text.trim_end_matches('\x1a').split_ascii_whitespace().peekable();
        let Some(&first) = words.peek() else { continue };
        if raster.is_none()
            && first.starts_with(char::is_alphabetic)
            && first.parse::<f64>().is_err()
        {
            let key = key_of(first).ok_or_else(|| unknown_key(line, first))?;
            let value = numbers.coordinate(line, words.nth(1).unwrap_or(""))?;
            if header.insert(key, value).is_some_and(|old| old != value) {
                return Err(format!("line {line}: its header gives `{key}` twice"));
            }
            continue;
        }
        let raster = match &mut raster {
            Some(raster) => raster,
            none if with_values => none.insert(from_header(&header)?),
            _ => return from_header(&header),
        };
        for word in words {
            raster.planes[0].push(numbers.height(line, word)? as f32);
        }
    }
    numbers.finish()?;

    let raster = raster.map_or_else(|| from_header(&header), Ok)?;
    let ([width, height], count) = (raster.size, raster.planes[0].len());
    if count != width * height {
        let cause = format!("its header says {width} x {height}, but it has {count} values");
        return Err(damaged(FORMAT, cause));
    }
    Ok(raster)
}

fn unknown_key(line: usize, word: &str) -> String {
    let shown: String = word.chars().take(20).collect();
    match word.contains(',') {
        true => {
            format!("line {line}: `{shown}` has a comma; part the values with spaces, not commas")
        }
        false => {
            format!("line {line}: `{shown}` is no key of its header, which has {}", KEYS.join(", "))
        }
    }
}

fn from_header(header: &FxHashMap<&str, f64>) -> Outcome<RasterFile> {
    let get = |key: &str| header.get(key).copied();
    let size = DVec2::new(need(get, "ncols")?, need(get, "nrows")?);
    let mut raster = RasterFile::new(FORMAT, size.as_usizevec2().into(), Stored::Float, 1)?;
    raster.georeference = Some(from_lower_left(get, size.y)?);
    (raster.nodata, raster.scale_and_offset) = (get("nodata"), Some([1.0, 0.0]));
    Ok(raster)
}

fn need(get: impl Fn(&str) -> Option<f64>, key: &str) -> Outcome<f64> {
    get(key).ok_or_else(|| format!("its header has no `{key}`"))
}

/// The place that the header gives, which a GridFloat's gives in the same way.
pub fn from_lower_left(get: impl Fn(&str) -> Option<f64>, rows: f64) -> Outcome<FileGeoreference> {
    let cell = match get("dx").zip(get("dy")) {
        Some(sides) => DVec2::from(sides),
        None => DVec2::splat(need(&get, "cellsize")?),
    };
    let edge = |axis: &str, side: f64| match get(&format!("{axis}llcenter")) {
        Some(centre) => Ok(centre - side / 2.0),
        None => need(&get, &format!("{axis}llcorner")),
    };
    let corner = DVec2::new(edge("x", cell.x)?, edge("y", cell.y)? + rows * cell.y);
    Ok(FileGeoreference::north_up(corner, cell, None))
}
