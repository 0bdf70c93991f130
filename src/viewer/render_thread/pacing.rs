//! What the render thread does between commands: draw a draft, have it refined, animate it, or rest.

use super::messages::{Frame, RenderEvent, ViewState};
use super::refiner::Request;
use super::render_loop::RenderLoop;
use crate::gpu::Timer;
use crate::{RenderOptions, Result, View};

use std::time::{Duration, Instant};

const ANIMATION_INTERVAL: Duration = Duration::from_millis(250);
/// A draft must have held still for this long before it is refined.
const REST: Duration = Duration::from_millis(300);
/// Chunks that a software adapter generates in a frame: on the move, and at rest.
const SOFTWARE_BUDGETS: [u32; 2] = [8, 48];

impl RenderLoop {
    /// Does what is due, and returns how long until more is.
    pub(super) fn step(&mut self, started: Instant) -> Result<Duration> {
        let Some(state) = self.state.take() else { return Ok(Duration::MAX) };
        let outcome = self.step_toward(&state, started);
        self.state = Some(state);
        outcome
    }

    fn step_toward(&mut self, state: &ViewState, started: Instant) -> Result<Duration> {
        let outcome = self.camera.advance();
        self.report_fault(outcome)?;
        let Some(frame) = &self.frame else { return self.draw(state, started, false) };
        let (is_edited, has_moved) = (frame.revision != self.revision, frame.view != self.view());
        if has_moved {
            let (before, view) = (frame.view, self.view());
            if let Some(recorder) = &mut self.recorder {
                if !self.was_moving {
                    recorder.add_rest(before, started);
                }
                if !recorder.add(view) {
                    self.end_recording();
                }
            }
            self.next_revision();
        }
        self.was_moving = has_moved;
        let Some(frame) = self
            .frame
            .as_ref()
            .filter(|frame| frame.revision == self.revision && frame.stats.settled)
        else {
            let timeout = self.draw(state, started, has_moved)?;
            // Rebuilding the terrain is slow at any quality, and no reason to show it coarser.
            if has_moved && !is_edited && !state.frozen {
                self.resolution.observe(started.elapsed().as_secs_f64() * 1e3);
            }
            return Ok(timeout);
        };
        if self.camera.is_under_way() {
            Ok(Duration::from_millis(10))
        } else if frame.is_draft {
            Ok(self.refine(state))
        } else if frame.stats.animated && state.animate {
            // A software adapter has time for the billboards alone.
            if self.gpu.is_software() {
                self.animate(frame.view)
            } else {
                self.draw(state, started, false)
            }
        } else {
            Ok(Duration::MAX)
        }
    }

    fn options(&self, state: &ViewState, has_moved: bool) -> (RenderOptions, bool) {
        let mut options = if state.adapt {
            self.resolution.reduce(state.options, state.across)
        } else {
            state.options
        };
        // Even a picture that is too small and plain to reduce takes seconds with its plants.
        let is_slow = options != state.options || state.adapt && self.resolution.is_lowered();
        options.sketch = self.gpu.is_software() && is_slow;
        let is_draft = options != state.options && !state.frozen;
        if self.gpu.is_software() {
            options.chunks_per_frame = SOFTWARE_BUDGETS[usize::from(!has_moved)];
        }
        (options, is_draft)
    }

    fn draw(&mut self, state: &ViewState, started: Instant, has_moved: bool) -> Result<Duration> {
        let ((options, is_draft), view) = (self.options(state, has_moved), self.view());
        let outcome = self.panes.set_options(options);
        if let (false, Some(frame)) = (self.report_fault(outcome)?, &self.frame) {
            self.panes.set_options(frame.options)?;
        }
        let was_frozen = self.frame.as_ref().map(|frame| frame.frozen.unwrap_or(frame.view));
        for (renderer, planet) in self.panes.each() {
            renderer.freeze(state.frozen);
            // The named views take seconds to find there, so their flags wait for the refiner.
            renderer.search_for_flags(!is_draft);
            if state.measure != renderer.timer.is_on() {
                renderer.timer =
                    if state.measure { Timer::new(planet.gpu()) } else { Timer::default() };
            }
        }
        let camera_ms = started.elapsed().as_secs_f64() * 1e3;
        let is_cut = std::mem::take(&mut self.is_cut);
        let timed = View { time_s: self.clock_s(state), ..view };
        let stats = match self.panes.draw(&timed, is_cut) {
            Ok(stats) => stats,
            // A billboard's file is only read when it is drawn.
            Err(error) => {
                self.report_fault(Err(error))?;
                self.panes
                    .each()
                    .for_each(|(renderer, planet)| renderer.keep_last_good_billboards(planet));
                self.panes.draw(&timed, is_cut)?
            }
        };
        let live = &mut self.panes.renderers[state.live];
        let mut passes_ms = live.timer.read_ms(&self.gpu)?.unwrap_or_default();
        passes_ms.insert("camera and edits", camera_ms);
        self.gpu.wait()?;
        let frame_ms = started.elapsed().as_secs_f64() * 1e3;
        log::debug!("{frame_ms:.0} ms, {} chunks generated: {passes_ms:.0?}", stats.generated);
        let frame = Frame {
            revision: self.revision,
            state: self.states_shown,
            view,
            time_s: timed.time_s,
            clearance_m: self.camera.clearance_m,
            frozen: was_frozen.filter(|_| state.frozen),
            planet: self.planet.clone(),
            techniques: Vec::from_iter(
                state.scenes.iter().map(|scene| scene.settings.displacement.technique),
            ),
            options: live.options(),
            is_draft,
            raster: live.raster_in_use(),
            stats,
            frame_ms,
            passes_ms,
            counts: (state.measure && stats.settled)
                .then(|| live.read_counts(true).map(Box::new))
                .transpose()?,
            memory_mib: self.gpu.allocated_mib(),
        };
        self.events.send(RenderEvent::Frame(
            Box::new(frame.clone()),
            self.panes.pictures(self.for_another_device)?,
        ));
        (self.frame, self.may_draw) = (Some(frame), false);
        self.hover.iter_mut().for_each(|(_, known)| *known = false);
        Ok(Duration::MAX)
    }

    /// A software adapter shows the first moment, as `render` does.
    fn clock_s(&mut self, state: &ViewState) -> f64 {
        if self.gpu.is_software() { 0.0 } else { self.clock.read_s(state.animate) }
    }

    fn refine(&mut self, state: &ViewState) -> Duration {
        self.refiner.follow(self.revision, state.animate);
        let left = REST.saturating_sub(self.changed_at.elapsed());
        if left > Duration::ZERO {
            return left;
        }
        if !self.camera.is_held()
            && std::mem::replace(&mut self.refined, self.revision) != self.revision
        {
            let samples = self.gpu.usual_samples();
            let options = RenderOptions { samples, ..state.options };
            self.refiner.ask(Request {
                revision: self.revision,
                planets: self.panes.planets.clone(),
                view: View {
                    time_s: self.frame.as_ref().map_or(0.0, |frame| frame.time_s),
                    ..self.view()
                },
                options,
                preview: self
                    .gpu
                    .is_software()
                    .then(|| self.resolution.reduce(options, state.across))
                    .filter(|&preview| preview != options),
            });
        }
        Duration::MAX
    }

    fn animate(&mut self, view: View) -> Result<Duration> {
        let left = ANIMATION_INTERVAL.saturating_sub(self.changed_at.elapsed());
        if left.is_zero() {
            self.panes.animate(&View { time_s: self.clock.read_s(true), ..view })?;
            self.events.send(RenderEvent::Animated(self.panes.pictures(self.for_another_device)?));
            (self.changed_at, self.may_draw) = (Instant::now(), false);
        }
        Ok(left)
    }
}
