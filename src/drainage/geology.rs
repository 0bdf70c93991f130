//! Continents, ranges, plateaus and plains: the country that the rivers are given to carve.

use super::countries::{blend, hills, range, tableland};
use super::maths::{fade, fractal, level_for_share, mix, noise};
use super::node::Country;
use super::recipe::Recipe;
use super::surroundings;
use glam::DVec3;
use rayon::prelude::*;

/// Waves in the planet's radius. The first makes a handful of continents.
const CONTINENT_FREQUENCY: f64 = 1.3;
const BELT_FREQUENCY: f64 = 2.2;
const PROVINCE_FREQUENCY: f64 = 7.8;
const MASSIF_FREQUENCY: f64 = 24.0;
/// A belt is folded into ranges that run along it: so many to a unit of its field, which on Earth is one every 90 km or so.
const FOLDS_PER_BELT: f32 = 7.0;
/// A domain warp drags round continents out into peninsulas and gulfs. Its reach is in radii.
const CONTINENT_WARP: f64 = 0.06;
/// The distance over which the continents' field changes by its RMS, in radii.
const SHORE_RADII: f32 = 0.1;
/// In RMS of their fields: wide enough that no province ends at a step.
const PROVINCE_BORDER: [f32; 2] = [-0.25, 0.25];
const BELT_BORDER: [f32; 2] = [-0.08, 0.22];
/// Where each country fades in, by the continents' field. Sea cliffs fade out.
const SEA_CLIFFS_INLAND: [f32; 2] = [0.45, 0.1];
const MESAS_INLAND: [f32; 2] = [0.0, 0.2];
const CANYONS_INLAND: [f32; 2] = [0.0, 0.3];
const RANGES_INLAND: [f32; 2] = [-0.15, 0.25];
/// In heights of a wall: a sea cliff, and the valleys between mesas.
const SEA_CLIFF_WALLS: f32 = 0.7;
const MESA_WALLS: f32 = 2.4;
/// The share of the hills' height that is left on a plain.
const PLAIN_HILLS: f32 = 0.16;
/// The interior of a continent rises by this share of the ocean's depth, over this range of its field.
const INTERIOR_RISE: f32 = 0.105;
const INTERIOR: [f32; 2] = [0.0, 1.6];
/// Where ice shaped the valleys at its greatest: at the equator, how much lower at the poles and for
/// each unit of the setting, and how much higher on tablelands, whose gorges it would round.
const GLACIER_LINE_M: f32 = 4300.0;
const GLACIER_LINE_POLAR_FALL_M: f32 = 5200.0;
const GLACIER_LINE_SETTING_M: f32 = 4000.0;
const GLACIER_LINE_TABLELAND_M: f32 = 3000.0;
/// How far the sea has risen into the valleys since they were cut: everywhere, on this share of the
/// coasts, and where ice cut them.
const AWASH_M: f32 = 0.3;
const DROWNED_SHARE: f32 = 0.35;
const DROWNED_M: f32 = 38.0;
const FJORD_M: f32 = 160.0;
/// Those coasts are this many times as ragged.
const DROWNED_RAGGED: f32 = 1.7;

/// All land but the beds of its rivers stands this far over that level, which keeps coastal plains dry.
const TERRACE_M: f32 = 2.0;

/// One place, before it has valleys or weather.
pub struct Site {
    pub country: Country,
    pub shore_m: f32,
    /// The level that its valleys were cut down to.
    pub base_level_m: f32,
}

/// Noise at a place. Once the planet's shares are known, `settled` turns it into what lies there.
struct Fields {
    continent: f32,
    belt: f32,
    fold: f32,
    massif: f32,
    /// Canyons, mesas, hills, bold coasts and drowned coasts.
    provinces: [f32; 5],
}

impl Fields {
    fn at(seed: u32, up: DVec3) -> Self {
        let seed = |field: u32| seed.wrapping_mul(64).wrapping_add(field);
        let warp = DVec3::from([0, 1, 2].map(|axis| f64::from(noise(seed(axis), up * 2.1))));
        let warped = up + warp * CONTINENT_WARP;
        let swell = noise(seed(3), warped * BELT_FREQUENCY * 1.4);
        let across_belt = fractal(seed(5), warped * BELT_FREQUENCY, 4, 0.45);
        Self {
            continent: fractal(seed(4), warped * CONTINENT_FREQUENCY, 5, 0.54),
            // Ranges run along the zero lines of a field, and swell and give out along them.
            belt: 0.3 * swell - across_belt.abs(),
            fold: FOLDS_PER_BELT * across_belt,
            massif: fractal(seed(6), up * MASSIF_FREQUENCY, 2, 0.6),
            provinces: [7, 8, 9, 10, 11]
                .map(|field| noise(seed(field), warped * PROVINCE_FREQUENCY)),
        }
    }

    /// The continents' field is then 0 at the coast, and the rest are from 0 to 1.
    fn settled(&self, levels: &Self) -> Self {
        Self {
            continent: self.continent - levels.continent,
            belt: fade(BELT_BORDER, self.belt - levels.belt),
            fold: self.fold,
            massif: 0.8 + 0.2 * self.massif / (1.0 + self.massif * self.massif).sqrt(),
            provinces: [0, 1, 2, 3, 4]
                .map(|n| fade(PROVINCE_BORDER, self.provinces[n] - levels.provinces[n])),
        }
    }
}

pub fn sites(recipe: &Recipe, ups: &[DVec3]) -> Vec<Site> {
    let all: Vec<_> = ups.par_iter().map(|&up| Fields::at(recipe.seed, up)).collect();
    let level = |field: &dyn Fn(&Fields) -> f32, share| {
        level_for_share(all.iter().map(field).collect(), share)
    };
    let shares = [
        recipe.canyons.share,
        recipe.mesas.share,
        recipe.hills.share,
        recipe.cliff_coast_share,
        DROWNED_SHARE,
    ];
    let levels = Fields {
        continent: level(&|fields| fields.continent, recipe.land_share),
        belt: level(&|fields| fields.belt, recipe.mountains.share),
        fold: 0.0,
        massif: 0.0,
        provinces: [0, 1, 2, 3, 4].map(|n| level(&|fields| fields.provinces[n], shares[n])),
    };
    all.par_iter()
        .zip(ups)
        .map(|(fields, &up)| site(recipe, up, &fields.settled(&levels)))
        .collect()
}

fn own_country(recipe: &Recipe, fields: &Fields) -> Country {
    let Fields {
        continent: inland,
        belt,
        fold,
        massif,
        provinces: [canyons, mesas, hilly, bold_coast, _],
    } = *fields;
    let layers = [
        (tableland(recipe.mesas, SEA_CLIFF_WALLS), bold_coast * fade(SEA_CLIFFS_INLAND, inland)),
        (tableland(recipe.mesas, MESA_WALLS * massif), mesas * fade(MESAS_INLAND, inland)),
        (tableland(recipe.canyons, 0.5 + massif), canyons * fade(CANYONS_INLAND, inland)),
        (range(recipe.mountains, massif), belt * belt * fade(RANGES_INLAND, inland)),
    ];
    let lowland = hills(recipe.hills, mix(PLAIN_HILLS, 1.3 * massif, hilly));
    let mut country =
        layers.into_iter().fold(lowland, |under, (over, share)| blend(under, over, share));
    country.summit_m += INTERIOR_RISE * recipe.ocean_depth_m * fade(INTERIOR, inland);
    country.layering = country.layering.max(0.5 * mesas * belt);
    country.fold = fold;
    country
}

fn site(recipe: &Recipe, up: DVec3, fields: &Fields) -> Site {
    let own = (own_country(recipe, fields), fields.continent * SHORE_RADII);
    let (mut country, shore_radii) = surroundings::suit_files(recipe, up, own);

    let sine_squared = (up.z * up.z) as f32;
    country.glacier_line_m = GLACIER_LINE_M
        - GLACIER_LINE_POLAR_FALL_M * sine_squared * sine_squared.sqrt().sqrt()
        - GLACIER_LINE_SETTING_M * (recipe.glaciers - 1.0)
        + GLACIER_LINE_TABLELAND_M * country.layering * (1.0 - fields.belt);
    let fjords =
        fade([0.0, 1500.0], country.summit_m.min(2500.0) - country.glacier_line_m) * fields.belt;
    let base_level_m = -AWASH_M - DROWNED_M * fields.provinces[4] - FJORD_M * fjords;
    country.ragged *= mix(1.0, DROWNED_RAGGED, fields.provinces[4]);
    country.least_m = country.least_m.max(base_level_m + TERRACE_M);
    Site { country, shore_m: shore_radii * recipe.radius_m as f32, base_level_m }
}
