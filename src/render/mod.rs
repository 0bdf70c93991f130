//! Drawing a planet: one file for each pass, and [`Renderer::draw`], which lists the frame.

pub(crate) mod billboards;
mod chunks;
mod folds;
mod hardware;
mod material_texture;
mod options;
mod raster;
mod renderer;
mod shade;
pub(crate) mod shared;
pub(crate) mod survey;
mod targets;
#[cfg(test)]
mod tests;

pub use options::{Layer, Quality, Raster, RenderOptions};
pub use renderer::{FrameStats, Renderer};
