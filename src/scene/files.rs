//! The settings that bring a user's own terrain in: heights, maps, a trained model, a mask and a shader.

use super::declare::{Inline, Visitor, Walk, settings};
use super::value::ANY_NUMBER;
use crate::formats::raster::{Encoding, HeightArray};
use crate::names::choice;
use std::path::PathBuf;

pub const MAX_ELEVATION_FILES: usize = 64;
/// As a map's `axes`: x, y and z in order, unless that is in doubt.
pub const AUTO_AXES: &str = "auto";
/// Room for WKT with every authority and remark in it.
const MAX_CRS_CHARS: usize = 20_000;

choice! {
    /// What a vector map's components run along.
    pub enum Space: "space" {
        /// Right and up across the image, and out along the surface's normal.
        #[default]
        Tangent = "tangent",
        /// East, north and up.
        Object = "object",
        /// The axes at a placed map's centre, from a flat grid there, as `bake` writes them.
        Patch = "patch",
    }
}

settings! {
    #[derive(Copy)]
    struct TileExtent {
        /// Latitude and longitude of its centre.
        at: Option<[f64; 2]>, in [-90.0..=90.0, -360.0..=360.0];
        /// From its first column to its last.
        width_m: Option<f64>, in 0.01..=1e8;
        /// From its first row to its last, if its pixels are not square.
        length_m: Option<f64>, in 0.01..=1e8;
        /// Where its top points; 0 is north and 90 east.
        heading_deg: f64 = 0.0, in -360.0..=360.0;
    }

    struct ElevationFile {
        /// A DEM or a heightmap, in any format that is read.
        file: PathBuf;
        /// How a file with no header, or a colour image, stores heights.
        encoding: Encoding;
        /// Columns and rows of a file with no header.
        size: Option<[f64; 2]>, in [1.0..=1e6, 1.0..=1e6];
        /// The part or channel that holds the heights, in an EXR of several.
        channel: String;
        /// Metres in one step of a stored value.
        scale_m: Option<f64>, in -1e6..=1e6;
        /// Or the height of the whole range of stored values: 0 to 1, 255 or 65,535.
        height_m: Option<f64>, in 0.001..=100_000.0;
        /// The height of a stored 0.
        offset_m: Option<f64>, in -1e6..=1e6;
        /// The stored value that marks a void.
        nodata: Option<f64>, in ANY_NUMBER;
        /// The coordinate system: an EPSG code, a PROJ string or WKT.
        crs: String, in ..=MAX_CRS_CHARS;
        /// Its outer edges in that system: west, south, east, north.
        bounds: Option<[f64; 4]>, in [ANY_NUMBER; 4];
        /// The side of a pixel, to place it by its centre instead.
        pixel_m: Option<f64>, in 0.001..=1e7;
        array: Option<HeightArray>;
        tile: Inline<TileExtent>;
    }

    struct Map {
        /// An image that the layer reads in place of its own source; tiled, unless it has `at`.
        file: PathBuf;
        /// The value that does not move; by default 0 in a map of lengths, and 0.5 in one of shades.
        midlevel: Option<f64>, in -1e6..=1e6;
        /// Metres for a value 1 past that; by default 1 in a map of lengths, else twice the amplitude.
        scale_m: Option<f64>, in -1e4..=1e4;
        /// Stands a tiled map upright on walls, with its rows level; off, it follows the planet's axes.
        upright: bool = true;
        /// Slides an upright map up the wall. At 0, its foot is at sea level.
        slide_m: f64 = 0.0, in -10_000.0..=10_000.0;
        /// What a vector map's x, y and z run along.
        space: Space;
        /// The axis in red, green and blue, each with a minus if it is reversed, as in x-zy; `auto` is xyz, unless that is in doubt.
        axes: String = AUTO_AXES.to_owned();
        /// In patch space, the altitude of the flat grid.
        altitude_m: f64 = 0.0, in -100_000.0..=100_000.0;
        tile: Inline<TileExtent>;
    }

    struct TrainedModel {
        /// An ONNX file that turns heights into displacement; over the last elevation file, unless it has `at` or `width_m`.
        file: PathBuf;
        /// The distance between the heights that it is given.
        spacing_m: f64 = 1.0, in 0.05..=100.0;
        /// Latitude and longitude of the middle of its area.
        at: Option<[f64; 2]>, in [-90.0..=90.0, -360.0..=360.0];
        /// That area from west to east.
        width_m: Option<f64>, in 1.0..=1e6;
        /// And from south to north, if it is not square.
        length_m: Option<f64>, in 1.0..=1e6;
        /// The side of a tile, for a model that takes any size.
        tile_size: u32 = 256, in 16..=2048;
    }

    struct Protect {
        /// A mask whose white keeps displacement and detail off; by default over the last elevation file.
        file: PathBuf;
        /// How far from the paint they take to return.
        feather_m: f64 = 20.0, in 0.1..=1000.0;
        tile: Inline<TileExtent>;
    }

    struct Shader {
        /// A WGSL file with a `height` function, a `displacement` function, or both.
        file: PathBuf;
        /// The farthest that its `displacement` may move the ground.
        reach_m: f64 = 60.0, in 0.0..=500.0;
    }
}

/// Only a program can give heights in place of a file, so they have no key.
impl Walk<()> for Option<HeightArray> {
    fn walk(&mut self, _: String, _: &'static str, (): (), _: Visitor) {}
}

impl TrainedModel {
    pub fn is_named(&self) -> bool {
        !self.file.as_os_str().is_empty()
    }
}

impl ElevationFile {
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Whether any key places it by its centre and size.
    pub fn is_tile(&self) -> bool {
        self.tile.0 != TileExtent::default() || self.pixel_m.is_some()
    }

    /// What no single key can say.
    pub fn check(&self) -> Result<(), String> {
        let fault = if self.file.as_os_str().is_empty() {
            "needs a `file`"
        } else if self.scale_m.is_some() && self.height_m.is_some() {
            "takes `scale_m` or `height_m`, not both"
        } else if self.pixel_m.is_some() && self.tile.0.width_m.is_some() {
            "takes `pixel_m` or `width_m`, not both"
        } else if self.bounds.is_some() && self.is_tile() {
            "is placed by `bounds`, or by `at` and its size, not by both"
        } else if self.size.iter().flatten().any(|side| side.fract() != 0.0) {
            "needs whole numbers in `size`"
        } else if self
            .bounds
            .is_some_and(|[west, south, east, north]| west == east || south >= north)
        {
            "needs `bounds` in the order west, south, east, north"
        } else {
            return Ok(());
        };
        Err(format!("`[[elevation]]` {fault}"))
    }
}

impl Map {
    pub fn is_named(&self) -> bool {
        !self.file.as_os_str().is_empty()
    }

    pub fn is_placed(&self) -> bool {
        self.is_named() && self.tile.0.at.is_some()
    }
}
