//! Files with no header: raw heights, and SRTM tiles, which carry their place in their name.

use super::{Bands, Layout, Outcome, Source, Stored, Whereabouts, damaged};
use crate::formats::has_extension;
use crate::scene::Encoding::{self, *};
use glam::{DAffine2, DVec2};
use std::io::{Read, Seek, SeekFrom};

pub const EXTENSIONS: [&str; 7] = ["r8", "r16", "r32", "raw", "img", "bin", "dat"];
/// Another reading must be this many times smoother to be believed.
const SMOOTHER: f64 = 3.0;
const SAMPLED_BYTES: u64 = 1 << 14;

pub fn read(mut source: Source, layout: Layout) -> Outcome<Bands> {
    let usual = match layout.encoding {
        Terrarium | TerrainRgb => {
            return Err(format!("`encoding = \"{}\"` is for colour images", layout.encoding));
        }
        Auto => usual_encoding(&source, layout.size),
        given => given,
    };
    let (bytes, each) = (source.bytes, value_bytes(usual) as u64);
    let side = (bytes / each).isqrt() as usize;
    let [width, height] = layout.size.unwrap_or([side; 2]);
    let expected = (width * height) as u64 * each;
    if expected != bytes && layout.size.is_some() {
        let verdict = if bytes < expected { "it is truncated, or " } else { "" };
        return Err(format!(
            "has {bytes} bytes, but {width} x {height} of {usual} takes {expected}; \
             {verdict}`size` or `encoding` is wrong"
        ));
    } else if expected != bytes {
        return Err(format!(
            "its {bytes} bytes are no square of {usual}, so it is truncated or its size is \
             ambiguous; set `size = [COLUMNS, ROWS]` and `encoding`"
        ));
    }

    let likeliest = smoothest(&mut source, usual).map_err(|cause| damaged("raw file", cause))?;
    let encoding = if layout.encoding == Auto { likeliest } else { usual };
    let mut bands = read_values(source, "raw file", [width, height], encoding)?;
    if likeliest != usual && layout.encoding == Auto {
        bands.guesses.push(format!(
            "it is noise as {usual}, so its byte order or sign is taken to be {likeliest}; \
             set `encoding` to be sure"
        ));
    } else if likeliest != usual {
        bands.guesses.push(format!(
            "it is noise as {usual}; the byte order or sign is probably wrong: \
             try `encoding = \"{likeliest}\"`"
        ));
    } else if layout.encoding == Auto {
        bands
            .guesses
            .push(format!("its type and byte order are taken to be {usual}; `encoding` sets them"));
    }
    if layout.size.is_none() {
        bands
            .guesses
            .push(format!("it is taken to be square, {width} x {height}; `size` sets that"));
    }
    Ok(bands)
}

/// One degree square, from the south-west corner in its name, with pixel centres on its edges.
pub fn read_hgt(source: Source, layout: Layout) -> Outcome<Bands> {
    let (pixels, side) = (source.bytes as usize / 2, (source.bytes as usize / 2).isqrt());
    // Tiles north of 50 degrees can have half the columns.
    let size = layout.size.unwrap_or(if pixels == 1801 * 3601 { [1801, 3601] } else { [side; 2] });
    if (size[0] * size[1] * 2) as u64 != source.bytes || size[0] < 2 || size[1] < 2 {
        let cause = "a tile is a square of 16-bit heights; if this is not, set `size`";
        return Err(damaged("SRTM tile", cause));
    }
    let name = source.path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let corner = name.char_indices().find_map(|(start, _)| corner_named(&name[start..]));
    let encoding = Some(layout.encoding).filter(|&given| value_bytes(given) == 2 && given != Auto);
    let mut bands = read_values(source, "SRTM tile", size, encoding.unwrap_or(I16Be))?;
    (bands.nodata, bands.metres) = (Some(-32768.0), Some([1.0, 0.0]));

    let step = DVec2::new(1.0 / (size[0] - 1) as f64, -1.0 / (size[1] - 1) as f64);
    let first = corner.unwrap_or_default() + DVec2::Y - step / 2.0;
    let unnamed = "its name does not hold its corner, as N46W122.hgt does".to_owned();
    bands.whereabouts = Some(Whereabouts {
        crs_from_pixel: DAffine2::from_scale_angle_translation(step, 0.0, first),
        crs: Some(corner.map(|_| "EPSG:4326".to_owned()).ok_or(unnamed)),
    });
    Ok(bands)
}

fn corner_named(name: &str) -> Option<DVec2> {
    let signed = |part: &str, [plus, minus]: [char; 2]| {
        let degrees = |digits: &str| digits.parse::<u8>().ok().map(f64::from);
        let negative = || Some(-degrees(part.strip_prefix(minus)?)?);
        part.strip_prefix(plus).and_then(degrees).or_else(negative)
    };
    Some(DVec2::new(signed(name.get(3..7)?, ['E', 'W'])?, signed(name.get(..3)?, ['N', 'S'])?))
}

fn usual_encoding(source: &Source, size: Option<[usize; 2]>) -> Encoding {
    let fills = |each: usize| size.is_some_and(|[w, h]| (w * h * each) as u64 == source.bytes);
    let named = |extension| has_extension(source.path, extension);
    match () {
        () if named("r16") => U16Le,
        () if named("r32") || fills(4) => F32Le,
        () if named("r8") || fills(1) => U8,
        () => U16Le,
    }
}

fn value_bytes(encoding: Encoding) -> usize {
    match encoding {
        U8 => 1,
        F32Le | F32Be => 4,
        _ => 2,
    }
}

fn decode(encoding: Encoding, bytes: &[u8], values: &mut Vec<f32>) {
    let (pairs, fours) = (bytes.as_chunks().0.iter().copied(), bytes.as_chunks().0.iter().copied());
    match encoding {
        U8 => values.extend(bytes.iter().copied().map(f32::from)),
        U16Be => values.extend(pairs.map(u16::from_be_bytes).map(f32::from)),
        I16Le => values.extend(pairs.map(i16::from_le_bytes).map(f32::from)),
        I16Be => values.extend(pairs.map(i16::from_be_bytes).map(f32::from)),
        F32Le => values.extend(fours.map(f32::from_le_bytes)),
        F32Be => values.extend(fours.map(f32::from_be_bytes)),
        _ => values.extend(pairs.map(u16::from_le_bytes).map(f32::from)),
    }
}

/// Ground is smooth, and bytes in the wrong order are not. Judged on stretches all through the file.
fn smoothest(source: &mut Source, usual: Encoding) -> std::io::Result<Encoding> {
    let mut bytes = Vec::new();
    for part in 0..16 {
        source.reader.seek(SeekFrom::Start(source.bytes * part / 16 / 4 * 4))?;
        (&mut source.reader)
            .take(SAMPLED_BYTES.min(source.bytes / 64 * 4))
            .read_to_end(&mut bytes)?;
    }
    source.reader.rewind()?;
    let roughness = |encoding| {
        let mut values = Vec::new();
        decode(encoding, &bytes, &mut values);
        // Voids say nothing.
        values.retain(|value| value.abs() < 1e38 && *value != -32768.0);
        if value_bytes(encoding) == 4 {
            // A swapped float has any size at all, and a swapped whole number is next to nothing.
            let is_absurd = |value: &&f32| **value != 0.0 && !(1e-15..1e9).contains(&value.abs());
            return values.iter().filter(is_absurd).count() as f64;
        }
        values.windows(2).map(|pair| f64::from(pair[0] - pair[1]).abs()).sum()
    };
    let others = [U16Le, U16Be, I16Le, I16Be, F32Le, F32Be].into_iter();
    let others = others.filter(|&other| value_bytes(other) == value_bytes(usual));
    let best = others.map(|other| (roughness(other), other)).min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(best.filter(|best| best.0 * SMOOTHER < roughness(usual)).map_or(usual, |best| best.1))
}

fn read_values(
    mut source: Source,
    format: &'static str,
    size: [usize; 2],
    encoding: Encoding,
) -> Outcome<Bands> {
    let stored = match encoding {
        U8 => Stored::Unsigned(8),
        I16Le | I16Be => Stored::Signed(16),
        F32Le | F32Be => Stored::Float,
        _ => Stored::Unsigned(16),
    };
    let mut bands = Bands::new(format, size, stored, 1)?;
    let (progress, mut row) = (source.progress(size[1]), vec![0; size[0] * value_bytes(encoding)]);
    for _ in 0..size[1] {
        source.reader.read_exact(&mut row).map_err(|cause| damaged(format, cause))?;
        decode(encoding, &row, &mut bands.planes[0]);
        progress.advance(1);
    }
    Ok(bands)
}
