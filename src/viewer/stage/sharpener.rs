//! Draws a resting view at full quality, as `render` would, while the stage stays free to move.

use super::messages::News;
use super::panes::Panes;
use crate::terrain::Blueprint;
use crate::viewer::post::{Post, Worker};
use crate::viewer::studio::Studio;
use crate::{RenderOptions, Result, View};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Only a slow adapter comes here, and it shares its cores with everything else.
const ANIMATION_INTERVAL: Duration = Duration::from_millis(250);

pub struct Request {
    pub subject: u64,
    pub blueprints: Vec<Blueprint>,
    pub view: View,
    pub options: RenderOptions,
    /// Something better than the draft, to show long before that.
    pub preview: Option<RenderOptions>,
}

#[derive(Default)]
struct Wanted {
    subject: AtomicU64,
    animation: AtomicBool,
}

pub struct Sharpener {
    wanted: Arc<Wanted>,
    worker: Worker<Request>,
}

impl Sharpener {
    pub fn start(studio: Arc<Studio>, post: Post<News>, for_another_device: bool) -> Self {
        let wanted = Arc::<Wanted>::default();
        let mut easel = Easel {
            wanted: Arc::clone(&wanted),
            studio,
            post,
            for_another_device,
            panes: Panes::default(),
        };
        Self { wanted, worker: Worker::start(move |requests| easel.serve(&requests)) }
    }

    /// Work on any other subject is given up.
    pub fn follow(&self, subject: u64, animate: bool) {
        self.wanted.subject.store(subject, Relaxed);
        self.wanted.animation.store(animate, Relaxed);
    }

    pub fn ask(&self, request: Request) {
        self.worker.send(request);
    }
}

impl Drop for Sharpener {
    fn drop(&mut self) {
        self.follow(0, false);
    }
}

struct Easel {
    wanted: Arc<Wanted>,
    studio: Arc<Studio>,
    post: Post<News>,
    for_another_device: bool,
    panes: Panes,
}

impl Easel {
    fn serve(&mut self, requests: &Receiver<Request>) {
        let mut animated: Option<(Request, Instant)> = None;
        loop {
            animated = animated.filter(|(request, _)| self.is_wanted(request));
            let patience = if animated.is_some() { ANIMATION_INTERVAL } else { Duration::MAX };
            let outcome = match (requests.recv_timeout(patience), &animated) {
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
                self.post.send(News::Fault(Some(format!("the picture stays a draft: {error}"))));
                (self.panes, animated) = (Panes::default(), None);
            }
        }
    }

    fn is_wanted(&self, request: &Request) -> bool {
        self.wanted.subject.load(Relaxed) == request.subject
    }

    /// Returns whether the picture was delivered, and has billboards that move.
    fn draw(&mut self, request: &Request) -> Result<bool> {
        let wanted = Arc::clone(&self.wanted);
        let is_wanted = || wanted.subject.load(Relaxed) == request.subject;
        if !is_wanted() {
            return Ok(false);
        }
        let mut old = std::mem::take(&mut self.panes.planets).into_iter();
        for blueprint in &request.blueprints {
            let mut kept = old.next();
            let fits = kept.as_mut().map_or(Ok(false), |planet| planet.catch_up(blueprint))?;
            self.panes
                .planets
                .push(kept.filter(|_| fits).map_or_else(|| self.studio.planet(blueprint), Ok)?);
        }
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
        self.post.send(News::Sharp(
            request.subject,
            is_final,
            self.panes.pictures(self.for_another_device)?,
        ));
        Ok(())
    }
}
