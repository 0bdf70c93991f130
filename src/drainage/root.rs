//! The coarsest level, which is grown over the whole planet at once, inland from the sea.

use super::cell::{Cell, ROOT, Rect, STEPS};
use super::growth::Network;
use super::links::{NO_NODE, Neighbours};
use super::maths::Random;
use super::node::{Body, Flow, NO_VALLEY_M, Node, Water};
use super::recipe::Recipe;
use super::{climate, geology, lakes, mouths, survey};
use crate::sphere::Face;
use glam::{DVec3, IVec2};
use rayon::prelude::*;

const ROUNDS: u32 = 6;
/// How far a new node may lie from the centre of its cell, along each axis. It hides the grid.
pub const JITTER: f64 = 0.44;
/// Finer levels move a shore by up to about this many cells, so rivers are at sea level from there on.
pub const SHORE_WANDER: f32 = 0.45;

/// The index of a cell among the root's nodes.
pub fn index(cell: Cell) -> usize {
    let (face, at) = ROOT.address(cell);
    (face.index() << (2 * ROOT.0)) + (at.y * ROOT.side() + at.x) as usize
}

fn index_under(direction: DVec3) -> usize {
    let face = Face::under(direction);
    index(ROOT.cell_or_corner(face, ROOT.unfolded(face, direction).as_ivec2()))
}

/// Every cell's node, face by face and row by row.
pub fn grow(recipe: &Recipe) -> Vec<Node> {
    let cells = Face::ALL
        .into_iter()
        .flat_map(|face| ROOT.whole(face).places().map(move |at| ROOT.cell_or_corner(face, at)));
    let cells: Vec<_> = cells.collect();
    let mut nodes = bare_nodes(recipe, &cells);
    let cell_m = |cell: &Cell| (cell.size() * recipe.radius_m) as f32;
    let rain: Vec<_> =
        cells.iter().zip(&nodes).map(|(cell, node)| Flow::of_cell(cell_m(cell), node)).collect();
    let is_coastal = |(cell, node): (_, &Node)| node.water.shore_m < SHORE_WANDER * cell_m(cell);
    let mut settled: Vec<_> = cells.iter().zip(&nodes).map(is_coastal).collect();
    if !settled.contains(&true) {
        make_sinks(&mut nodes, &mut settled, &cells);
    }
    nodes.iter_mut().zip(&rain).for_each(|(node, rain)| node.flow = *rain);
    let links: Vec<_> = cells.par_iter().map(|&cell| links(cell, &nodes)).collect();
    let mut network = Network { cells, nodes, links, settled, rain };
    let order = network.grow(ROUNDS);
    lakes::pond(recipe, &mut network, &order);
    mouths::run_out(&mut network, &order);
    network.nodes
}

fn bare_nodes(recipe: &Recipe, cells: &[Cell]) -> Vec<Node> {
    let jittered = |cell: &Cell| cell.up_at(Random::at(recipe.seed, cell.0).vector() * JITTER);
    let ups: Vec<_> = cells.iter().map(|cell| cell.up()).collect();
    let sites = geology::sites(recipe, &ups);
    let land_m = |(site, &up): (&geology::Site, _)| {
        let own_m = Some(site.country.summit_m).filter(|_| site.shore_m > 0.0);
        survey::height_m(recipe, up).map_or(own_m, |height_m| Some(height_m).filter(|&m| m > 0.0))
    };
    let lands_m: Vec<_> = sites.par_iter().zip(&ups).map(land_m).collect();
    let summit_m = |direction| lands_m[index_under(direction)];
    let node = |(cell, site): (&Cell, &geology::Site)| {
        let mut country = site.country;
        country.moisture = climate::moisture(recipe.seed, cell.up(), summit_m) + recipe.rain;
        Node {
            position: jittered(cell) * recipe.radius_m,
            height_m: site.base_level_m,
            country,
            water: Water {
                body: Body::Sea,
                shore_m: site.shore_m,
                level_m: site.base_level_m,
                area_km2: 0.0,
            },
            valley_m: NO_VALLEY_M,
            floor_level_m: site.base_level_m,
            floor_m: site.shore_m,
            ..Node::default()
        }
    };
    cells.par_iter().zip(&sites).map(node).collect()
}

/// A planet with no sea drains into a lake in the middle of each of its lowest basins.
fn make_sinks(nodes: &mut [Node], settled: &mut [bool], cells: &[Cell]) {
    const BASIN_CELLS: i32 = 6;
    for (own, &cell) in cells.iter().enumerate() {
        let (face, first) = ROOT.address(cell);
        let around = Rect { level: ROOT, face, first, size: IVec2::ONE }.widened(BASIN_CELLS);
        let mut others =
            around.places().map(|at| index(ROOT.cell_or_corner(face, around.first + at)));
        settled[own] = others.all(|other| nodes[other].water.shore_m >= nodes[own].water.shore_m);
    }
    for (node, _) in nodes.iter_mut().zip(settled).filter(|(_, is_sink)| **is_sink) {
        (node.height_m, node.is_ponded) = (1.0, true);
    }
}

/// Of a square's two diagonals only the one that leads farther inland is a link, so that no two streams cross.
fn links(cell: Cell, nodes: &[Node]) -> Neighbours {
    let (face, at) = ROOT.address(cell);
    let around = STEPS.map(|step| ROOT.cell(face, at + step).map(index));
    let inland_m = |a: usize, b: usize| (nodes[a].water.shore_m - nodes[b].water.shore_m).abs();
    std::array::from_fn(|way| {
        let Some(other) = around[way] else { return (NO_NODE, 0.0) };
        let distance_m = nodes[index(cell)].distance_m(&nodes[other]);
        let across = around[(way + 7) % 8].zip(around[(way + 1) % 8]).filter(|_| way % 2 == 1);
        let is_crossed =
            across.is_some_and(|(a, b)| inland_m(a, b) >= inland_m(index(cell), other));
        (if is_crossed { NO_NODE } else { other as u32 }, distance_m)
    })
}
