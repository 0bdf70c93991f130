//! The meshes of plants and boulders, grown in code or read from a user's files. Each stands on its origin, with z up, in metres.

mod bark;
mod boulder;
mod chance;
mod crown;
mod deadwood;
mod faces;
mod foliage;
mod herbs;
mod library;
mod mesh;
mod openness;
mod own;
mod spruce;
#[cfg(test)]
mod tests;
mod vertex;

pub use faces::{CLUSTER_FACES, Face, Part};
pub use foliage::{FOLIAGE_SIDE, Picture, may_be_cut_out};
#[cfg(feature = "export")]
pub use library::variants_of;
pub use library::{BUILT_IN_MODELS, MODELS, Models, variant_by_lot};
pub use mesh::Model;
pub use vertex::ModelVertex;
#[cfg(feature = "export")]
pub use vertex::Stuff;
