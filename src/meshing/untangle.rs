//! Easing the displacement wherever a sheet passes through itself.
//!
//! A thin lip can, between vertices that lie on either side of it. There each vertex's sideways move is
//! blended with its neighbours', and later also shrunk. That must end, since vertices that stand
//! straight over their bases make a heightfield.

use super::crossings::{TriangleGrid, bounds_of, cross, overlap};
use super::sheet::Sheet;
use glam::{Vec2, Vec3Swizzles};
use rayon::prelude::*;

/// Over this range of rounds, what a vertex keeps of its move shrinks to nothing.
const SHRINKING_ROUNDS: [f32; 2] = [12.0, 60.0];

/// `snap` rounds a new position.
pub fn untangle(sheet: &mut Sheet, snap: impl Fn(Vec2) -> Vec2) {
    let fans = sheet.fans();
    let mut suspects: Vec<_> = (0..sheet.triangles.len() as u32).collect();
    let mut grid = TriangleGrid::new(sheet, suspects.iter().copied());
    for round in 0.. {
        let crossing = suspects.par_iter().flat_map_iter(|&index| crossing(sheet, &grid, index));
        let mut tangled: Vec<u32> = crossing.flatten_iter().collect();
        tangled.sort_unstable();
        tangled.dedup();
        let [first, last] = SHRINKING_ROUNDS;
        let kept = ((last - round as f32) / (last - first)).clamp(0.0, 1.0);
        suspects.clear();
        for index in tangled.into_iter().map(|index| index as usize) {
            let around = fans[index].iter().flat_map(|&face| sheet.triangles[face as usize]);
            let moves = around.map(|other| sheet.vertices[other as usize]);
            let mean = moves.map(|other| other.position.xy() - other.base).sum::<Vec2>()
                / (3 * fans[index].len()) as f32;
            let vertex = &mut sheet.vertices[index];
            let eased = snap(vertex.base + kept * mean).extend(vertex.position.z);
            if std::mem::replace(&mut vertex.position, eased) != eased || kept > 0.0 {
                suspects.extend(&fans[index]);
            }
        }
        if suspects.is_empty() {
            break;
        }
        suspects.sort_unstable();
        suspects.dedup();
        for &index in &suspects {
            grid.add(index, bounds_of(sheet.corners(sheet.triangles[index as usize])));
        }
    }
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
