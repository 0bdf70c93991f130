//! The mesh of a level's walls, at each level of detail.
//!
//! Each piece is generated finely and thinned by itself. What is left of all is then decimated as one, so that
//! triangles go where they are needed most. Seams keep the finest level's vertices, so any two levels meet.

use super::field::Field;
use super::outline::Outline;
use crate::export::area::{Area, GridWindow};
use crate::export::budget::{LEEWAY, too_few};
use crate::export::points::points_at;
use crate::export::texels::WALL_STRETCH;
use crate::meshing::{Decimator, Edges, Sheet, SheetVertex, split_long_edges, untangle};
use crate::progress::Progress;
use crate::terrain::Detail;
use crate::{Planet, Result};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Shares of the finest level's triangles, in the order that they are reached.
const LOD_SHARES: [f64; 3] = [1.0, 1.0 / 3.0, 1.0 / 9.0];
const COLLISION_SHARE: f64 = 1.0 / 5.0;
pub const LODS: usize = LOD_SHARES.len();
/// The mesh starts with about this many times the budget. Halving edges to a length leaves triangles of this share of its square.
const FINE_TIMES: f32 = 10.0;
const FINE_AREA: f32 = 0.15;
/// No edge is halved that is under this share of that length on the base.
const SHORTEST_SHARE: f32 = 1.0 / 6.0;
const MOST_HALVINGS: usize = 14;
/// The rim is cut no nearer to the end of an edge than this share of it.
const LEAST_CUT: f32 = 0.1;
/// In steps of the outline: how far the rim may stray, and how deep under the heightmap it stays.
const RIM_STRAY: f32 = 0.45;
const RIM_COVER: f32 = 0.08;
/// Positions are whole multiples of this, so that moving a piece's origin changes no bit of them.
const SNAP_M: f32 = 1.0 / 1024.0;
/// A piece with under this share of the mean's triangles joins its neighbour.
const LEAST_PIECE: f32 = 0.08;

/// How the heightmap's cells are shared out.
#[derive(Clone, Copy)]
pub struct PieceGrid {
    pub cells: IVec2,
    /// Along a side. The pieces are a multiple of the tiles, and are numbered in rows from the north-west.
    pub pieces: u32,
    pub tiles: u32,
}

impl PieceGrid {
    pub fn window(self, index: u32, across: u32) -> GridWindow {
        let at = glam::UVec2::new(index % across, across - 1 - index / across).as_ivec2();
        let [first, last] = [at, at + 1].map(|corner| corner * self.cells / across as i32);
        GridWindow { first, cells: last - first }
    }

    pub fn tile_of(self, piece: u32) -> usize {
        let [x, y] =
            [piece % self.pieces, piece / self.pieces].map(|n| n * self.tiles / self.pieces);
        (y * self.tiles + x) as usize
    }
}

pub struct Cliffs {
    /// Finest first, each with the number that its vertices have in the finest.
    pub lods: Vec<(Sheet, Vec<u32>)>,
    pub collision: Sheet,
}

impl Cliffs {
    pub fn new(
        site: (&Planet, &Area),
        outline: &Outline,
        grid: PieceGrid,
        budget: usize,
    ) -> Result<Self> {
        let mut sheet = thinned_pieces(site, outline, grid, budget)?;
        let progress = Progress::new("simplifying", 2 + LODS);
        join_small_pieces(&mut sheet, grid);
        if !untangle(&mut sheet, |at| (at / SNAP_M).round() * SNAP_M) {
            let cause = "the rock here folds through itself too deeply to mesh; lower displacement.strength, or use the fold guard";
            return Err(crate::Error::Invalid(cause.to_owned()));
        }
        progress.step(1)?;

        let sunk = outline.sunk_ground();
        let may_join = |a: SheetVertex, b: SheetVertex| {
            is_on_border(&sunk, [a.base, b.base])
                || is_buried(&sunk, [a.position, b.position], outline.step_m)
        };
        let mut decimator = Decimator::new(sheet);
        decimator.keep_apart();
        decimator.reduce_to(budget, Edges::Sliding(RIM_STRAY * outline.step_m, &may_join));
        let (finest, numbers) = decimator.sheet();
        if finest.triangles.len() > budget {
            return Err(too_few(budget, finest.triangles.len()));
        }
        progress.step(1)?;

        let in_finest: FxHashMap<u32, u32> = numbers.into_iter().zip(0..).collect();
        let mut reduced = |share: f64| {
            decimator.reduce_to((share * finest.triangles.len() as f64) as usize, Edges::Fixed);
            let (sheet, numbers) = decimator.sheet();
            progress
                .step(1)
                .map(|()| (sheet, numbers.iter().map(|number| in_finest[number]).collect()))
        };
        let [finest, middle] = [reduced(LOD_SHARES[0])?, reduced(LOD_SHARES[1])?];
        let collision = reduced(COLLISION_SHARE)?.0;
        Ok(Self { collision, lods: vec![finest, middle, reduced(LOD_SHARES[2])?] })
    }
}

/// Where a wall leaves the level, its edge is open.
fn is_on_border(ground: &Field, [a, b]: [Vec2; 2]) -> bool {
    let corner = ground.base_of(ground.grid.cells);
    (a.cmpeq(b) & a.abs().cmpeq(corner)).any()
}

fn is_buried(ground: &Field, [from, to]: [Vec3; 2], step_m: f32) -> bool {
    let steps = (3.0 * ((to - from).xy() / ground.cell_m).length()).ceil().max(1.0);
    let mut along = (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps));
    along.all(|at| at.z + RIM_COVER * step_m < ground.at(at.xy()))
}

fn thinned_pieces(
    site: (&Planet, &Area),
    outline: &Outline,
    grid: PieceGrid,
    budget: usize,
) -> Result<Sheet> {
    let longest_m =
        (outline.area_m2 / (FINE_AREA * FINE_TIMES * budget as f32)).sqrt().max(16.0 * SNAP_M);
    let vertices_at = |bases: &[Vec2]| {
        let points = points_at(site, bases, f64::from(longest_m) / WALL_STRETCH, Detail::Spacing)?;
        let vertex = |(&base, point): (&Vec2, crate::export::points::AreaPoint)| {
            let (position, importance) = outline.meshed(base, point.position);
            SheetVertex { position: (position / SNAP_M).round() * SNAP_M, base, importance }
        };
        Ok(bases.iter().zip(points).map(vertex).collect::<Vec<_>>())
    };
    let (count, mut thinned) = (grid.pieces.pow(2), Vec::new());
    let progress = Progress::new("meshing the walls", count as usize);
    let piece = |index: u32| {
        let (mut sheet, bases) =
            inside_rim(&outline.inside, grid.window(index, grid.pieces), index);
        sheet.vertices = vertices_at(&bases)?;
        let area_m2: f32 = sheet.triangles.iter().map(|&triangle| sheet.area_m2(triangle)).sum();
        for _ in 0..MOST_HALVINGS {
            if !split_long_edges(&mut sheet, [longest_m, SHORTEST_SHARE * longest_m], vertices_at)?
            {
                break;
            }
        }
        let mut decimator = Decimator::new(sheet);
        let share = LEEWAY * f64::from(area_m2 / outline.area_m2);
        decimator.reduce_to((share * budget as f64) as usize, Edges::Fixed);
        progress.step(1).map(|()| decimator.sheet().0)
    };
    // No more are under way than there are cores, which bounds the memory.
    for indices in Vec::from_iter(0..count).chunks(rayon::current_num_threads()) {
        thinned.extend(indices.par_iter().copied().map(piece).collect::<Result<Vec<_>>>()?);
    }
    Ok(Sheet::welded(thinned))
}

/// A window's cells, cut along the rim. The sheet has no vertices yet; their bases come with it.
fn inside_rim(inside: &Field, window: GridWindow, piece: u32) -> (Sheet, Vec<Vec2>) {
    let (mut sheet, mut bases, mut known) = (Sheet::default(), Vec::new(), FxHashMap::default());
    let mut vertex = |base: Vec2| {
        *known.entry(base.to_array().map(f32::to_bits)).or_insert_with(|| {
            bases.push(base);
            bases.len() as u32 - 1
        })
    };
    let cut = |within: IVec2, without: IVec2| {
        let share = inside.node(within) / (inside.node(within) - inside.node(without));
        let [from, to] = [within, without].map(|node| inside.base_of(node));
        from + (to - from) * share.clamp(LEAST_CUT, 1.0 - LEAST_CUT)
    };
    for cell in window.each_cell().map(|cell| window.first + cell) {
        for corners in crate::sphere::cell_triangles(cell.x as usize, cell.y as usize) {
            let nodes = corners.map(|(x, y)| IVec2::new(x as i32, y as i32));
            let mut kept = arrayvec::ArrayVec::<u32, 4>::new();
            for (from, to) in (0..3).map(|edge| (nodes[edge], nodes[(edge + 1) % 3])) {
                match [from, to].map(|node| inside.node(node) > 0.0) {
                    [true, true] => kept.push(vertex(inside.base_of(from))),
                    [true, false] => {
                        kept.extend([inside.base_of(from), cut(from, to)].map(&mut vertex))
                    }
                    [false, true] => kept.push(vertex(cut(to, from))),
                    [false, false] => {}
                }
            }
            sheet
                .triangles
                .extend((2..kept.len()).map(|last| [kept[0], kept[last - 1], kept[last]]));
        }
    }
    sheet.pieces = vec![piece; sheet.triangles.len()];
    (sheet, bases)
}

/// A corner of a wall that pokes into a square is not worth its own files.
fn join_small_pieces(sheet: &mut Sheet, grid: PieceGrid) {
    let mut sizes = vec![0_usize; grid.pieces.pow(2) as usize];
    sheet.pieces.iter().for_each(|&piece| sizes[piece as usize] += 1);
    let least = LEAST_PIECE * sheet.pieces.len() as f32
        / sizes.iter().filter(|&&size| size > 0).count() as f32;
    let is_small = |piece: u32| (sizes[piece as usize] as f32) < least;
    let mut hosts = FxHashMap::default();
    for (&own, across) in
        sheet.pieces.iter().zip(sheet.neighbours()).filter(|pair| is_small(*pair.0))
    {
        let others = across.into_iter().flatten().map(|other| sheet.pieces[other as usize]);
        for other in
            others.filter(|&other| !is_small(other) && grid.tile_of(other) == grid.tile_of(own))
        {
            hosts.entry(own).or_insert(other);
        }
    }
    sheet.pieces.iter_mut().for_each(|piece| *piece = hosts.get(piece).copied().unwrap_or(*piece));
}
