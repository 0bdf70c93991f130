//! A level for an engine: a heightmap, the walls as textured pieces over it, and what grows there.

mod cliffs;
mod engine;
mod field;
mod folder;
mod ground_maps;
mod job;
mod lowering;
mod models;
mod options;
mod outline;
mod pieces;
mod props;
mod tiling;

pub use engine::Engine;
pub use job::Level;
pub use options::LevelOptions;
#[cfg(feature = "viewer")]
pub(crate) use options::{LEVEL_TRIANGLES, MAX_LEVEL_TILES};
