//! Seeded random cases. `OVERHANG_CASES=20` runs twenty times as many, and a failure prints its seed.

mod files;
mod scenes;
mod sphere;

use fastrand::Rng;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn for_seeds(count: u64, mut case: impl FnMut(&mut Rng)) {
    let times: u64 = std::env::var("OVERHANG_CASES").map_or(1, |text| text.parse().unwrap());
    let fails =
        |&seed: &u64| catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))).is_err();
    let failed: Vec<_> = (0..count * times).filter(fails).take(10).collect();
    assert!(failed.is_empty(), "with the seeds {failed:?}");
}

/// Often at an end, or very near one.
fn within(rng: &mut Rng, range: RangeInclusive<f64>) -> f64 {
    let share = [0.0, 1.0, rng.f64(), rng.f64().powi(8)][rng.usize(..4)];
    (range.start() * (1.0 - share) + range.end() * share).clamp(*range.start(), *range.end())
}
