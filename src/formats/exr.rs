//! OpenEXR: depth out.

use crate::{Error, Result};
use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};

/// One f32 channel named `Z`, from rows that run top to bottom.
pub fn encode_depth(size: [u32; 2], depth_m: &[f32]) -> Result<Vec<u8>> {
    let [width, height] = size.map(|side| side as usize);
    let channels = SpecificChannels::build()
        .with_channel::<f32>("Z")
        .with_pixel_fn(|Vec2(x, y)| (depth_m[y * width + x],));
    let mut bytes = std::io::Cursor::new(Vec::new());
    Image::from_channels((width, height), channels)
        .write()
        .to_buffered(&mut bytes)
        .map_err(|cause| Error::Invalid(format!("cannot encode the EXR: {cause}")))?;
    Ok(bytes.into_inner())
}
