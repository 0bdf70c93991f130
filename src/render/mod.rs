//! Drawing a planet: one file for each pass, and [`Renderer::draw`], which lists the frame.

mod air;
pub(crate) mod billboards;
mod cascades;
mod chunks;
mod clusters;
mod composite;
mod culling;
mod draws;
mod exposure;
mod fit;
mod folds;
mod frame;
mod hardware;
mod history;
mod inspect;
mod material_textures;
mod options;
pub(crate) mod paint;
mod raster;
mod readout;
mod renderer;
mod resolve;
mod shade;
mod shadows;
pub(crate) mod shared;
mod sight;
pub(crate) mod survey;
mod targets;
#[cfg(test)]
mod tests;
pub(crate) mod tiled;

pub use composite::DepthTarget;
pub(crate) use fit::check_size;
pub(crate) use options::WhenFull;
pub use options::{Layer, Quality, Raster, RenderOptions};
pub use renderer::{FrameStats, Renderer};
