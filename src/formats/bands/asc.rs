//! ESRI ASCII grids, with the coordinate system from a `.prj` beside them.

use super::{Bands, Outcome, Source, Stored, Whereabouts, damaged};
use crate::formats::text::read_text;
use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;
use std::io::BufRead;

const FORMAT: &str = "ESRI ASCII grid";

pub fn has_header(start: &[u8]) -> bool {
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    start.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"ncols"))
}

pub fn read(source: Source) -> Outcome<Bands> {
    let progress = source.progress(source.bytes as usize);
    let (mut header, mut bands) = (FxHashMap::default(), None);
    for (index, line) in source.reader.lines().enumerate() {
        let line = line.map_err(|cause| damaged(FORMAT, cause))?;
        progress.advance(line.len());
        // Some locales write decimal commas.
        let line = line.trim_start_matches('\u{feff}').replace(',', ".");
        let number = |word: &str| {
            let shown: String = word.chars().take(20).collect();
            word.parse::<f64>()
                .map_err(|_| format!("line {}: `{shown}` is not a number", index + 1))
        };
        let mut words = line.split_ascii_whitespace().peekable();
        let Some(first) = words.peek() else { continue };
        if bands.is_none() && number(first).is_err() {
            let key = first.to_lowercase();
            header.insert(key, number(words.nth(1).unwrap_or(""))?);
            continue;
        }
        let bands = match &mut bands {
            Some(bands) => bands,
            none => none.insert(from_header(&header)?),
        };
        for word in words {
            bands.planes[0].push(number(word)? as f32);
        }
    }

    let mut bands = bands.map_or_else(|| from_header(&header), Ok)?;
    let ([width, height], count) = (bands.size, bands.planes[0].len());
    if count != width * height {
        let cause = format!("its header says {width} x {height}, but it has {count} values");
        return Err(damaged(FORMAT, cause));
    }
    let beside = ["prj", "PRJ"].map(|extension| source.path.with_extension(extension));
    if let (Some(file), Some(whereabouts)) =
        (beside.iter().find(|file| file.is_file()), &mut bands.whereabouts)
    {
        whereabouts.crs = Some(read_text(file, "the projection").map_err(|why| why.to_string()));
    }
    Ok(bands)
}

fn from_header(header: &FxHashMap<String, f64>) -> Outcome<Bands> {
    let get = |key: &str| header.get(key).copied();
    let need = |key: &str| get(key).ok_or_else(|| format!("its header has no `{key}`"));
    let size = DVec2::new(need("ncols")?, need("nrows")?);
    let mut bands = Bands::new(FORMAT, size.as_usizevec2().into(), Stored::Float, 1)?;
    let cell = match get("dx").zip(get("dy")) {
        Some(sides) => DVec2::from(sides),
        None => DVec2::splat(need("cellsize")?),
    };
    let edge = |axis: &str, side: f64| match get(&format!("{axis}llcenter")) {
        Some(centre) => Ok(centre - side / 2.0),
        None => need(&format!("{axis}llcorner")),
    };
    let corner = DVec2::new(edge("x", cell.x)?, edge("y", cell.y)? + size.y * cell.y);
    let crs_from_pixel = DAffine2::from_cols(DVec2::X * cell.x, DVec2::NEG_Y * cell.y, corner);
    bands.whereabouts = Some(Whereabouts { crs_from_pixel, crs: None });
    (bands.nodata, bands.metres) = (get("nodata_value"), Some([1.0, 0.0]));
    Ok(bands)
}
