//! Squares of one level's cells, and reading any rectangle from those that own it.

use super::cell::{Cell, Level, Rect};
use super::lanes::TILE_CELLS;
use super::node::Node;
use super::texel::{DrainageTexel, Packing};
use super::window::Window;
use crate::sphere::Face;
use glam::IVec2;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The shader reads this many cells to each side. Around a corner of the cube, where a fourth of them
/// would be missing, they all hold the same.
const CORNER_CELLS: i32 = 2;

/// Tiles are centred on the multiples of their side. Four sibling chunks read the cells between two such
/// multiples and a few more, which is four tiles in this way, and would be nine if their sides were in line.
/// A tile on an edge of the cube owns only the half that is on its own face.
const HALF_TILE: i32 = TILE_CELLS / 2;

/// Both lists are row by row. The finest level has no nodes, since nothing is grown from it.
pub struct Tile {
    nodes: Vec<Node>,
    texels: Vec<DrainageTexel>,
}

impl Tile {
    /// `id` must lie a cell or more inside the window.
    pub fn cut(id: Rect, window: &Window, packing: &Packing) -> Arc<Self> {
        let mut nodes = Vec::with_capacity(if packing.finer_levels > 0 { id.count() } else { 0 });
        let mut texels = Vec::with_capacity(id.count());
        for y in 0..TILE_CELLS {
            let first = id.first + IVec2::new(0, y) - window.rect.first;
            if packing.finer_levels > 0 {
                nodes.extend_from_slice(
                    &window.nodes[window.rect.index(first)..][..TILE_CELLS as usize],
                );
            }
            packing.pack_row(window, first, &mut texels);
        }
        Arc::new(Self { nodes, texels })
    }
}

pub fn tile_at(level: Level, (face, at): (Face, IVec2)) -> Rect {
    let first = ((at + HALF_TILE) & !(TILE_CELLS - 1)) - HALF_TILE;
    Rect { level, face, first, size: IVec2::splat(TILE_CELLS) }
}

/// How many cells of a row one tile owns from this column on.
fn run_from(level: Level, column: i32) -> i32 {
    (TILE_CELLS - (column + HALF_TILE) % TILE_CELLS).min(level.side() - column)
}

/// The one cell that stands for all those around a corner of the cube, if a column and row are there.
fn corner_cell(level: Level, face: Face, at: IVec2) -> Option<Cell> {
    let inside = at.min(level.side() - 1 - at);
    (inside.max_element() < CORNER_CELLS).then(|| {
        let signs = level.cell_or_corner(face, at).0.signum();
        Cell(signs * (level.side() - 1) + glam::IVec3::X * signs.x)
    })
}

/// The tiles that own a rectangle's cells. Near an edge of the cube some come more than once.
pub fn tiles_under(rect: Rect) -> impl Iterator<Item = Rect> {
    let Rect { level, face, first, size } = rect;
    let ends = [first, first + size - 1];
    // One cell is tried in each tile or, where the rectangle folds, in each quarter of one.
    let is_flat = ends.iter().all(|&end| level.whole(face).holds(end));
    let (stride, shift) = if is_flat { (TILE_CELLS, HALF_TILE) } else { (HALF_TILE, 0) };
    let [low, high] = ends.map(|at| (at + shift).div_euclid(IVec2::splat(stride)));
    let corners =
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| first + corner * (size - 1));
    let cells = Rect { size: high - low + 1, ..rect }
        .places()
        .map(move |at| level.cell_or_corner(face, ((low + at) * stride).clamp(ends[0], ends[1])));
    let cells = cells.chain(corners.into_iter().filter_map(move |at| corner_cell(level, face, at)));
    cells.map(move |cell| tile_at(level, level.address(cell)))
}

/// Tiles that are at hand.
#[derive(Default)]
pub struct Tiles(pub(super) FxHashMap<Rect, Arc<Tile>>);

impl Tiles {
    /// The tile that owns a cell, and the cell's index in it.
    fn find(&self, level: Level, address: (Face, IVec2)) -> Option<(&Tile, usize)> {
        let id = tile_at(level, address);
        Some((self.0.get(&id)?, id.index(address.1 - id.first)))
    }

    pub(super) fn window(&self, rect: Rect, radius_m: f64) -> Window {
        Window::new(rect, radius_m, |window, cells| {
            let mut nodes = Vec::with_capacity(cells.len());
            while let Some(&cell) = cells.get(nodes.len()) {
                let (at, address) = (window.place(nodes.len()), rect.level.address(cell));
                let is_unfolded = address == (rect.face, rect.first + at);
                let run = (rect.size.x - at.x).min(run_from(rect.level, address.1.x));
                match self.find(rect.level, address) {
                    Some((tile, index)) => nodes.extend_from_slice(
                        &tile.nodes[index..][..if is_unfolded { run as usize } else { 1 }],
                    ),
                    None => nodes.push(Node::default()),
                }
            }
            nodes
        })
    }

    /// Hands over a rectangle's texels, row by row, in runs. Those of tiles that were not fetched are blank.
    pub fn read(&self, rect: Rect, each: &mut dyn FnMut(&[DrainageTexel])) {
        let blank = [DrainageTexel::default(); TILE_CELLS as usize];
        let Rect { level, face, first, size } = rect;
        let plain = CORNER_CELLS..level.side() - CORNER_CELLS;
        for y in first.y..first.y + size.y {
            let (mut x, end) = (first.x, first.x + size.x);
            while x < end {
                let at = IVec2::new(x, y);
                if !plain.contains(&y) || !(0..level.side()).contains(&x) {
                    each(&[self.folded(level, face, at).unwrap_or_default()]);
                    x += 1;
                    continue;
                }
                let run = (end - x).min(run_from(level, x));
                let found = self.find(level, (face, at));
                each(
                    &found.map_or(&blank[..], |(tile, index)| &tile.texels[index..])
                        [..run as usize],
                );
                x += run;
            }
        }
    }

    /// The texel at any column and row of a face, in that face's axes.
    fn folded(&self, level: Level, face: Face, at: IVec2) -> Option<DrainageTexel> {
        let texel = |cell: Cell| {
            self.find(level, level.address(cell)).map(|(tile, index)| tile.texels[index])
        };
        if let Some(corner) = corner_cell(level, face, at) {
            return texel(corner).map(DrainageTexel::still);
        }
        let cell = level.cell(face, at)?;
        let (owner, own) = level.address(cell);
        // Of the steps either way along an axis, one stays on the owner's face.
        let step = |along: IVec2| {
            [1, -1].into_iter().find_map(|sign| {
                let (other, there) = level.address(level.cell(face, at + along * sign)?);
                (other == owner).then_some((there - own) * sign)
            })
        };
        Some(texel(cell)?.turned([step(IVec2::X)?, step(IVec2::Y)?]))
    }
}
