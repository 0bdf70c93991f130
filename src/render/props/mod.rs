//! Plants and boulders, which are props: choosing them, keeping those near the eye, and drawing them.

mod jobs;
mod library;
mod pass;
mod planting;
mod reach;
pub mod shared;
mod store;

pub use pass::PropPass;
pub use reach::PropView;
pub use store::Patience;
