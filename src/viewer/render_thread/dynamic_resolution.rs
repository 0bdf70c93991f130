//! Trades quality and resolution for speed while the camera moves.

use crate::{Quality, RenderOptions};

/// From the best down: the most quality, and the share of the picture's width.
const LEVELS: [(Quality, f64); 6] = [
    (Quality::High, 1.0),
    (Quality::Medium, 1.0),
    (Quality::Low, 1.0),
    (Quality::Low, 0.7),
    (Quality::Low, 0.5),
    (Quality::Low, 0.0),
];
/// The whole picture is drawn no smaller than this.
const LEAST_SIZE: [f64; 2] = [640.0, 360.0];
const SLOW_MS: f64 = 36.0;
/// A level costs about twice the one below, so from here the one above is not too slow.
const FAST_MS: f64 = 13.0;
/// It goes down after this many slow frames in a row, and up after this many fast ones.
const PATIENCE: [i32; 2] = [5, 60];

pub struct DynamicResolution {
    level: usize,
    /// Fast frames in a row, or as a negative number slow ones.
    streak: i32,
}

impl DynamicResolution {
    pub fn new(is_software: bool) -> Self {
        Self { level: if is_software { LEVELS.len() - 1 } else { 0 }, streak: 0 }
    }

    pub fn observe(&mut self, frame_ms: f64) {
        self.streak = match frame_ms {
            SLOW_MS.. => self.streak.min(0) - 1,
            ..FAST_MS => self.streak.max(0) + 1,
            _ => 0,
        };
        if self.streak <= -PATIENCE[0] {
            *self = Self { level: (self.level + 1).min(LEVELS.len() - 1), streak: 0 };
        } else if self.streak >= PATIENCE[1] {
            *self = Self { level: self.level.saturating_sub(1), streak: 0 };
        }
    }

    pub fn is_lowered(&self) -> bool {
        self.level > 0
    }

    /// The reduced options for one of `across` x `across` panes.
    pub fn reduce(&self, full: RenderOptions, across: u32) -> RenderOptions {
        let (quality, share) = LEVELS[self.level];
        let least = |axis: usize| LEAST_SIZE[axis] / f64::from(full.size[axis] * across);
        let share = share.max(least(0)).max(least(1)).min(1.0);
        RenderOptions {
            quality: if (quality as u8) < full.quality as u8 { quality } else { full.quality },
            size: full.size.map(|side| (f64::from(side) * share).round() as u32),
            pixels_per_point: full.pixels_per_point * share as f32,
            ..full
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_on_the_best_rung_that_is_fast_enough_and_never_under_the_least_size() {
        let full = RenderOptions::default();
        for (full_ms, expected) in [
            (5.0, (Quality::High, 1920)),
            (90.0, (Quality::Low, 1920)),
            (200.0, (Quality::Low, 1344)),
            (9000.0, (Quality::Low, 640)),
        ] {
            let mut resolution = DynamicResolution::new(false);
            for frame in 0..1000 {
                // A lone hitch is no reason to change.
                resolution.observe(if frame % 100 == 0 {
                    500.0
                } else {
                    full_ms / 1.9_f64.powi(resolution.level as i32)
                });
            }
            let options = resolution.reduce(full, 1);
            assert_eq!((options.quality, options.size[0]), expected);
        }
        let mut resolution = DynamicResolution::new(true);
        assert_eq!(resolution.reduce(RenderOptions { size: [1, 1], ..full }, 1).size, [1, 1]);
        (0..400).for_each(|_| resolution.observe(2.0));
        assert_eq!(resolution.reduce(full, 1), full);
    }
}
