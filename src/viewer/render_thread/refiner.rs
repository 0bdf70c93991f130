//! Draws a resting view at full quality, as `render` would, while the render thread stays free to move.

use super::messages::RenderEvent;
use super::panes::Panes;
use crate::sync::Worker;
use crate::viewer::background_device::BackgroundDevice;
use crate::viewer::mailbox::Mailbox;
use crate::{Planet, RenderOptions, Result, View};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Only a slow adapter comes here, and it shares its cores with everything else.
const ANIMATION_INTERVAL: Duration = Duration::from_millis(250);

pub struct Request {
    pub revision: u64,
    pub planets: Vec<Planet>,
    pub view: View,
    pub options: RenderOptions,
    /// Something better than the draft, to show long before that.
    pub preview: Option<RenderOptions>,
}

#[derive(Default)]
struct Wanted {
    revision: AtomicU64,
    animation: AtomicBool,
}

pub struct Refiner {
    wanted: Arc<Wanted>,
    worker: Worker<Request>,
}

impl Refiner {
    pub fn start(
        background: Arc<BackgroundDevice>,
        events: Mailbox<RenderEvent>,
        for_another_device: bool,
    ) -> Self {
        let wanted = Arc::<Wanted>::default();
        let mut refiner = RefinerLoop {
            wanted: Arc::clone(&wanted),
            background,
            events,
            for_another_device,
            panes: Panes::default(),
        };
        Self { wanted, worker: Worker::start(move |requests| refiner.serve(&requests)) }
    }

    /// Work on any other revision is given up.
    pub fn follow(&self, revision: u64, animate: bool) {
        self.wanted.revision.store(revision, Relaxed);
        self.wanted.animation.store(animate, Relaxed);
    }

    pub fn ask(&self, request: Request) {
        self.worker.send(request);
    }
}

impl Drop for Refiner {
    fn drop(&mut self) {
        self.follow(0, false);
    }
}

struct RefinerLoop {
    wanted: Arc<Wanted>,
    background: Arc<BackgroundDevice>,
    events: Mailbox<RenderEvent>,
    for_another_device: bool,
    panes: Panes,
}

impl RefinerLoop {
    fn serve(&mut self, requests: &Receiver<Request>) {
        let mut animated: Option<(Request, Instant)> = None;
        loop {
            animated = animated.filter(|(request, _)| self.is_wanted(request));
            let timeout = if animated.is_some() { ANIMATION_INTERVAL } else { Duration::MAX };
            let outcome = match (requests.recv_timeout(timeout), &animated) {
                (Ok(request), _) => self
                    .draw(&request)
                    .map(|moves| animated = moves.then(|| (request, Instant::now()))),
                (Err(RecvTimeoutError::Timeout), Some((request, since)))
                    if self.wanted.animation.load(Relaxed) =>
                {
                    let view = View { time_s: since.elapsed().as_secs_f64(), ..request.view };
                    self.panes.animate(&view).and_then(|()| self.deliver(request, true))
                }
                (Err(RecvTimeoutError::Timeout), _) => Ok(()),
                (Err(RecvTimeoutError::Disconnected), _) => return,
            };
            if let Err(error) = outcome {
                self.events
                    .send(RenderEvent::Fault(Some(format!("the picture stays a draft: {error}"))));
                (self.panes, animated) = (Panes::default(), None);
            }
        }
    }

    fn is_wanted(&self, request: &Request) -> bool {
        self.wanted.revision.load(Relaxed) == request.revision
    }

    /// Returns whether the picture was delivered, and has billboards that move.
    fn draw(&mut self, request: &Request) -> Result<bool> {
        let wanted = Arc::clone(&self.wanted);
        let is_wanted = || wanted.revision.load(Relaxed) == request.revision;
        if !is_wanted() {
            return Ok(false);
        }
        let mirrors = request.planets.iter().map(|planet| self.background.mirror(planet));
        self.panes.planets = mirrors.collect::<Result<_>>()?;
        // First, so that the cache has its full size from the start.
        if self.panes.renderers.len() != self.panes.planets.len() {
            self.panes.set_options(request.options)?;
        }
        let mut is_animated = false;
        for options in request.preview.into_iter().chain([request.options]) {
            self.panes.set_options(options)?;
            for (renderer, planet) in self.panes.each() {
                renderer.search_for_flags(options == request.options);
                while is_wanted() && !renderer.gather_for_still(planet, &request.view)? {}
            }
            if !is_wanted() {
                return Ok(false);
            }
            is_animated = self.panes.draw(&request.view, true)?.animated;
            self.deliver(request, options == request.options)?;
        }
        Ok(is_animated)
    }

    fn deliver(&self, request: &Request, is_final: bool) -> Result<()> {
        self.events.send(RenderEvent::Refined(
            request.revision,
            is_final,
            self.panes.pictures(self.for_another_device)?,
        ));
        Ok(())
    }
}
