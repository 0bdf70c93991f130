//! Displacing 2D sprites with a map, exactly as Space Station 14 does.
//!
//! ```no_run
//! use overhang::Gpu;
//! use overhang::sprite::{self, Displacer, Effect};
//!
//! let jumpsuit = sprite::open("jumpsuit.rsi", Some("equipped-INNERCLOTHING"))?;
//! let map = sprite::open("vox.rsi", Some("jumpsuit"))?;
//! let fitted = Displacer::new(&Gpu::new()?)?.apply(&jumpsuit, Some(&map), &Effect::default())?;
//! println!("{:?}", fitted.image().dimensions());
//! # Ok::<(), overhang::Error>(())
//! ```

// `shaders/sprite/sprite.wgsl` does all the displacing. What needs to know where a pixel reads
// from, as the check and the editor's arrows do, asks that shader.

#[cfg(feature = "cli")]
pub(crate) mod check;
mod displaced_rsi;
pub(crate) mod displacer;
#[cfg(feature = "viewer")]
pub(crate) mod document;
#[cfg(feature = "cli")]
pub(crate) mod edit;
pub(crate) mod files;
#[cfg(feature = "cli")]
pub(crate) mod fit;
pub(crate) mod preview;
pub(crate) mod shared;
#[cfg(test)]
mod tests;

pub use crate::formats::sheet::Sheet;
pub use displacer::Displacer;
pub use files::{FileOptions, displace_file, open};
pub use shared::Effect;

/// A map pixel that moves nothing and cuts nothing.
pub const NEUTRAL: [u8; 4] = [128, 128, 0, 255];
