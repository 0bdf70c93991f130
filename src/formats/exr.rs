//! OpenEXR: depth and baked maps out.

use crate::{Error, Result};
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, WritableImage};

/// Named f32 channels, from rows that run top to bottom.
pub fn encode(size: [u32; 2], channels: Vec<(&str, Vec<f32>)>) -> Result<Vec<u8>> {
    let channel = |(name, values)| AnyChannel::new(name, FlatSamples::F32(values));
    let channels = AnyChannels::sort(channels.into_iter().map(channel).collect());
    let mut bytes = std::io::Cursor::new(Vec::new());
    Image::from_encoded_channels(
        (size[0] as usize, size[1] as usize),
        Encoding::SMALL_LOSSLESS,
        channels,
    )
    .write()
    .to_buffered(&mut bytes)
    .map_err(|cause| Error::Invalid(format!("cannot encode the EXR: {cause}")))?;
    Ok(bytes.into_inner())
}
