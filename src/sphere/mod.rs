//! Addresses on the cube-sphere.
//!
//! The planet's axes: +Z is the north pole, +X is latitude 0, longitude 0, and +Y is 90 east.

mod chunk;
mod fixed;
mod place;

pub(crate) use chunk::{CHUNK_CELLS, CHUNK_VERTICES, ChunkId, Face, cell_triangles};
pub(crate) use fixed::{FixedVec, fixed_from_f64};
pub(crate) use place::LocalFrame;
pub use place::Place;
