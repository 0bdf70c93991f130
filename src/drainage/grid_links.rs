//! The links of a tile and its margins, a row at a time.

use super::inherit::hardness;
use super::lanes::{ByWay, LANES, Row, greater, lesser, offset, vectorised};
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

    /// From each node, or the one that many columns on, to one of another row.
    #[inline(always)]
    fn distances_m(&self, on: usize, other: &Self, other_on: usize) -> Row {
        let mut row = [0.0; LANES];
        for (x, distance_m) in row.iter_mut().enumerate() {
            let along = |axis: usize| {
                (self.positions[axis][x + on] - other.positions[axis][x + other_on]) as f32
            };
            *distance_m = lesser(Vec3::new(along(0), along(1), along(2)).length(), f32::INFINITY);
        }
        row
    }
}

vectorised! {
    fn distances_m(recipe: &Recipe, window: &Window) -> Vec<ByWay> {
        let Window { nodes, cells, .. } = window;
        // For each square's rising diagonal and its falling one: the greatest number if a trunk takes it.
        let mut taken = [[[0.0; LANES]; 2]; LANES];
        for (own, other) in (0..nodes.len()).filter_map(|own| Some((own, window.receiver(own)?))) {
            let (low, high) = (own.min(other), own.max(other));
            if high == low + LANES + 1 {
                taken[low / LANES][0][low % LANES] = f32::MAX;
            } else if high == low + LANES - 1 {
                taken[low / LANES][1][high % LANES] = f32::MAX;
            }
        }
        let mut all = vec![[[f32::INFINITY; LANES]; 8]; LANES];
        let mut own = Sites::of(window, 0);
        for y in 0..LANES {
            let next = Sites::of(window, y + 1);
            let (right, above) = (own.distances_m(0, &own, 1), own.distances_m(0, &next, 0));
            let (mut rising, mut falling) = (own.distances_m(0, &next, 1), own.distances_m(1, &next, 0));
            let (mut rises_m, mut falls_m) = (taken[y][0], taken[y][1]);
            for (x, rise_m) in rises_m.iter_mut().enumerate() {
                *rise_m = greater((own.inherited_m[x] - next.inherited_m[x + 1]).abs(), *rise_m);
            }
            for (x, fall_m) in falls_m.iter_mut().enumerate() {
                *fall_m = greater((own.inherited_m[x + 1] - next.inherited_m[x]).abs(), *fall_m);
            }
            for x in 0..LANES {
                let (is_whole, rises) = (rising[x] + falling[x] < f32::INFINITY, rises_m[x] > falls_m[x]);
                rising[x] = if is_whole & rises { rising[x] } else { f32::INFINITY };
                falling[x] = if is_whole & !rises { falling[x] } else { f32::INFINITY };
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
