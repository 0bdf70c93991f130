//! The sprite tab: a map editor, with the garment, the map and the result side by side.

mod canvas;
mod controls;
mod tab;
mod unsaved;

pub use controls::show as show_controls;
pub use tab::SpriteTab;
