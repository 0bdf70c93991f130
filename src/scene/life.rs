//! The settings of plants, boulders and clouds. None of them changes the surface.

use super::Colour;
use super::declare::{Visitor, Walk, settings};
use crate::names::choice;
use std::path::PathBuf;

pub const MAX_SPECIES: usize = 8;

choice! {
    /// A kind of plant or boulder, with the places that it is found in.
    pub enum Kind: "kind" {
        Conifer = "conifer",
        Pine = "pine",
        #[default]
        Broadleaf = "broadleaf",
        Birch = "birch",
        DeadTree = "dead-tree",
        DryShrub = "dry-shrub",
        Bush = "bush",
        Fern = "fern",
        Grass = "grass",
        Flowers = "flowers",
        Litter = "litter",
        Needles = "needles",
        Log = "log",
        Boulder = "boulder",
        RiverBoulder = "river-boulder",
        Pebbles = "pebbles",
        Gravel = "gravel",
    }
}

impl Kind {
    pub fn is_rock(self) -> bool {
        matches!(self, Self::Boulder | Self::RiverBoulder | Self::Pebbles | Self::Gravel)
    }

    /// Whether it is ground cover, under a metre tall.
    pub fn is_low(self) -> bool {
        matches!(
            self,
            Self::Fern
                | Self::Grass
                | Self::Flowers
                | Self::Litter
                | Self::Needles
                | Self::Log
                | Self::Pebbles
                | Self::Gravel
        )
    }
}

settings! {
    #[derive(Copy)]
    struct Plants {
        /// Trees, shrubs, grass and flowers.
        enabled: bool = true;
        /// Widens the forests: -1 leaves no tree, and 1 covers all ground where one can live.
        forest: f64 = 0.0, in -1.0..=1.0;
        /// How far under the snow line trees end.
        tree_line_m: f64 = 1000.0, in 0.0..=10_000.0;
        /// Multiplies the number of shrubs and ferns.
        shrubs: f64 = 1.0, in 0.0..=4.0;
        /// Blades of grass, flowers and dead leaves near the eye.
        ground_cover: bool = true;
        /// How far the wind bends them.
        wind: f64 = 1.0, in 0.0..=3.0;
        /// The colour of needles.
        conifer_color: Colour = Colour::rgb(0x33452a);
        /// The colour of leaves.
        broadleaf_color: Colour = Colour::rgb(0x415226);
        /// The colour of shrubs in dry country.
        shrub_color: Colour = Colour::rgb(0x626248);
    }

    #[derive(Copy)]
    struct Boulders {
        /// Boulders and pebbles of the local rock.
        enabled: bool = true;
        /// Multiplies their number.
        density: f64 = 1.0, in 0.0..=4.0;
    }

    #[derive(Copy)]
    struct Clouds {
        /// Clouds and their shadows. They need an atmosphere.
        enabled: bool = true;
        /// About the share of the planet that they cover.
        cover: f64 = 0.3, in 0.0..=1.0;
        /// The height of their base over the country's mean height.
        base_m: f64 = 1700.0, in 200.0..=10_000.0;
        /// The height of the tallest, from their base.
        thickness_m: f64 = 2200.0, in 300.0..=8000.0;
        /// The metres that they drift in a second.
        drift: f64 = 8.0, in 0.0..=200.0;
    }

    struct Species {
        /// A .glb or .gltf, whose origin is where it meets the ground.
        file: PathBuf;
        /// Its `kind` in a list of instances; the file's name unless given.
        name: String;
        /// The built-in kind whose places it takes.
        like: Kind;
        /// The share of those that it takes, of what earlier species leave.
        share: f64 = 1.0, in 0.0..=1.0;
        /// Its height at a scale of 1; 0 keeps the file's.
        height_m: f64 = 0.0, in 0.0..=100.0;
        /// The least and greatest altitude that it is found at.
        altitude_m: Option<[f64; 2]>, in [-1e5..=1e5, -1e5..=1e5];
        /// The least and greatest slope that it is found on.
        slope_deg: Option<[f64; 2]>, in [0.0..=90.0, 0.0..=90.0];
    }
}

impl Species {
    /// What no single key can say.
    pub(super) fn check(&self) -> Result<(), String> {
        if self.file.as_os_str().is_empty() {
            return Err("a species needs a `file`".to_owned());
        }
        match [self.altitude_m, self.slope_deg].iter().flatten().find(|[least, most]| least > most)
        {
            Some([least, most]) => {
                Err(format!("a species' range goes from least to greatest: [{most}, {least}]"))
            }
            None => Ok(()),
        }
    }

    pub fn is_found_at(&self, altitude_m: f64, slope_deg: f64) -> bool {
        let holds = |range: Option<[f64; 2]>, value| {
            range.is_none_or(|[least, most]| (least..=most).contains(&value))
        };
        holds(self.altitude_m, altitude_m) && holds(self.slope_deg, slope_deg)
    }

    #[cfg(feature = "export")]
    pub fn title(&self) -> String {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        if self.name.is_empty() { stem.into_owned() } else { self.name.clone() }
    }
}
