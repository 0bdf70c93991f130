//! The search for each node's way down, over a tile, a whole row at a time.
//!
//! No node is far from a trunk, so sweeping down and up until nothing sinks (Bellman and Ford) is
//! soon over. It finds just what Dijkstra's search does, several times as fast.

use super::cell::STEPS;

use super::lanes::{ByWay, LANES, Row, greater, lesser, offset, vectorised};
use super::links::{Order, sort_key};
use super::node::Node;
use super::slopes::{Slopes, Step};

/// Ways, as places in `STEPS`: to the row before, along the row, and to the row after. Together they
/// are in the order of the neighbours' indices.
const BEFORE: [usize; 3] = [5, 6, 7];
const ALONG: [usize; 2] = [4, 0];
const AFTER: [usize; 3] = [3, 2, 1];

/// With a border all round.
type Bordered = [[f32; LANES + 2]; LANES + 2];

/// As [`Links::search`](super::links::Links::search).
pub fn search(distances_m: &[ByWay], nodes: &[Node], settled: &[bool], slopes: &[Slopes]) -> Order {
    let mut heights_m = [[f32::INFINITY; LANES + 2]; LANES + 2];
    let mut least_m = [[f32::MIN; LANES]; LANES];
    for index in (0..nodes.len()).filter(|&index| settled[index]) {
        let (y, x) = (index / LANES, index % LANES);
        (heights_m[y + 1][x + 1], least_m[y][x]) = (nodes[index].height_m, nodes[index].height_m);
    }
    let runs_m = runs_m(distances_m, slopes);
    let rows: Vec<_> = (0..LANES)
        .map(|y| Steps {
            slopes: &slopes[y],
            distances_m: &distances_m[y],
            runs_m: &runs_m[y],
            least_m: &least_m[y],
        })
        .collect();
    sink(&rows, &mut heights_m);
    let ways = ways_down(&rows, &heights_m);

    // Each is written, and kept only if it is free, which needs no branch.
    let mut keys = vec![0; nodes.len()];
    let mut count = 0;
    for y in 0..LANES {
        for x in 0..LANES {
            let (index, height_m) = (y * LANES + x, heights_m[y + 1][x + 1]);
            keys[count] = sort_key(height_m, index as u32);
            count += usize::from(!settled[index] & height_m.is_finite());
        }
    }
    keys[..count].sort_unstable();
    let step = |&key: &u64| {
        let index = key as u32 as usize;
        let way = ways[index / LANES][index % LANES] as usize;
        (
            index as u32,
            index.wrapping_add_signed(offset(way)) as u32,
            distances_m[index / LANES][way][index % LANES],
        )
    };
    keys[..count].iter().map(step).collect()
}

/// All the steps down from one row.
struct Steps<'a> {
    slopes: &'a Slopes,
    distances_m: &'a ByWay,
    runs_m: &'a ByWay,
    /// The height of each settled node, and the least number for a free one.
    least_m: &'a Row,
}

#[inline(always)]
fn beside(all: &Bordered, y: usize, x: usize, way: usize) -> f32 {
    all[y + (1 + STEPS[way].y) as usize][x + (1 + STEPS[way].x) as usize]
}

impl Steps<'_> {
    #[inline(always)]
    fn offered_m(&self, heights_m: &Bordered, y: usize, x: usize, way: usize) -> f32 {
        let step = Step { distance_m: self.distances_m[way][x], run_m: self.runs_m[way][x] };
        self.slopes.lane(x).height_m(beside(heights_m, y, x, way), step)
    }

    /// Of the neighbours that give each node its height, takes the way to the one that ranks lowest.
    #[inline(always)]
    fn choose<const N: usize>(
        &self,
        heights_m: &Bordered,
        ranks: &Bordered,
        y: usize,
        ways: [usize; N],
        best: &mut Row,
        chosen: &mut Row,
    ) {
        for x in 0..LANES {
            let (mut least, mut its_way) = (best[x], chosen[x]);
            for way in ways {
                let gives = self.offered_m(heights_m, y, x, way) == heights_m[y + 1][x + 1];
                let rank =
                    greater(beside(ranks, y, x, way), if gives { f32::MIN } else { f32::INFINITY });
                its_way = if rank < least { way as f32 } else { its_way };
                least = lesser(rank, least);
            }
            (best[x], chosen[x]) = (least, its_way);
        }
    }

    /// Says whether any node sank.
    #[inline(always)]
    fn relax<const N: usize>(&self, heights_m: &mut Bordered, y: usize, ways: [usize; N]) -> bool {
        let (mut row, mut sank) = ([0.0; LANES], 0_u32);
        for x in 0..LANES {
            let old_m = heights_m[y + 1][x + 1];
            let mut best_m = old_m;
            for way in ways {
                best_m = lesser(best_m, self.offered_m(heights_m, y, x, way));
            }
            row[x] = greater(best_m, self.least_m[x]);
            sank |= row[x].to_bits() ^ old_m.to_bits();
        }
        heights_m[y + 1][1..=LANES].copy_from_slice(&row);
        sank != 0
    }
}

vectorised! {
    fn runs_m(distances_m: &[ByWay], slopes: &[Slopes]) -> Vec<ByWay> {
        let mut all = vec![[[0.0; LANES]; 8]; LANES];
        for ((runs_m, distances_m), slopes) in all.iter_mut().zip(distances_m).zip(slopes) {
            for way in 0..8 {
                for x in 0..LANES {
                    runs_m[way][x] = slopes.lane(x).step(distances_m[way][x]).run_m;
                }
            }
        }
        all
    }

    /// Lowers the free nodes as far as they go.
    fn sink(rows: &[Steps], heights_m: &mut Bordered) {
        // A bit for each row that has sunk since the row before it, itself, or the row after it looked.
        let [mut for_before, mut for_itself, mut for_after] = [(1_u64 << LANES) - 1; 3];
        let mut is_down = true;
        while (for_before >> 1 | for_itself | for_after & ((1 << (LANES - 1)) - 1)) != 0 {
            for turn in 0..LANES {
                let y = if is_down { turn } else { LANES - 1 - turn };
                let mut sank = false;
                if is_down && y > 0 && for_after >> (y - 1) & 1 != 0 {
                    for_after &= !(1 << (y - 1));
                    sank = rows[y].relax(heights_m, y, BEFORE);
                } else if !is_down && for_before >> (y + 1) & 1 != 0 {
                    for_before &= !(1 << (y + 1));
                    sank = rows[y].relax(heights_m, y, AFTER);
                }
                if sank || for_itself >> y & 1 != 0 {
                    let again = rows[y].relax(heights_m, y, ALONG);
                    for_itself = for_itself & !(1 << y) | u64::from(again) << y;
                    sank |= again;
                }
                for_before |= u64::from(sank) << y;
                for_after |= u64::from(sank) << y;
            }
            is_down = !is_down;
        }
    }

    /// A number that is a place in `STEPS`, for each node.
    fn ways_down(rows: &[Steps], heights_m: &Bordered) -> [Row; LANES] {
        let mut ranks = *heights_m;
        for y in 0..LANES {
            for x in 0..LANES {
                ranks[y + 1][x + 1] = if rows[y].least_m[x] > f32::MIN { f32::MIN } else { heights_m[y + 1][x + 1] };
            }
        }
        let mut ways = [[0.0; LANES]; LANES];
        for y in 0..LANES {
            let mut best = [f32::INFINITY; LANES];
            rows[y].choose(heights_m, &ranks, y, BEFORE, &mut best, &mut ways[y]);
            rows[y].choose(heights_m, &ranks, y, ALONG, &mut best, &mut ways[y]);
            rows[y].choose(heights_m, &ranks, y, AFTER, &mut best, &mut ways[y]);
        }
        ways
    }
}
