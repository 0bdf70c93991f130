//! The options that several sprite commands share.

use crate::Result;
use crate::formats::Guard;
use crate::formats::rsi::{NewMap, Source, licence_refusal};
use crate::scene::MAX_MAP_SIZE;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct SizeArg {
    /// Pixels that a map value of 255 moves; at 127, the game's, one step is one pixel
    #[arg(long, value_name = "N", default_value_t = 127, value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_MAP_SIZE)))]
    pub size: u32,
}

#[derive(clap::Args)]
pub struct PreviewArgs {
    /// Drawn under the sprite, undisplaced; repeatable. A PNG inside an RSI picks that state
    #[arg(long, value_name = "SPRITE")]
    pub body: Vec<PathBuf>,
    /// The body's state, if it has several
    #[arg(long, value_name = "S")]
    pub body_state: Option<String>,
    /// Screen pixels for each of the sprite's, in a preview
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=32))]
    pub zoom: u32,
}

impl PreviewArgs {
    pub fn open_body(&self) -> Result<Vec<Source>> {
        self.body.iter().map(|path| Source::open(path, self.body_state.as_deref())).collect()
    }
}

#[derive(clap::Args)]
pub struct NewMapArgs {
    /// For a new RSI's meta.json [default: CC-BY-SA-3.0, or what the art that it is fitted to calls for]
    #[arg(long, value_name = "SPDX", value_parser = licence)]
    license: Option<String>,
    /// For a new RSI's meta.json
    #[arg(long, value_name = "TEXT", default_value = "")]
    copyright: String,
    /// Replace the map if it exists
    #[arg(long)]
    force: bool,
}

fn licence(text: &str) -> Result<String, String> {
    licence_refusal(text).map_or(Ok(text.to_owned()), Err)
}

impl NewMapArgs {
    /// `sources` is the art that the map is made from.
    pub fn made_from<'a>(&'a self, sources: &'a [Source]) -> NewMap<'a> {
        NewMap {
            license: self.license.as_deref(),
            copyright: &self.copyright,
            sources: sources
                .iter()
                .filter_map(|source| Some(&source.rsi.as_ref()?.0.meta))
                .collect(),
            guard: Guard::new(sources.iter().flat_map(Source::paths), self.force),
        }
    }
}
