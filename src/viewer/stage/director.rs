//! The stage's loop: take orders, move the camera, and draw if anything has changed.

use super::Opening;
use super::governor::Governor;
use super::messages::{Frame, Gesture, News, Order, Pointer, Rider, Wish};
use super::panes::Panes;
use super::pilot::Pilot;
use super::sharpener::{Request, Sharpener};
use crate::camera::{Recording, Viewpoint};
use crate::gpu::Timer;
use crate::terrain::Blueprint;
use crate::viewer::post::Post;
use crate::{Gpu, NamedView, Planet, RenderOptions, Result, View};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const ANIMATION_INTERVAL: Duration = Duration::from_millis(50);
/// A draft must have held still for this long before it is sharpened.
const REST: Duration = Duration::from_millis(300);
const RECORDED_STEP_S: f64 = 1.0 / 30.0;
/// Chunks that a software adapter generates in a frame: on the move, and at rest.
const SOFTWARE_BUDGETS: [u32; 2] = [8, 48];

pub struct Director {
    gpu: Gpu,
    for_another_device: bool,
    post: Post<News>,
    panes: Panes,
    pilot: Pilot,
    governor: Governor,
    sharpener: Sharpener,
    /// The last wish; and the same with the last scenes that could be drawn.
    asked: Option<Wish>,
    wish: Option<Wish>,
    wishes_heard: u64,
    blueprint: Arc<Blueprint>,
    /// Files that have changed, and have not yet been read without fault.
    stale: Vec<PathBuf>,
    frame: Option<Frame>,
    subject: u64,
    changed_at: Instant,
    sharpened: u64,
    may_draw: bool,
    is_cut: bool,
    was_moving: bool,
    /// The pointer, and whether the window knows what is under it.
    hover: Option<(Pointer, bool)>,
    recording: Option<(Recording, Instant)>,
    opened_at: Instant,
}

impl Director {
    pub fn open(opening: Opening, post: Post<News>) -> Result<Self> {
        let (gpu, for_another_device) = (opening.gpu, opening.is_apart);
        let mut planet = Planet::new(&gpu, &opening.scene)?;
        let view = planet.view_from(opening.viewpoint)?;
        let view = View { fov_deg: opening.fov_deg.unwrap_or(view.fov_deg), ..view };
        view.check()?;
        Ok(Self {
            for_another_device,
            sharpener: Sharpener::start(opening.studio, post.clone(), for_another_device),
            post,
            blueprint: Arc::new(planet.blueprint()),
            panes: Panes { planets: vec![planet], renderers: Vec::new() },
            pilot: Pilot::new(view),
            governor: Governor::new(gpu.is_software()),
            gpu,
            asked: None,
            wish: None,
            wishes_heard: 0,
            stale: Vec::new(),
            frame: None,
            subject: 1,
            changed_at: Instant::now(),
            sharpened: 0,
            may_draw: true,
            is_cut: true,
            was_moving: false,
            hover: None,
            recording: None,
            opened_at: Instant::now(),
        })
    }

    /// Returns when the window closes.
    pub fn serve(mut self, orders: &Receiver<Order>) -> Result<()> {
        let mut patience = Duration::MAX;
        loop {
            let first = match orders.recv_timeout(patience) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                first => first.ok(),
            };
            let started = Instant::now();
            self.take(first.into_iter().chain(orders.try_iter()))?;
            patience = if self.may_draw { self.step(started)? } else { Duration::MAX };
            if let (Some((pointer, known @ false)), Some(frame)) = (&mut self.hover, &self.frame) {
                self.post.send(News::Hovered(self.panes.spot(&frame.view, *pointer)?));
                *known = true;
            }
        }
    }

    /// Of orders that have piled up, only the last wish counts, and turns of the wheel add up.
    fn take(&mut self, orders: impl Iterator<Item = Order>) -> Result<()> {
        let (mut wish, mut cut, mut zoom, mut is_new) = (None, None, None, false);
        for order in orders.collect::<Vec<_>>() {
            match order {
                Order::Wish(new, rider) => {
                    (wish, cut, self.wishes_heard) =
                        (Some(*new), rider.cut.or(cut), self.wishes_heard + 1);
                    self.stale.extend(rider.changed.iter().cloned());
                    is_new |= rider != Rider::default()
                        || self
                            .asked
                            .as_ref()
                            .zip(wish.as_ref())
                            .is_none_or(|(old, new)| old.shows_other_than(new));
                    self.asked.clone_from(&wish);
                }
                Order::Gesture(Gesture::Zoom(pointer, amount)) => {
                    zoom = Some((pointer, amount + zoom.map_or(0.0, |(_, sum)| sum)));
                }
                Order::Gesture(gesture) => self.steer(gesture)?,
                Order::Hover(Some(pointer)) => self.hover = Some((pointer, false)),
                Order::Hover(None) => {
                    self.hover = None;
                    self.post.send(News::Hovered(None));
                }
                Order::Click(pointer) => self.post.send(News::Clicked(self.spot(pointer)?)),
                Order::Record(true) => {
                    self.recording = Some((Recording::starting_at(self.view()), Instant::now()))
                }
                Order::Record(false) => self.end_recording(),
                Order::Next => self.may_draw = true,
            }
        }
        zoom.map_or(Ok(()), |(pointer, amount)| self.steer(Gesture::Zoom(pointer, amount)))?;
        match (wish, &mut self.wish) {
            (Some(wish), Some(old)) if !is_new => old.animate = wish.animate,
            (Some(wish), _) => self.grant(wish, cut)?,
            (None, _) => {}
        }
        Ok(())
    }

    fn spot(&self, pointer: Pointer) -> Result<Option<super::Spot>> {
        self.frame.as_ref().map_or(Ok(None), |frame| self.panes.spot(&frame.view, pointer))
    }

    fn steer(&mut self, gesture: Gesture) -> Result<()> {
        let spot = match gesture {
            Gesture::Press(pointer, _) | Gesture::Zoom(pointer, _) => self.spot(pointer)?,
            _ => None,
        };
        let outcome =
            self.pilot.take(&mut self.panes.planets, gesture, spot.map(|spot| spot.position));
        self.survive(outcome).map(drop)
    }

    /// Anything but a failure of the GPU is shown, and the stage goes on. Returns whether all is well.
    fn survive(&self, outcome: Result<()>) -> Result<bool> {
        self.gpu.check()?;
        match outcome {
            Ok(()) => Ok(true),
            Err(error) if self.frame.is_none() => Err(error),
            Err(error) => {
                self.post.send(News::Fault(Some(error.to_string())));
                Ok(false)
            }
        }
    }

    fn grant(&mut self, mut wish: Wish, cut: Option<Viewpoint>) -> Result<()> {
        let old = self.wish.take();
        let new_scenes = old.as_ref().is_none_or(|old| old.scenes != wish.scenes);
        self.change_subject();
        self.post.send(News::Fault(None));
        if new_scenes || !self.stale.is_empty() {
            let mut outcome = self.panes.set_scenes(&wish.scenes, &self.stale);
            if outcome.is_ok() {
                self.stale.clear();
            } else if self.panes.set_scenes(&wish.scenes, &[]).is_err() {
                // Not even with the files as they last were.
                if let Some(old) = &old {
                    outcome = outcome.and(self.panes.set_scenes(&old.scenes, &[]));
                    (wish.scenes, wish.live) = (old.scenes.clone(), old.live);
                }
            }
            self.survive(outcome)?;
        }
        let outcome = self.follow_planet(&wish, cut);
        self.pilot.aspect = f64::from(wish.options.size[0]) / f64::from(wish.options.size[1]);
        self.wish = Some(wish);
        self.survive(outcome).map(drop)
    }

    /// Keeps the camera out of rock that has moved, and takes it to a planet that is new.
    fn follow_planet(&mut self, wish: &Wish, cut: Option<Viewpoint>) -> Result<()> {
        let live = &mut self.panes.planets[wish.live];
        let before = std::mem::replace(&mut self.blueprint, Arc::new(live.blueprint()));
        let (old, new) = (&before.scene, live.scene());
        let places = |scene: &crate::Scene| {
            scene.elevation.last().map(|last| (last.file.clone(), last.tile.0.at))
        };
        let is_reborn = old.settings.planet != new.settings.planet || places(old) != places(new);
        if old.settings.sun.time_h.is_some() && new.settings.sun.time_h.is_none() {
            self.steer(Gesture::BringSun)?;
        }
        let mut view = self.pilot.view;
        if let Some(viewpoint) = cut.or(is_reborn.then_some(Viewpoint::Named(NamedView::Cliff))) {
            view = self.panes.planets[wish.live].view_from(viewpoint)?;
            self.pilot.stop();
            self.is_cut = true;
        }
        self.pilot.jump(&mut self.panes.planets, view)
    }

    fn change_subject(&mut self) {
        (self.subject, self.changed_at) = (self.subject + 1, Instant::now());
        self.sharpener.follow(self.subject, false);
    }

    fn view(&self) -> View {
        self.panes.planets[0].at_time_of_day(self.pilot.view)
    }

    /// Does what is due, and returns how long until more is.
    fn step(&mut self, started: Instant) -> Result<Duration> {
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

    /// `before` is where the camera was until this step `started`.
    fn record(&mut self, before: View, started: Instant) {
        let view = self.view();
        let Some((flight, since)) = &mut self.recording else { return };
        if !self.was_moving {
            flight.add(
                started.saturating_duration_since(*since).as_secs_f64() - RECORDED_STEP_S,
                before,
            );
        }
        let time_s = since.elapsed().as_secs_f64();
        if time_s >= flight.duration_s() + RECORDED_STEP_S && !flight.add(time_s, view) {
            self.end_recording();
        }
    }

    fn end_recording(&mut self) {
        if let Some((mut flight, since)) = self.recording.take() {
            flight.add(since.elapsed().as_secs_f64().min(flight.duration_s() + 0.5), self.view());
            self.post.send(News::Recorded(flight));
        }
    }
}
