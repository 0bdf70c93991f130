//! What the stage does between orders: draw a draft, have it sharpened, animate it, or rest.

use super::Director;
use crate::gpu::Timer;
use crate::viewer::stage::messages::{Frame, News, Wish};
use crate::viewer::stage::sharpener::Request;
use crate::{Planet, RenderOptions, Result, View};
use std::sync::Arc;
use std::time::{Duration, Instant};

const ANIMATION_INTERVAL: Duration = Duration::from_millis(50);
/// A draft must have held still for this long before it is sharpened.
const REST: Duration = Duration::from_millis(300);
/// Chunks that a software adapter generates in a frame: on the move, and at rest.
const SOFTWARE_BUDGETS: [u32; 2] = [8, 48];

impl Director {
    /// Does what is due, and returns how long until more is.
    pub(super) fn step(&mut self, started: Instant) -> Result<Duration> {
        let Some(wish) = self.wish.take() else { return Ok(Duration::MAX) };
        let outcome = self.step_toward(&wish, started);
        self.wish = Some(wish);
        outcome
    }

    fn step_toward(&mut self, wish: &Wish, started: Instant) -> Result<Duration> {
        let outcome = self.pilot.advance(&mut self.panes.planets);
        self.survive(outcome)?;
        let Some(frame) = &self.frame else { return self.draw(wish, started, false) };
        let (is_edited, has_moved) = (frame.subject != self.subject, frame.view != self.view());
        if has_moved {
            self.record(frame.view, started);
            self.change_subject();
        }
        self.was_moving = has_moved;
        let Some(frame) = self
            .frame
            .as_ref()
            .filter(|frame| frame.subject == self.subject && frame.stats.settled)
        else {
            let patience = self.draw(wish, started, has_moved)?;
            // Rebuilding the terrain is slow at any quality, and no reason to show it coarser.
            if has_moved && !is_edited && !wish.frozen {
                self.governor.observe(started.elapsed().as_secs_f64() * 1e3);
            }
            return Ok(patience);
        };
        if self.pilot.is_under_way() {
            Ok(Duration::from_millis(10))
        } else if frame.is_draft {
            Ok(self.sharpen(wish))
        } else if frame.stats.animated && wish.animate {
            self.animate(frame.view)
        } else {
            Ok(Duration::MAX)
        }
    }

    fn options(&self, wish: &Wish, has_moved: bool) -> (RenderOptions, bool) {
        let mut options =
            if wish.adapt { self.governor.reduce(wish.options, wish.across) } else { wish.options };
        options.sketch = self.gpu.is_software() && options != wish.options;
        let is_draft = options != wish.options && !wish.frozen;
        if self.gpu.is_software() {
            options.chunks_per_frame = SOFTWARE_BUDGETS[usize::from(!has_moved)];
        }
        (options, is_draft)
    }

    fn draw(&mut self, wish: &Wish, started: Instant, has_moved: bool) -> Result<Duration> {
        let ((options, is_draft), view) = (self.options(wish, has_moved), self.view());
        let outcome = self.panes.set_options(options);
        if let (false, Some(frame)) = (self.survive(outcome)?, &self.frame) {
            self.panes.set_options(frame.options)?;
        }
        let was_frozen = self.frame.as_ref().map(|frame| frame.frozen.unwrap_or(frame.view));
        for (renderer, planet) in self.panes.each() {
            renderer.freeze(wish.frozen);
            // The named views take seconds to find there, so their flags wait for the sharpener.
            renderer.search_for_flags(!is_draft);
            if wish.measure != renderer.timer.is_on() {
                renderer.timer =
                    if wish.measure { Timer::new(&planet.gpu) } else { Timer::default() };
            }
        }
        let camera_ms = started.elapsed().as_secs_f64() * 1e3;
        let is_cut = std::mem::take(&mut self.is_cut);
        let timed = View { time_s: self.clock_s(wish, is_draft), ..view };
        let stats = match self.panes.draw(&timed, is_cut) {
            Ok(stats) => stats,
            // A billboard's file is only read when it is drawn.
            Err(error) => {
                self.survive(Err(error))?;
                self.panes
                    .each()
                    .for_each(|(renderer, planet)| renderer.keep_last_good_billboards(planet));
                self.panes.draw(&timed, is_cut)?
            }
        };
        let live = &mut self.panes.renderers[wish.live];
        let mut passes_ms = live.timer.read_ms(&self.gpu)?.unwrap_or_default();
        passes_ms.insert("camera and edits", camera_ms);
        self.gpu.wait()?;
        let frame_ms = started.elapsed().as_secs_f64() * 1e3;
        log::debug!("{frame_ms:.0} ms, {} chunks generated: {passes_ms:.0?}", stats.generated);
        let frame = Frame {
            subject: self.subject,
            wish: self.wishes_heard,
            view,
            clearance_m: self.pilot.clearance_m,
            frozen: was_frozen.filter(|_| wish.frozen),
            blueprint: Arc::clone(&self.blueprint),
            options: live.options(),
            is_draft,
            raster: live.raster_in_use(),
            stats,
            frame_ms,
            passes_ms,
            counts: (wish.measure && stats.settled)
                .then(|| live.read_counts(true).map(Box::new))
                .transpose()?,
            memory_mib: self.gpu.allocated_mib(),
        };
        self.post.send(News::Frame(
            Box::new(frame.clone()),
            self.panes.pictures(self.for_another_device)?,
        ));
        (self.frame, self.may_draw) = (Some(frame), false);
        self.hover.iter_mut().for_each(|(_, known)| *known = false);
        Ok(Duration::MAX)
    }

    fn clock_s(&self, wish: &Wish, is_draft: bool) -> f64 {
        if wish.animate && !is_draft { self.opened_at.elapsed().as_secs_f64() } else { 0.0 }
    }

    fn sharpen(&mut self, wish: &Wish) -> Duration {
        self.sharpener.follow(self.subject, wish.animate);
        let left = REST.saturating_sub(self.changed_at.elapsed());
        if left > Duration::ZERO {
            return left;
        }
        if !self.pilot.is_held()
            && std::mem::replace(&mut self.sharpened, self.subject) != self.subject
        {
            let samples = self.gpu.usual_samples();
            let options = RenderOptions { samples, ..wish.options };
            self.sharpener.ask(Request {
                subject: self.subject,
                blueprints: self.panes.planets.iter().map(Planet::blueprint).collect(),
                view: self.view(),
                options,
                preview: self.gpu.is_software().then(|| self.governor.reduce(options, wish.across)),
            });
        }
        Duration::MAX
    }

    fn animate(&mut self, view: View) -> Result<Duration> {
        let interval = ANIMATION_INTERVAL * if self.gpu.is_software() { 5 } else { 1 };
        let left = interval.saturating_sub(self.changed_at.elapsed());
        if left.is_zero() {
            self.panes.animate(&View { time_s: self.opened_at.elapsed().as_secs_f64(), ..view })?;
            self.post.send(News::Animated(self.panes.pictures(self.for_another_device)?));
            (self.changed_at, self.may_draw) = (Instant::now(), false);
        }
        Ok(left)
    }
}
