//! Colours as scenes hold them.

/// RGBA, written `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub fn rgb(hex: u32) -> Self {
        Self((hex << 8 | 0xff).to_be_bytes())
    }

    /// Decoded from sRGB.
    pub fn linear(self) -> glam::Vec3 {
        let decode = |channel: usize| match f32::from(self.0[channel]) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        };
        [0, 1, 2].map(decode).into()
    }
}
