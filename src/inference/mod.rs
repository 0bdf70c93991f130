//! Displacement from a trained model. It knows nothing of the GPU.
//!
//! An area can be far larger than memory, so all of this works on rows as they go by. The ground's heights go into a
//! file, [`tiling`] runs the model over those, and [`pyramid`] keeps the result in another, in pages that can be read
//! alone. Running the model only where the camera looks would not do, since a coarse mesh needs the mean of all under it.

mod cache;
#[cfg(feature = "onnx")]
mod conform;
mod grid;
#[cfg_attr(not(feature = "onnx"), path = "no_runtime.rs")]
mod network;
mod pyramid;
mod run;
#[cfg(test)]
mod tests;
mod tiling;

pub use grid::ModelGrid;
pub use pyramid::{PAGE_CELLS, PAGE_SIDE, PageId};
pub use run::{Inferred, RowSink};
#[cfg(feature = "export")]
pub use tiling::above_mean;
