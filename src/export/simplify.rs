//! Fewer triangles, within a measured error.
//!
//! meshoptimizer's error is an estimate from quadrics, which it can exceed several times over. So
//! each result is measured, the vertices that ended too far from it are pinned, and it is tried
//! again. Every try differs a little everywhere, so a large mesh would never pass all at once. It is
//! simplified in small blocks with their borders held, and then again across the seams between them.

use crate::formats::mesh::Mesh;
use crate::progress::Progress;
use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use parry3d_f64::query::PointQueryWithLocation;
use parry3d_f64::shape::TriMesh;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Parts are simplified apart, to bound the memory. Their borders stay as they are.
const PART_TRIANGLES: usize = 1 << 20;
/// Few enough that most blocks pass in two or three rounds.
const BLOCK_TRIANGLES: usize = 1 << 13;
/// A block that fails is cut in two, down to this size, at which it stays as it is.
const LEAST_TRIANGLES: usize = 16;
/// Where each pass cuts the mesh into blocks. They differ, so that seams do not fall on seams.
const CUTS: [f64; 3] = [0.5, 0.37, 0.59];
/// The share of the error that meshoptimizer is asked for.
const AIM: f64 = 0.45;
/// Vertices past this share of the error are pinned too, since the next round could take them over it.
const NEAR_MISS: f64 = 0.8;
const ROUNDS: usize = 6;

type Triangle = [u32; 3];

/// A triangle, and the old vertices that are nearest to it.
struct Face {
    corners: Triangle,
    stands_for: Vec<u32>,
}

/// No old vertex ends farther than `error_m` from the new surface, nor the middle of a new triangle
/// from the old. Borders keep every vertex. Returns a bound on the greatest such distance.
pub fn simplify(mesh: &mut Mesh, error_m: f64) -> crate::Result<f64> {
    let progress = Progress::new("simplifying", mesh.triangles.len());
    let (mut kept, mut worst_m) = (Vec::new(), 0_f64);
    for triangles in mesh.triangles.chunks(PART_TRIANGLES) {
        let part = Piece::of(&mesh.positions, triangles.iter().copied());
        let Some(mut simplifier) = Simplifier::new(&part, error_m) else { continue };
        let mut faces = simplifier.old_faces();
        for (pass, cut) in CUTS.into_iter().enumerate() {
            faces = simplifier.pass(faces, cut, (pass == 0).then_some(&progress));
            progress.step(0)?;
        }
        kept.extend(faces.iter().map(|face| part.outer(face.corners)));
        worst_m = worst_m.max(simplifier.worst_m);
    }
    mesh.triangles = kept;
    mesh.drop_unused_vertices();
    Ok(worst_m)
}

/// Some triangles of a larger mesh, with their vertices numbered anew.
struct Piece {
    used: Vec<u32>,
    positions: Vec<Vec3>,
    triangles: Vec<Triangle>,
}

impl Piece {
    fn of(positions: &[Vec3], triangles: impl Iterator<Item = Triangle> + Clone) -> Self {
        let mut used: Vec<_> = triangles.clone().flatten().collect();
        used.sort_unstable();
        used.dedup();
        let inner = |index: u32| used.partition_point(|&other| other < index) as u32;
        let triangles = triangles.map(|corners| corners.map(inner)).collect();
        Self {
            positions: used.iter().map(|&index| positions[index as usize]).collect(),
            used,
            triangles,
        }
    }

    fn outer(&self, corners: Triangle) -> Triangle {
        corners.map(|index| self.used[index as usize])
    }

    fn surface(&self, triangles: &[Triangle]) -> Option<TriMesh> {
        TriMesh::new(
            self.positions.iter().copied().map(Vec3::as_dvec3).collect(),
            triangles.to_vec(),
        )
        .ok()
    }

    fn middle(&self, corners: Triangle) -> Vec3 {
        corners.iter().map(|&index| self.positions[index as usize]).sum::<Vec3>() / 3.0
    }

    /// Pins the free vertex nearest to a point.
    fn pin_near(&self, point: Vec3, pinned: &mut [bool]) {
        let free = (0..pinned.len()).filter(|&index| !pinned[index]);
        let distance = |index: &usize| self.positions[*index].distance_squared(point);
        free.min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .into_iter()
            .for_each(|index| pinned[index] = true);
    }
}

/// The distance, and the triangle.
fn nearest(surface: &TriMesh, point: Vec3) -> (f64, usize) {
    let (found, (triangle, _)) =
        surface.project_local_point_and_get_location(point.as_dvec3(), false);
    (found.point.distance(point.as_dvec3()), triangle as usize)
}

fn edges([a, b, c]: Triangle) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

struct Simplifier<'a> {
    part: &'a Piece,
    old: TriMesh,
    error_m: f64,
    worst_m: f64,
    /// The vertices that this pass may remove: at first all, and then those on the last pass's seams.
    free: Vec<bool>,
    /// For each vertex, how many blocks of this pass have it.
    blocks: Vec<u8>,
    /// The edges that this pass has made, so that two blocks do not both bridge the same stretch of their seam.
    made: FxHashSet<[u32; 2]>,
}

impl<'a> Simplifier<'a> {
    fn new(part: &'a Piece, error_m: f64) -> Option<Self> {
        let (old, count) = (part.surface(&part.triangles)?, part.positions.len());
        Some(Self {
            part,
            old,
            error_m,
            worst_m: 0.0,
            free: vec![true; count],
            blocks: vec![0; count],
            made: FxHashSet::default(),
        })
    }

    fn old_faces(&self) -> Vec<Face> {
        let mut seen = vec![false; self.part.positions.len()];
        let mut is_new = |index: &u32| !std::mem::replace(&mut seen[*index as usize], true);
        let face = |&corners: &Triangle| Face {
            corners,
            stands_for: corners.into_iter().filter(&mut is_new).collect(),
        };
        self.part.triangles.iter().map(face).collect()
    }

    fn pass(&mut self, faces: Vec<Face>, cut: f64, progress: Option<&Progress>) -> Vec<Face> {
        self.made = faces.iter().flat_map(|face| edges(face.corners)).collect();
        let (mut open, mut done) = (vec![faces], Vec::new());
        while let Some(mut block) = open.pop() {
            let piece = (block.len() <= BLOCK_TRIANGLES)
                .then(|| Piece::of(&self.part.positions, block.iter().map(|face| face.corners)));
            let fewer = piece.as_ref().and_then(|piece| self.within_error(piece, &block));
            if fewer.is_none() && block.len() > LEAST_TRIANGLES {
                let other = self.split_off(&mut block, cut);
                open.extend([other, block]);
                continue;
            }
            for &index in piece.iter().flat_map(|piece| &piece.used) {
                self.blocks[index as usize] = self.blocks[index as usize].saturating_add(1);
            }
            progress.inspect(|progress| progress.advance(block.len()));
            done.extend(fewer.unwrap_or(block));
        }
        self.free = self.blocks.iter_mut().map(|count| std::mem::take(count) > 1).collect();
        done
    }

    /// Across its longest side.
    fn split_off(&self, block: &mut Vec<Face>, cut: f64) -> Vec<Face> {
        let middle = |face: &Face| self.part.middle(face.corners);
        let bounds = block
            .iter()
            .map(middle)
            .fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let (axis, count) =
            ((bounds[1] - bounds[0]).max_position(), (block.len() as f64 * cut) as usize);
        block.select_nth_unstable_by(count, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        block.split_off(count)
    }

    /// `piece` is the block's own triangles.
    fn within_error(&mut self, piece: &Piece, block: &[Face]) -> Option<Vec<Face>> {
        let old_vertices: Vec<u32> =
            block.iter().flat_map(|face| face.stands_for.iter().copied()).collect();
        let own_edges: FxHashSet<_> = block.iter().flat_map(|face| edges(face.corners)).collect();
        let vertices =
            VertexDataAdapter::new(bytemuck::cast_slice(&piece.positions), size_of::<Vec3>(), 0)
                .ok()?;
        let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
        let mut pinned: Vec<_> =
            piece.used.iter().map(|&index| !self.free[index as usize]).collect();
        for _ in 0..ROUNDS {
            let aim_m = (self.error_m * AIM) as f32;
            let fewer = meshopt::simplify_with_locks(
                piece.triangles.as_flattened(),
                &vertices,
                &pinned,
                0,
                aim_m,
                options,
                None,
            );
            let fewer: &[Triangle] = fewer.as_chunks().0;
            let new = piece.surface(fewer)?;

            let position = |index: u32| self.part.positions[index as usize];
            let from_old: Vec<_> =
                old_vertices.par_iter().map(|&index| nearest(&new, position(index))).collect();
            let mut misses: Vec<_> = old_vertices
                .iter()
                .zip(&from_old)
                .map(|(&index, found)| (found.0, position(index)))
                .collect();
            let is_taken = |edge: &[u32; 2]| self.made.contains(edge) && !own_edges.contains(edge);
            misses.par_extend(fewer.par_iter().map(|&corners| {
                let middle = piece.middle(corners);
                let doubled = edges(piece.outer(corners)).iter().any(is_taken);
                (if doubled { f64::INFINITY } else { nearest(&self.old, middle).0 }, middle)
            }));

            let worst_m = misses.iter().map(|miss| miss.0).fold(0.0, f64::max);
            if worst_m <= self.error_m {
                let face = |&corners: &Triangle| Face {
                    corners: piece.outer(corners),
                    stands_for: Vec::new(),
                };
                let mut faces: Vec<_> = fewer.iter().map(face).collect();
                old_vertices
                    .iter()
                    .zip(from_old)
                    .for_each(|(&index, (_, face))| faces[face].stands_for.push(index));
                self.made.extend(faces.iter().flat_map(|face| edges(face.corners)));
                self.worst_m = self.worst_m.max(worst_m);
                return Some(faces);
            }
            misses.retain(|miss| miss.0 > NEAR_MISS * self.error_m);
            misses.sort_by(|a, b| b.0.total_cmp(&a.0));
            misses
                .iter()
                .take(piece.used.len() / 8 + 1)
                .for_each(|miss| piece.pin_near(miss.1, &mut pinned));
        }
        None
    }
}
