//! Four pictures on one sheet, each with a caption.

use crate::formats::font::label;
use image::{Rgba, RgbaImage, imageops};

pub struct ContactSheet {
    pub image: RgbaImage,
}

impl ContactSheet {
    pub fn new([width, height]: [u32; 2]) -> Self {
        Self { image: RgbaImage::from_pixel(width, height, Rgba([0, 0, 0, 255])) }
    }

    /// The size of each picture, which leaves a line between them.
    pub fn panel_size(size: [u32; 2]) -> [u32; 2] {
        size.map(|side| (side.saturating_sub(2) / 2).max(1))
    }

    /// Puts a picture in one of the four places, in reading order, with two lines across its foot.
    pub fn place(&mut self, index: u32, rgba: Vec<u8>, title: &str, caption: &str) {
        let [width, height] = Self::panel_size(self.image.dimensions().into());
        let mut panel = RgbaImage::from_raw(width, height, rgba).unwrap_or_default();
        let line_px = (height as f32).min(width as f32 * 0.6) / 22.0;
        let band_top = height as f32 - 3.0 * line_px;
        let band = RgbaImage::from_pixel(width, height, Rgba([0, 0, 0, 170]));
        imageops::overlay(&mut panel, &band, 0, band_top as i64);
        for (text, size, down) in [(title, 1.35, 0.1), (caption, 0.95, 1.65)] {
            let (x, y) = (line_px * 0.5, band_top + down * line_px);
            imageops::overlay(&mut panel, &label(text, size * line_px), x as i64, y as i64);
        }
        let left = index % 2 * (self.image.width() - width);
        let top = index / 2 * (self.image.height() - height);
        imageops::replace(&mut self.image, &panel, left.into(), top.into());
    }
}
