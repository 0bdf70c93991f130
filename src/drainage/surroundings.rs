//! The country that regional elevation files ask for around them, so that none stands on a pedestal or in a pit.

use super::countries::{blend, hills, range};
use super::maths::{fade, mix};
use super::node::Country;
use super::recipe::{Landform, Recipe, Survey};
use glam::DVec3;

/// In radii past a file's reach: where its country gives way, and where it is whole. The second is a
/// root cell and a half, since the root's nodes are all that can hold it.
const SURROUNDINGS: [f32; 2] = [0.09, 0.024];
/// A file's edge is ashore if its mean height is over this. The coast is then at least this many radii off.
const ASHORE_LEVEL_M: f32 = 4.0;
const ASHORE_RADII: f32 = 0.04;
/// The distance offshore, in radii, of a file whose edge is at the sea's level and at the ocean's depth.
const OFFSHORE_RADII: [f32; 2] = [0.015, 0.06];
/// A file asks for hills or a range by the standard deviation of its heights.
const RANGE_RELIEF_M: [f32; 2] = [80.0, 300.0];
/// For each metre of that: the height of each landform, and the land's mean height over its rivers.
const HILLS_PER_RELIEF: f32 = 1.7;
const RANGE_PER_RELIEF: f32 = 5.5;
const MEAN_PER_RELIEF: f32 = 2.7;
const LEAST_RELIEF_M: f32 = 6.0;

/// Takes and gives a country, and its distance inland in radii.
pub fn suit_files(recipe: &Recipe, up: DVec3, own: (Country, f32)) -> (Country, f32) {
    let (mut sum, mut shore, mut weights, mut share) = (Country::default(), 0.0, 0.0, 0.0);
    for file in recipe.surveys.0.iter().filter(|file| file.reach < 2.0) {
        let beyond = (file.centre.distance(up) - file.reach).max(0.0) as f32;
        let own_share = fade(SURROUNDINGS, beyond);
        // Nearer files count for more, so that each of several gets its own level.
        let weight = own_share / (beyond * beyond + 1e-5);
        sum = sum + wanted_country(recipe, file) * weight;
        shore += wanted_shore(recipe, file, own.1) * weight;
        (weights, share) = (weights + weight, mix(share, 1.0, own_share));
    }
    match share > 0.0 {
        true => (blend(own.0, sum * (1.0 / weights), share), mix(own.1, shore / weights, share)),
        false => own,
    }
}

fn wanted_shore(recipe: &Recipe, file: &Survey, own: f32) -> f32 {
    if file.is_dry || file.level_m > ASHORE_LEVEL_M {
        return own.max(ASHORE_RADII);
    }
    let depth = -file.level_m * recipe.survey_scale / (recipe.ocean_depth_m + 1.0);
    -mix(OFFSHORE_RADII[0], OFFSHORE_RADII[1], depth.clamp(0.0, 1.0))
}

fn wanted_country(recipe: &Recipe, file: &Survey) -> Country {
    let [level_m, relief_m] = [file.level_m, file.relief_m].map(|m| m * recipe.survey_scale);
    let relief_m = relief_m.min(level_m / MEAN_PER_RELIEF).max(LEAST_RELIEF_M);
    let sized = |landform| Landform { height_m: relief_m, ..landform };
    let mut country = blend(
        hills(sized(recipe.hills), HILLS_PER_RELIEF),
        range(sized(recipe.mountains), RANGE_PER_RELIEF),
        fade(RANGE_RELIEF_M, relief_m),
    );
    country.least_m = (level_m - MEAN_PER_RELIEF * relief_m).max(1.0);
    country.summit_m += country.least_m;
    country
}
