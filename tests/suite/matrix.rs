//! How many cases a test runs. The unit tests use this file too.
//!
//! A software adapter takes seconds over each close-up, so every promise gets a few cases by
//! default, and all of them with `OVERHANG_WIDE=1`, as in `.ci/run`. Tolerances are the same in both.

use overhang::Technique;

pub fn is_wide() -> bool {
    std::env::var_os("OVERHANG_WIDE").is_some()
}

/// The first `few` cases, or all.
pub fn cases<T>(few: usize, all: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    all.into_iter().take(if is_wide() { usize::MAX } else { few })
}

/// For a test of what happens after displacement: the default, whose rock is the sharpest, or all.
pub fn techniques() -> impl Iterator<Item = Technique> {
    cases(1, Technique::ALL.iter().copied().rev())
}
