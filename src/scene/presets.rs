//! The built-in planets. Each is a scene file that lists how it differs from the defaults.

use super::{Scene, read};
use crate::names::same_name;
use crate::{Error, Result};
use std::path::Path;

pub const PRESETS: [(&str, &str); 5] = [
    ("earth", "version = 2"),
    ("canyon", include_str!("../../assets/presets/canyon.toml")),
    ("alpine", include_str!("../../assets/presets/alpine.toml")),
    ("mars", include_str!("../../assets/presets/mars.toml")),
    ("moon", include_str!("../../assets/presets/moon.toml")),
];

pub(crate) fn preset(name: &str) -> Option<Result<Scene>> {
    let (_, text) = PRESETS.into_iter().find(|(known, _)| same_name(known, name))?;
    Some(read::parse(text, Path::new("")).map_err(|(_, cause)| Error::Invalid(cause)))
}
