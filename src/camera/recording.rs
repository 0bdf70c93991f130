//! Recorded flights.

use super::flight::check_frames;
use super::sun::at_time_of_day;
use super::{View, at_60_a_second};
use crate::{Result, Scene};
use glam::DQuat;

/// As many fit in the largest text file that is read.
#[cfg(feature = "viewer")]
pub(super) const MAX_KEYS: usize = 18_000;

/// Views in the order of their `time_s`, between which the camera moves evenly.
#[derive(Clone, Debug)]
pub struct Recording(pub(super) Vec<View>);

impl Recording {
    #[cfg(feature = "viewer")]
    pub fn starting_at(view: View) -> Self {
        Self(vec![View { time_s: 0.0, ..view }])
    }

    /// Says whether there was room for it.
    #[cfg(feature = "viewer")]
    pub fn add(&mut self, time_s: f64, view: View) -> bool {
        let room = self.0.len() < MAX_KEYS;
        self.0
            .extend((room && time_s > self.duration_s() + 1e-3).then_some(View { time_s, ..view }));
        room
    }

    pub fn duration_s(&self) -> f64 {
        self.0[self.0.len() - 1].time_s
    }

    pub fn view_at(&self, time_s: f64) -> View {
        let next = self.0.partition_point(|key| key.time_s < time_s).min(self.0.len() - 1);
        let (from, to) = (self.0[next.saturating_sub(1)], self.0[next]);
        let share = ((time_s - from.time_s) / (to.time_s - from.time_s).max(1e-9)).clamp(0.0, 1.0);
        let [start, end] = [from, to].map(|key| DQuat::from_mat3(&key.planet_from_view()));
        let axes = glam::DMat3::from_quat(start.slerp(end, share));
        let between = |from: f64, to: f64| from + (to - from) * share;
        // Over short steps the chord serves, and is exact where the angle between two eyes is not.
        let up = match from.eye.distance(to.eye) < 1e-3 * from.eye.length() {
            true => from.eye.lerp(to.eye, share),
            false => from.eye.slerp(to.eye, share),
        };
        View {
            eye: up.normalize() * between(from.eye.length(), to.eye.length()),
            forward: axes.z_axis,
            up: -axes.y_axis,
            fov_deg: between(from.fov_deg, to.fov_deg),
            sun: from.sun.lerp(to.sun, share).normalize_or(to.sun),
            time_s,
            clearing: from.clearing,
        }
    }

    /// From its start to its end; by default at 60 frames a second.
    pub fn views(&self, scene: &Scene, frames: Option<usize>) -> Result<Vec<View>> {
        let frames = self.frames(frames)?;
        let time_s = |frame: usize| self.duration_s() * frame as f64 / (frames - 1).max(1) as f64;
        Ok(at_60_a_second(
            (0..frames).map(|frame| at_time_of_day(scene, self.view_at(time_s(frame)))).collect(),
        ))
    }

    /// The number of frames: as asked for, or else 60 a second.
    pub fn frames(&self, asked: Option<usize>) -> Result<usize> {
        let frames = asked.unwrap_or((self.duration_s() * 60.0).round().min(1e9) as usize + 1);
        check_frames(frames).map(|()| frames)
    }
}
