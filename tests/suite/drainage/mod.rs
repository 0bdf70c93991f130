//! Land that drains, measured from outside as a hydrologist would measure a survey.

#[cfg(feature = "cli")]
mod commands;
mod far_valleys;
mod files;
mod flood;
mod land;
pub mod water;
