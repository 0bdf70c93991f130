//! The render thread's state. `commands` changes it, and `pacing` draws it.

use super::camera_controller::CameraController;
use super::clock::Clock;
use super::dynamic_resolution::DynamicResolution;
use super::loader::Loader;
use super::messages::{Frame, Notification, Pointer, RenderEvent, ViewState};
use super::panes::Panes;
use super::recorder::Recorder;
use super::refiner::Refiner;
use crate::camera::{Viewpoint, at_time_of_day};
use crate::progress::Watch;
use crate::sync::JobQueue;
use crate::viewer::background_device::BackgroundDevice;
use crate::viewer::mailbox::Mailbox;
use crate::{Gpu, Planet, Result, Scene, View};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// What the render thread begins with.
#[derive(Clone)]
pub struct RenderSetup {
    pub gpu: Gpu,
    /// Whether that is another device than the window's.
    pub has_own_device: bool,
    pub scene: Scene,
    pub viewpoint: Viewpoint,
    pub fov_deg: Option<f64>,
    pub background: Arc<BackgroundDevice>,
}

impl RenderSetup {
    /// On the window's device, or with none on another.
    pub fn new(
        gpu: Option<&Gpu>,
        scene: Scene,
        viewpoint: Viewpoint,
        fov_deg: Option<f64>,
    ) -> Result<Self> {
        let has_own_device = gpu.is_none();
        let gpu = gpu.cloned().map_or_else(Gpu::new, Ok)?;
        let background = Arc::new(BackgroundDevice::new(has_own_device && gpu.is_software()));
        Ok(Self { gpu, has_own_device, scene, viewpoint, fov_deg, background })
    }
}

pub(super) struct RenderLoop {
    pub gpu: Gpu,
    pub for_another_device: bool,
    pub events: Mailbox<RenderEvent>,
    pub panes: Panes,
    pub camera: CameraController,
    pub resolution: DynamicResolution,
    pub refiner: Refiner,
    pub recorder: Option<Recorder>,
    /// The last view state; and the same with the last scenes that could be drawn.
    pub asked: Option<ViewState>,
    pub state: Option<ViewState>,
    pub states_received: u64,
    /// The same, without those that wait for the loader.
    pub states_shown: u64,
    pub loader: Loader,
    /// The planet of the pane that is being edited.
    pub planet: Planet,
    /// Files that have changed, and have not yet been read without fault.
    pub stale: Vec<PathBuf>,
    pub frame: Option<Frame>,
    /// Changes with anything that the picture shows.
    pub revision: u64,
    pub changed_at: Instant,
    /// The last revision that the refiner was asked for.
    pub refined: u64,
    pub may_draw: bool,
    pub is_cut: bool,
    pub was_moving: bool,
    /// The pointer, and whether the window knows what is under it.
    pub hover: Option<(Pointer, bool)>,
    pub clock: Clock,
    pub compiler: JobQueue,
}

impl RenderLoop {
    pub fn open(setup: RenderSetup, events: Mailbox<RenderEvent>, watch: Watch) -> Result<Self> {
        let planet = Planet::new(&setup.gpu, &setup.scene)?;
        let view = planet.view_from(setup.viewpoint)?;
        let view = View { fov_deg: setup.fov_deg.unwrap_or(view.fov_deg), ..view };
        view.check()?;
        Ok(Self {
            for_another_device: setup.has_own_device,
            refiner: Refiner::start(setup.background, events.clone(), setup.has_own_device),
            events,
            panes: Panes { planets: vec![planet.clone()], renderers: Vec::new() },
            camera: CameraController::new(view, &planet),
            resolution: DynamicResolution::new(setup.gpu.is_software()),
            gpu: setup.gpu,
            planet,
            recorder: None,
            asked: None,
            state: None,
            states_received: 0,
            states_shown: 0,
            loader: Loader::new(watch),
            stale: Vec::new(),
            frame: None,
            revision: 1,
            changed_at: Instant::now(),
            refined: 0,
            may_draw: true,
            is_cut: true,
            was_moving: false,
            hover: None,
            clock: Clock::default(),
            compiler: JobQueue::default(),
        })
    }

    /// Anything but a failure of the GPU is shown, and the loop goes on. Returns whether all is well.
    pub fn report_fault(&self, outcome: Result<()>) -> Result<bool> {
        self.gpu.check()?;
        match outcome {
            Ok(()) => Ok(true),
            Err(error) if self.frame.is_none() => Err(error),
            Err(error) => {
                self.events.send(RenderEvent::Fault(Some(error.to_string())));
                Ok(false)
            }
        }
    }

    pub fn notify(&self, notification: Notification) {
        self.events.send(RenderEvent::Notification(notification));
    }

    pub fn next_revision(&mut self) {
        (self.revision, self.changed_at) = (self.revision + 1, Instant::now());
        self.refiner.follow(self.revision, false);
    }

    pub fn view(&self) -> View {
        at_time_of_day(self.panes.planets[0].scene(), self.camera.view)
    }

    pub fn end_recording(&mut self) {
        if let Some(recorder) = self.recorder.take() {
            self.notify(Notification::Recorded(recorder.finish(self.view())));
        }
    }
}
