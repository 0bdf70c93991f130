//! Plants and boulders, which are props: choosing them, keeping those near the eye, and drawing them.

mod crowns;
mod jobs;
mod library;
mod listing;
mod pass;
mod planted_tile;
mod planting;
mod reach;
pub mod shared;
mod store;
mod tiles;

pub use pass::PropPass;
#[cfg(feature = "export")]
pub use planting::{Planted, Planter};
pub use reach::PropView;
pub use store::Patience;
