//! A user's elevation files, as the network sees them.
//!
//! Around a regional file the root is given country to suit it. Under a coarse one, the level whose
//! cells are the size of its pixels takes its heights from the file, and finer levels grow valleys down those.

use super::cell::{Level, ROOT, STEPS};
use super::links::{Links, NO_NODE};
use super::maths::{fade, mix};
use super::node::{Body, Country, Flow, NO_VALLEY_M, Node, Water};
use super::recipe::{Recipe, Survey};
use super::slopes::{flint, rise_to_come_m};
use super::window::Window;
use glam::DVec3;

/// A file is laid into the coarsest level whose cells are at most this many of its pixels wide.
const CELL_PIXELS: f64 = 1.5;
/// The valleys' depth for each metre that neighbouring pixels deviate from their mean.
const DEPTH_PER_DEVIATION: f32 = 1.1;
/// Pixels this large also hide valleys of this share of the ground's height, however level they are.
const HIDING_PIXEL_M: f32 = 8000.0;
const HIDDEN_DEPTH: f32 = 0.1;
/// No valley is cut deeper than this share of the way to the sea's level.
const DEEPEST: f32 = 0.6;
/// The crests stand up to this many depths over the valleys. `Country::cutting_km` is in cells, up to a range's.
const SUMMIT_DEPTHS: f32 = 3.0;
const CUTTING_CELLS: f32 = 1.5;
const WIDEST_CUTTING_KM: f32 = 8.0;
/// Valleys on a slope climb that too, which lifts the land by about this share of their depth.
const UPSLOPE_RISE: f32 = 0.45;
/// Hard beds need valleys of this depth, or they would stand far over the file.
const LAYERED_DEPTH_M: [f32; 2] = [40.0, 200.0];
/// Water is followed this many cells downhill, which with all else here stays inside a tile's margin.
const GATHERING_PASSES: u32 = 5;

impl Survey {
    /// The level that takes its heights from this file, if it is coarse.
    pub fn level(&self, recipe: &Recipe) -> Option<Level> {
        let level = recipe.level_for(CELL_PIXELS * self.pixel * recipe.radius_m);
        self.sound.as_ref().map(|_| level.max(Level(ROOT.0 + 1)))
    }

    fn sounding(&self, recipe: &Recipe, up: DVec3) -> Option<[f32; 2]> {
        let sound = self.sound.as_ref().filter(|_| self.centre.distance(up) < self.reach)?;
        sound(up).map(|[height_m, share]| [height_m * recipe.survey_scale, share])
    }
}

/// The height of the topmost coarse file in a direction.
pub fn height_m(recipe: &Recipe, up: DVec3) -> Option<f32> {
    let soundings = recipe.surveys.0.iter().rev().filter_map(|file| file.sounding(recipe, up));
    soundings.filter(|&[_, share]| share > 0.5).map(|[height_m, _]| height_m).next()
}

/// Gives the nodes under the files of the window's level their heights and country, and says which those are.
pub fn lay_heights(recipe: &Recipe, window: &mut Window) -> Vec<usize> {
    let level = window.rect.level;
    if recipe.surveys.0.iter().all(|file| file.level(recipe) != Some(level)) {
        return Vec::new();
    }
    let finer_levels = recipe.finest().0 - level.0;
    let mean = |(node, &cell_m): (&Node, _)| {
        let own_m = node.height_m + rise_to_come_m(node, cell_m, finer_levels);
        recipe.surveys.0.iter().fold([own_m, 0.0], |[under_m, laid], file| {
            let sounding = file.sounding(recipe, node.position / recipe.radius_m);
            let [height_m, share] = sounding.unwrap_or([under_m, 0.0]);
            [
                mix(under_m, height_m, share),
                mix(laid, f32::from(file.level(recipe) == Some(level)), share),
            ]
        })
    };
    let means: Vec<_> = window.nodes.iter().zip(&window.cells_m).map(mean).collect();
    let laid: Vec<_> = (0..means.len()).filter(|&index| means[index][1] > 0.0).collect();
    for &index in &laid {
        let ([mean_m, share], at) = (means[index], window.place(index));
        let rises_m =
            STEPS.map(|step| window.at(at + step).map_or(0.0, |other| means[other][0] - mean_m));
        let deviation_m = (rises_m.iter().map(|rise_m| rise_m * rise_m).sum::<f32>() / 8.0).sqrt();
        let (own, cell_m) = (window.nodes[index], window.cells_m[index]);
        let mut node = surveyed(own, [mean_m, deviation_m], cell_m, finer_levels);
        if own.water.body == Body::Sea {
            node.water.shore_m = mix(own.water.shore_m, node.water.shore_m, share);
        }
        node.country = own.country * (1.0 - share) + node.country * share;
        window.nodes[index] = node;
    }
    laid
}

/// A node on the floor of valleys that leave the ground at this mean height.
fn surveyed(own: Node, [mean_m, deviation_m]: [f32; 2], cell_m: f32, finer_levels: u8) -> Node {
    let hidden_m = HIDDEN_DEPTH * mean_m * (cell_m / HIDING_PIXEL_M).min(1.0);
    let depth_m = (DEPTH_PER_DEVIATION * deviation_m + hidden_m).min(DEEPEST * mean_m).max(0.0);
    // Steep enough to climb out of such valleys in half a cell, on top of the file's own slope. Large
    // cells have many levels left to climb in.
    let haste = 1.0 / (1.0 + cell_m / HIDING_PIXEL_M);
    let steepness =
        haste * (2.0 * depth_m + deviation_m) / (cell_m * flint(0.5e-6 * cell_m * cell_m));
    let shore_m = cell_m * mean_m / (deviation_m + 0.1);
    let mut node = Node {
        position: own.position,
        country: Country {
            summit_m: SUMMIT_DEPTHS * depth_m,
            incision_m: SUMMIT_DEPTHS * depth_m,
            cutting_km: (CUTTING_CELLS * cell_m * 1e-3).min(WIDEST_CUTTING_KM),
            steepness,
            rolling: 0.1 * steepness,
            concavity: 0.0,
            talus: 0.8,
            layering: own.country.layering * fade(LAYERED_DEPTH_M, depth_m),
            ragged: 0.0,
            surveyed: 1.0,
            ..own.country
        },
        water: Water { shore_m, ..Water::default() },
        valley_m: NO_VALLEY_M,
        floor_m: shore_m,
        ..Node::default()
    };
    let rise_m = rise_to_come_m(&node, cell_m, finer_levels) + UPSLOPE_RISE * haste * depth_m;
    node.height_m = (mean_m - rise_m).max(0.0);
    node.country.summit_m += node.height_m;
    (node.inherited_m, node.country.least_m) = (node.height_m, node.height_m);
    Node { flow: Flow::of_cell(cell_m, &node), ..node }
}

/// Sends the rain on those nodes down the steepest way from each.
pub fn drain(laid: &[usize], links: &impl Links, window: &mut Window) {
    let Window { nodes, cells, .. } = window;
    let steepest = |&index: &usize| {
        let falls = links.around(index).into_iter().filter(|link| link.0 != NO_NODE).map(
            |(other, distance_m)| {
                (
                    (nodes[index].height_m - nodes[other as usize].height_m) / distance_m,
                    other as usize,
                )
            },
        );
        let (_, receiver) = falls.filter(|fall| fall.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((index, receiver))
    };
    let steps: Vec<_> = laid.iter().filter_map(steepest).collect();
    let rain: Vec<_> = nodes.iter().map(|node| node.flow).collect();
    let mut flows = rain.clone();
    for _ in 0..GATHERING_PASSES {
        let last = std::mem::replace(&mut flows, rain.clone());
        steps.iter().for_each(|&(index, receiver)| flows[receiver] = flows[receiver] + last[index]);
    }
    laid.iter().for_each(|&index| nodes[index].flow = flows[index]);
    steps.iter().for_each(|&(index, receiver)| nodes[index].receiver = cells[receiver]);
}
