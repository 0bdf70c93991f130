//! A displaced mesh that remembers its base.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// Anticlockwise from outside, and on the base.
pub type Triangle = [u32; 3];

#[derive(Clone, Copy, Debug, Default)]
pub struct SheetVertex {
    /// With z up.
    pub position: Vec3,
    /// Where it lay before it was displaced.
    pub base: Vec2,
    /// What its errors count for. It is under 1 where it is hidden.
    pub importance: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub vertices: Vec<SheetVertex>,
    pub triangles: Vec<Triangle>,
    /// For each triangle, the piece that it belongs to.
    pub pieces: Vec<u32>,
}

pub fn edges([a, b, c]: Triangle) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The normal, twice as long as the area is large.
pub fn doubled_area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Sheet {
    pub fn corners(&self, triangle: Triangle) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize].position)
    }

    pub fn area_m2(&self, triangle: Triangle) -> f32 {
        0.5 * doubled_area(self.corners(triangle)).length()
    }

    /// All of them as one, joined wherever vertices have the same base.
    pub fn welded(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut whole, mut known) = (Self::default(), FxHashMap::default());
        for part in parts {
            let mut number = |vertex: &SheetVertex| {
                *known.entry(vertex.base.to_array().map(f32::to_bits)).or_insert_with(|| {
                    whole.vertices.push(*vertex);
                    whole.vertices.len() as u32 - 1
                })
            };
            let numbers: Vec<_> = part.vertices.iter().map(&mut number).collect();
            whole.triangles.extend(part.triangles.iter().map(|t| t.map(|n| numbers[n as usize])));
            whole.pieces.extend(part.pieces);
        }
        whole
    }

    /// Some of its triangles, with only their own vertices. Also returns the numbers that those had.
    pub fn part(&self, triangles: impl IntoIterator<Item = usize>) -> (Self, Vec<u32>) {
        let (mut part, mut sources, mut known) =
            (Self::default(), Vec::new(), FxHashMap::default());
        for index in triangles {
            part.triangles.push(self.triangles[index].map(|old| {
                *known.entry(old).or_insert_with(|| {
                    sources.push(old);
                    sources.len() as u32 - 1
                })
            }));
            part.pieces.push(self.pieces[index]);
        }
        part.vertices = sources.iter().map(|&old| self.vertices[old as usize]).collect();
        (part, sources)
    }

    /// Unit normals, with each triangle counting by its angle at the vertex.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for &triangle in &self.triangles {
            let at = self.corners(triangle);
            let normal = doubled_area(at).normalize_or_zero();
            for (corner, index) in triangle.into_iter().enumerate() {
                let [a, b] = [1, 2].map(|step| at[(corner + step) % 3] - at[corner]);
                sums[index as usize] += normal * a.cross(b).length().atan2(a.dot(b));
            }
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Z)).collect()
    }

    /// For each vertex, the triangles that have it.
    pub(super) fn fans(&self) -> Vec<Vec<u32>> {
        let mut fans = vec![Vec::new(); self.vertices.len()];
        for (index, triangle) in (0..).zip(&self.triangles) {
            triangle.iter().for_each(|&corner| fans[corner as usize].push(index));
        }
        fans
    }

    /// For each edge of each triangle, the triangle across it.
    pub fn neighbours(&self) -> Vec<[Option<u32>; 3]> {
        let owners: FxHashMap<_, _> = (0..)
            .zip(&self.triangles)
            .flat_map(|(index, &triangle)| edges(triangle).map(|edge| (edge, index)))
            .collect();
        let across = |[a, b]: [u32; 2]| owners.get(&[b, a]).copied();
        self.triangles.iter().map(|&triangle| edges(triangle).map(across)).collect()
    }
}
