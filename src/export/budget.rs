//! A mesh cut down to a number of triangles.

use crate::formats::mesh::Mesh;
use crate::meshing::{Decimator, Edges, Sheet, SheetVertex, Solid};
use crate::progress::Progress;
use crate::{Error, Result};
use rayon::prelude::*;

/// A large mesh is first thinned in parts of this many triangles, side by side.
const PART_TRIANGLES: usize = 1 << 17;
/// That leaves this many times the budget, so that it can still be spent where it is needed most.
pub const LEEWAY: f64 = 2.5;

pub fn sheet_of(mesh: &Mesh) -> Sheet {
    let vertex = |(&position, &base)| SheetVertex { position, base, importance: 1.0 };
    Sheet {
        vertices: mesh.positions.iter().zip(&mesh.bases).map(vertex).collect(),
        triangles: mesh.triangles.clone(),
        pieces: vec![0; mesh.triangles.len()],
    }
}

pub fn too_few(asked: usize, least: usize) -> Error {
    Error::Invalid(format!(
        "{asked} triangles are too few to keep this mesh whole, which takes about {least}; raise --triangles"
    ))
}

/// It may stop short of `count`. Returns how far the farthest old vertex is from the new surface.
pub fn reduce(mesh: &mut Mesh, count: usize, edges: Edges) -> Result<f64> {
    let (whole, old_count) = (sheet_of(mesh), mesh.triangles.len());
    let progress = Progress::new("simplifying", 2 * old_count);
    let thin = |first: usize| {
        let (part, outer) = whole.part(first..old_count.min(first + PART_TRIANGLES));
        let (before, mut decimator) = (part.triangles.len(), Decimator::new(part));
        let share = LEEWAY * count as f64 / old_count as f64;
        decimator.reduce_to((share * before as f64) as usize, Edges::Fixed);
        let (fewer, inner) = decimator.sheet();
        let renumbered = |corners: &[u32; 3]| corners.map(|n| outer[inner[n as usize] as usize]);
        progress.step(before).map(|()| fewer.triangles.iter().map(renumbered).collect::<Vec<_>>())
    };
    let parts = (0..old_count).into_par_iter().step_by(PART_TRIANGLES).map(thin);
    mesh.triangles = parts.collect::<Result<Vec<_>>>()?.concat();
    mesh.drop_unused_vertices();

    let mut decimator = Decimator::new(sheet_of(mesh));
    decimator.keep_apart();
    decimator.reduce_to(count, edges);
    let (fewest, sources) = decimator.sheet();
    mesh.triangles = fewest.triangles.iter().map(|t| t.map(|n| sources[n as usize])).collect();
    mesh.drop_unused_vertices();
    progress.step(old_count / 2)?;

    let solid = Solid::of(&fewest);
    let distances_m = whole.vertices.par_iter().map(|vertex| solid.distance_m(vertex.position));
    Ok(distances_m.reduce(|| 0.0, f32::max).into())
}
