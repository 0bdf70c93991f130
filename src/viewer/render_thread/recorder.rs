//! Turns the camera's motion into the keys of a flight.

use crate::View;
use crate::camera::Recording;
use std::time::Instant;

const KEY_INTERVAL_S: f64 = 1.0 / 30.0;
/// A rest at the end is cut down to this.
const LONGEST_TAIL_S: f64 = 0.5;

pub struct Recorder {
    flight: Recording,
    started: Instant,
}

impl Recorder {
    pub fn start(view: View) -> Self {
        Self { flight: Recording::starting_at(view), started: Instant::now() }
    }

    /// The camera has been at rest in this view until that moment.
    pub fn add_rest(&mut self, view: View, until: Instant) {
        self.flight.add(
            until.saturating_duration_since(self.started).as_secs_f64() - KEY_INTERVAL_S,
            view,
        );
    }

    /// Returns whether the flight has room for more.
    pub fn add(&mut self, view: View) -> bool {
        let time_s = self.started.elapsed().as_secs_f64();
        time_s < self.flight.duration_s() + KEY_INTERVAL_S || self.flight.add(time_s, view)
    }

    pub fn finish(mut self, view: View) -> Recording {
        let end_s =
            self.started.elapsed().as_secs_f64().min(self.flight.duration_s() + LONGEST_TAIL_S);
        self.flight.add(end_s, view);
        self.flight
    }
}
