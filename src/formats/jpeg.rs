//! JPEG: textures out, where a level's size matters more than their last bit.

use crate::{Error, Result};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;

/// Its colour is at full resolution, as a normal map needs.
pub fn encode(image: &RgbImage, quality: u8) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    image
        .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))
        .map_err(|cause| Error::Invalid(format!("cannot encode the JPEG: {cause}")))?;
    Ok(bytes)
}
