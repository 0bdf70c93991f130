//! Fewer triangles, within a measured error.
//!
//! meshoptimizer's error is an estimate from quadrics, which it can exceed several times over. So
//! each result is measured, the vertices that ended too far from it are pinned, and it is tried again.

use crate::formats::mesh::Mesh;
use crate::progress::Progress;
use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use parry3d_f64::query::PointQueryWithLocation;
use parry3d_f64::shape::TriMesh;
use rayon::prelude::*;

/// Parts are simplified apart, to bound the memory. Their borders stay as they are.
const PART_TRIANGLES: usize = 1 << 20;
/// The share of the error that meshoptimizer is asked for at first.
const FIRST_AIM: f32 = 0.45;
const ROUNDS: i32 = 24;

/// No old vertex ends farther than `error_m` from the new surface, nor the middle of a new triangle
/// from the old. Borders keep every vertex. Returns the greatest such distance.
pub fn simplify(mesh: &mut Mesh, error_m: f64) -> f64 {
    let progress = Progress::new("simplifying", mesh.triangles.len());
    let (mut kept, mut worst_m) = (Vec::new(), 0_f64);
    for part in mesh.triangles.chunks(PART_TRIANGLES) {
        let mut used = part.as_flattened().to_vec();
        used.par_sort_unstable();
        used.dedup();
        let positions: Vec<_> = used.iter().map(|&index| mesh.positions[index as usize]).collect();
        let local = |index: u32| used.partition_point(|&other| other < index) as u32;
        let triangles: Vec<_> = part.par_iter().map(|triangle| triangle.map(local)).collect();

        let (fewer, part_m) = within(&positions, &triangles, error_m).unwrap_or((triangles, 0.0));
        kept.extend(fewer.iter().map(|triangle| triangle.map(|index| used[index as usize])));
        worst_m = worst_m.max(part_m);
        progress.advance(part.len());
    }
    mesh.triangles = kept;
    mesh.drop_unused_vertices();
    worst_m
}

fn within(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    error_m: f64,
) -> Option<(Vec<[u32; 3]>, f64)> {
    let surface = |triangles: &[[u32; 3]]| {
        TriMesh::new(positions.iter().copied().map(Vec3::as_dvec3).collect(), triangles.to_vec())
            .ok()
    };
    let nearest = |surface: &TriMesh, point: Vec3| {
        let (found, (triangle, _)) =
            surface.project_local_point_and_get_location(point.as_dvec3(), false);
        (found.point.distance(point.as_dvec3()), triangle as usize)
    };
    let old = surface(triangles)?;
    let vertices =
        VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0).ok()?;
    let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
    let mut pinned = vec![false; positions.len()];
    for round in 0..ROUNDS {
        let aim_m = error_m as f32 * FIRST_AIM * 0.8_f32.powi((round - 5).max(0));
        let fewer = meshopt::simplify_with_locks(
            triangles.as_flattened(),
            &vertices,
            &pinned,
            0,
            aim_m,
            options,
            None,
        );
        let fewer = fewer.as_chunks().0.to_vec();
        let Some(new) = surface(&fewer) else { continue };

        let from_old =
            positions.par_iter().enumerate().map(|(index, &point)| (nearest(&new, point).0, index));
        let from_new = fewer.par_iter().map(|corners| {
            let middle = corners.iter().map(|&index| positions[index as usize]).sum::<Vec3>() / 3.0;
            let (distance_m, triangle) = nearest(&old, middle);
            (distance_m, triangles[triangle][round as usize % 3] as usize)
        });
        let misses: Vec<(f64, usize)> = from_old.chain(from_new).collect();
        let worst_m = misses.iter().map(|miss| miss.0).fold(0.0, f64::max);
        if worst_m <= error_m {
            return Some((fewer, worst_m));
        }
        // Near misses too, since the next try will differ a little everywhere.
        misses.iter().filter(|miss| miss.0 > 0.8 * error_m).for_each(|miss| pinned[miss.1] = true);
    }
    None
}
