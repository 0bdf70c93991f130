//! What a cell takes from the coarser level around it, before it has a stream.

use super::cell::Cell;
use super::maths::{Random, fade, mix};
use super::node::{Body, Country, Flow, Node, Water};
use super::recipe::Recipe;
use super::root::JITTER;

/// Chaikin's weights for a cell's own parent, the two beside it, and the one across its corner.
const WEIGHTS: [f32; 4] = [9.0 / 16.0, 3.0 / 16.0, 3.0 / 16.0, 1.0 / 16.0];
/// How much each level varies the summit surface, in incisions, and the rock's strength, in cells
/// of this size or more. Smaller cells vary them less.
const SUMMIT_VARIETY: f32 = 0.13;
const STRENGTH_VARIETY: f32 = 0.38;
/// The share of that which the talus angle follows.
const TALUS_VARIETY: f32 = 0.8;
const VARIED_CELL_M: f32 = 9000.0;
const MOISTURE_VARIETY: f32 = 0.035;
/// Each cell's own rock is this much harder or softer, which makes streams wander.
const LOCAL_VARIETY: f32 = 0.25;
/// Waves smooth a shore of soft ground into beaches, over this range of a cell's size.
const BEACH_CELL_M: [f32; 2] = [300.0, 4000.0];
/// But not one that is as ragged as this.
const ROCKY_RAGGED: [f32; 2] = [0.3, 0.5];
/// How ragged the shores of lakes and rivers are, as in `Country::ragged`.
const LAKE_RAGGED: f32 = 0.42;
const RIVER_RAGGED: f32 = 0.1;
/// A lake may stand this far over the hillside that rises from a valley's floor. For each metre more,
/// its shore draws back this many.
const HANGING_LAKE_M: f32 = 15.0;
const HANGING_RETREAT: f32 = 4.0;
/// A river's level is blended only among parents that it could fall between at this slope.
const STEEPEST_RIVER: f32 = 0.02;

/// `parents` are in the order of `WEIGHTS`.
pub fn inherit(recipe: &Recipe, cell: Cell, cell_m: f32, parents: [&Node; 4]) -> Node {
    let mut random = Random::at(recipe.seed, cell.0);
    let position = cell.up_at(random.vector() * JITTER) * recipe.radius_m;
    let blend =
        |value: fn(&Node) -> f32| (0..4).map(|n| value(parents[n]) * WEIGHTS[n]).sum::<f32>();
    let country = (1..4)
        .fold(parents[0].country * WEIGHTS[0], |sum, n| sum + parents[n].country * WEIGHTS[n]);
    let country = varied(country, cell_m, &mut random);

    let mut water =
        Water { shore_m: blend(|node| node.water.shore_m), ..nearest_water(parents, cell_m) };
    let ragged = match water.body {
        Body::Sea => {
            country.ragged * fade(BEACH_CELL_M, cell_m).max(fade(ROCKY_RAGGED, country.ragged))
        }
        Body::Lake => LAKE_RAGGED,
        Body::River => RIVER_RAGGED,
    };
    water.shore_m += ragged * cell_m * random.signed();
    let valley_m = blend(|node| node.valley_m) + 0.25 * cell_m * random.signed();
    let floor_level_m = blend(|node| node.floor_level_m);
    if water.body == Body::Lake {
        let hillside_m = floor_level_m + country.talus * valley_m.max(0.0);
        water.shore_m += HANGING_RETREAT * (water.level_m - hillside_m - HANGING_LAKE_M).max(0.0);
    }
    let inherited_m = blend(|node| node.height_m);
    let node = Node {
        position,
        height_m: inherited_m,
        country,
        water,
        valley_m,
        floor_m: valley_m.min(water.shore_m),
        floor_level_m,
        floor_slope: blend(|node| node.floor_slope),
        inherited_m,
        ..Node::default()
    };
    Node { flow: Flow::of_cell(cell_m, &node), ..node }
}

/// How much longer or shorter the steps to a node count as.
pub fn hardness(recipe: &Recipe, cell: Cell) -> f32 {
    1.0 + LOCAL_VARIETY * Random::at(!recipe.seed, cell.0).signed()
}

fn varied(country: Country, cell_m: f32, random: &mut Random) -> Country {
    let size = (cell_m / VARIED_CELL_M).min(1.0);
    let strength = 1.0 + STRENGTH_VARIETY * size.sqrt().sqrt() * random.signed();
    let summit = SUMMIT_VARIETY * mix(size.sqrt(), size, country.layering) * random.signed();
    Country {
        summit_m: country.summit_m + summit * country.incision_m,
        steepness: country.steepness * strength,
        rolling: country.rolling * strength,
        talus: country.talus * mix(1.0, strength, TALUS_VARIETY),
        moisture: country.moisture + MOISTURE_VARIETY * size.sqrt() * random.signed(),
        ..country
    }
}

/// A lake's level is passed on exactly. The others' are blended, so that they have no steps.
fn nearest_water(parents: [&Node; 4], cell_m: f32) -> Water {
    let waters = parents.map(|parent| parent.water);
    let nearest = waters
        .into_iter()
        .fold(waters[0], |best, next| if next.shore_m < best.shore_m { next } else { best });
    if nearest.body == Body::Lake {
        return nearest;
    }
    let (mut sum_m, mut total) = (0.0, 0.0);
    for (water, weight) in waters.into_iter().zip(WEIGHTS) {
        let rise_m = water.level_m - nearest.level_m;
        if water.body == nearest.body && rise_m.abs() < STEEPEST_RIVER * 2.0 * cell_m {
            (sum_m, total) = (sum_m + weight * rise_m, total + weight);
        }
    }
    Water { level_m: nearest.level_m + sum_m / total, ..nearest }
}
