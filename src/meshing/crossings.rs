//! Finding triangles that pass through each other.

use super::sheet::{Sheet, Triangle, edges};
use glam::{DVec3, IVec3, Vec3};
use rustc_hash::FxHashMap;

/// A cell is this many times as wide as the mean triangle's box.
const CELL_SIZES: f32 = 1.5;

pub type Bounds = [Vec3; 2];

pub fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

pub fn overlap(a: Bounds, b: Bounds) -> bool {
    (a[0].cmple(b[1]) & b[0].cmple(a[1])).all()
}

/// Triangles by the cells that their boxes touch. One that has changed is added again, and stays in its old cells too.
pub struct TriangleGrid {
    per_m: f32,
    cells: FxHashMap<IVec3, Vec<u32>>,
}

impl TriangleGrid {
    pub fn new(sheet: &Sheet, triangles: impl Iterator<Item = u32> + Clone) -> Self {
        let bounds = |index: u32| bounds_of(sheet.corners(sheet.triangles[index as usize]));
        let sizes_m = triangles.clone().map(bounds).map(|[low, high]| (high - low).max_element());
        // By their squares, so that a few vast triangles do not each fill millions of cells.
        let (count, sum) =
            sizes_m.fold((0.0, 1e-9), |(n, sum), m| (n + 1.0, sum + f64::from(m * m)));
        let per_m = f64::sqrt(count / sum) as f32 / CELL_SIZES;
        let mut grid = Self { per_m, cells: FxHashMap::default() };
        triangles.for_each(|index| grid.add(index, bounds(index)));
        grid
    }

    pub fn add(&mut self, triangle: u32, bounds: Bounds) {
        for cell in self.cells_of(bounds) {
            let held = self.cells.entry(cell).or_default();
            if !held.contains(&triangle) {
                held.push(triangle);
            }
        }
    }

    /// All that may touch a box, once each.
    pub fn near(&self, bounds: Bounds) -> Vec<u32> {
        let held = self.cells_of(bounds).filter_map(|cell| self.cells.get(&cell));
        let mut all: Vec<_> = held.flatten().copied().collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn cells_of(&self, bounds: Bounds) -> impl Iterator<Item = IVec3> + use<> {
        let [low, high] = bounds.map(|at| (at * self.per_m).floor().as_ivec3());
        let layer = move |z| {
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec3::new(x, y, z)))
        };
        (low.z..=high.z).flat_map(layer)
    }
}

/// Whether an edge of either goes through the other. To share a corner or an edge is not to cross.
pub fn cross(sheet: &Sheet, one: Triangle, other: Triangle) -> bool {
    let at = |index: u32| sheet.vertices[index as usize].position.as_dvec3();
    let goes_through = |from: Triangle, face: Triangle| {
        let is_apart = |edge: &[u32; 2]| !edge.iter().any(|end| face.contains(end));
        edges(from).into_iter().filter(is_apart).any(|edge| pierces(edge.map(at), face.map(at)))
    };
    goes_through(one, other) || goes_through(other, one)
}

fn pierces([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    let (start, end) = (normal.dot(from - a), normal.dot(to - a));
    if start * end >= 0.0 {
        return false;
    }
    let meeting = from.lerp(to, start / (start - end));
    [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(meeting - p).dot(normal) >= 0.0)
}
