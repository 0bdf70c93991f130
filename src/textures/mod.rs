//! Textures: the built-in detail textures and displacement map, and a scene's own material images.

mod array;
mod cells;
mod detail;
mod own_maps;
mod rock_map;
mod tileable;

pub use array::{MATERIALS, by_level, to_bytes};
pub use cells::Cells;
#[cfg(feature = "export")]
pub use detail::detail_image;
pub use detail::{detail_textures, prepare_detail_textures};
pub use own_maps::OwnMaps;
pub use rock_map::rock_map;
