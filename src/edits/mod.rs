//! A scene's edits as the shaders in `shaders/edits` read them, and where each of them reaches.

mod ball;
mod changes;
mod cliff;
mod laying;
mod lean;
mod line;
mod lists;
mod reach;
mod region;
mod resident;
mod rim;
mod road;
mod set;
mod shape;
pub mod shared;
mod sources;
mod stroke;

pub use ball::Ball;
pub use changes::Changes;
pub use laying::Ground;
#[cfg(feature = "viewer")]
pub use line::Line;
pub use lists::EditLists;
pub use reach::Chunk;
pub use region::PlacedMask;
pub use resident::ResidentPoints;
pub use rim::Rim;
pub use set::{EditSet, Stray};
pub use sources::Sources;
#[cfg(feature = "viewer")]
pub use stroke::pushed_m;
