//! What a cell takes from the coarser level around it, before it has a stream.

use super::cell::Cell;
use super::lanes::{LANES, Row, greater, lesser, vectorised, with_rows};
use super::maths::{Random, fade, mix};
use super::node::{Body, Country, Flow, Node, Water};
use super::recipe::Recipe;
use super::root::JITTER;
use super::window::Window;
use glam::DVec3;
use std::hint::select_unpredictable;

/// Chaikin's weights for a cell's own parent, the two beside it, and the one across its corner.
const WEIGHTS: [f32; 4] = [9.0 / 16.0, 3.0 / 16.0, 3.0 / 16.0, 1.0 / 16.0];
/// How much each level varies the summit surface, in incisions, and the rock's strength, in cells
/// of this size or more. Smaller cells vary them less.
const SUMMIT_VARIETY: f32 = 0.13;
const STRENGTH_VARIETY: f32 = 0.38;
/// Cells over this range of size break a range into massifs and basins: each has the first of these times its
/// parent's relief, less up to the second. Otherwise a belt would be one even roughness from side to side.
const MASSIF_CELL_M: [f32; 2] = [9e3, 20e3];
const MASSIF_RELIEF: [f32; 2] = [1.25, 0.8];
/// Cells of the middle one of these sizes fold it into long ridges and valleys, with these times its relief. The sizes
/// double, so the levels' shares of that sum to 1.
const FOLDED_CELL_M: [f32; 3] = [6e3, 12e3, 24e3];
const FOLD_RELIEF: [f32; 2] = [1.3, 0.12];
/// Each level shifts the folds by up to this share of one, so that they break off and overlap.
const FOLD_WANDER: f32 = 0.12;
/// A country is a range over these ranges of its steepness and its layering.
const RANGE_STEEPNESS: [f32; 2] = [0.08, 0.25];
const RANGE_LAYERING: [f32; 2] = [0.9, 0.6];
/// The share of the strength's which the talus angle follows.
const TALUS_VARIETY: f32 = 0.8;
const VARIED_CELL_M: f32 = 9000.0;
const MOISTURE_VARIETY: f32 = 0.035;
/// Each cell's own rock is this much harder or softer, which makes streams wander.
const LOCAL_VARIETY: f32 = 0.25;
/// Waves smooth a shore of soft ground into beaches, over this range of a cell's size.
const BEACH_CELL_M: [f32; 2] = [300.0, 4000.0];
/// But not one that is as ragged as this.
const ROCKY_RAGGED: [f32; 2] = [0.3, 0.5];
/// Cells over this range of size make a coast this many times as ragged, with bays, capes and islands.
const BAY_CELL_M: [f32; 2] = [400.0, 2500.0];
const BAYS_RAGGED: f32 = 3.2;
/// But no more so than this, or it would move past the ends of its streams.
const MOST_RAGGED: f32 = 1.9;
/// How ragged the shores of lakes and rivers are, as in `Country::ragged`.
const LAKE_RAGGED: f32 = 0.85;
const RIVER_RAGGED: f32 = 0.22;
/// A lake may stand this far over the hillside that rises from a valley's floor. For each metre more,
/// its shore draws back this many.
const HANGING_LAKE_M: f32 = 15.0;
const HANGING_RETREAT: f32 = 4.0;
/// A river's level is blended only among parents that it could fall between at this slope.
const STEEPEST_RIVER: f32 = 0.02;

with_rows! {
    /// All that a cell draws by lot, and what of its size scales that.
    struct Luck, Lucks {
        /// What multiplies the rock's strength.
        strength,
        /// What is added to each unit of a range's relief.
        massif,
        /// This level's share of the folding.
        folding,
        /// Each from -1 to 1.
        summit,
        shore,
        valley,
        moisture,
        /// The cell's side in `VARIED_CELL_M`, up to 1, and the root of that.
        size,
        root_size,
        /// How much of its raggedness a soft shore has in cells of this size.
        unsmoothed,
        /// What multiplies any coast's.
        bays,
    }
}

vectorised! {
    /// The nodes of a window whose sides are `LANES` long. The parents reach one past theirs.
    pub fn inherit(recipe: &Recipe, parents: &Window, cells: &[Cell], cells_m: &[f32]) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(cells.len());
        let mut lucks: Lucks = bytemuck::Zeroable::zeroed();
        let side = parents.rect.size.x as usize;
        for (y, (cells, cells_m)) in cells.as_chunks::<LANES>().0.iter().zip(cells_m.as_chunks::<LANES>().0).enumerate() {
            let mut positions = [DVec3::ZERO; LANES];
            for (position, cell) in positions.iter_mut().zip(cells) {
                *position = cell.up_at(Random::at(recipe.seed, cell.0).vector() * JITTER) * recipe.radius_m;
            }
            lucks.fill(#[inline(always)] |x| Luck::of(recipe.seed, cells[x], cells_m[x]));
            let [own, beside] = [y / 2 + 1, y / 2 + y % 2 * 2].map(|row| &parents.nodes[row * side..][..LANES / 2 + 2]);
            for x in 0..LANES {
                let (column, next) = (x / 2 + 1, x / 2 + x % 2 * 2);
                let around = [&own[column], &own[next], &beside[column], &beside[next]];
                nodes.push(child(around, positions[x], cells_m[x], lucks.lane(x)));
            }
            if let Some(row) = nodes.last_chunk_mut::<LANES>() {
                let mut rain = [Flow::default(); LANES];
                for x in 0..LANES {
                    rain[x] = Flow::of_cell(cells_m[x], &row[x]);
                }
                row.iter_mut().zip(rain).for_each(|(node, rain)| node.flow = rain);
            }
        }
        nodes
    }

    /// How much longer or shorter the steps from each node of a row count as.
    pub fn hardness(recipe: &Recipe, cells: &[Option<Cell>; LANES]) -> Row {
        let mut row = [0.0; LANES];
        for (hardness, cell) in row.iter_mut().zip(cells) {
            *hardness = 1.0 + LOCAL_VARIETY * Random::at(!recipe.seed, cell.unwrap_or_default().0).signed();
        }
        row
    }
}

impl Luck {
    #[inline(always)]
    fn of(seed: u32, cell: Cell, cell_m: f32) -> Self {
        let mut random = Random::at(seed, cell.0);
        // That one placed the node.
        random.vector();
        // Not `powi`, whose rounding may differ between machines.
        let square = |share: f32| share * share;
        let [finer_m, folded_m, coarser_m] = FOLDED_CELL_M;
        let size = lesser(cell_m / VARIED_CELL_M, 1.0);
        Self {
            strength: 1.0 + STRENGTH_VARIETY * size.sqrt().sqrt() * random.signed(),
            summit: random.signed(),
            moisture: random.signed(),
            shore: random.signed(),
            valley: random.signed(),
            massif: fade(MASSIF_CELL_M, cell_m)
                * (MASSIF_RELIEF[0] - MASSIF_RELIEF[1] * square(random.share()) - 1.0),
            folding: fade([finer_m, folded_m], cell_m) * fade([coarser_m, folded_m], cell_m),
            size,
            root_size: size.sqrt(),
            unsmoothed: fade(BEACH_CELL_M, cell_m),
            bays: mix(1.0, BAYS_RAGGED, fade(BAY_CELL_M, cell_m)),
        }
    }
}

/// `parents` are in the order of `WEIGHTS`.
#[inline(always)]
fn child(parents: [&Node; 4], position: DVec3, cell_m: f32, luck: Luck) -> Node {
    let [a, b, c, d] = parents;
    macro_rules! blend {
        ($($field:ident).+) => {
            a.$($field).+ * WEIGHTS[0] + b.$($field).+ * WEIGHTS[1] + c.$($field).+ * WEIGHTS[2] + d.$($field).+ * WEIGHTS[3]
        };
    }
    let country = varied(blend!(country), luck);
    let mut water = Water { shore_m: blend!(water.shore_m), ..nearest_water(parents, cell_m) };
    let ragged = match water.body {
        Body::Sea => {
            let unsmoothed = greater(luck.unsmoothed, fade(ROCKY_RAGGED, country.ragged));
            lesser(country.ragged * luck.bays, MOST_RAGGED) * unsmoothed
        }
        Body::Lake => LAKE_RAGGED,
        Body::River => RIVER_RAGGED,
    };
    water.shore_m += ragged * cell_m * luck.shore;
    let valley_m = blend!(valley_m) + 0.25 * cell_m * luck.valley;
    let floor_level_m = blend!(floor_level_m);
    if water.body == Body::Lake {
        let hillside_m = floor_level_m + country.talus * valley_m.max(0.0);
        water.shore_m += HANGING_RETREAT * (water.level_m - hillside_m - HANGING_LAKE_M).max(0.0);
    }
    let inherited_m = blend!(height_m);
    Node {
        position,
        height_m: inherited_m,
        country,
        water,
        valley_m,
        floor_m: lesser(valley_m, water.shore_m),
        floor_level_m,
        floor_slope: blend!(floor_slope),
        inherited_m,
        ..Node::default()
    }
}

#[inline(always)]
fn varied(country: Country, luck: Luck) -> Country {
    let summit = SUMMIT_VARIETY * mix(luck.root_size, luck.size, country.layering) * luck.summit;
    let is_range =
        fade(RANGE_STEEPNESS, country.steepness) * fade(RANGE_LAYERING, country.layering);
    let fold = country.fold + FOLD_WANDER * luck.size * luck.valley;
    let in_valley = fade([0.12, 0.5], (fold - fold.floor() - 0.5).abs());
    let folded = luck.folding * (mix(FOLD_RELIEF[0], FOLD_RELIEF[1], in_valley) - 1.0);
    let massif = ((1.0 + luck.massif) * (1.0 + folded) - 1.0) * is_range * (1.0 - country.surveyed);
    Country {
        summit_m: country.summit_m + (summit + massif) * country.incision_m,
        incision_m: country.incision_m * (1.0 + massif),
        steepness: country.steepness * luck.strength * (1.0 + massif),
        fold,
        rolling: country.rolling * luck.strength,
        talus: country.talus * mix(1.0, luck.strength, TALUS_VARIETY),
        moisture: country.moisture + MOISTURE_VARIETY * luck.root_size * luck.moisture,
        ..country
    }
}

/// A lake's level is passed on exactly. The others' are blended, so that they have no steps.
#[inline(always)]
fn nearest_water(parents: [&Node; 4], cell_m: f32) -> Water {
    let mut nearest = &parents[0].water;
    for parent in &parents[1..] {
        nearest =
            select_unpredictable(parent.water.shore_m < nearest.shore_m, &parent.water, nearest);
    }
    let (mut sum_m, mut total) = (0.0, 0.0);
    for (Node { water, .. }, weight) in parents.into_iter().zip(WEIGHTS) {
        let rise_m = water.level_m - nearest.level_m;
        if water.body == nearest.body && rise_m.abs() < STEEPEST_RIVER * 2.0 * cell_m {
            (sum_m, total) = (sum_m + weight * rise_m, total + weight);
        }
    }
    let rise_m = if nearest.body == Body::Lake || sum_m == 0.0 { 0.0 } else { sum_m / total };
    Water { level_m: nearest.level_m + rise_m, ..*nearest }
}
