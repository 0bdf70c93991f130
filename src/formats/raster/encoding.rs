//! How a file with no header stores its values.

use crate::names::choice;

choice! {
    /// How a file stores its values, where it does not say so itself.
    pub enum Encoding: "encoding" {
        /// As the file says, or by a guess that is announced.
        #[default]
        Auto = "auto",
        /// Unsigned bytes.
        U8 = "u8",
        /// Unsigned 16 bits, low byte first.
        U16Le = "u16le",
        /// Unsigned 16 bits, high byte first.
        U16Be = "u16be",
        /// Signed 16 bits, low byte first.
        I16Le = "i16le",
        /// Signed 16 bits, high byte first.
        I16Be = "i16be",
        /// Floats, low byte first.
        F32Le = "f32le",
        /// Floats, high byte first.
        F32Be = "f32be",
        /// Mapzen's packing in a colour image.
        Terrarium = "terrarium",
        /// Mapbox's packing in a colour image.
        TerrainRgb = "terrain-rgb",
    }
}
