//! Which chunks a view needs, and the cache that holds them. Nothing here knows of the GPU.

mod cache;
mod cuts;
mod extent;
mod family;
mod forecast;
mod hiding;
mod lod_view;
mod shape;
#[cfg(test)]
mod tests;
mod tree;

pub use cache::{CacheSlot, ChunkCache};
pub use cuts::{Leaf, Limits, Region};
pub use extent::{Extent, Measurement};
pub use forecast::{Forecast, Outlook};
pub use lod_view::{LodView, Motion};
pub use tree::{Needs, Pace, Tree};
