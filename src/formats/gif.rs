//! GIF: animated previews out.

use crate::{Error, Result};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};

/// 16 bits of hundredths.
const LONGEST_FRAME_S: f64 = 655.35;

/// An endless loop of pictures, each with the seconds that it stays.
pub fn encode(frames: Vec<(RgbaImage, f64)>) -> Result<Vec<u8>> {
    if frames.iter().any(|(_, seconds)| *seconds > LONGEST_FRAME_S) {
        return Err(Error::Invalid(format!(
            "a GIF cannot hold a frame for over {LONGEST_FRAME_S} s"
        )));
    }
    let frame = |(picture, seconds): (RgbaImage, f64)| {
        // A GIF counts in hundredths, and browsers slow down anything under two of them.
        let hundredths = (seconds * 100.0).round().max(2.0) as u32;
        Frame::from_parts(picture, 0, 0, Delay::from_numer_denom_ms(hundredths * 10, 1))
    };
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder
        .set_repeat(Repeat::Infinite)
        .and_then(|()| encoder.encode_frames(frames.into_iter().map(frame)))
        .map_err(|cause| Error::Invalid(format!("cannot encode the GIF: {cause}")))?;
    drop(encoder);
    Ok(bytes)
}
