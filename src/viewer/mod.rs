//! The interactive viewer: a window, a camera, the panel and the sprite editor.
//!
//! The window's thread runs the panel, and edits a [`document`]. The [`stage`] draws on a thread of
//! its own, and [`errands`] do slow work on others. A [`session`] joins them.

mod actions;
mod benchmark;
mod cross_section;
mod dialogs;
mod document;
mod errands;
mod files;
mod gallery;
mod layout;
mod overlay;
mod panel;
mod placing;
mod post;
mod recovery;
mod revival;
mod screen;
mod screenshot;
mod session;
mod sprite_tab;
mod stage;
mod status_bar;
mod studio;
#[cfg(test)]
mod tests;
mod viewport;
mod window;
mod workspace;

pub use recovery::usual_folder as usual_recovery_folder;

use crate::camera::Viewpoint;
use crate::sprite::document::{Choice, Document};
use crate::{Gpu, RenderOptions, Result, Scene};
use session::Session;
use sprite_tab::SpriteTab;
use std::path::PathBuf;
use workspace::Workspace;

/// What the viewer opens with.
pub struct Start {
    /// The scene's file or preset, and the scene as the command line has changed it.
    pub source: PathBuf,
    pub scene: Scene,
    /// The size is the window's.
    pub options: RenderOptions,
    pub viewpoint: Viewpoint,
    pub fov_deg: Option<f64>,
    /// Where unsaved edits are kept.
    pub recovery_folder: Option<PathBuf>,
    pub native_dialogs: bool,
}

/// Opens the planet, and returns when the window closes: with its figures, if it ran the benchmark.
pub fn view(start: Start, benchmark: bool) -> Result<Option<serde_json::Value>> {
    let size = start.options.size;
    let open = |gpu: &Gpu, wake: &_| {
        let sprites = SpriteTab::with_example(gpu, start.recovery_folder.clone())?;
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
    let open = |gpu: &Gpu, _: &_| {
        Ok(Workspace::new(None, SpriteTab::new(gpu, document, usual_recovery_folder())?))
    };
    window::run([1280, 560], Box::new(open)).map(drop)
}
