//! PNG: pictures, sheets and maps out.

use crate::{Error, Result};
use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

/// Up to this size, such as a splat map's, thorough compression is worth its time. Fast compression gives up on noise.
const THOROUGH_BYTES: usize = 1 << 21;

/// An opaque picture from RGBA8 rows.
#[cfg(feature = "cli")]
pub fn encode(size: [u32; 2], rgba: &[u8]) -> Result<Vec<u8>> {
    let rgb: Vec<u8> = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    encode_as(size, &rgb, image::ExtendedColorType::Rgb8)
}

/// 16-bit grey or RGB, by the number of values to a pixel.
#[cfg(feature = "export")]
pub fn encode_16(size: [u32; 2], values: &[u16]) -> Result<Vec<u8>> {
    let grey = values.len() == size[0] as usize * size[1] as usize;
    let layout = if grey { image::ExtendedColorType::L16 } else { image::ExtendedColorType::Rgb16 };
    encode_as(size, bytemuck::cast_slice(values), layout)
}

#[cfg(feature = "export")]
pub fn encode_grey(size: [u32; 2], values: &[u8]) -> Result<Vec<u8>> {
    encode_as(size, values, image::ExtendedColorType::L8)
}

#[cfg(feature = "export")]
pub fn encode_rgb(image: &image::RgbImage) -> Result<Vec<u8>> {
    encode_as(image.dimensions().into(), image, image::ExtendedColorType::Rgb8)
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
    let effort = if pixels.len() <= THOROUGH_BYTES {
        CompressionType::Default
    } else {
        CompressionType::Fast
    };
    PngEncoder::new_with_quality(&mut bytes, effort, FilterType::Adaptive)
        .write_image(pixels, width, height, layout)
        .map_err(|cause| Error::Invalid(format!("cannot encode the PNG: {cause}")))?;
    Ok(bytes)
}
