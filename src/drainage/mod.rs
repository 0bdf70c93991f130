//! A river network over the whole planet, and the land that it drains.
//!
//! It is a pyramid of grids on the cube. The root is grown inland from the sea in one piece. Each
//! finer level is made a tile at a time, from the level above alone: that level's larger streams are
//! kept, and the land between them is grown again from their banks. So a valley never moves as it is
//! approached, and the ground is a pure function of the [`Recipe`].
//!
//! The method draws on Cordonnier et al. 2016 and Tzathas et al. 2024 (heights from stream power)
//! and on Cortial et al. 2020 (a planet by subdivision).

mod banks;
mod cell;
mod climate;
mod countries;
mod geology;
mod grid_links;
mod growth;
mod inherit;
mod lakes;
mod lanes;
mod links;
mod maths;
mod mouths;
mod node;
mod pyramid;
mod queue;
mod recipe;
mod refine;
mod root;

mod scout;
mod slopes;
mod surroundings;
mod survey;
mod sweeps;
#[cfg(test)]
mod tests;
mod texel;
mod tile;
mod trunks;
mod window;

pub use cell::{Level, Rect};
pub use maths::{Random, fade, mix, noise};
pub use pyramid::Drainage;
pub use recipe::{Landform, Recipe, Sounder, Survey, Surveys};
pub use scout::Sought;
pub use texel::{DrainageTexel, STREAM_STEPS};
