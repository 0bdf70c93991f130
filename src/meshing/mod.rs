//! The geometry of meshes for engines: refining, decimating, untangling and unwrapping them. It knows nothing of the GPU.
//!
//! All of it leans on one fact. Terrain is a flat base that has been displaced, so each vertex has a
//! place on that base, and there the triangles lie side by side without overlapping.

mod atlas;
mod charts;
mod crossings;
mod decimate;
pub mod figures;
mod flatten;
mod occlusion;
mod packing;
mod quadric;
mod refine;
mod sheet;
mod solid;
mod tangents;
#[cfg(test)]
mod tests;
mod untangle;

pub use atlas::Atlas;
pub use decimate::{Decimator, Edges};
pub use occlusion::{Openness, openness};
pub use refine::split_long_edges;
pub use sheet::{Sheet, SheetVertex, Triangle};
pub use solid::Solid;
pub use tangents::tangents;
pub use untangle::untangle;
