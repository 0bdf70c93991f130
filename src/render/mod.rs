//! Drawing a planet. `renderer` has a frame's two halves, `passes` lists its passes, and each pass has a file.

mod atmosphere;
pub mod billboards;
mod cascades;
mod clouds;
mod clusters;
mod composite;
mod context;
mod culling;
mod draws;
mod exposure;
mod fit;
mod folds;
mod frame;
mod hardware;
mod hiding;
mod history;
#[cfg(feature = "cli")]
mod inspect;
#[cfg(feature = "viewer")]
mod interactive;
mod lod_view;
pub mod material_textures;
mod options;
mod passes;
#[cfg(feature = "cli")]
mod precompile;
pub mod props;
mod raster;
mod readout;
mod renderer;
mod resolve;
mod shade;
mod shadows;
pub mod shared;
#[cfg(feature = "cli")]
pub mod statistics;
mod stats;
mod still;
mod swell;
mod targets;
#[cfg(test)]
mod tests;
pub mod tiled;

pub use composite::{DepthTarget, FrameTarget, Output};
#[cfg(feature = "cli")]
pub use fit::check_size;
pub use options::{Layer, Quality, Raster, RenderOptions, WhenFull};
#[cfg(feature = "cli")]
pub use precompile::precompile_still;
pub use renderer::Renderer;
pub use stats::FrameStats;
