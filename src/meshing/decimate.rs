//! Fewer triangles, down to a count, by moving one vertex at a time onto a neighbour.
//!
//! meshoptimizer does that faster, but it may turn a triangle over on the base, push one through another,
//! or move the seam between two pieces off its line.

use super::crossings::{TriangleGrid, bounds_of, cross, overlap};
use super::quadric::Quadric;
use super::sheet::{Sheet, SheetVertex, Triangle, doubled_area};
use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// No triangle turns by more than the angle with this cosine at once.
const LEAST_TURN_COSINE: f32 = 0.25;
/// Nor does its height fall under this share of its longest edge, in space and on the base, unless it was thinner still.
const LEAST_PLUMPNESS: [f32; 2] = [0.04, 2e-3];
/// A move also costs as an error of this share of its length does, so that a plane is thinned evenly.
const LENGTH_SHARE: f64 = 0.004;
const MOST_NEIGHBOURS: usize = 24;

/// What may happen to the sheet's rim, and to the seams between its pieces.
#[derive(Clone, Copy)]
pub enum Edges<'a> {
    Fixed,
    /// Seams lose vertices along their lines. The rim strays up to so many metres on the base, and gets
    /// only edges that the function allows.
    Sliding(f32, &'a (dyn Fn(SheetVertex, SheetVertex) -> bool + Sync)),
}

/// A vertex beside another, and what their edge is.
#[derive(Clone, Copy)]
struct Neighbour {
    index: u32,
    piece: u32,
    triangles: u8,
    is_seam: bool,
}

impl Neighbour {
    fn is_along_edge(&self) -> bool {
        self.triangles != 2 || self.is_seam
    }
}

#[derive(Clone, Copy)]
struct Collapse {
    cost: f32,
    onto: u32,
    /// For a vertex of the rim or of a seam, its neighbour the other way along that.
    behind: Option<Neighbour>,
}

pub struct Decimator {
    sheet: Sheet,
    is_alive: Vec<bool>,
    count: usize,
    fans: Vec<Vec<u32>>,
    quadrics: Vec<Quadric>,
    /// How far the rim may have strayed beside each vertex.
    strays_m: Vec<f32>,
    /// With the count of triangles that it was made for.
    grid: Option<(TriangleGrid, usize)>,
}

impl Decimator {
    pub fn new(sheet: Sheet) -> Self {
        let mut quadrics = vec![Quadric::default(); sheet.vertices.len()];
        for &triangle in &sheet.triangles {
            let corners = sheet.corners(triangle);
            let area = doubled_area(corners).as_dvec3();
            for index in triangle.map(|index| index as usize) {
                let weight = area.length() * f64::from(sheet.vertices[index].importance).powi(4);
                quadrics[index] +=
                    Quadric::of_plane(area.normalize_or_zero(), corners[0].as_dvec3(), weight);
            }
        }
        Self {
            is_alive: vec![true; sheet.triangles.len()],
            count: sheet.triangles.len(),
            fans: sheet.fans(),
            quadrics,
            strays_m: vec![0.0; sheet.vertices.len()],
            grid: None,
            sheet,
        }
    }

    /// From now on, no triangle is made to pass through another.
    pub fn keep_apart(&mut self) {
        let alive = (0..self.is_alive.len() as u32).filter(|&index| self.is_alive[index as usize]);
        self.grid = Some((TriangleGrid::new(&self.sheet, alive), self.count));
    }

    /// What is left, and the number that each of its vertices had at first.
    pub fn sheet(&self) -> (Sheet, Vec<u32>) {
        self.sheet.part((0..self.is_alive.len()).filter(|&index| self.is_alive[index]))
    }

    /// Stops short of `count` triangles if no vertex can go.
    pub fn reduce_to(&mut self, count: usize, edges: Edges) {
        // A cost is a bound from below: it is worked out again when its turn comes.
        let cheapest = |own: &Self, index: u32| own.collapses(index, edges).first().map(|c| c.cost);
        let entry = |cost: f32, index: u32| Reverse((cost.to_bits(), index));
        let mut is_queued = vec![false; self.fans.len()];
        let mut queue = BinaryHeap::new();
        let mut changed: Vec<_> = (0..self.fans.len() as u32).collect();
        while self.count > count {
            for index in changed.drain(..) {
                if !is_queued[index as usize]
                    && let Some(cost) = cheapest(self, index)
                {
                    is_queued[index as usize] = true;
                    queue.push(entry(cost, index));
                }
            }
            let Some(Reverse((bound, index))) = queue.pop() else { return };
            let is_due = |collapse: &Collapse| collapse.cost.to_bits() <= bound;
            let mut collapses = self.collapses(index, edges).into_iter();
            match collapses.find(|one| !is_due(one) || self.allows(index, one, edges)) {
                Some(later) if !is_due(&later) => queue.push(entry(later.cost, index)),
                Some(now) => changed.extend(self.collapse(index, now)),
                None => is_queued[index as usize] = false,
            }
        }
    }

    fn triangles_around(&self, index: u32) -> impl Iterator<Item = (u32, Triangle)> + Clone {
        self.fans[index as usize].iter().map(|&face| (face, self.sheet.triangles[face as usize]))
    }

    /// `None` if there are too many.
    fn neighbours(&self, index: u32) -> Option<ArrayVec<Neighbour, MOST_NEIGHBOURS>> {
        let mut all = ArrayVec::<Neighbour, MOST_NEIGHBOURS>::new();
        for (face, triangle) in self.triangles_around(index) {
            let piece = self.sheet.pieces[face as usize];
            for other in triangle.into_iter().filter(|&other| other != index) {
                match all.iter_mut().find(|known| known.index == other) {
                    Some(known) => {
                        (known.triangles, known.is_seam) =
                            (known.triangles + 1, known.piece != piece)
                    }
                    None => all
                        .try_push(Neighbour { index: other, piece, triangles: 1, is_seam: false })
                        .ok()?,
                }
            }
        }
        Some(all)
    }

    /// Cheapest first.
    fn collapses(&self, index: u32, edges: Edges) -> ArrayVec<Collapse, MOST_NEIGHBOURS> {
        let around = self.neighbours(index).unwrap_or_default();
        let along: ArrayVec<_, MOST_NEIGHBOURS> =
            around.iter().copied().filter(Neighbour::is_along_edge).collect();
        let onto = |to: Neighbour, behind| Collapse {
            cost: self.cost(index, to.index),
            onto: to.index,
            behind,
        };
        let mut all: ArrayVec<_, MOST_NEIGHBOURS> = match (&along[..], edges) {
            ([], _) => around.iter().map(|&to| onto(to, None)).collect(),
            (&[a, b], Edges::Sliding(..)) => {
                [onto(a, Some(b)), onto(b, Some(a))].into_iter().collect()
            }
            _ => ArrayVec::new(),
        };
        all.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
        all
    }

    /// Between the mean square of the error, which would keep every crumb, and its sum, which would lose thin ledges.
    fn cost(&self, from: u32, onto: u32) -> f32 {
        let [own, other] = [from, onto].map(|index| &self.quadrics[index as usize]);
        let [start, end] =
            [from, onto].map(|n| self.sheet.vertices[n as usize].position.as_dvec3());
        let evenness = own.weight * LENGTH_SHARE.powi(2) * start.distance_squared(end);
        ((own.at(end) + other.at(end) + evenness) / (own.weight + other.weight + 1e-12).sqrt())
            as f32
    }

    /// How far the rim or a seam would be from where it first was.
    fn stray_m(&self, from: u32, onto: u32, behind: u32) -> f32 {
        let [own, a, b] = [from, onto, behind].map(|n| self.sheet.vertices[n as usize].base);
        let nearest = a.lerp(b, ((own - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0));
        self.strays_m[from as usize] + own.distance(nearest)
    }

    fn allows(&self, from: u32, &Collapse { onto, behind, .. }: &Collapse, edges: Edges) -> bool {
        if let (Some(behind), Edges::Sliding(most_m, may_join)) = (behind, edges) {
            let [one, other] = [onto, behind.index].map(|n| self.sheet.vertices[n as usize]);
            let mut beside = self.triangles_around(onto);
            // Only the very tip of a piece may be cut off, and then not its last triangle.
            let is_joined = beside.any(|(_, t)| t.contains(&behind.index) && !t.contains(&from));
            if is_joined
                || self.stray_m(from, onto, behind.index) > most_m
                || !behind.is_seam && !may_join(one, other)
            {
                return false;
            }
        }
        let moved = self.triangles_around(from).filter(|(_, triangle)| !triangle.contains(&onto));
        let moved = moved.map(|(_, old)| (old, old.map(|n| if n == from { onto } else { n })));
        let count = moved.clone().count();
        count > 0
            && count + self.fans[onto as usize].len() < MOST_NEIGHBOURS
            && moved.clone().all(|(old, new)| self.is_sound(old, new))
            && self.is_clear(from, &moved.map(|(_, new)| new).collect::<Vec<_>>())
    }

    fn is_sound(&self, old: Triangle, new: Triangle) -> bool {
        let in_space = [old, new].map(|triangle| self.sheet.corners(triangle));
        let on_base = [old, new].map(|t| t.map(|n| self.sheet.vertices[n as usize].base));
        let [was, is] = in_space.map(doubled_area);
        let longest_m2 = |[a, b, c]: [Vec3; 3]| {
            a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a))
        };
        let flat = |corners: [Vec2; 3]| corners.map(|at| at.extend(0.0));
        let plumpness = [
            [was.length() / longest_m2(in_space[0]), is.length() / longest_m2(in_space[1])],
            on_base.map(flat).map(|corners| doubled_area(corners).z / longest_m2(corners)),
        ];
        let is_plump = |([was, is], least): ([f32; 2], f32)| is >= least.min(was) && is > 0.0;
        was.dot(is) >= LEAST_TURN_COSINE * was.length() * is.length()
            && plumpness.into_iter().zip(LEAST_PLUMPNESS).all(is_plump)
    }

    /// Whether the triangles that take the place of those around a vertex cross none.
    fn is_clear(&self, from: u32, new: &[Triangle]) -> bool {
        let Some((grid, _)) = &self.grid else { return true };
        let boxed = |triangle: Triangle| (triangle, bounds_of(self.sheet.corners(triangle)));
        let new: Vec<_> = new.iter().copied().map(boxed).collect();
        let near = grid.near(bounds_of(new.iter().flat_map(|one| one.1)));
        let alive = near.into_iter().filter(|&face| self.is_alive[face as usize]);
        let old = alive.map(|face| self.sheet.triangles[face as usize]);
        let mut others = old.filter(|t| !t.contains(&from)).map(boxed).chain(new.iter().copied());
        !others.any(|(other, bounds)| {
            new.iter().any(|own| overlap(own.1, bounds) && cross(&self.sheet, own.0, other))
        })
    }

    /// Returns the vertices that were around it.
    fn collapse(&mut self, from: u32, Collapse { onto, behind, .. }: Collapse) -> Vec<u32> {
        if let Some(behind) = behind {
            let stray_m = self.stray_m(from, onto, behind.index);
            for end in [onto, behind.index].map(|index| index as usize) {
                self.strays_m[end] = self.strays_m[end].max(stray_m);
            }
        }
        let own = self.quadrics[from as usize];
        self.quadrics[onto as usize] += own;
        let mut around = Vec::new();
        for face in std::mem::take(&mut self.fans[from as usize]) {
            let old = self.sheet.triangles[face as usize];
            around.extend(old.into_iter().filter(|&corner| corner != from));
            if old.contains(&onto) {
                old.iter().for_each(|&n| self.fans[n as usize].retain(|&other| other != face));
                (self.is_alive[face as usize], self.count) = (false, self.count - 1);
                continue;
            }
            let new = old.map(|corner| if corner == from { onto } else { corner });
            self.sheet.triangles[face as usize] = new;
            self.fans[onto as usize].push(face);
            if let Some((grid, _)) = &mut self.grid {
                grid.add(face, bounds_of(self.sheet.corners(new)));
            }
        }
        if self.grid.as_ref().is_some_and(|(_, made_for)| 3 * self.count < 2 * made_for) {
            self.keep_apart();
        }
        around
    }
}
