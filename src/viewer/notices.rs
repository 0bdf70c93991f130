//! The message at the foot of the picture.

use crate::Result;
use std::time::{Duration, Instant};

/// How long news stays up, and an error.
const SHOWN_FOR: [Duration; 2] = [Duration::from_secs(6), Duration::from_secs(20)];

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub until: Instant,
}

#[derive(Default)]
pub struct Notices {
    pub latest: Option<Notice>,
}

impl Notices {
    pub fn tell(&mut self, text: String) {
        self.latest = Some(Notice { text, is_error: false, until: Instant::now() + SHOWN_FOR[0] });
    }

    pub fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            let (text, until) = (error.to_string(), Instant::now() + SHOWN_FOR[1]);
            self.latest = Some(Notice { text, is_error: true, until });
        }
    }
}
