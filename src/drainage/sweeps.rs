//! The links of a tile and its margins, and a search over them that takes a whole row at a time.
//!
//! No node is far from a trunk, so sweeping down and up until nothing sinks (Bellman and Ford) is
//! soon over. It finds just what Dijkstra's search does, several times as fast.

use super::cell::STEPS;
use super::inherit::hardness;
use super::lanes::{LANES, Row, greater, lesser, vectorised};
use super::links::{Links, NO_NODE, Neighbours, Order, sort_key};
use super::node::Node;
use super::recipe::Recipe;
use super::slopes::{Slopes, Step};
use super::window::Window;

/// Ways, as places in `STEPS`: to the row before, along the row, and to the row after. Together they
/// are in the order of the neighbours' indices.
const BEFORE: [usize; 3] = [5, 6, 7];
const ALONG: [usize; 2] = [4, 0];
const AFTER: [usize; 3] = [3, 2, 1];

/// For each row and way. It is infinite where there is no link.
type ByWay = [Row; 8];
/// With a border all round.
type Bordered = [[f32; LANES + 2]; LANES + 2];

pub struct GridLinks {
    /// What the step from each node counts as, which depends on that node's rock.
    distances_m: Vec<ByWay>,
}

fn offset(way: usize) -> isize {
    STEPS[way].y as isize * LANES as isize + STEPS[way].x as isize
}

impl GridLinks {
    /// A square has one diagonal, so that no two streams cross: a trunk's, or else the steeper.
    pub fn new(recipe: &Recipe, window: &Window) -> Self {
        Self { distances_m: distances_m(recipe, window) }
    }
}

/// What links need of a row of nodes, and of one past its end.
struct Sites {
    /// Not a number where there is no node.
    positions: [[f64; LANES + 1]; 3],
    inherited_m: [f32; LANES + 1],
}

impl Sites {
    #[inline(always)]
    fn of(window: &Window, y: usize) -> Self {
        let mut sites =
            Self { positions: [[f64::NAN; LANES + 1]; 3], inherited_m: [0.0; LANES + 1] };
        let row = window
            .nodes
            .as_chunks::<LANES>()
            .0
            .get(y)
            .zip(window.cells.as_chunks::<LANES>().0.get(y));
        let Some((nodes, cells)) = row else { return sites };
        for x in (0..LANES).filter(|&x| cells[x].is_some()) {
            let [along_x, along_y, along_z] = &mut sites.positions;
            [along_x[x], along_y[x], along_z[x]] = nodes[x].position.to_array();
            sites.inherited_m[x] = nodes[x].inherited_m;
        }
        sites
    }

    #[inline(always)]
    fn distance_m(&self, x: usize, other: &Self, other_x: usize) -> f32 {
        let along = |axis: usize| (self.positions[axis][x] - other.positions[axis][other_x]) as f32;
        lesser(glam::Vec3::new(along(0), along(1), along(2)).length(), f32::INFINITY)
    }
}

vectorised! {
    fn distances_m(recipe: &Recipe, window: &Window) -> Vec<ByWay> {
        let Window { nodes, cells, .. } = window;
        // For each square, whether a trunk takes its rising diagonal and its falling one.
        let mut taken = [[[false; LANES]; 2]; LANES];
        for (own, other) in (0..nodes.len()).filter_map(|own| Some((own, window.receiver(own)?))) {
            let (low, high) = (own.min(other), own.max(other));
            if high == low + LANES + 1 {
                taken[low / LANES][0][low % LANES] = true;
            } else if high == low + LANES - 1 {
                taken[low / LANES][1][high % LANES] = true;
            }
        }
        let mut all = vec![[[f32::INFINITY; LANES]; 8]; LANES];
        let mut own = Sites::of(window, 0);
        for y in 0..LANES {
            let next = Sites::of(window, y + 1);
            let [mut right, mut above, mut rising, mut falling] = [[0.0; LANES]; 4];
            for x in 0..LANES {
                (right[x], above[x]) = (own.distance_m(x, &own, x + 1), own.distance_m(x, &next, x));
                let diagonals_m = [own.distance_m(x, &next, x + 1), own.distance_m(x + 1, &next, x)];
                let steepness = |way: usize, a: usize, b: usize| if taken[y][way][x] { f32::MAX } else { (own.inherited_m[a] - next.inherited_m[b]).abs() };
                let (is_whole, rises) = (diagonals_m[0] + diagonals_m[1] < f32::INFINITY, steepness(0, x, x + 1) > steepness(1, x + 1, x));
                rising[x] = if is_whole & rises { diagonals_m[0] } else { f32::INFINITY };
                falling[x] = if is_whole & !rises { diagonals_m[1] } else { f32::INFINITY };
            }
            (all[y][0], all[y][1], all[y][2]) = (right, rising, above);
            all[y][4][1..].copy_from_slice(&right[..LANES - 1]);
            all[y][3][1..].copy_from_slice(&falling[..LANES - 1]);
            if let Some(next) = all.get_mut(y + 1) {
                (next[6], next[7]) = (above, falling);
                next[5][1..].copy_from_slice(&rising[..LANES - 1]);
            }
            own = next;
        }
        for (ways, cells) in all.iter_mut().zip(cells.as_chunks().0) {
            let hardness = hardness(recipe, cells);
            for row in ways {
                row.iter_mut().zip(&hardness).for_each(|(distance_m, hardness)| *distance_m *= hardness);
            }
        }
        all
    }
}

impl Links for GridLinks {
    fn around(&self, index: usize) -> Neighbours {
        std::array::from_fn(|way| {
            let other = index.wrapping_add_signed(offset(way));
            match self.distances_m[index / LANES][way][index % LANES].is_finite() {
                true => {
                    (other as u32, self.distances_m[other / LANES][(way + 4) % 8][other % LANES])
                }
                false => (NO_NODE, 0.0),
            }
        })
    }

    fn search(&self, nodes: &[Node], settled: &[bool], slopes: &[Slopes]) -> Order {
        let mut heights_m = [[f32::INFINITY; LANES + 2]; LANES + 2];
        let mut least_m = [[f32::MIN; LANES]; LANES];
        for index in (0..nodes.len()).filter(|&index| settled[index]) {
            let (y, x) = (index / LANES, index % LANES);
            (heights_m[y + 1][x + 1], least_m[y][x]) =
                (nodes[index].height_m, nodes[index].height_m);
        }
        let runs_m = runs_m(&self.distances_m, slopes);
        let rows: Vec<_> = (0..LANES)
            .map(|y| Steps {
                slopes: &slopes[y],
                distances_m: &self.distances_m[y],
                runs_m: &runs_m[y],
                least_m: &least_m[y],
            })
            .collect();
        sink(&rows, &mut heights_m);
        let ways = ways_down(&rows, &heights_m);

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
                self.distances_m[index / LANES][way][index % LANES],
            )
        };
        keys[..count].iter().map(step).collect()
    }
}

/// All the steps down from one row.
struct Steps<'a> {
    slopes: &'a Slopes,
    distances_m: &'a ByWay,
    runs_m: &'a ByWay,
    /// The height of each settled node.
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
