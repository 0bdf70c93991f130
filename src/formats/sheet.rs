//! A sprite sheet: one state's frames, for each direction that it can face.

use crate::{Error, Result};
use image::{ImageDecoder, ImageReader, RgbaImage};
use std::path::Path;

/// 4,096 x 4,096, in 64 MiB.
pub const MAX_PIXELS: u64 = 1 << 24;
pub const MAX_SIDE: u32 = 16_384;

/// The directions, in the order of a sheet.
#[cfg(feature = "cli")]
pub const FACINGS: [&str; 8] =
    ["south", "north", "east", "west", "south-east", "south-west", "north-east", "north-west"];

/// One frame's place in its sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub direction: usize,
    /// The frame's number within its direction.
    pub frame: usize,
    pub start_s: f64,
    /// The frame's top left pixel in the sheet.
    pub origin: [u32; 2],
}

/// The frames of a sprite or a map. They run left to right, then down, and all frames of one
/// direction come before the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub(crate) image: RgbaImage,
    frame_size: [u32; 2],
    /// For each direction, its cells and the length of its loop.
    directions: Vec<(Vec<Cell>, f64)>,
}

impl Sheet {
    /// A picture cut into frames. `delays_s` has a list for each of 1, 4 or 8 directions, with the
    /// time that each of its frames shows for.
    ///
    /// # Errors
    /// If the picture is empty, over 4,096 x 4,096 pixels, or does not hold those frames.
    pub fn from_frames(
        image: RgbaImage,
        frame_size: [u32; 2],
        delays_s: &[Vec<f64>],
    ) -> Result<Self> {
        let is_timed = |delays_s: &Vec<f64>| {
            !delays_s.is_empty() && delays_s.iter().all(|s| (0.0..1e9).contains(s))
        };
        if ![1, 4, 8].contains(&delays_s.len()) || !delays_s.iter().all(is_timed) {
            return Err(Error::Invalid(
                "a sheet has 1, 4 or 8 directions, each with delays of 0 s or more".to_owned(),
            ));
        }
        check_size(image.width(), image.height())
            .and(check_size(frame_size[0], frame_size[1]))
            .and_then(|()| Self::new(image, frame_size, delays_s))
            .map_err(Error::Invalid)
    }

    /// A picture that is one frame.
    ///
    /// # Errors
    /// If it is empty, or over 4,096 x 4,096 pixels.
    pub fn from_image(image: RgbaImage) -> Result<Self> {
        let size = image.dimensions().into();
        Self::from_frames(image, size, &[vec![0.0]])
    }

    /// All its frames.
    pub fn image(&self) -> &RgbaImage {
        &self.image
    }

    /// `delays_s` has a list for each of 1, 4 or 8 directions, and no list is empty.
    pub(crate) fn new(
        image: RgbaImage,
        frame_size: [u32; 2],
        delays_s: &[Vec<f64>],
    ) -> Result<Self, String> {
        let ([width, height], (across, down)) = (frame_size, image.dimensions());
        if across % width != 0 || down % height != 0 {
            return Err(format!(
                "{across}x{down} is not a whole number of {width}x{height} frames"
            ));
        }
        let (columns, needed) = (across / width, delays_s.iter().map(Vec::len).sum::<usize>());
        let held = (columns * (down / height)) as usize;
        if held < needed {
            return Err(format!(
                "{across}x{down} holds {held} frames of {width}x{height}, but the state has {needed}"
            ));
        }
        let mut origins = (0..).map(|index| [index % columns * width, index / columns * height]);
        let directions = delays_s.iter().enumerate().map(|(direction, delays_s)| {
            let (mut cells, mut start_s) = (Vec::new(), 0.0);
            for ((frame, delay_s), origin) in delays_s.iter().enumerate().zip(&mut origins) {
                cells.push(Cell { direction, frame, start_s, origin });
                start_s += delay_s;
            }
            (cells, start_s)
        });
        Ok(Self { directions: directions.collect(), image, frame_size })
    }

    /// A picture that is one frame.
    pub(crate) fn single(image: RgbaImage) -> Self {
        let cell = Cell { direction: 0, frame: 0, start_s: 0.0, origin: [0, 0] };
        Self { frame_size: image.dimensions().into(), image, directions: vec![(vec![cell], 0.0)] }
    }

    /// Still frames of one colour, laid out as the game's tools do.
    #[cfg(feature = "cli")]
    pub(crate) fn filled(frame_size: [u32; 2], directions: usize, colour: [u8; 4]) -> Result<Self> {
        let columns = (directions as f64).sqrt().ceil() as u32;
        let size = [columns, (directions as u32).div_ceil(columns)];
        let [width, height] = [0, 1].map(|axis| frame_size[axis].saturating_mul(size[axis]));
        check_size(width, height).map_err(Error::Invalid)?;
        let sheet =
            Self::new(RgbaImage::new(width, height), frame_size, &vec![vec![0.0]; directions]);
        let mut sheet = sheet.map_err(Error::Invalid)?;
        for cell in sheet.cells().collect::<Vec<_>>() {
            sheet.frame_pixels().for_each(|at| sheet.set(cell, at, colour));
        }
        Ok(sheet)
    }

    /// The width and height of one frame.
    pub fn frame_size(&self) -> [u32; 2] {
        self.frame_size
    }

    /// 1, 4 or 8.
    pub fn direction_count(&self) -> usize {
        self.directions.len()
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.directions.iter().flat_map(|(cells, _)| cells.iter().copied())
    }

    /// The cells that serve a facing, and the length of their loop. One direction serves all, and
    /// of four, south and north serve the diagonals beside them.
    pub(crate) fn animation(&self, facing: usize) -> (&[Cell], f64) {
        let direction = match self.directions.len() {
            1 => 0,
            4 if facing >= 4 => (facing - 4) / 2,
            _ => facing,
        };
        let (cells, loop_s) = &self.directions[direction];
        (cells, *loop_s)
    }

    pub(crate) fn cell_at(&self, facing: usize, time_s: f64) -> Cell {
        let (cells, loop_s) = self.animation(facing);
        if let [only] = cells {
            return *only;
        }
        // A frame's start is a sum of delays, which may round to just past the same time elsewhere.
        let within_s = if loop_s > 0.0 { ((time_s + 1e-9) / loop_s).fract() * loop_s } else { 0.0 };
        cells[cells.partition_point(|cell| cell.start_s <= within_s).max(1) - 1]
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.directions.iter().any(|(cells, _)| cells.len() > 1)
    }

    /// Every position in a frame, in rows from the top.
    #[cfg(feature = "cli")]
    pub(crate) fn frame_pixels(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let [width, height] = self.frame_size;
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    pub(crate) fn get(&self, cell: Cell, [x, y]: [u32; 2]) -> [u8; 4] {
        self.image.get_pixel(cell.origin[0] + x, cell.origin[1] + y).0
    }

    #[cfg(feature = "cli")]
    pub(crate) fn set(&mut self, cell: Cell, [x, y]: [u32; 2], colour: [u8; 4]) {
        self.image.put_pixel(cell.origin[0] + x, cell.origin[1] + y, image::Rgba(colour));
    }

    pub(crate) fn frame(&self, cell: Cell) -> RgbaImage {
        let [width, height] = self.frame_size;
        RgbaImage::from_fn(width, height, |x, y| image::Rgba(self.get(cell, [x, y])))
    }
}

pub fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) > MAX_SIDE
        || !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)))
    {
        return Err(format!(
            "{width}x{height} is outside the limits for a sheet: 1 to {MAX_PIXELS} pixels, {MAX_SIDE} a side"
        ));
    }
    Ok(())
}

/// The stored bytes as RGBA8, with no colour conversion. The content decides the format, since
/// some files named `.png` are WebP.
pub fn decode(path: &Path, bytes: impl std::io::BufRead + std::io::Seek) -> Result<RgbaImage> {
    let broken =
        |cause: &dyn std::fmt::Display| Error::file(path, format!("not a readable image: {cause}"));
    let reader = ImageReader::new(bytes).with_guessed_format().map_err(|cause| broken(&cause))?;
    let decoder = reader.into_decoder().map_err(|cause| broken(&cause))?;
    let (width, height) = decoder.dimensions();
    check_size(width, height).map_err(|cause| Error::file(path, cause))?;
    Ok(image::DynamicImage::from_decoder(decoder).map_err(|cause| broken(&cause))?.into_rgba8())
}

pub fn read_image(path: &Path) -> Result<RgbaImage> {
    let file = std::fs::File::open(path);
    let file =
        file.map_err(|cause| Error::file(path, format!("cannot read the sheet: {cause}")))?;
    decode(path, std::io::BufReader::new(file))
}
