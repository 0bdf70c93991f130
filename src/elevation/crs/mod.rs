//! Coordinate systems: reading a file's, and converting through it.

mod arcinfo;
mod datums;
mod system;
mod transform;
mod wkt;

pub use system::System;
pub use transform::Crs;
