//! Runs the surface shader: chunks for drawing, and patches and queries for the CPU.

mod generator;
mod grid;
mod overlays;
mod patch;
mod planet;
mod pool;
mod query;
mod results;
mod rock_map;
mod scene_files;
pub(crate) mod shared;
mod surface;
#[cfg(test)]
mod tests;
pub(crate) mod tileable;
mod user_shader;

pub(crate) use generator::VertexCache;
pub(crate) use grid::{Detail, Grid};
pub use patch::Patch;
pub use planet::Planet;
pub use query::{Hit, Ray};
pub(crate) use results::{PendingChunks, Tile};
