//! The meshes of plants and boulders, grown in code. Each stands on its origin, with z up, in metres.

mod boulder;
mod crown;
mod foliage;
mod herbs;
mod library;
mod mesh;
mod openness;
mod spruce;

pub use foliage::{FOLIAGE_SIDE, foliage_levels};
pub use library::{Kind, MODELS, model};
pub use mesh::ModelVertex;
