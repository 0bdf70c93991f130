//! Images of numbers: heights, displacements and masks. One file reads each format, and
//! [`sidecars`] adds what the files beside it say.

mod array;
mod asc;
mod binary;
mod channels;
mod encoding;
mod exr;
pub mod extensions;
mod foreign;
mod geokeys;
mod hdr;
mod hgt;
mod npy;
mod numbers;
mod open;
mod pds;
mod picture;
mod png;
mod raw;
mod sidecars;
mod source;
mod tiff;
mod units;
mod xyz;

pub use array::HeightArray;
pub use encoding::Encoding;

#[cfg(feature = "export")]
pub use sidecars::sidecars_of;
pub use units::{US_FOOT_M, unit_m};

use glam::{DAffine2, DVec2};

/// A 16,385 x 16,385 tile fits.
const MAX_PIXELS: usize = 270_000_000;
/// A failure's cause, which is then given the file's name.
type Outcome<T> = Result<T, String>;

/// What kind of number a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    Unsigned(u8),
    Signed(u8),
    /// Whole numbers from 0 to this, as in a PGM.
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
pub struct FileGeoreference {
    /// Pixels count from the outer corner of the first.
    pub crs_from_pixel: DAffine2,
    /// An EPSG code, a PROJ string or WKT, or else why the file's own cannot be used.
    pub crs: Option<Outcome<String>>,
}

impl FileGeoreference {
    /// From the outer corner of the north-west pixel, and a pixel's sides.
    fn north_up(corner: DVec2, cell: DVec2, crs: Option<Outcome<String>>) -> Self {
        let crs_from_pixel = DAffine2::from_cols(DVec2::X * cell.x, DVec2::NEG_Y * cell.y, corner);
        Self { crs_from_pixel, crs }
    }
}

/// A file's values as it stores them, and what it says about them.
pub struct RasterFile {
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
    pub georeference: Option<FileGeoreference>,
    /// What had to be assumed, each with the key that would settle it.
    pub guesses: Vec<String>,
}

/// What a scene says of a file, where the file does not say it itself.
#[derive(Clone, Copy, Default)]
pub struct RasterLayout<'a> {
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

impl RasterFile {
    /// A raster with room for its values, but none yet.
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
            georeference: None,
            guesses: Vec::new(),
        })
    }
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> String {
    format!("not a readable {format}; it may be truncated or damaged: {cause}")
}

/// Warns of what had to be guessed about a file.
pub fn announce(file: &std::path::Path, guesses: &[String]) {
    guesses.iter().for_each(|guess| log::warn!("{}: {guess}", file.display()));
}
