//! Random cases, the same on every run. `OVERHANG_CASES=20` runs twenty times as many as the default.

mod files;
mod scenes;
mod sphere;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use std::ops::RangeInclusive;

fn check<S: Strategy>(cases: u32, strategy: S, test: impl FnMut(S::Value)) {
    let times: u32 = std::env::var("OVERHANG_CASES")
        .map_or(if crate::matrix::is_wide() { 8 } else { 1 }, |text| text.parse().unwrap());
    let config = ProptestConfig {
        cases: cases * times,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 60_000,
        ..Default::default()
    };
    let test = std::cell::RefCell::new(test);
    let run = |case| {
        test.borrow_mut()(case);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, run).unwrap();
}

/// From 0 to 1: often at an end, or very near one.
fn share() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![Just(0.0), Just(1.0), 0.0..1.0, (0.0..1.0_f64).prop_map(|share| share.powi(8))]
}

fn at_share(share: f64, range: RangeInclusive<f64>) -> f64 {
    (range.start() * (1.0 - share) + range.end() * share).clamp(*range.start(), *range.end())
}

fn within(range: RangeInclusive<f64>) -> impl Strategy<Value = f64> {
    share().prop_map(move |share| at_share(share, range.clone()))
}
