//! The files that Overhang reads and writes, one format to a file.

pub mod exr;
mod output;
pub mod png;

pub use output::{OutputFile, has_extension};
