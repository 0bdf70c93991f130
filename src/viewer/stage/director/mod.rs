//! The stage's loop, which takes the window's orders.

mod pacing;

use super::Opening;
use super::governor::Governor;
use super::messages::{Frame, Gesture, News, Order, Pointer, Rider, Wish};
use super::panes::Panes;
use super::pilot::Pilot;
use super::sharpener::Sharpener;
use crate::camera::{Recording, Viewpoint};

use crate::terrain::Blueprint;
use crate::viewer::post::Post;
use crate::{Gpu, NamedView, Planet, Result, View};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const RECORDED_STEP_S: f64 = 1.0 / 30.0;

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
