//! The tools that draw regions, cliffs and roads, move their points, and brush the terrain.

mod brushing;
mod drawing;
mod drawn;
mod editor;
mod handles;
mod outlines;

pub use drawn::{Drawn, DrawnId};
pub use editor::{Editor, Tool};
