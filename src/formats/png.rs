//! PNG: pictures and sheets out, grey heightmaps in.

use crate::{Error, Result};
use image::codecs::png::{PngDecoder, PngEncoder};
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageEncoder, Luma};
use std::path::Path;

/// Twice a 16,384 x 8,192 map.
const MAX_PIXELS: u64 = 1 << 28;

pub type GreyImage = ImageBuffer<Luma<u16>, Vec<u16>>;

/// An opaque picture from RGBA8 rows.
pub fn encode(size: [u32; 2], rgba: &[u8]) -> Result<Vec<u8>> {
    let rgb: Vec<u8> = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    encode_as(size, &rgb, image::ExtendedColorType::Rgb8)
}

/// The stored values of an 8- or 16-bit grey image, unscaled.
pub fn read_grey(path: &Path) -> Result<GreyImage> {
    let file = std::fs::File::open(path)
        .map_err(|cause| Error::file(path, format!("cannot read the elevation file: {cause}")))?;
    let broken = |cause| Error::file(path, format!("not a readable PNG heightmap: {cause}"));
    let decoder = PngDecoder::new(std::io::BufReader::new(file)).map_err(broken)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        let cause = format!("{width} x {height} is past the limit of {MAX_PIXELS} pixels");
        return Err(Error::file(path, cause));
    }
    let eight_bit = decoder.color_type().bytes_per_pixel() == decoder.color_type().channel_count();
    let image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    if image.color().has_color() && image.to_rgb16().pixels().any(|p| p.0 != [p.0[0]; 3]) {
        return Err(Error::file(path, "is in colour; a heightmap must be grey"));
    }
    let mut grey = image.into_luma16();
    if eight_bit {
        // Undoes the widening of 255 to 65,535.
        grey.iter_mut().for_each(|value| *value /= 257);
    }
    Ok(grey)
}

/// RGBA8 with straight alpha, and no chunk that would make a reader convert its colours.
pub fn encode_rgba(image: &image::RgbaImage) -> Result<Vec<u8>> {
    encode_as(image.dimensions().into(), image, image::ExtendedColorType::Rgba8)
}

fn encode_as(
    [width, height]: [u32; 2],
    pixels: &[u8],
    layout: image::ExtendedColorType,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(pixels, width, height, layout)
        .map_err(|cause| Error::Invalid(format!("cannot encode the PNG: {cause}")))?;
    Ok(bytes)
}
