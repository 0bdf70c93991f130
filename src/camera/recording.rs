//! Recorded flights.

use super::easing::{between, eased};
use super::flight::{USUAL_FPS, check_frames};
use super::sun::at_time_of_day;
use super::{View, at_60_a_second};
use crate::{Result, Scene};

/// As many fit in the largest text file that is read.
#[cfg(feature = "viewer")]
pub(super) const MAX_KEYS: usize = 18_000;

/// A camera's path.
#[derive(Clone, Debug)]
pub struct Recording {
    /// In the order of their `time_s`.
    pub(super) keys: Vec<View>,
    /// Whether the camera curves through them, and does not move evenly from each to the next.
    pub(super) eases: bool,
}

impl Recording {
    #[cfg(feature = "viewer")]
    pub fn starting_at(view: View) -> Self {
        Self { keys: vec![View { time_s: 0.0, ..view }], eases: true }
    }

    /// Says whether there was room for it.
    #[cfg(feature = "viewer")]
    pub fn add(&mut self, time_s: f64, view: View) -> bool {
        let room = self.keys.len() < MAX_KEYS;
        self.keys
            .extend((room && time_s > self.duration_s() + 1e-3).then_some(View { time_s, ..view }));
        room
    }

    pub fn duration_s(&self) -> f64 {
        self.keys[self.keys.len() - 1].time_s
    }

    pub fn view_at(&self, time_s: f64) -> View {
        let next = self.keys.partition_point(|key| key.time_s < time_s).min(self.keys.len() - 1);
        let (from, to) = (self.keys[next.saturating_sub(1)], self.keys[next]);
        let share = ((time_s - from.time_s) / (to.time_s - from.time_s).max(1e-9)).clamp(0.0, 1.0);
        let view = match self.eases && next > 0 {
            true => eased(&self.keys, next - 1, share),
            false => between(from, to, share),
        };
        View { time_s, ..view }
    }

    /// From its start to its end; by default at 60 frames a second.
    pub fn views(&self, scene: &Scene, frames: Option<usize>) -> Result<Vec<View>> {
        let frames = self.frames(frames, USUAL_FPS)?;
        let time_s = |frame: usize| self.duration_s() * frame as f64 / (frames - 1).max(1) as f64;
        Ok(at_60_a_second(
            (0..frames).map(|frame| at_time_of_day(scene, self.view_at(time_s(frame)))).collect(),
        ))
    }

    /// The number of frames: as asked for, or else `fps` a second.
    pub fn frames(&self, asked: Option<usize>, fps: u32) -> Result<usize> {
        let frames =
            asked.unwrap_or((self.duration_s() * f64::from(fps)).round().min(1e9) as usize + 1);
        check_frames(frames).map(|()| frames)
    }
}
