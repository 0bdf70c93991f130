//! The files that Overhang reads and writes, one format to a file.

#[cfg(feature = "export")]
pub mod exr;
pub mod font;
pub mod geojson;
pub mod gif;
pub mod gltf;
#[cfg(feature = "export")]
pub mod jpeg;
pub mod json;
#[cfg(feature = "export")]
pub mod mesh;
#[cfg(feature = "cli")]
pub mod mp4;
mod output;
mod paths;
pub mod png;
pub mod raster;
pub mod rsi;
pub mod sheet;
pub mod text;

#[cfg(feature = "export")]
pub use output::JobId;
#[cfg(feature = "cli")]
pub use output::abandon_unfinished;
pub use output::{FileSet, Guard, OutputFile};
#[cfg(feature = "export")]
pub use paths::check_extension;
pub use paths::{folder_of, has_extension};
#[cfg(feature = "export")]
pub use paths::{tile_of, with_suffix, with_tile};
