//! One tile of a level, from the level above it.

use super::cell::Rect;
use super::grid_links::GridLinks;
use super::growth::Network;
use super::inherit::inherit;
use super::lanes::{LANES, TILE_CELLS};
use super::node::Flow;
use super::recipe::Recipe;

use super::window::Window;
use super::{banks, lakes, mouths, survey, trunks};

/// A tile is grown with this many cells around it. What lies farther off all but never changes it.
const MARGIN: i32 = (LANES as i32 - TILE_CELLS) / 2;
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
    let mut window = Window::new(rect, recipe.radius_m, |window, cells| {
        inherit(recipe, parents, cells, &window.cells_m)
    });
    let rain: Vec<Flow> = window.nodes.iter().map(|node| node.flow).collect();
    let reaches = trunks::lay(recipe, parents, &mut window);
    banks::write_deltas(&reaches, parents, &mut window);
    banks::write_floors(&reaches, parents, &mut window);
    trunks::grade(&reaches, parents, &mut window);
    trunks::settle_onto_floors(&mut window);
    banks::write_waters(&reaches, parents, &mut window);
    banks::drown(&mut window);

    let links = GridLinks::new(recipe, &window);
    let (nodes, settled) = (std::mem::take(&mut window.nodes), std::mem::take(&mut window.settled));
    let cells = window.cells.iter().map(|cell| cell.unwrap_or_default()).collect();
    let mut network = Network { cells, nodes, links, settled, rain };
    let order = network.grow(ROUNDS);

    lakes::pond(recipe, &mut network, &order);
    mouths::run_out(&mut network, &order);
    window.nodes = network.nodes;

    let surveyed = survey::lay_heights(recipe, &mut window);
    if !surveyed.is_empty() {
        survey::drain(&surveyed, &GridLinks::new(recipe, &window), &mut window);
    }
    window
}
