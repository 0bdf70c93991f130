//! One tile of a level, from the level above it.

use super::cell::{Rect, STEPS};
use super::growth::{Links, NO_NODE, Network};
use super::inherit::{hardness, inherit};
use super::node::Flow;
use super::recipe::Recipe;
use super::window::Window;
use super::{banks, lakes, mouths, survey, trunks};
use glam::IVec2;

/// A tile is grown with this many cells around it. What lies farther off all but never changes it.
const MARGIN: i32 = 8;
const ROUNDS: u32 = 2;

/// The parents that a tile is made from.
pub fn parents_of(tile: Rect) -> Rect {
    let grown = tile.widened(MARGIN);
    Rect {
        level: tile.level.coarser(),
        face: tile.face,
        first: grown.first / 2,
        size: grown.size / 2,
    }
    .widened(1)
}

/// The tile, with its margin.
pub fn refine(recipe: &Recipe, tile: Rect, parents: &Window) -> Window {
    let rect = tile.widened(MARGIN);
    let mut window = Window::new(rect, recipe.radius_m, |at, cell, cell_m| {
        let (own, toward) = (at / 2 + 1, at % 2 * 2 - 1);
        let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|step| &parents.nodes[parents.rect.index(own + step * toward)]);
        inherit(recipe, cell, cell_m, around)
    });
    let rain: Vec<Flow> = window.nodes.iter().map(|node| node.flow).collect();
    let reaches = trunks::lay(recipe, parents, &mut window);
    banks::write_deltas(&reaches, parents, &mut window);
    banks::write_floors(&reaches, parents, &mut window);
    trunks::grade(&reaches, parents, &mut window);
    trunks::settle_onto_floors(&mut window);
    banks::write_waters(&reaches, parents, &mut window);
    banks::drown(&mut window);

    let links = links(recipe, &window);
    let (nodes, settled) = (std::mem::take(&mut window.nodes), std::mem::take(&mut window.settled));
    let cells = window.cells.iter().map(|cell| cell.unwrap_or_default()).collect();
    let mut network = Network { cells, nodes, links, settled, rain };
    let order = network.grow(ROUNDS);

    lakes::pond(recipe, &mut network, &order);
    mouths::run_out(&mut network, &order);
    window.nodes = network.nodes;

    let surveyed = survey::lay_heights(recipe, &mut window);
    if !surveyed.is_empty() {
        survey::drain(&surveyed, &self::links(recipe, &window), &mut window);
    }
    window
}

/// A square has one diagonal, so that no two streams cross: a trunk's, or else the steeper.
fn links(recipe: &Recipe, window: &Window) -> Vec<Links> {
    let Window { nodes, cells, rect, .. } = window;
    let hardness: Vec<_> =
        cells.iter().map(|cell| hardness(recipe, cell.unwrap_or_default())).collect();
    let mut links = vec![[(NO_NODE, 0.0); 8]; nodes.len()];
    let mut link = |[a, b]: [usize; 2], way: usize| {
        let distance_m = nodes[a].distance_m(&nodes[b]);
        links[a][way] = (b as u32, distance_m * hardness[b]);
        links[b][(way + 4) % 8] = (a as u32, distance_m * hardness[a]);
    };
    let rank =
        |[a, b]: [usize; 2]| match nodes[a].receiver == cells[b] || nodes[b].receiver == cells[a] {
            true => f32::MIN,
            false => -(nodes[a].inherited_m - nodes[b].inherited_m).abs(),
        };
    for at in rect.places() {
        let [own, right, across, above] =
            [IVec2::ZERO, STEPS[0], STEPS[1], STEPS[2]].map(|step| window.at(at + step));
        let pair = |a: Option<usize>, b| a.zip(b).map(<[usize; 2]>::from);
        pair(own, right).into_iter().for_each(|ends| link(ends, 0));
        pair(own, above).into_iter().for_each(|ends| link(ends, 2));
        if let Some((rising, falling)) = pair(own, across).zip(pair(right, above)) {
            if rank(rising) < rank(falling) { link(rising, 1) } else { link(falling, 3) }
        }
    }
    links
}
