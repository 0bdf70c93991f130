//! Runs the surface shader: chunks for drawing, and patches and queries for the CPU.

mod batch;
#[cfg(feature = "viewer")]
mod blueprint;
mod generator;
mod grid;
mod nearest;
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
mod vertical;

#[cfg(feature = "viewer")]
pub(crate) use blueprint::Blueprint;
pub(crate) use generator::VertexCache;
pub(crate) use grid::{Detail, Grid};
pub(crate) use nearest::Nearest;
pub use patch::Patch;
pub use planet::Planet;
pub use query::{Hit, Ray};
pub(crate) use results::{PendingChunks, Tile};
pub(crate) use surface::Surface;
#[cfg(test)]
pub(crate) use user_shader::UserShader;
