//! The level of the undisplaced ground at any points, which roads and flattened regions go by.

use super::batch::Batch;
use super::generator::Generator;
use super::grid::{Detail, Grid};
use super::results::GridVertices;
use super::surface::Surface;
use crate::Result;
use crate::edits::{EditSet, Ground};
use crate::sphere::CHUNK_CELLS;
use glam::{DVec3, IVec2};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

const SIDE: usize = CHUNK_CELLS as usize + 1;
/// In cells of the ground's lattice. Just too coarse to read that, so points that lie far apart cost no more.
const SPACING_CELLS: f64 = 1.01;
/// Points are generated together if they lie in one cube of this many cells, which bounds the river network that they read.
const GROUP_CELLS: f64 = 256.0;
/// A road keeps this far over a river or a lake.
const FREEBOARD_M: f64 = 0.8;

/// A surface that is still being given its edits.
pub struct Unfinished<'a>(pub &'a mut Surface, pub &'a Generator);

impl Ground for Unfinished<'_> {
    fn levels_m(&mut self, edits: EditSet, points: &[DVec3]) -> Result<Vec<f64>> {
        self.0.edits = Arc::new(edits);
        levels_m(self.0, self.1, points)
    }
}

/// Over points of the sphere; where there is inland water, a little over that. Blocks.
pub fn levels_m(surface: &Surface, generator: &Generator, points: &[DVec3]) -> Result<Vec<f64>> {
    let cell_m = 2_f64.powi(surface.ground_cell_log2);
    let mut cubes = BTreeMap::<_, Vec<_>>::new();
    for (index, point) in points.iter().enumerate() {
        cubes
            .entry((point / (GROUP_CELLS * cell_m)).floor().as_i64vec3().to_array())
            .or_default()
            .push(index);
    }
    let groups: Vec<_> = cubes.values().flat_map(|cube| cube.chunks(SIDE * SIDE)).collect();
    let grid = |group: &&[usize]| {
        Grid::through(SPACING_CELLS * cell_m, |at| {
            let at = at.clamp(IVec2::ZERO, IVec2::splat(SIDE as i32 - 1)).as_usizevec2();
            points[group[(at.y * SIDE + at.x).min(group.len() - 1)]]
        })
    };
    let grids: Vec<_> = groups.par_iter().map(grid).collect();
    let (mut all_m, mut groups) = (vec![0.0; points.len()], groups.into_iter());
    for batch in Batch::all(surface, &grids, Detail::Base) {
        let generated = generator.generate(surface, &batch, Detail::Base)?.wait(&surface.gpu)?;
        for ((job, grid), group) in batch.jobs.iter().zip(&generated).zip(groups.by_ref()) {
            let vertices = GridVertices::decode(grid, job.quantum_log2);
            for (slot, &index) in group.iter().enumerate() {
                let at = (slot % SIDE, slot / SIDE);
                let depth_m = f64::from(vertices.signed_water_depths_m(surface, at)[1]);
                all_m[index] = vertices.position(at).length() - surface.radius_m
                    + (depth_m + FREEBOARD_M).max(0.0);
            }
        }
    }
    Ok(all_m)
}
