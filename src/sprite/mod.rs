//! Displacing sprites, and authoring their maps.
//!
//! `shaders/lib/sprite.wgsl` does all the displacing. What needs to know where a pixel reads from,
//! as the check and the editor's arrows do, asks that shader.

pub mod check;
mod displacer;
pub mod document;
pub mod edit;
pub mod export;
pub mod fit;
pub mod preview;
pub mod shared;
#[cfg(test)]
mod tests;

pub use displacer::{Displaced, Displacer, Shot};
pub use shared::Effect;

/// A map pixel that moves nothing and cuts nothing.
pub const NEUTRAL: [u8; 4] = [128, 128, 0, 255];
