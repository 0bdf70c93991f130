//! The interactive viewer: a window, a flying camera and the debug panel.

mod controls;
mod fly;
mod panel;
mod screen;
mod session;
mod window;

pub use window::run;

use crate::{Planet, Quality, RenderOptions, Result, Scene, View};

/// What the viewer opens with.
pub struct Start<'a> {
    pub scene: Scene,
    /// The size is the window's.
    pub options: RenderOptions,
    /// `None` picks by adapter.
    pub quality: Option<Quality>,
    pub find_view: &'a dyn Fn(&mut Planet) -> Result<View>,
}
