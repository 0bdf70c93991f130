//! What the terrain tab is made of.

use crate::camera::Viewpoint;
use crate::scene::Camera;

use crate::viewer::cross_section::CrossSection;
use crate::viewer::dialogs::Dialogs;
use crate::viewer::display::{Display, Tools};
use crate::viewer::document::Document;
use crate::viewer::editing::Editor;
use crate::viewer::exporting::ExportWindow;
use crate::viewer::jobs::{Job, Jobs};
use crate::viewer::mailbox::Wake;
use crate::viewer::notices::Notices;
use crate::viewer::recent::RecentFiles;
use crate::viewer::render_thread::{RenderClient, RenderSetup};
use crate::viewer::viewport::Viewport;
use crate::viewer::watcher::Watcher;
use crate::{Gpu, RenderOptions, Result, Scene};
use std::path::PathBuf;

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
    pub autosave_folder: Option<PathBuf>,
    pub native_dialogs: bool,
}

pub struct Session {
    pub document: Document,
    pub display: Display,
    pub tools: Tools,
    pub editor: Editor,
    pub viewport: Viewport,
    pub cross_section: CrossSection,
    pub export: ExportWindow,
    pub dialogs: Dialogs,
    pub notices: Notices,
    pub recent: RecentFiles,
    pub renderer: RenderClient,
    pub jobs: Jobs,
    pub(super) watcher: Watcher,
    pub(super) wake: Wake,
    /// How often the render thread has begun again since the last finished picture.
    pub(super) recoveries: u32,
    /// The last number in the name of a screenshot or a flight.
    pub(super) files_numbered: u32,
    /// An RSI and its state, on their way to the sprite tab.
    pub map_to_edit: Option<(PathBuf, String)>,
}

impl Session {
    /// With no `gpu`, it draws on devices of its own.
    pub fn new(gpu: Option<&Gpu>, start: Start, wake: &Wake) -> Result<Self> {
        let recent = RecentFiles::new(start.autosave_folder.as_deref());
        let (mut document, _) = Document::open(&start.source, start.autosave_folder)?;
        document.begin_with(start.scene)?;
        recent.add(document.file());
        let setup = RenderSetup::new(gpu, document.scene.clone(), start.viewpoint, start.fov_deg)?;
        Ok(Self {
            document,
            display: Display::new(start.options),
            tools: Tools::default(),
            editor: Editor::default(),
            viewport: Viewport::default(),
            cross_section: CrossSection::default(),
            export: ExportWindow::default(),
            dialogs: Dialogs { native: start.native_dialogs, ..Dialogs::default() },
            notices: Notices::default(),
            recent,
            jobs: Jobs::new(&setup.background, wake),
            renderer: RenderClient::start(setup, wake),
            watcher: Watcher::start(wake)?,
            wake: wake.clone(),
            recoveries: 0,
            files_numbered: 0,
            map_to_edit: None,
        })
    }

    pub fn title(&self) -> String {
        let unsaved = if self.document.is_saved() { "" } else { "*" };
        let altitude_m = self
            .renderer
            .frame()
            .map_or(0.0, |frame| frame.view.eye.length() - frame.planet.scene().radius_m());
        let refining = if self.renderer.is_finished() { "" } else { ", refining" };
        let technique = self.document.scene.settings.displacement.technique;
        let (name, layer) = (self.document.name(), self.display.options.layer);
        format!("Overhang: {name}{unsaved}, {technique}, {layer}, {altitude_m:.0} m{refining}")
    }

    /// What a saved scene needs to show what is on screen.
    pub fn camera(&self) -> Camera {
        let pose =
            self.renderer.frame().map(|frame| frame.view.pose(frame.planet.scene().radius_m()));
        let mut camera = Camera { layer: self.display.options.layer, ..Camera::default() };
        camera.pose.0 = pose.unwrap_or_default();
        camera
    }

    /// Jumps to a scene's camera, once the render thread has that scene.
    pub(super) fn cut_to(&mut self, camera: Camera) {
        self.display.options.layer = camera.layer;
        self.renderer.flags.cut = Some(Viewpoint::of_camera(&camera));
    }

    /// Starts a job on the planet as it is on screen.
    pub(super) fn start_job(&mut self, job: Job) {
        if let Some(frame) = self.renderer.frame() {
            self.jobs.start(job, frame.planet.clone());
        }
    }
}
