//! Images of numbers: heights, displacements and masks. One file reads each format.

mod asc;
mod exr;
mod geokeys;
mod npy;
mod png;
mod raw;
mod tiff;

pub use raw::EXTENSIONS as RAW_EXTENSIONS;

use super::has_extension;
use crate::progress::Progress;
use crate::scene::Encoding;
use crate::{Error, Result};
use glam::DAffine2;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

/// A 16,385 x 16,385 tile fits.
const MAX_PIXELS: usize = 270_000_000;

/// A failure's cause, which is then given the file's name.
type Outcome<T> = Result<T, String>;

/// What kind of number a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    Unsigned(u8),
    Signed(u8),
    Float,
}

impl Stored {
    /// From its least value to its greatest; floats count as 0 to 1.
    pub fn span(self) -> f64 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) => 2_f64.powi(bits.into()) - 1.0,
            Self::Float => 1.0,
        }
    }
}

impl std::fmt::Display for Stored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unsigned(bits) => write!(f, "{bits}-bit unsigned"),
            Self::Signed(bits) => write!(f, "{bits}-bit signed"),
            Self::Float => f.write_str("float"),
        }
    }
}

/// Where a file says that it lies.
#[derive(Clone, Debug)]
pub struct Whereabouts {
    /// Pixels count from the outer corner of the first.
    pub crs_from_pixel: DAffine2,
    /// An EPSG code, a PROJ string or WKT, or else why the file's own cannot be used.
    pub crs: Option<Outcome<String>>,
}

/// A file's values as it stores them, and what it says about them.
pub struct Bands {
    pub format: &'static str,
    pub size: [usize; 2],
    pub stored: Stored,
    /// One for grey, or red, green and blue; each in rows from the top. Alpha is left out.
    pub planes: Vec<Vec<f32>>,
    /// Metres in one step and at 0, in a format that measures heights.
    pub metres: Option<[f64; 2]>,
    pub nodata: Option<f64>,
    pub whereabouts: Option<Whereabouts>,
    /// What had to be assumed, each with the key that would settle it.
    pub guesses: Vec<String>,
}

/// What a scene says of a file that has no header.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub encoding: Encoding,
    pub size: Option<[usize; 2]>,
}

struct Source<'a> {
    path: &'a Path,
    reader: BufReader<File>,
    bytes: u64,
}

impl Source<'_> {
    fn progress(&self, steps: usize) -> Progress {
        let name = self.path.file_name().unwrap_or_default().display();
        Progress::new(format_args!("reading {name}"), steps)
    }
}

/// Of the formats that begin with a signature.
const SIGNED_EXTENSIONS: [&str; 5] = ["png", "tif", "tiff", "exr", "npy"];

pub fn is_named_as_terrain(path: &Path) -> bool {
    let mut all = ["hgt", "asc"].iter().chain(&SIGNED_EXTENSIONS).chain(&raw::EXTENSIONS);
    all.any(|one| has_extension(path, one))
}

impl Bands {
    /// Goes by the file's first bytes, and for formats that have no signature by its name.
    pub fn read(path: &Path, layout: Layout) -> Result<Self> {
        let unreadable = |cause| Error::file(path, format!("cannot read it: {cause}"));
        let file = File::open(path).map_err(unreadable)?;
        let bytes = file.metadata().map_err(unreadable)?.len();
        let mut source = Source { path, reader: BufReader::with_capacity(1 << 16, file), bytes };
        let start = source.reader.fill_buf().map_err(unreadable)?;
        let named = |extensions: &[&str]| extensions.iter().any(|one| has_extension(path, one));
        match start {
            [] => Err("is empty".to_owned()),
            [0x89, b'P', b'N', b'G', ..] => png::read(source),
            // Heights can begin with any bytes at all.
            _ if named(&["hgt"]) => raw::read_hgt(source, layout),
            _ if named(&raw::EXTENSIONS) => raw::read(source, layout),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::read(source),
            [0x76, 0x2f, 0x31, 0x01, ..] => exr::read(source),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => npy::read(source),
            _ if named(&["asc"]) || asc::has_header(start) => asc::read(source),
            _ if named(&SIGNED_EXTENSIONS) => Err(misnamed(start).to_owned()),
            _ if layout.size.is_some() => raw::read(source, layout),
            _ => {
                Err("is not in a format that Overhang reads: GeoTIFF, .hgt, .asc, PNG, EXR, .npy \
                      or raw. If it has no header, set `encoding` and `size`"
                    .to_owned())
            }
        }
        .map_err(|cause| Error::file(path, cause))
    }

    /// With room for its values, but none yet.
    fn new(format: &'static str, size: [usize; 2], stored: Stored, planes: usize) -> Outcome<Self> {
        let [width, height] = size;
        let pixels = width.saturating_mul(height);
        if !(1..=MAX_PIXELS).contains(&pixels) {
            return Err(format!("is {width} x {height}; a file has 1 to {MAX_PIXELS} pixels"));
        }
        Ok(Self {
            format,
            size,
            stored,
            planes: (0..planes).map(|_| Vec::with_capacity(pixels)).collect(),
            metres: None,
            nodata: None,
            whereabouts: None,
            guesses: Vec::new(),
        })
    }

    /// Leaves one plane if all are the same, and says whether there is then one.
    pub fn merge_grey(&mut self) -> bool {
        let bits = |plane| bytemuck::cast_slice::<f32, u32>(plane);
        if self.planes.windows(2).all(|pair| bits(&pair[0]) == bits(&pair[1])) {
            self.planes.truncate(1);
        }
        self.planes.len() == 1
    }
}

/// Three planes for colour, and one for grey, with or without alpha.
fn planes_of(channels: usize) -> usize {
    if channels >= 3 { 3 } else { 1 }
}

fn misnamed(start: &[u8]) -> &'static str {
    if start.starts_with(b"version https://git-lfs") {
        "is a Git LFS pointer, not the file itself; run `git lfs pull`"
    } else {
        "does not begin as its extension says it should; it is damaged, or in another format"
    }
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> String {
    format!("not a readable {format}; it may be truncated or damaged: {cause}")
}
