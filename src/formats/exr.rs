//! OpenEXR: depth and baked maps out.

use crate::{Error, Result};
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Text, WritableImage};

/// Named f32 channels, from rows that run top to bottom. A stamp goes in as the software's name.
pub fn encode(
    size: [u32; 2],
    channels: Vec<(&str, Vec<f32>)>,
    stamp: Option<String>,
) -> Result<Vec<u8>> {
    let channel = |(name, values)| AnyChannel::new(name, FlatSamples::F32(values));
    let channels = AnyChannels::sort(channels.into_iter().map(channel).collect());
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut image = Image::from_encoded_channels(
        (size[0] as usize, size[1] as usize),
        Encoding::SMALL_LOSSLESS,
        channels,
    );
    image.layer_data.attributes.software_name = stamp.and_then(Text::new_or_none);
    image
        .write()
        .to_buffered(&mut bytes)
        .map_err(|cause| Error::Invalid(format!("cannot encode the EXR: {cause}")))?;
    Ok(bytes.into_inner())
}
