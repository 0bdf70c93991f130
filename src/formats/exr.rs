//! OpenEXR: depth, light and baked maps out.

use crate::{Error, Result};
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Text, WritableImage};

/// Named f32 channels, from rows that run top to bottom. A stamp goes in as the software's name.
pub fn encode(
    size: [u32; 2],
    channels: Vec<(&str, Vec<f32>)>,
    stamp: Option<String>,
) -> Result<Vec<u8>> {
    let channel = |(name, values)| AnyChannel::new(name, FlatSamples::F32(values));
    encode_channels(size, channels.into_iter().map(channel), stamp)
}

/// The same for linear RGB, in half floats.
#[cfg(feature = "cli")]
pub fn encode_light(
    size: [u32; 2],
    pixels: &[[half::f16; 4]],
    stamp: Option<String>,
) -> Result<Vec<u8>> {
    let channel = |(index, name): (usize, &str)| {
        AnyChannel::new(name, FlatSamples::F16(pixels.iter().map(|pixel| pixel[index]).collect()))
    };
    encode_channels(size, ["R", "G", "B"].into_iter().enumerate().map(channel), stamp)
}

fn encode_channels(
    size: [u32; 2],
    channels: impl Iterator<Item = AnyChannel<FlatSamples>>,
    stamp: Option<String>,
) -> Result<Vec<u8>> {
    let channels = AnyChannels::sort(channels.collect());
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
