//! The interactive viewer: a window, a flying camera, the debug panel and the sprite editor.

mod controls;
mod fly;
mod panel;
mod screen;
mod session;
mod sprite_tab;
mod window;
mod workspace;

use crate::sprite::document::{Choice, Document};
use crate::{Planet, Quality, RenderOptions, Result, Scene, View};
use session::Session;
use sprite_tab::SpriteTab;
use workspace::Workspace;

/// What the viewer opens with.
pub struct Start<'a> {
    pub scene: Scene,
    /// The size is the window's.
    pub options: RenderOptions,
    /// `None` picks by adapter.
    pub quality: Option<Quality>,
    pub find_view: &'a dyn Fn(&mut Planet) -> Result<View>,
}

/// Opens the planet, and returns when the window closes.
pub fn view(start: Start) -> Result<()> {
    let open = |gpu: &_| {
        Ok(Workspace::new(Some(Session::new(gpu, &start)?), SpriteTab::with_example(gpu)?))
    };
    window::run(start.options.size, Box::new(open))
}

/// Opens the sprite editor alone, on a map, a garment and a body.
pub fn edit_sprites(files: [Choice; 3]) -> Result<()> {
    let document = Document::open(files)?;
    window::run(
        [1280, 560],
        Box::new(|gpu| Ok(Workspace::new(None, SpriteTab::new(gpu, document)?))),
    )
}
