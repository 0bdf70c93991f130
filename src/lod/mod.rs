//! Which chunks a view needs, and the cache that holds them. Nothing here knows of the GPU.

mod cache;
mod extent;
mod sight;
#[cfg(test)]
mod tests;
mod tree;

pub use cache::{CacheSlot, ChunkCache};
pub use extent::{Extent, Measurement};
pub use sight::Sight;
pub use tree::{Leaf, Pace, Tree};
