//! What the blended samples show, so that the next frame knows whether it can add to them.

use super::RenderOptions;
use super::resolve::Sample;
use crate::View;
use crate::scene::Settings;
use crate::terrain::Surface;

/// Everything that the terrain's picture depends on.
#[derive(PartialEq)]
pub struct HistoryKey {
    view: View,
    /// It is 0 if nothing moves.
    time_s: f64,
    settings: Settings,
    options: RenderOptions,
    /// The chunks' version.
    terrain: u64,
}

impl HistoryKey {
    pub fn new(surface: &Surface, view: &View, options: RenderOptions, terrain: u64) -> Self {
        Self {
            view: View { time_s: 0.0, ..*view },
            time_s: if options.shows_motion(surface) { view.time_s } else { 0.0 },
            settings: surface.scene.settings.clone(),
            options,
            terrain,
        }
    }
}

#[derive(Default)]
pub struct History {
    key: Option<HistoryKey>,
    /// Samples of that very picture.
    held: u32,
    next_index: u32,
}

impl History {
    /// A still of `samples` samples. The last is at the pixels' centres, for depth and billboards.
    pub fn still(&mut self, key: HistoryKey, samples: u32) -> Vec<Sample> {
        *self = Self { key: Some(key), held: samples, next_index: samples };
        let sample = |held| Sample {
            index: samples - 1 - held,
            held,
            before: None,
            one_of_many: samples > 1,
        };
        (0..samples).map(sample).collect()
    }

    /// The next frame's sample, or `None` if the picture already has `enough`.
    pub fn next(&mut self, key: HistoryKey, shadows_settled: bool, enough: u32) -> Option<Sample> {
        // A picture in which only the wind and the water have moved has settled as much as one can.
        let time_s = self.key.as_mut().map(|last| std::mem::replace(&mut last.time_s, key.time_s));
        let is_at_rest = self.key.as_ref() == Some(&key) && shadows_settled;
        let same = is_at_rest && time_s == Some(key.time_s);
        if same && self.held >= enough {
            return None;
        }
        let comparable = |last: &&HistoryKey| {
            (last.options.size, last.options.layer) == (key.options.size, key.options.layer)
        };
        let before = self.key.as_ref().filter(comparable).filter(|_| !same).map(|last| last.view);
        let held = if is_at_rest { self.held.min(enough) } else { 0 };
        let sample = Sample { index: self.next_index, held, before, one_of_many: true };
        *self = Self { key: Some(key), held: held + 1, next_index: (self.next_index + 1) % 4096 };
        Some(sample)
    }

    /// Makes the next frame draw a sample, even if nothing has changed.
    #[cfg(feature = "cli")]
    pub fn want_more(&mut self) {
        self.held = self.held.min(1);
    }

    pub fn held(&self) -> u32 {
        self.held
    }
}
