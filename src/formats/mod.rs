//! The files that Overhang reads and writes, one format to a file.

pub mod bands;
pub mod exr;
pub mod font;
pub mod gif;
pub mod json;
pub mod mesh;
mod output;
pub mod png;
pub mod rsi;
pub mod sheet;
pub mod text;

pub use output::{
    OutputFile, folder_of, has_extension, make_folder, spare_inputs, with_suffix, with_tile,
    write_together,
};
