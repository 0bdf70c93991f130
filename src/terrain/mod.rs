//! Runs the surface shader: chunks for drawing, and patches and queries for the CPU.

mod generator;
mod grid;
mod patch;
mod planet;
mod query;
mod rock_map;
pub(crate) mod shared;
mod surface;
#[cfg(test)]
mod tests;
pub(crate) mod tileable;

pub(crate) use grid::{Detail, Grid};
pub use patch::Patch;
pub use planet::Planet;
pub(crate) use planet::{PendingChunks, Tile};
pub use query::{Hit, Ray};
