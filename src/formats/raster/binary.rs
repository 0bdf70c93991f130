//! Rows of plain binary numbers, which raw, SRTM, BIL, ENVI and PDS files all hold.

use super::Encoding;
use super::channels::planes_of;
use super::source::Source;
use super::{Outcome, RasterFile, RasterLayout, Stored, damaged};
use std::io::{Read, Seek, SeekFrom};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// How one number is stored.
#[derive(Clone, Copy, PartialEq)]
pub struct Sample {
    pub kind: Kind,
    pub bytes: usize,
    pub big_endian: bool,
}

impl Sample {
    /// `None` for the encodings that are no number's.
    pub fn of(encoding: Encoding) -> Option<Self> {
        let (kind, bytes, big_endian) = match encoding {
            Encoding::U8 => (Kind::Unsigned, 1, false),
            Encoding::U16Le => (Kind::Unsigned, 2, false),
            Encoding::U16Be => (Kind::Unsigned, 2, true),
            Encoding::I16Le => (Kind::Signed, 2, false),
            Encoding::I16Be => (Kind::Signed, 2, true),
            Encoding::F32Le => (Kind::Float, 4, false),
            Encoding::F32Be => (Kind::Float, 4, true),
            Encoding::Auto | Encoding::Terrarium | Encoding::TerrainRgb => return None,
        };
        Some(Self { kind, bytes, big_endian })
    }

    fn stored(self) -> Outcome<Stored> {
        match (self.kind, self.bytes) {
            (Kind::Unsigned, 1 | 2 | 4) => Ok(Stored::Unsigned(8 * self.bytes as u8)),
            (Kind::Signed, 1 | 2 | 4) => Ok(Stored::Signed(8 * self.bytes as u8)),
            (Kind::Float, 4 | 8) => Ok(Stored::Float),
            _ => Err(format!("its kind of number is unsupported; {}", super::foreign::CONVERT)),
        }
    }

    /// Adds every `stride`th number.
    pub fn decode(self, bytes: &[u8], stride: usize, values: &mut Vec<f32>) {
        macro_rules! extend {
            ($number:ty) => {{
                let all = bytes.as_chunks().0.iter().step_by(stride);
                match self.big_endian {
                    true => values.extend(all.map(|&one| <$number>::from_be_bytes(one) as f32)),
                    false => values.extend(all.map(|&one| <$number>::from_le_bytes(one) as f32)),
                }
            }};
        }
        match (self.kind, self.bytes) {
            (Kind::Unsigned, 1) => extend!(u8),
            (Kind::Unsigned, 2) => extend!(u16),
            (Kind::Unsigned, _) => extend!(u32),
            (Kind::Signed, 1) => extend!(i8),
            (Kind::Signed, 2) => extend!(i16),
            (Kind::Signed, _) => extend!(i32),
            (Kind::Float, 4) => extend!(f32),
            (Kind::Float, _) => extend!(f64),
        }
    }
}

/// What lies between one band's values and the next's.
#[derive(Clone, Copy, PartialEq)]
pub enum Interleave {
    Band,
    Line,
    Pixel,
}

/// Where in a file its values are.
#[derive(Clone, Copy)]
pub struct Packing {
    pub size: [usize; 2],
    pub sample: Sample,
    pub bands: usize,
    pub interleave: Interleave,
    /// Bytes before the first value, and between one row's last and the next's first.
    pub offset: u64,
    pub row_gap: u64,
}

impl Packing {
    pub fn plain(size: [usize; 2], sample: Sample) -> Self {
        Self { size, sample, bands: 1, interleave: Interleave::Band, offset: 0, row_gap: 0 }
    }

    /// The layout with the scene's keys in place of the header's.
    pub fn overridden(self, layout: RasterLayout) -> Self {
        let sample = Sample::of(layout.encoding).unwrap_or(self.sample);
        Self { size: layout.size.unwrap_or(self.size), sample, ..self }
    }

    pub fn read(self, source: &mut Source, format: &'static str) -> Outcome<RasterFile> {
        let mut raster =
            RasterFile::new(format, self.size, self.sample.stored()?, planes_of(self.bands))?;
        // Floats, since a damaged header's numbers could overflow.
        let [width, height, count, each] =
            [self.size[0], self.size[1], self.bands, self.sample.bytes].map(|n| n as f64);
        let gap = self.row_gap as f64;
        let (row_step, band_step, stride) = match self.interleave {
            Interleave::Band => (width * each + gap, (width * each + gap) * height, 1),
            Interleave::Line => (width * each * count + gap, width * each, 1),
            Interleave::Pixel => (width * each * count + gap, each, self.bands),
        };
        let start = |band: f64, row: f64| self.offset as f64 + band * band_step + row * row_step;
        let row_bytes = ((width - 1.0) * stride as f64 + 1.0) * each;
        let needed = start(count - 1.0, height - 1.0) + row_bytes;
        if self.bands == 0 || needed > source.bytes as f64 {
            let cause = format!("its header calls for {needed} bytes, but it has {}", source.bytes);
            return Err(damaged(format, cause));
        } else if !source.with_values {
            return Ok(raster);
        }

        let progress = source.progress(self.size[1] * raster.planes.len());
        let mut bytes = vec![0; row_bytes as usize];
        for (band, plane) in raster.planes.iter_mut().enumerate() {
            for row in 0..self.size[1] {
                (source.reader.seek(SeekFrom::Start(start(band as f64, row as f64) as u64)))
                    .and_then(|_| source.reader.read_exact(&mut bytes))
                    .map_err(|cause| damaged(format, cause))?;
                self.sample.decode(&bytes, stride, plane);
                progress.advance(1);
            }
        }
        Ok(raster)
    }
}
