//! Four pictures on one sheet, each with a caption.

use crate::{Error, Result};
use ab_glyph::{Font, FontRef, ScaleFont, point};

const INK: f32 = 255.0;

pub struct Sheet {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

impl Sheet {
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, rgba: vec![0; size[0] as usize * size[1] as usize * 4] }
    }

    /// The size of each picture, which leaves a line between them.
    pub fn panel_size(size: [u32; 2]) -> [u32; 2] {
        size.map(|side| (side.saturating_sub(2) / 2).max(1))
    }

    /// Puts a picture in one of the four places, in reading order, with two lines across its foot.
    pub fn place(&mut self, index: u32, rgba: &[u8], title: &str, caption: &str) -> Result<()> {
        let [width, height] = Self::panel_size(self.size);
        let (left, top) = (index % 2 * (self.size[0] - width), index / 2 * (self.size[1] - height));
        let line_px = (height as f32).min(width as f32 * 0.6) / 22.0;
        let band_top = height as f32 - 3.1 * line_px;
        for (pixel, colour) in (0..).zip(rgba.as_chunks::<4>().0) {
            let (x, y) = (pixel % width, pixel / width);
            let shade = if y as f32 >= band_top { 4 } else { 1 };
            if let Some(target) = self.pixel(left + x, top + y) {
                target.copy_from_slice(&colour.map(|channel| channel / shade));
            }
        }
        let (x, y) = (left as f32 + line_px * 0.6, top as f32 + band_top);
        self.write(title, x, y + 1.4 * line_px, 1.35 * line_px)?;
        self.write(caption, x, y + 2.6 * line_px, 0.95 * line_px)
    }

    fn write(&mut self, text: &str, mut x: f32, baseline: f32, height_px: f32) -> Result<()> {
        let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)
            .map_err(|cause| Error::Invalid(format!("the built-in font is broken: {cause}")))?;
        for id in text.chars().map(|character| font.glyph_id(character)) {
            if let Some(outline) =
                font.outline_glyph(id.with_scale_and_position(height_px, point(x, baseline)))
            {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    for channel in
                        self.pixel(corner.x as u32 + x, corner.y as u32 + y).into_iter().flatten()
                    {
                        *channel += ((INK - f32::from(*channel)) * coverage.min(1.0)) as u8;
                    }
                });
            }
            x += font.as_scaled(height_px).h_advance(id);
        }
        Ok(())
    }

    fn pixel(&mut self, x: u32, y: u32) -> Option<&mut [u8]> {
        let first = (y as usize * self.size[0] as usize + x as usize) * 4;
        self.rgba.get_mut(first..first + 4).filter(|_| x < self.size[0])
    }
}
