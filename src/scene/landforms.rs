//! The settings of the base surface, one table for each landform.

use super::declare::{Visitor, Walk, settings};

settings! {
    struct Landforms {
        /// Multiplies all procedural height; 0 is a perfect sphere.
        relief: f64 = 1.0, in 0.0..=4.0;
        /// Procedural detail on top of elevation files; 0 is the file alone.
        detail: f64 = 1.0, in 0.0..=4.0;
        drainage: Drainage;
        continents: Continents;
        mountains: Mountains;
        hills: Hills;
        plains: Plains;
        cliffs: Cliffs;
        canyons: Canyons;
        craters: Craters;
        bumps: Bumps;
        stones: Stones;
    }

    struct Drainage {
        /// Grows the land from a river network, with lakes and climate; off, the landforms are noise.
        enabled: bool = true;
        /// Added to the climate's moisture before the rivers gather it: -1 dries up all but the greatest.
        rain: f64 = 0.0, in -1.0..=1.0;
        /// Multiplies the number of lakes.
        lakes: f64 = 1.0, in 0.0..=4.0;
        /// How far down ice has carved troughs and cirques: 1 is as on Earth, and each 0.25 is 1,000 m.
        glaciers: f64 = 1.0, in 0.0..=2.0;
        /// Height of the dunes in sandy deserts.
        dunes_m: f64 = 22.0, in 0.0..=100.0;
    }

    struct Continents {
        /// Depth of the ocean floor; the interiors of continents rise with it.
        depth_m: f64 = 4000.0, in 0.0..=10_000.0;
        /// Roughly the share of the planet that is land.
        land: f64 = 0.42, in 0.0..=1.0;
    }

    struct Mountains {
        /// Height of the tallest ranges above their foot.
        height_m: f64 = 4200.0, in 0.0..=10_000.0;
        /// Distance between main ridges.
        wavelength_m: f64 = 17_000.0, in 1000.0..=100_000.0;
        /// Roughly the share of the land that ranges and their foothills cover.
        share: f64 = 0.3, in 0.0..=1.0;
        /// Depth of the branching gullies down their faces.
        erosion: f64 = 1.0, in 0.0..=2.0;
    }

    struct Hills {
        /// Half the height of the lowland's hills.
        height_m: f64 = 85.0, in 0.0..=5000.0;
        /// Distance between them.
        wavelength_m: f64 = 7000.0, in 100.0..=100_000.0;
        /// Depth of the gullies that drain them.
        erosion: f64 = 1.0, in 0.0..=2.0;
    }

    struct Plains {
        /// Roughly the share of the lowland that has no hills.
        share: f64 = 0.35, in 0.0..=1.0;
    }

    struct Cliffs {
        /// Height of the tallest wall of one hard bed, without the talus at its foot; sea cliffs are lower.
        height_m: f64 = 165.0, in 0.0..=500.0;
        /// Slope of a wall before displacement.
        slope_deg: f64 = 75.0, in 45.0..=80.0;
        /// Distance between mesas.
        wavelength_m: f64 = 3400.0, in 1000.0..=8000.0;
        /// Roughly the share of the lowland that has mesas; at 1 they stand in the mountains too.
        mesa_share: f64 = 0.45, in 0.0..=1.0;
        /// Roughly the share of the coast that is sea cliff.
        coast_share: f64 = 0.4, in 0.0..=1.0;
    }

    struct Canyons {
        /// From the rim to the floor.
        depth_m: f64 = 900.0, in 0.0..=2500.0;
        /// Distance between main canyons.
        wavelength_m: f64 = 22_000.0, in 5000.0..=100_000.0;
        /// Roughly the share of the lowland that is a plateau cut by canyons.
        share: f64 = 0.12, in 0.0..=1.0;
    }

    struct Craters {
        /// How many there are, of every size; at 1 they overlap everywhere.
        density: f64 = 0.0, in 0.0..=1.0;
        /// Width of the largest.
        diameter_m: f64 = 500_000.0, in 100.0..=2_000_000.0;
        /// Multiplies their depth; 1 is as on the Moon.
        depth: f64 = 1.0, in 0.0..=2.0;
    }

    struct Bumps {
        /// Amplitude of the small unevenness of all ground.
        height_m: f64 = 0.2, in 0.0..=4.0;
    }

    struct Stones {
        /// How many boulders lie on talus, and stones everywhere.
        density: f64 = 1.0, in 0.0..=4.0;
    }
}
