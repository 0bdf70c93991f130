//! Which files are named as rasters.

use crate::formats::has_extension;
use std::path::Path;

/// Of the formats that say where they lie, in their name, their header or a file beside them.
pub const DEM_EXTENSIONS: [&str; 11] =
    ["hgt", "asc", "xyz", "bil", "bsq", "bip", "flt", "dem", "lbl", "zip", "gz"];
/// Of the formats that begin with a signature, and have a reader of their own.
pub const SIGNED_EXTENSIONS: [&str; 5] = ["png", "tif", "tiff", "exr", "npy"];

pub const PICTURE_EXTENSIONS: [&str; 9] =
    ["jpg", "jpeg", "bmp", "tga", "pgm", "ppm", "pnm", "webp", "gif"];
pub const RAW_EXTENSIONS: [&str; 7] = ["r8", "r16", "r32", "raw", "img", "bin", "dat"];

pub fn is_named_as_terrain(path: &Path) -> bool {
    [&DEM_EXTENSIONS[..], &SIGNED_EXTENSIONS, &RAW_EXTENSIONS, &PICTURE_EXTENSIONS]
        .concat()
        .iter()
        .any(|one| has_extension(path, one))
}
