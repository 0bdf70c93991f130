//! Cutting a sheet into round patches of about one size.

use super::sheet::Sheet;
use glam::Vec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The triangles of each patch. There are `count`, or one for each part that is joined to no other, if that is more.
///
/// Each triangle goes to the seed that is nearest along the sheet, and each seed is as far from the others as can be.
pub fn patches(sheet: &Sheet, count: usize) -> Vec<Vec<usize>> {
    let neighbours = sheet.neighbours();
    let middle = |&triangle| sheet.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
    let middles: Vec<_> = sheet.triangles.iter().map(middle).collect();
    let mut nearest = vec![(f32::INFINITY, 0); middles.len()];
    // Distances only fall, so an entry that is still true is the greatest.
    let mut farthest: BinaryHeap<_> =
        (0..middles.len()).map(|index| (f32::INFINITY.to_bits(), Reverse(index))).collect();
    let mut seeds = 0;
    while let Some((bits, Reverse(seed))) = farthest.pop() {
        if nearest[seed].0.to_bits() != bits {
            farthest.push((nearest[seed].0.to_bits(), Reverse(seed)));
            continue;
        }
        if seeds >= count && nearest[seed].0.is_finite() {
            break;
        }
        nearest[seed] = (0.0, seeds);
        let mut open = BinaryHeap::from([Reverse((0, seed))]);
        while let Some(Reverse((_, index))) = open.pop() {
            for other in neighbours[index].into_iter().flatten().map(|other| other as usize) {
                let distance_m = nearest[index].0 + middles[index].distance(middles[other]);
                if distance_m < nearest[other].0 {
                    nearest[other] = (distance_m, seeds);
                    open.push(Reverse((distance_m.to_bits(), other)));
                }
            }
        }
        seeds += 1;
    }
    let mut all = vec![Vec::new(); seeds];
    for index in 0..middles.len() {
        // A tooth goes to the patch that it sticks into, which saves two edges of seam for one.
        let around = neighbours[index].map(|other| other.map(|other| nearest[other as usize].1));
        let twice =
            (0..3).find_map(|side| around[side].filter(|_| around[side] == around[(side + 1) % 3]));
        nearest[index].1 = twice.unwrap_or(nearest[index].1);
        all[nearest[index].1].push(index);
    }
    all.retain(|patch| !patch.is_empty());
    all
}
