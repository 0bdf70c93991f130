//! The settings of plants, boulders and clouds. None of them changes the surface.

use super::Colour;
use super::declare::{Visitor, Walk, settings};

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
        /// Blades of grass and flowers near the eye.
        ground_cover: bool = true;
        /// How far the wind bends them.
        wind: f64 = 1.0, in 0.0..=3.0;
        /// The colour of needles.
        conifer_color: Colour = Colour::rgb(0x2f4426);
        /// The colour of leaves.
        broadleaf_color: Colour = Colour::rgb(0x425a22);
        /// The colour of shrubs in dry country.
        shrub_color: Colour = Colour::rgb(0x595f40);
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
        cover: f64 = 0.4, in 0.0..=1.0;
        /// The height of their base over the country's mean height.
        base_m: f64 = 1700.0, in 200.0..=10_000.0;
        /// The height of the tallest, from their base.
        thickness_m: f64 = 2200.0, in 300.0..=8000.0;
        /// The metres that they drift in a second.
        drift: f64 = 8.0, in 0.0..=200.0;
    }
}
