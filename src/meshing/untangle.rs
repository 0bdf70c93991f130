//! Smoothing a sheet wherever it passes through itself.
//!
//! A thin lip can, between vertices that lie on either side of it, and so can rock that folds. There each vertex moves
//! toward the mean of its neighbours, which shrinks a loop until it is gone. A stubborn one takes ever more of them along.

use super::crossings::{TriangleGrid, bounds_of, cross, overlap};
use super::sheet::{Sheet, SheetVertex, edges};
use glam::Vec3;
use rayon::prelude::*;

/// The smoothing reaches one more ring of vertices after each so many rounds.
const ROUNDS_PER_RING: usize = 4;
/// It gives up after this many moves for each of the sheet's vertices, or this many rounds.
const MOST_MOVES: usize = 400;
const MOST_ROUNDS: usize = 160;
/// And at once if over this share of a large sheet is tangled, which smoothing would turn into another shape.
const MOST_TANGLED: f32 = 0.04;
const ALWAYS_TRIED: f32 = 2000.0;
/// The share of the way to the mean that a vertex goes at once.
const EASING: f32 = 0.5;

/// `snap` rounds a new position. Returns whether no crossing is left.
pub fn untangle(sheet: &mut Sheet, snap: impl Fn(Vec3) -> Vec3 + Sync) -> bool {
    let (fans, links) = (sheet.fans(), links(sheet));
    let mut suspects: Vec<_> = (0..sheet.triangles.len() as u32).collect();
    let mut grid = TriangleGrid::new(sheet, suspects.iter().copied());
    let mut moves = 0;
    for round in 0..MOST_ROUNDS {
        let crossing = suspects.par_iter().flat_map_iter(|&index| crossing(sheet, &grid, index));
        let mut tangled = distinct(crossing.flatten_iter().collect());
        if tangled.is_empty() {
            return true;
        }
        if tangled.len() as f32 > (MOST_TANGLED * sheet.vertices.len() as f32).max(ALWAYS_TRIED) {
            break;
        }
        let rings = round / ROUNDS_PER_RING;
        for _ in 0..rings {
            let around = tangled.iter().flat_map(|&index| &links[index as usize]);
            tangled = distinct(around.chain(&tangled).copied().collect());
        }
        moves += tangled.len() * (rings * rings + 1);
        if moves > MOST_MOVES * sheet.vertices.len() {
            break;
        }
        for _ in 0..=rings * rings {
            let eased = |&index: &u32| {
                let (at, others) =
                    (|n: u32| sheet.vertices[n as usize].position, &links[index as usize]);
                let toward: Vec3 = others.iter().map(|&other| at(other) - at(index)).sum();
                snap(at(index) + EASING * toward / others.len().max(1) as f32)
            };
            for (&index, position) in tangled.iter().zip(Vec::from_iter(tangled.iter().map(eased)))
            {
                sheet.vertices[index as usize].position = position;
            }
        }
        suspects =
            distinct(tangled.iter().flat_map(|&index| &fans[index as usize]).copied().collect());
        for &index in &suspects {
            grid.add(index, bounds_of(sheet.corners(sheet.triangles[index as usize])));
        }
    }
    false
}

fn distinct(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// The vertices that each is drawn toward. On an open edge those are its neighbours along the edge, and on a buried rim there are none.
fn links(sheet: &Sheet) -> Vec<Vec<u32>> {
    let [mut inner, mut open] = [(); 2].map(|()| vec![Vec::new(); sheet.vertices.len()]);
    for (&triangle, across) in sheet.triangles.iter().zip(sheet.neighbours()) {
        for ([from, to], other) in edges(triangle).into_iter().zip(across) {
            inner[from as usize].push(to);
            if other.is_none() {
                open[from as usize].push(to);
                open[to as usize].push(from);
            }
        }
    }
    let choose =
        |((inner, open), vertex): ((Vec<u32>, Vec<u32>), &SheetVertex)| match open.is_empty() {
            true => inner,
            false if vertex.importance < 1.0 => Vec::new(),
            false => open,
        };
    inner.into_iter().zip(open).zip(&sheet.vertices).map(choose).collect()
}

/// A triangle once for each that it crosses, and those.
fn crossing(sheet: &Sheet, grid: &TriangleGrid, index: u32) -> Vec<[u32; 3]> {
    let own = sheet.triangles[index as usize];
    let bounds = bounds_of(sheet.corners(own));
    let others = grid.near(bounds).into_iter().map(|other| sheet.triangles[other as usize]);
    let crosses = |other: &[u32; 3]| {
        overlap(bounds, bounds_of(sheet.corners(*other))) && cross(sheet, own, *other)
    };
    others.filter(crosses).flat_map(|other| [own, other]).collect()
}
