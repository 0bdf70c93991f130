//! The render thread's loop, which takes the window's commands.

use super::messages::{
    Gesture, Notification, PickedPoint, Pointer, RenderCommand, RenderEvent, UpdateFlags, ViewState,
};
use super::recorder::Recorder;
use super::render_loop::RenderLoop;
use super::touch::touch;
use crate::camera::Viewpoint;
use crate::{NamedView, Result};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How often the loader is asked whether it has finished.
const LOADER_POLL: Duration = Duration::from_millis(50);

impl RenderLoop {
    /// Returns when the window closes.
    pub fn serve(mut self, commands: &Receiver<RenderCommand>) -> Result<()> {
        let mut timeout = Duration::MAX;
        loop {
            let first = match commands.recv_timeout(timeout) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                first => first.ok(),
            };
            let started = Instant::now();
            self.take(first.into_iter().chain(commands.try_iter()))?;
            self.take_loaded()?;
            timeout = if self.may_draw { self.step(started)? } else { Duration::MAX };
            if self.loader.is_busy() {
                timeout = timeout.min(LOADER_POLL);
            }
            if let (Some((pointer, known @ false)), Some(frame)) = (&mut self.hover, &self.frame) {
                self.events.send(RenderEvent::Hovered(self.panes.pick(&frame.view, *pointer)?));
                *known = true;
            }
        }
    }

    /// Of commands that have piled up, only the last view state counts, and turns of the wheel add up.
    fn take(&mut self, commands: impl Iterator<Item = RenderCommand>) -> Result<()> {
        let (mut state, mut cut, mut zoom, mut is_new) = (None, None, None, false);
        for command in commands.collect::<Vec<_>>() {
            match command {
                RenderCommand::ViewState(new, flags) => {
                    (state, cut, self.states_received) =
                        (Some(*new), flags.cut.or(cut), self.states_received + 1);
                    self.stale.extend(flags.changed.iter().cloned());
                    is_new |= flags != UpdateFlags::default()
                        || self
                            .asked
                            .as_ref()
                            .zip(state.as_ref())
                            .is_none_or(|(old, new)| old.shows_other_than(new));
                    self.asked.clone_from(&state);
                }
                RenderCommand::Gesture(Gesture::Zoom(pointer, amount)) => {
                    zoom = Some((pointer, amount + zoom.map_or(0.0, |(_, sum)| sum)));
                }
                RenderCommand::Gesture(gesture) => self.steer(gesture)?,
                RenderCommand::Hover(Some(pointer)) => self.hover = Some((pointer, false)),
                RenderCommand::Hover(None) => {
                    self.hover = None;
                    self.events.send(RenderEvent::Hovered(None));
                }
                RenderCommand::Click(pointer) => {
                    self.notify(Notification::Clicked(self.pick(pointer)?))
                }
                RenderCommand::Touch(Pointer { pane, at }, radius_m) => {
                    let drawn = self.panes.renderers.get(pane).zip(self.frame.as_ref());
                    let found =
                        drawn.map(|(renderer, frame)| touch(renderer, &frame.view, at, radius_m));
                    self.notify(Notification::Touched(found.transpose()?.flatten()));
                }
                RenderCommand::Lift => self.notify(Notification::Lifted),
                RenderCommand::Drape(points) => {
                    self.notify(Notification::Draped(self.planet.terrain.levels_m(&points)?))
                }
                RenderCommand::PrepareForEdits => {
                    let terrain = self.planet.terrain.clone();
                    drop(self.compiler.push(move || terrain.prepare_for_edits()));
                }
                RenderCommand::Record(true) => self.recorder = Some(Recorder::start(self.view())),
                RenderCommand::Record(false) => self.end_recording(),
                RenderCommand::Acknowledge => self.may_draw = true,
            }
        }
        zoom.map_or(Ok(()), |(pointer, amount)| self.steer(Gesture::Zoom(pointer, amount)))?;
        match (state, &mut self.state) {
            (Some(state), Some(old)) if !is_new => old.animate = state.animate,
            (Some(state), _) => self.apply_state(state, cut)?,
            (None, _) => {}
        }
        Ok(())
    }

    fn take_loaded(&mut self) -> Result<()> {
        match (self.loader.finished(), self.asked.clone()) {
            (Some(Ok(planets)), Some(asked)) => {
                let scenes = Vec::from_iter(planets.iter().map(|planet| planet.scene().clone()));
                let live = asked.live.min(scenes.len() - 1);
                self.camera.set_planets(&planets);
                self.panes.planets = planets;
                self.state = Some(ViewState { scenes, live, ..asked.clone() });
                self.stale.clear();
                self.apply_state(asked, None)?;
            }
            (Some(Err(error)), _) => {
                self.next_revision();
                self.report_fault(Err(error))?;
            }
            _ => {}
        }
        if !self.loader.is_busy() {
            self.states_shown = self.states_received;
        }
        Ok(())
    }

    fn pick(&self, pointer: Pointer) -> Result<Option<PickedPoint>> {
        self.frame.as_ref().map_or(Ok(None), |frame| self.panes.pick(&frame.view, pointer))
    }

    fn steer(&mut self, gesture: Gesture) -> Result<()> {
        let pick = match gesture {
            Gesture::Press(pointer, _) | Gesture::Zoom(pointer, _) => self.pick(pointer)?,
            _ => None,
        };
        let outcome = self.camera.take(gesture, pick.map(|pick| pick.position));
        self.report_fault(outcome).map(drop)
    }

    fn apply_state(&mut self, mut state: ViewState, cut: Option<Viewpoint>) -> Result<()> {
        let (old, mut cut) = (self.state.take(), cut.or(self.loader.cut.take()));
        self.next_revision();
        self.events.send(RenderEvent::Fault(None));
        let mut stale = self.stale.clone();
        match &old {
            Some(old) if self.panes.would_run_model(&state.scenes, &stale) => {
                self.loader.follow(&self.panes.planets, &state.scenes, &std::mem::take(&mut stale));
                if self.panes.would_run_model(&state.scenes, &[]) {
                    (state.scenes, state.live) = (old.scenes.clone(), old.live);
                    self.loader.cut = cut.take();
                }
            }
            _ => self.loader.stop(),
        }
        if old.as_ref().is_none_or(|old| old.scenes != state.scenes) || !stale.is_empty() {
            let mut outcome = self.panes.set_scenes(&state.scenes, &stale);
            if outcome.is_ok() {
                self.stale.drain(..stale.len());
            } else if self.panes.set_scenes(&state.scenes, &[]).is_err() {
                // Not even with the files as they last were.
                if let Some(old) = &old {
                    outcome = outcome.and(self.panes.set_scenes(&old.scenes, &[]));
                    (state.scenes, state.live) = (old.scenes.clone(), old.live);
                }
            }
            self.camera.set_planets(&self.panes.planets);
            self.report_fault(outcome)?;
        }
        let outcome = self.follow_planet(&state, cut);
        self.camera.aspect = f64::from(state.options.size[0]) / f64::from(state.options.size[1]);
        self.state = Some(state);
        self.report_fault(outcome).map(drop)
    }

    /// Keeps the camera out of rock that has moved, and takes it to a planet that is new.
    fn follow_planet(&mut self, state: &ViewState, cut: Option<Viewpoint>) -> Result<()> {
        let live = &self.panes.planets[state.live];
        let before = std::mem::replace(&mut self.planet, live.clone());
        let (old, new) = (before.scene(), live.scene());
        let places = |scene: &crate::Scene| {
            scene.elevation.last().map(|last| (last.file.clone(), last.tile.0.at))
        };
        let is_another_planet =
            old.settings.planet != new.settings.planet || places(old) != places(new);
        if old.settings.sun.time_h.is_some() && new.settings.sun.time_h.is_none() {
            self.steer(Gesture::BringSun)?;
        }
        let mut view = self.camera.view;
        if let Some(viewpoint) =
            cut.or(is_another_planet.then_some(Viewpoint::Named(NamedView::Cliff)))
        {
            view = self.panes.planets[state.live].view_from(viewpoint)?;
            self.camera.stop();
            self.is_cut = true;
        }
        self.camera.jump(view)
    }
}
