//! The time that wind, clouds, water and billboards move by. It stands still while the viewer rests, so nothing jumps when it wakes.

use std::time::Instant;

#[derive(Default)]
pub struct Clock {
    time_s: f64,
    /// When it was last read, if it was running then.
    read_at: Option<Instant>,
}

/// A longer gap between two readings was a rest.
const LONGEST_STEP_S: f64 = 0.5;

impl Clock {
    pub fn read_s(&mut self, is_running: bool) -> f64 {
        let last = std::mem::replace(&mut self.read_at, is_running.then(Instant::now));
        self.time_s += last
            .filter(|_| is_running)
            .map_or(0.0, |last| last.elapsed().as_secs_f64().min(LONGEST_STEP_S));
        self.time_s
    }
}
