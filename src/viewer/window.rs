//! The event loop. It sleeps unless something on screen is changing.

use super::mailbox::Wake;
use super::screen::Screen;
use super::workspace::Workspace;
use crate::{Error, Gpu, Result};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// A software adapter paints the window with the cores that the planet needs, so it rests between.
const SOFTWARE_REST: Duration = Duration::from_millis(45);

/// Makes the window's contents, once there is a device.
pub type Fill<'a> = Box<dyn FnOnce(&Gpu, &Wake) -> Result<Workspace> + 'a>;

/// Opens the window, and returns when it closes.
pub fn run(size: [u32; 2], fill: Fill) -> Result<Option<serde_json::Value>> {
    let event_loop = EventLoop::new().map_err(|cause| {
        log::debug!("{cause}");
        Error::Window(
            "cannot open a window: there is no display. \
             Set DISPLAY or WAYLAND_DISPLAY, or draw to a file with `overhang render -o cliff.png`"
                .to_owned(),
        )
    })?;
    let proxy = event_loop.create_proxy();
    let wake = Arc::new(move || proxy.send_event(()).unwrap_or_default());
    let mut app = App {
        size,
        wake,
        fill: Some(fill),
        open: None,
        next_allowed: Instant::now(),
        outcome: Ok(None),
    };
    event_loop
        .run_app(&mut app)
        .map_err(|cause| Error::Window(format!("the window failed: {cause}")))?;
    app.outcome
}

struct App<'a> {
    size: [u32; 2],
    fill: Option<Fill<'a>>,
    open: Option<(Screen, Workspace)>,
    wake: Wake,
    next_allowed: Instant,
    outcome: Result<Option<serde_json::Value>>,
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop, fill: Fill) -> Result<()> {
        let screen = Screen::new(event_loop, self.size)?;
        let workspace = fill(&screen.gpu, &self.wake)?;
        self.open = Some((screen, workspace));
        Ok(())
    }

    /// Returns how long until the next frame is due.
    fn redraw(&mut self) -> Result<Duration> {
        let Some((screen, workspace)) = &mut self.open else { return Ok(Duration::MAX) };
        // egui's painter panics if the device is lost under it.
        let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| screen.redraw(workspace)));
        if screen.gpu.is_software() {
            self.next_allowed = Instant::now() + SOFTWARE_REST;
        }
        let Some(device_error) = screen.gpu.device_error() else {
            return outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        };
        if let Some((screen, mut workspace)) = self.open.take() {
            let screen = screen.renewed()?;
            workspace.recover(&screen.gpu, device_error)?;
            self.open = Some((screen, workspace));
        }
        Ok(Duration::ZERO)
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(fill) = self.fill.take() {
            let outcome = self.open(event_loop, fill);
            self.exit_on_error(event_loop, outcome);
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let (Some((screen, _)), StartCause::ResumeTimeReached { .. }) = (&self.open, cause) {
            event_loop.set_control_flow(ControlFlow::Wait);
            screen.window.request_redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some((screen, _)) = &self.open {
            screen.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((screen, workspace)) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                workspace.request_quit();
                screen.window.request_redraw();
            }
            WindowEvent::RedrawRequested if Instant::now() < self.next_allowed => {
                event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_allowed));
            }
            WindowEvent::RedrawRequested => {
                let outcome = self.redraw().map(|delay| {
                    let due = Instant::now().checked_add(delay);
                    event_loop
                        .set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
                });
                self.exit_on_error(event_loop, outcome);
            }
            event => screen.handle(&event),
        }
        if let Some(ending) = self.open.as_mut().and_then(|(_, workspace)| workspace.ending.take())
        {
            self.outcome = ending;
            event_loop.exit();
        }
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        // macOS's own Quit comes straight here, even in the middle of an edit.
        self.open.iter_mut().for_each(|(_, workspace)| workspace.request_quit());
        // An export may take a while to finish.
        self.open.take().inspect(|(screen, _)| screen.window.set_visible(false));
    }
}
