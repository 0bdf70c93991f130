//! Files with no header. The usual reading is a square of 16 bits, and it is believed only where
//! the bytes bear it out: ground is smooth, and a wrong type, order or width makes it rough.

use super::Encoding::{self, *};
use super::binary::{Packing, Sample};
use super::source::Source;
use super::{Outcome, RasterFile, RasterLayout, damaged};
use std::io::{Read, Seek, SeekFrom};

const FORMAT: &str = "raw file";
/// Another byte order must be this many times smoother to be believed.
const SMOOTHER: f64 = 3.0;
/// Another width must leave steps between rows of less than this share. A file that is twice as
/// wide as it is taken to be halves them.
const ROW_STEP_SHARE: f64 = 0.68;
const SAMPLED_BYTES: u64 = 1 << 14;
const SAMPLED_PIXELS: usize = 1 << 14;

pub fn read(source: &mut Source, layout: RasterLayout) -> Outcome<RasterFile> {
    let stretches = stretches(source).map_err(|cause| damaged(FORMAT, cause))?;
    let usual = match layout.encoding {
        Auto => usual_encoding(source, layout.size, &stretches)?,
        given => given,
    };
    let sample = |encoding| {
        Sample::of(encoding).ok_or(format!("`encoding = \"{encoding}\"` is for colour images"))
    };
    let (bytes, each) = (source.bytes, sample(usual)?.bytes as u64);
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

    let likeliest = smoothest(&stretches, usual);
    let encoding = if layout.encoding == Auto { likeliest } else { usual };
    let mut raster = Packing::plain([width, height], sample(encoding)?).read(source, FORMAT)?;
    raster.guesses.extend(match (likeliest == usual, layout.encoding == Auto) {
        (true, false) => None,
        (true, true) => {
            Some(format!("its type and byte order are taken to be {usual}; `encoding` sets them"))
        }
        (false, true) => Some(format!(
            "it is noise as {usual}, so its byte order or sign is taken to be {likeliest}; \
             set `encoding` to be sure"
        )),
        (false, false) => Some(format!(
            "it is noise as {usual}; the byte order or sign is probably wrong: \
             try `encoding = \"{likeliest}\"`"
        )),
    });
    if layout.size.is_none() {
        match smoother_width(&raster.planes[0], side).map(|width| (width, side * side / width)) {
            Some((width, rows)) if width * rows == side * side => {
                return Err(format!(
                    "could be {side} x {side}, but its rows join better as {width} x {rows}; \
                     set `size = [{width}, {rows}]`, or whichever it is"
                ));
            }
            Some((width, _)) => {
                return Err(format!(
                    "seems to be {width} wide, and truncated; if it is whole, set `size = [{side}, {side}]`"
                ));
            }
            None => {}
        }
        raster.guesses.push(format!("it is taken to be square, {side} x {side}; `size` sets that"));
    }
    Ok(raster)
}

fn usual_encoding(
    source: &Source,
    size: Option<[usize; 2]>,
    stretches: &[u8],
) -> Outcome<Encoding> {
    let fills = |each: usize| size.is_some_and(|[w, h]| (w * h * each) as u64 == source.bytes);
    match () {
        () if source.is_named(&["r16"]) => Ok(U16Le),
        () if source.is_named(&["r32"]) || fills(4) => Ok(F32Le),
        () if source.is_named(&["r8"]) || fills(1) => Ok(U8),
        () if size.is_none() && unlikeness(stretches, 8) < 0.88 * unlikeness(stretches, 4) => Err(
            "looks like 64-bit floats, which have no `encoding`; save it as float32, or as .npy"
                .to_owned(),
        ),
        () => match other_type(stretches).filter(|_| size.is_none()) {
            Some(other) => Err(format!(
                "could hold 16 bits, but looks more like {other}; set `encoding = \"{other}\"` or \
                 whichever it is, and `size = [COLUMNS, ROWS]` unless it is square"
            )),
            None => Ok(U16Le),
        },
    }
}

/// From all through the file, each starting on a whole value.
pub fn stretches(source: &mut Source) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for part in 0..16 {
        source.reader.seek(SeekFrom::Start(source.bytes * part / 16 / 4 * 4))?;
        let length = SAMPLED_BYTES.min(source.bytes / 64 * 4);
        (&mut source.reader).take(length).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Between bytes that are so far apart. A byte is most like the one that is a whole value away.
fn unlikeness(bytes: &[u8], lag: usize) -> f64 {
    let pairs = bytes.iter().zip(bytes.iter().skip(lag));
    pairs.map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
        / bytes.len().saturating_sub(lag) as f64
}

fn other_type(bytes: &[u8]) -> Option<Encoding> {
    let [one, two, four] = [1, 2, 4].map(|lag| unlikeness(bytes, lag));
    // Values that were widened from 8 bits to 16 have two equal bytes.
    let is_doubled = bytes.as_chunks().0.iter().all(|[low, high]| low == high);
    if one < 0.9 * two && !is_doubled {
        Some(U8)
    } else {
        (four < 0.8 * two).then(|| smoothest(bytes, F32Le))
    }
}

fn is_void(value: f32) -> bool {
    value.is_nan() || value.abs() >= 1e38 || value == -32768.0
}

/// Of the encodings that are as wide as the usual one.
pub fn smoothest(bytes: &[u8], usual: Encoding) -> Encoding {
    let width = |encoding| Sample::of(encoding).map(|sample| sample.bytes);
    // 8 bits that were shifted into 16 would be just as smooth, and 256 times as flat, the other way round.
    if usual == U16Le && bytes.iter().step_by(2).all(|&low| low == 0) {
        return usual;
    }
    let roughness = |encoding| {
        let mut values = Vec::new();
        Sample::of(encoding).iter().for_each(|sample| sample.decode(bytes, 1, &mut values));
        values.retain(|&value| !is_void(value));
        if width(encoding) == Some(4) {
            // A swapped float has any size at all, and a swapped whole number is next to nothing.
            let is_absurd = |value: &&f32| **value != 0.0 && !(1e-15..1e9).contains(&value.abs());
            return values.iter().filter(is_absurd).count() as f64;
        }
        values.windows(2).map(|pair| f64::from(pair[0] - pair[1]).abs()).sum()
    };
    let others = [U16Le, U16Be, I16Le, I16Be, F32Le, F32Be].into_iter();
    let others = others.filter(|&other| width(other) == width(usual));
    let best = others.map(|other| (roughness(other), other)).min_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|best| best.0 * SMOOTHER < roughness(usual)).map_or(usual, |best| best.1)
}

/// A width at which rows join clearly better than in a square.
fn smoother_width(values: &[f32], side: usize) -> Option<usize> {
    // In the fourth power, so that rows which a wrong width only cuts in pieces do not count as joined.
    let step = |width: usize| {
        let pairs = values.iter().zip(values.iter().skip(width));
        let pairs = pairs.step_by((values.len() / SAMPLED_PIXELS) | 1);
        let pairs = pairs.filter(|&(&a, &b)| !is_void(a) && !is_void(b));
        let (sum, count) =
            pairs.fold((0.0, 0.0), |(sum, n), (a, b)| (sum + f64::from(a - b).powi(4), n + 1.0));
        (sum / count).powf(0.25)
    };
    let widths =
        (side / 4..=side * 4).filter(|&width| width > 1 && (side * side).is_multiple_of(width));
    // A tile of 2^n + 1 that is cut off at a round number of bytes leaves a square of 2^n.
    let cut = [1, 2, 4]
        .map(|times| times * side + 1)
        .into_iter()
        .filter(|_| side.is_power_of_two() && side >= 64);
    let steps =
        widths.chain(cut).map(|width| (step(width), width)).filter(|(step, _)| step.is_finite());
    let (least, width) = steps.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (least < ROW_STEP_SHARE * step(side)).then_some(width)
}
