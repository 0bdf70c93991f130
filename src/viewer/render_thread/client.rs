//! The window's end of the render thread: what it was last told, and what has come back.

use super::messages::{
    Frame, Gesture, Notification, PickedPoint, Picture, RenderCommand, RenderEvent, UpdateFlags,
    ViewState,
};
use super::render_loop::{RenderLoop, RenderSetup};
use crate::gpu::DeviceError;
use crate::progress::Watch;
use crate::sync::Worker;
use crate::viewer::mailbox::{Mailbox, Wake};
use crate::{Error, View};
use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// A fast adapter's frame is waited for, so that it answers this very input.
const FRAME_TIMEOUT: Duration = Duration::from_millis(10);
const PLOTTED_FRAMES: usize = 240;

pub struct RenderClient {
    pub setup: RenderSetup,
    events: Receiver<RenderEvent>,
    thread: Worker<RenderCommand>,
    sent: SentState,
    /// These go with the next view state.
    pub flags: UpdateFlags,
    notifications: Vec<Notification>,
    pub output: RenderOutput,
    watch: Watch,
}

#[derive(Default)]
struct SentState {
    last: Option<ViewState>,
    count: u64,
    /// The number of the last one that changes the picture.
    awaited: u64,
    /// Since when no frame of a newer state has come, while one is awaited.
    waiting_since: Option<Instant>,
    /// The thread draws no more until its last frame is acknowledged.
    owes_acknowledgement: bool,
}

#[derive(Default)]
pub struct RenderOutput {
    pub frame: Option<Frame>,
    is_refined: bool,
    /// The pictures that the window has not yet taken.
    pub pictures: Vec<Picture>,
    pub frames_ms: VecDeque<f64>,
    pub frame_count: u64,
    pub hovered: Option<PickedPoint>,
    /// Why the scene on screen is not the one in the panel.
    pub fault: Option<String>,
    /// Why the thread has stopped.
    pub failure: Option<Error>,
}

impl RenderClient {
    /// The thread draws nothing before the first view state.
    pub fn start(setup: RenderSetup, wake: &Wake) -> Self {
        let ((mailbox, events), own_setup) = (Mailbox::new(wake), setup.clone());
        let watch = Watch::default();
        let own_watch = watch.clone();
        let thread = Worker::start(move |commands| {
            own_watch.clone().follow_this_thread();
            let outcome = RenderLoop::open(own_setup, mailbox.clone(), own_watch)
                .and_then(|render_loop| render_loop.serve(&commands));
            outcome.unwrap_or_else(|error| mailbox.send(RenderEvent::Failed(error)));
        });
        let (sent, flags, notifications, output) = Default::default();
        Self { setup, events, thread, sent, flags, notifications, output, watch }
    }

    pub fn send(&self, command: RenderCommand) {
        self.thread.send(command);
    }

    pub fn steer(&self, gesture: Gesture) {
        self.send(RenderCommand::Gesture(gesture));
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.output.frame.as_ref()
    }

    pub fn view(&self) -> Option<View> {
        self.frame().map(|frame| frame.view)
    }

    /// Whether the picture shows the last view state, at full quality.
    pub fn is_finished(&self) -> bool {
        self.frame().is_some_and(|frame| {
            frame.state >= self.sent.awaited
                && frame.stats.settled
                && (self.output.is_refined || !frame.is_draft)
        })
    }

    /// While an edit has yet to show: for how long, and the stage that loading it is at, with the share of that which is done.
    pub fn wait(&self) -> Option<(Duration, Option<(String, f32)>)> {
        self.sent.waiting_since.map(|since| (since.elapsed(), self.watch.stage()))
    }

    pub fn device_error(&self) -> Option<DeviceError> {
        self.setup.gpu.device_error().or_else(|| self.setup.background.device_error())
    }

    /// Takes in all that the thread has sent.
    pub fn poll(&mut self) -> Vec<Notification> {
        while self.receive(Duration::ZERO) {}
        std::mem::take(&mut self.notifications)
    }

    /// Sends the view state if it is new, and lets the thread draw its next frame.
    pub fn update(&mut self, state: ViewState) {
        let (flags, sent) = (std::mem::take(&mut self.flags), &mut self.sent);
        let has_flags = flags != UpdateFlags::default();
        if has_flags || sent.last.as_ref() != Some(&state) {
            sent.count += 1;
            if has_flags || sent.last.as_ref().is_none_or(|old| old.shows_other_than(&state)) {
                sent.awaited = sent.count;
                sent.waiting_since.get_or_insert_with(Instant::now);
            }
            sent.last = Some(state.clone());
            self.send(RenderCommand::ViewState(Box::new(state), flags));
        }
        if std::mem::take(&mut self.sent.owes_acknowledgement) {
            self.send(RenderCommand::Acknowledge);
            let deadline = Instant::now() + FRAME_TIMEOUT;
            let is_fast = self
                .frame()
                .is_some_and(|frame| frame.frame_ms < 2e3 * FRAME_TIMEOUT.as_secs_f64());
            while is_fast
                && !self.sent.owes_acknowledgement
                && self.receive(deadline.saturating_duration_since(Instant::now()))
            {}
        }
    }

    /// Returns whether there was an event.
    fn receive(&mut self, timeout: Duration) -> bool {
        let (has_ended, output) = (self.thread.has_ended(), &mut self.output);
        let Ok(event) = self.events.recv_timeout(timeout) else {
            if has_ended {
                output
                    .failure
                    .get_or_insert(Error::Window("drawing stopped unexpectedly".to_owned()));
            }
            return false;
        };
        self.sent.owes_acknowledgement |=
            matches!(event, RenderEvent::Frame(..) | RenderEvent::Animated(_));
        match event {
            RenderEvent::Frame(frame, pictures) => {
                if frame.state >= self.sent.awaited {
                    self.sent.waiting_since = None;
                    self.watch.clear_stage();
                } else if output.frame.as_ref().is_none_or(|last| last.state < frame.state) {
                    self.sent.waiting_since = Some(Instant::now());
                }
                output.frames_ms.push_back(frame.frame_ms);
                output.frames_ms.drain(..output.frames_ms.len().saturating_sub(PLOTTED_FRAMES));
                output.frame_count += 1;
                (output.frame, output.pictures, output.is_refined) =
                    (Some(*frame), pictures, false);
            }
            RenderEvent::Refined(revision, is_final, pictures) => {
                if output.frame.as_ref().is_some_and(|frame| frame.revision == revision) {
                    (output.pictures, output.is_refined) = (pictures, is_final);
                }
            }
            RenderEvent::Animated(pictures) => output.pictures = pictures,
            RenderEvent::Hovered(point) => output.hovered = point,
            RenderEvent::Fault(fault) => output.fault = fault,
            RenderEvent::Failed(error) => output.failure = Some(error),
            RenderEvent::Notification(notification) => self.notifications.push(notification),
        }
        true
    }
}

impl Drop for RenderClient {
    /// Or the window would stay until a model had run.
    fn drop(&mut self) {
        self.watch.cancel();
    }
}
