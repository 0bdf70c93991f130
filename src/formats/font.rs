//! Text as a picture, in the built-in font.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use image::{Pixel, Rgba, RgbaImage};

/// One line of white text with a dark outline, on nothing.
pub fn label(text: &str, height_px: f32) -> RgbaImage {
    let Ok(font) = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR) else {
        return RgbaImage::new(1, 1);
    };
    let scaled = font.as_scaled(height_px);
    let advance_px = scaled.h_advance(font.glyph_id('m')).round();
    let width_px = advance_px as u32 * text.chars().count() as u32;
    let mut image = RgbaImage::new(width_px + 4, height_px.ceil() as u32 + 4);

    let around = (0..9).map(|n| ([n % 3, n / 3], [20, 16, 24]));
    for ([dx, dy], [r, g, b]) in around.chain([([1, 1], [255; 3]); 2]) {
        for (index, character) in text.chars().enumerate() {
            let origin = point(1.0 + index as f32 * advance_px, 1.0 + scaled.ascent().round());
            let glyph = font.glyph_id(character).with_scale_and_position(height_px, origin);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (x, y) = (corner.x as u32 + x + dx, corner.y as u32 + y + dy);
                if let Some(pixel) = image.get_pixel_mut_checked(x, y) {
                    pixel.blend(&Rgba([r, g, b, (coverage * 255.0) as u8]));
                }
            });
        }
    }
    image
}
