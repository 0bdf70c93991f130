//! A scene's edits as the shaders in `shaders/edits` read them, and where each of them reaches.

mod ball;
mod build;
mod changes;
mod cliff;
mod line;
mod lists;
mod region;
mod road;
mod set;
mod shape;
pub mod shared;
mod stroke;

pub use ball::Ball;
pub use build::{Ground, PlacedMask, Sources};
pub use changes::Changes;
#[cfg(feature = "viewer")]
pub use line::Line;
pub use lists::EditLists;
pub use set::{EditSet, Stray};
