//! The event loop. It sleeps unless something on screen is changing.

use super::screen::Screen;
use super::workspace::Workspace;
use crate::{Error, Gpu, Result};
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// Makes the window's contents, once there is a device.
pub type Fill<'a> = Box<dyn FnOnce(&Gpu) -> Result<Workspace> + 'a>;

/// Opens the window, and returns when it closes.
pub fn run(size: [u32; 2], fill: Fill) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|cause| {
        log::debug!("{cause}");
        Error::Window(
            "cannot open a window: there is no display. \
             Set DISPLAY or WAYLAND_DISPLAY, or draw to a file with `overhang render -o cliff.png`"
                .to_owned(),
        )
    })?;
    let mut app = App { size, fill: Some(fill), open: None, outcome: Ok(()) };
    event_loop
        .run_app(&mut app)
        .map_err(|cause| Error::Window(format!("the window failed: {cause}")))?;
    app.outcome
}

struct App<'a> {
    size: [u32; 2],
    fill: Option<Fill<'a>>,
    open: Option<(Screen, Workspace)>,
    outcome: Result<()>,
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop, fill: Fill) -> Result<()> {
        let screen = Screen::new(event_loop, self.size)?;
        let workspace = fill(&screen.gpu)?;
        self.open = Some((screen, workspace));
        Ok(())
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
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

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((screen, workspace)) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                workspace.request_quit();
                screen.window.request_redraw();
            }
            WindowEvent::RedrawRequested => {
                let outcome = screen.redraw(workspace).map(|delay| {
                    let due = Instant::now().checked_add(delay);
                    event_loop
                        .set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
                });
                self.exit_on_error(event_loop, outcome);
            }
            event => screen.handle(&event),
        }
        if self.open.as_ref().is_some_and(|(_, workspace)| workspace.quit) {
            event_loop.exit();
        }
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
