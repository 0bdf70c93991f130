//! How the scene is shown: all that is set in the viewer and is no edit.

use super::layout::PaneLayout;
use super::render_thread::ViewState;
use crate::render::WhenFull;
use crate::{RenderOptions, Scene};
use glam::DVec3;

pub struct Display {
    /// The options at rest, with the whole picture's size.
    pub options: RenderOptions,
    /// The picture's pixels to one of the window's, along a side.
    pub resolution: f32,
    pub layout: PaneLayout,
    pub adapt: bool,
    pub frozen: bool,
    pub measure: bool,
    pub keep_animating: bool,
}

impl Display {
    pub fn new(options: RenderOptions) -> Self {
        Self {
            options: RenderOptions { temporal: true, when_full: WhenFull::Coarsen, ..options },
            resolution: 1.0,
            layout: PaneLayout::default(),
            adapt: true,
            frozen: false,
            measure: false,
            keep_animating: false,
        }
    }

    pub fn view_state(&self, scene: &Scene, is_user_active: bool) -> ViewState {
        let ((scenes, live), across) = (self.layout.scenes(scene), self.layout.across());
        let size = self.options.size.map(|side| side.div_ceil(across));
        ViewState {
            scenes,
            live,
            options: RenderOptions { size, ..self.options },
            across,
            adapt: self.adapt,
            frozen: self.frozen,
            measure: self.measure,
            animate: self.keep_animating || is_user_active,
        }
    }
}

/// What the user is in the middle of.
#[derive(Default)]
pub struct Tools {
    /// The clicked point, to orbit, cut or export.
    pub marker: Option<DVec3>,
    /// A click puts a billboard down, not the marker.
    pub placing: bool,
    pub recording: bool,
    pub cliffs_seen: usize,
}
