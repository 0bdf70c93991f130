//! The entries of a scene that come in lists, and the settings that name sprites.

use super::Colour;
use super::declare::{Visitor, Walk, settings};
use super::look::Toggle;
use crate::names::choice;
use std::path::PathBuf;

pub const MAX_BILLBOARDS: usize = 2048;
pub const MAX_LAYERS: usize = 7;
pub const MAX_MAP_SIZE: u32 = 1024;

choice! {
    /// What an altitude is measured from.
    pub enum Datum: "datum" {
        /// The highest terrain at that place.
        #[default]
        Ground = "ground",
        /// The planet's radius, which lets a billboard stand under an overhang.
        Radius = "radius",
    }
}

/// A billboard with its layers, bottom first. It has either `at` or `screen`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Billboard {
    pub stand: Stand,
    pub layers: Vec<SpriteLayer>,
}

settings! {
    struct Stand {
        /// Latitude and longitude of the middle of its bottom edge.
        at: Option<[f64; 2]>, in [-90.0..=90.0, -360.0..=360.0];
        /// Or its place on screen, from [0, 0] in the top left corner to [1, 1] in the bottom right.
        screen: Option<[f64; 2]>, in [0.0..=1.0, 0.0..=1.0];
        /// Height of its bottom edge.
        altitude_m: f64 = 0.0, in -1e8..=1e8;
        /// What that height is measured from.
        above: Datum;
        /// Its height on screen; 0 is twice the frame's. A multiple of the frame's keeps pixels even.
        size_px: u32 = 0, in 0..=4096;
        /// Its height in the world, in place of `size_px`; 0 for none.
        size_m: f64 = 0.0, in 0.0..=1e7;
        /// Farther away than this it is not drawn; 0 for no limit.
        range_m: f64 = 0.0, in 0.0..=1e10;
        /// Draws it over terrain that is in front of it.
        on_top: bool = false;
        /// The way that a sprite with directions faces; 0 is north and 90 east.
        heading_deg: f64 = 180.0, in -360.0..=360.0;
        /// Added to the time, so that neighbours need not move in step.
        phase_s: f64 = 0.0, in 0.0..=1e6;
        /// One line of text above it.
        label: String;
    }

    struct SpriteLayer {
        /// A PNG, an RSI folder, or `builtin`.
        sprite: PathBuf;
        /// The RSI's state, if it has several.
        state: String;
        /// The displacement map: a PNG, an RSI folder, `builtin`, or none.
        map: PathBuf;
        /// The map's state, if it has several.
        map_state: String;
        /// Pixels that a map value of 255 moves; at 127, one step is one pixel.
        map_size: u32 = 127, in 0..=MAX_MAP_SIZE;
        /// Multiplies the sprite's colour and alpha.
        tint: Colour = Colour([255; 4]);
        noise: SpriteNoise;
    }

    #[derive(Copy)]
    struct SpriteNoise {
        /// About the greatest distance that the terrain's tiling noise moves a pixel; 0 for none.
        amplitude_px: f64 = 0.0, in 0.0..=64.0;
        /// Width of its ripples.
        wavelength_px: f64 = 10.0, in 1.0..=1024.0;
        /// Time after which it repeats.
        loop_s: f64 = 2.0, in 0.1..=3600.0;
    }

    struct SpriteMap {
        /// A sprite's displacement map, which all layers then read in place of their own source.
        file: PathBuf;
        /// Its state, if it is an RSI with several.
        state: String;
        /// How far each step of a value from 128 moves the ground.
        step_m: f64 = 2.0, in 0.0..=20.0;
    }

    #[derive(Copy)]
    struct Billboards {
        /// Draws billboards.
        enabled: bool = true;
        /// Applies their maps and noise.
        displace: bool = true;
        /// Adds a flag at each named view; `auto` does in the viewer alone.
        viewpoints: Toggle;
    }
}

impl SpriteLayer {
    /// A state of the built-in art, with a built-in map or with none.
    pub fn builtin(state: &str, map_state: Option<&str>, tint: [u8; 4]) -> Self {
        let art = PathBuf::from(crate::formats::rsi::BUILTIN);
        Self {
            map: map_state.map(|_| art.clone()).unwrap_or_default(),
            map_state: map_state.unwrap_or_default().to_owned(),
            sprite: art,
            state: state.to_owned(),
            tint: Colour(tint),
            ..Self::default()
        }
    }
}

impl Billboard {
    /// A built-in flag that waves.
    pub fn flag(stand: Stand, tint: [u8; 4]) -> Self {
        let layers = vec![
            SpriteLayer::builtin("flag", Some("wave"), tint),
            SpriteLayer::builtin("pole", None, [255; 4]),
        ];
        Self { stand, layers }
    }

    /// What no single key can say.
    pub(super) fn check(&self) -> Result<(), String> {
        let Stand { at, screen, size_px, size_m, label, .. } = &self.stand;
        let fault = if at.is_some() == screen.is_some() {
            "needs either `at = [LAT, LON]` or `screen = [X, Y]`".to_owned()
        } else if *size_m > 0.0 && (*size_px > 0 || screen.is_some()) {
            "with `size_m` cannot have `size_px` or `screen` too".to_owned()
        } else if self.layers.is_empty() && label.is_empty()
            || self.layers.iter().any(|layer| layer.sprite.as_os_str().is_empty())
        {
            "needs a `sprite` in each layer, or at least a `label`".to_owned()
        } else if self.layers.len() > MAX_LAYERS {
            format!("has at most {MAX_LAYERS} layers")
        } else {
            return Ok(());
        };
        Err(format!("a billboard {fault}"))
    }
}

/// An empty name stands for the only state.
pub fn state_name(name: &str) -> Option<&str> {
    Some(name).filter(|name| !name.is_empty())
}
