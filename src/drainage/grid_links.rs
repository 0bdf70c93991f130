//! The links of a tile and its margins, a row at a time.

use super::inherit::hardness;
use super::lanes::{ByWay, LANES, lesser, offset, vectorised};
use super::links::{Links, NO_NODE, Neighbours, Order};
use super::node::Node;
use super::recipe::Recipe;
use super::slopes::Slopes;
use super::sweeps;
use super::window::Window;
use glam::Vec3;

pub struct GridLinks {
    /// What the step from each node counts as, which depends on that node's rock. It is infinite where there is no link.
    distances_m: Vec<ByWay>,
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
        let (Some(nodes), Some(cells)) = (
            window.nodes.as_chunks::<LANES>().0.get(y),
            window.cells.as_chunks::<LANES>().0.get(y),
        ) else {
            return sites;
        };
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
        lesser(Vec3::new(along(0), along(1), along(2)).length(), f32::INFINITY)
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
        sweeps::search(&self.distances_m, nodes, settled, slopes)
    }
}
