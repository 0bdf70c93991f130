//! The files that Overhang reads and writes, one format to a file.

pub mod exr;
pub mod font;
pub mod gif;
pub mod json;
pub mod mesh;
mod output;
mod paths;
pub mod png;
pub mod raster;
pub mod rsi;
pub mod sheet;
pub mod text;

pub use output::{FileSet, Guard, JobId, OutputFile, abandon_unfinished};
pub use paths::{check_extension, folder_of, has_extension, tile_of, with_suffix, with_tile};
