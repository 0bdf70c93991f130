//! Images of numbers: heights, displacements and masks. One file reads each format, and
//! [`sidecars`] adds what the files beside it say.

mod asc;
mod binary;
mod channels;
mod exr;
mod foreign;
mod geokeys;
mod hdr;
mod hgt;
mod npy;
mod numbers;
mod pds;
mod picture;
mod png;
mod raw;
mod sidecars;
mod source;
mod tiff;
mod units;
mod xyz;

pub use picture::EXTENSIONS as PICTURE_EXTENSIONS;
pub use raw::EXTENSIONS as RAW_EXTENSIONS;
pub use sidecars::sidecars_of;
pub use units::{US_FOOT_M, unit_m};

use super::has_extension;
use crate::scene::Encoding;
use crate::{Error, Result};
use glam::{DAffine2, DVec2};
use source::Source;
use std::path::Path;

/// A 16,385 x 16,385 tile fits.
const MAX_PIXELS: usize = 270_000_000;
/// Of the formats that say where they lie, in their name, their header or a file beside them.
pub const SURVEY_EXTENSIONS: [&str; 11] =
    ["hgt", "asc", "xyz", "bil", "bsq", "bip", "flt", "dem", "lbl", "zip", "gz"];
/// Of the formats that begin with a signature, and have a reader of their own.
const SIGNED_EXTENSIONS: [&str; 5] = ["png", "tif", "tiff", "exr", "npy"];

/// A failure's cause, which is then given the file's name.
type Outcome<T> = Result<T, String>;

/// What kind of number a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    Unsigned(u8),
    Signed(u8),
    /// From 0 to this, in a PGM.
    UpTo(u16),
    Float,
}

impl Stored {
    /// From its least value to its greatest; floats count as 0 to 1.
    pub fn span(self) -> f64 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) => 2_f64.powi(bits.into()) - 1.0,
            Self::UpTo(greatest) => greatest.into(),
            Self::Float => 1.0,
        }
    }
}

impl std::fmt::Display for Stored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unsigned(bits) => write!(f, "{bits}-bit unsigned"),
            Self::Signed(bits) => write!(f, "{bits}-bit signed"),
            Self::UpTo(greatest) => write!(f, "0 to {greatest}"),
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

impl Whereabouts {
    /// From the outer corner of the north-west pixel, and a pixel's sides.
    fn north_up(corner: DVec2, cell: DVec2, crs: Option<Outcome<String>>) -> Self {
        let crs_from_pixel = DAffine2::from_cols(DVec2::X * cell.x, DVec2::NEG_Y * cell.y, corner);
        Self { crs_from_pixel, crs }
    }
}

/// A file's values as it stores them, and what it says about them.
pub struct Bands {
    pub format: &'static str,
    pub size: [usize; 2],
    pub stored: Stored,
    /// One for grey, or red, green and blue; each in rows from the top.
    pub planes: Vec<Vec<f32>>,
    /// Each pixel's opacity, from an alpha channel or a GDAL mask. Empty if all are opaque.
    pub alpha: Vec<u8>,
    /// Units in one step and at 0, in a format that measures heights.
    pub scale_and_offset: Option<[f64; 2]>,
    /// Metres in that unit, if the file names one, or else why its name cannot be used.
    pub unit_m: Option<Outcome<f64>>,
    pub nodata: Option<f64>,
    pub whereabouts: Option<Whereabouts>,
    /// What had to be assumed, each with the key that would settle it.
    pub guesses: Vec<String>,
}

/// What a scene says of a file, where the file does not say it itself.
#[derive(Clone, Copy, Default)]
pub struct Layout<'a> {
    pub encoding: Encoding,
    pub size: Option<[usize; 2]>,
    /// The name of the EXR part or channel to read, or empty.
    pub channel: &'a str,
    pub role: Role,
}

/// What a file is read as, which picks among the parts and channels of an EXR.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Heights,
    GreyMap,
    VectorMap,
    Mask,
}

pub fn is_named_as_terrain(path: &Path) -> bool {
    [&SURVEY_EXTENSIONS[..], &SIGNED_EXTENSIONS, &RAW_EXTENSIONS, &PICTURE_EXTENSIONS]
        .concat()
        .iter()
        .any(|one| has_extension(path, one))
}

impl Bands {
    pub fn read(path: &Path, layout: Layout) -> Result<Self> {
        Self::open(path, layout, true)
    }

    /// Its size, type and place, without the time and memory that its values take.
    pub fn read_header(path: &Path, layout: Layout) -> Result<Self> {
        Self::open(path, layout, false)
    }

    fn open(path: &Path, layout: Layout, with_values: bool) -> Result<Self> {
        let read = |mut source: Source| {
            let mut bands = read_by_format(&mut source, layout)?;
            sidecars::apply(&source, &mut bands)?;
            // Programs that have no use for an alpha channel leave it all clear.
            if bands.alpha.iter().all(|&alpha| alpha == 0) {
                bands.alpha = Vec::new();
            }
            Ok(bands)
        };
        Source::open(path, with_values).and_then(read).map_err(|cause| Error::file(path, cause))
    }

    /// With room for its values, but none yet.
    pub fn new(
        format: &'static str,
        size: [usize; 2],
        stored: Stored,
        planes: usize,
    ) -> Outcome<Self> {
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
            alpha: Vec::new(),
            scale_and_offset: None,
            unit_m: None,
            nodata: None,
            whereabouts: None,
            guesses: Vec::new(),
        })
    }
}

/// Goes by the file's first bytes, and for formats that have no signature by its name or its header file.
fn read_by_format(source: &mut Source, layout: Layout) -> Outcome<Bands> {
    let start = source.start()?;
    match &start[..] {
        _ if source.bytes == 0 => Err("is empty".to_owned()),
        _ if start.starts_with(b"version https://git-lfs") => {
            Err("is a Git LFS pointer, not the file itself; run `git lfs pull`".to_owned())
        }
        [0x89, b'P', b'N', b'G', ..] => png::read(source),
        // Heights can begin with any bytes, so a short signature says nothing about a raw file.
        _ if source.is_named(&["hgt"]) => hgt::read(source, layout),
        _ if let Some(refusal) = foreign::by_signature(&start) => Err(refusal),
        _ if let Some(label) = pds::label_of(source, &start) => pds::read(source, &label, layout),
        _ if source.is_named(&RAW_EXTENSIONS) => read_without_signature(source, layout),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::read(source),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::read(source, layout),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => npy::read(source),
        _ if source.is_named(&["asc"]) || asc::has_header(&start) => asc::read(source),
        _ if let Some(format) = picture::format_of(source, &start) => picture::read(source, format),
        _ if source.is_named(&xyz::EXTENSIONS) => xyz::read(source),
        _ if source.is_named(&SIGNED_EXTENSIONS) || source.is_named(&PICTURE_EXTENSIONS) => Err(
            "does not begin as its extension says it should; it is damaged, or in another format"
                .to_owned(),
        ),
        _ => read_without_signature(source, layout),
    }
}

fn read_without_signature(source: &mut Source, layout: Layout) -> Outcome<Bands> {
    match hdr::header_of(source) {
        Some(header) => hdr::read(source, &header, layout),
        None if layout.size.is_some() => raw::read(source, layout),
        None => foreign::by_name(source).map_or_else(|| raw::read(source, layout), Err),
    }
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> String {
    format!("not a readable {format}; it may be truncated or damaged: {cause}")
}
