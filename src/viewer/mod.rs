//! The interactive viewer: a window, a camera, the panel and the sprite editor.
//!
//! The window's thread runs the panel, and edits a [`document`]. The [`render_thread`] draws, and
//! [`jobs`] do slow work on other threads. A [`session`] joins them.

mod actions;
mod autosave;
mod background_device;
mod benchmark;
mod command;
mod cross_section;
mod dialogs;
mod display;
mod document;
mod editing;
mod exporting;
mod history;
mod idle;
mod import;
mod jobs;
mod labels;
mod layout;
mod mailbox;
mod menus;
mod notices;
mod overlay;
mod pane_textures;
mod panel;
mod placing;
mod projector;
mod recent;
mod render_thread;
mod screen;
mod screenshot;
mod session;
mod sprite_tab;
mod status_bar;
mod stored_strokes;
#[cfg(test)]
mod tests;
mod viewport;
mod watcher;
mod widgets;
mod window;
mod workspace;

pub use autosave::usual_folder as usual_autosave_folder;
pub use session::Start;

use crate::sprite::document::{Choice, Document};
use crate::{Gpu, Result};
use session::Session;
use sprite_tab::SpriteTab;
use workspace::Workspace;

/// Opens the planet, and returns when the window closes: with its figures, if it ran the benchmark.
pub fn view(start: Start, benchmark: bool) -> Result<Option<serde_json::Value>> {
    let size = start.options.size;
    let open = |gpu: &Gpu, wake: &_| {
        let example = Document::open(Default::default())?;
        let sprites = SpriteTab::new(gpu, example, start.autosave_folder.clone(), wake)?;
        let session = Session::new(Some(gpu).filter(|gpu| !gpu.is_software()), start, wake)?;
        let mut workspace = Workspace::new(Some(session), sprites);
        workspace.benchmark = benchmark.then(Default::default);
        Ok(workspace)
    };
    window::run(size, Box::new(open))
}

/// Opens the sprite editor alone, on a map, a garment and a body.
pub fn edit_sprites(files: [Choice; 3]) -> Result<()> {
    let document = Document::open(files)?;
    let open = |gpu: &Gpu, wake: &_| {
        Ok(Workspace::new(None, SpriteTab::new(gpu, document, usual_autosave_folder(), wake)?))
    };
    window::run([1280, 560], Box::new(open)).map(drop)
}
