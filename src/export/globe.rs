//! The whole planet as one closed mesh, with +Z through its north pole and +X through longitude 0.

use super::area::MAX_VERTICES;
use super::paint::{Painter, SurfacePoint};
use crate::formats::mesh::Mesh;
use crate::progress::Progress;
use crate::sphere::{CHUNK_CELLS, ChunkId, Face, cell_triangles};
use crate::terrain::{Detail, Grid};
use crate::{Error, Place, Planet, Result};
use rustc_hash::FxHashMap;

/// 256 cells across a face.
const USUAL_LEVEL: u8 = 3;
const CELLS: usize = CHUNK_CELLS as usize;

/// Its vertices are at most `spacing_m` apart on the sphere. Also returns how far they are.
pub fn globe(planet: &Planet, spacing_m: Option<f64>) -> Result<(Mesh, f64)> {
    let fits = |level: &u8| 6.0 * ((CELLS << level).pow(2) as f64) < MAX_VERTICES;
    let fine_enough = |level: &u8| {
        spacing_m.map_or(*level == USUAL_LEVEL, |m| planet.surface().spacing_m(*level) <= m)
    };
    let Some(level) = (0..).take_while(fits).find(fine_enough) else {
        let least_m = planet.surface().spacing_m((0..).take_while(fits).last().unwrap_or(0));
        return Err(Error::Invalid(format!(
            "this planet as one mesh needs a --spacing of {} m or more",
            least_m.ceil()
        )));
    };
    let (side, spacing_m) = (1_u32 << level, planet.surface().spacing_m(level));
    let painter = Painter::new(planet, Place::new(0.0, 0.0)?)?;
    let (mut mesh, mut on_borders) = (Mesh::default(), FxHashMap::default());
    let progress = Progress::new("generating", Face::ALL.len());
    for face in Face::ALL {
        let ids: Vec<_> = (0..side * side)
            .map(|n| ChunkId::root(face).descendant(level, n % side, n / side))
            .collect();
        let grids: Vec<_> = ids.iter().map(|&id| Grid::of_chunk(planet.surface(), id)).collect();
        let mut described = Vec::new();
        planet.terrain.generate_grids(&grids, Detail::Spacing, |chunk, tile| {
            let mut vertex = |at @ (i, j): (usize, usize)| {
                let next = mesh.positions.len() as u32;
                if i % CELLS == 0 || j % CELLS == 0 {
                    let on_cube =
                        ids[chunk].cube_point(i as f64, j as f64) / ChunkId::cell_side(level);
                    let index = *on_borders.entry(on_cube.round().as_ivec3()).or_insert(next);
                    if index != next {
                        return index;
                    }
                }
                let normal = tile.normal(at);
                mesh.positions.push(tile.position(at).as_vec3());
                mesh.normals.push(normal.as_vec3());
                mesh.masks.push(tile.mask(at));
                described.push(painter.describe(
                    &SurfacePoint::of(planet.surface(), &tile, at),
                    normal,
                    spacing_m,
                ));
                next
            };
            let rows: Vec<Vec<u32>> =
                (0..=CELLS).map(|j| (0..=CELLS).map(|i| vertex((i, j))).collect()).collect();
            let triangles =
                (0..CELLS * CELLS).flat_map(|cell| cell_triangles(cell % CELLS, cell / CELLS));
            mesh.triangles.extend(triangles.map(|corners| corners.map(|(i, j)| rows[j][i])));
        })?;
        mesh.colours.extend(painter.paint(planet, &described)?.iter().map(|paint| paint.colour()));
        progress.advance(1);
    }
    Ok((mesh, spacing_m))
}
