//! Short cuts for a vertical ray.
//!
//! The base surface is a heightfield, so the chunks that a vertical can meet follow from their
//! addresses alone: those within the displacement's reach of its foot. Where none of that ground is
//! displaced, it meets only the finest chunk right under it.

use super::GridVertices;
use super::shared::SCALE_RATIO_LOG2;
use super::surface::Surface;
use crate::edits::Ball;
use crate::sphere::{CHUNK_CELLS, ChunkId, Face};
use glam::DVec3;

/// Covers the rounding of vertices at a chunk's border.
const SLACK_M: f64 = 1e-3;
const MOST_CHUNKS: usize = 64;

/// The chunks that a vertical opens in each round, for as long as no rock near it is displaced.
pub struct ShortCut {
    up: DVec3,
    /// The last comes first. Each has how far the rock that it shows may have moved.
    rounds: Vec<(f64, Vec<ChunkId>)>,
    reach_m: f64,
}

impl ShortCut {
    /// The levels are those of the guide for the largest walls, and of the finest chunks.
    pub fn new(surface: &Surface, up: DVec3, [guided, finest]: [u8; 2]) -> Option<Self> {
        let foot = Ball { centre: up * surface.radius_m, radius_m: 0.0 };
        if surface.edits.moves_rock_near(foot, surface.reach_m) {
            return None;
        }
        let mut rounds = vec![(0.0, chunks_near(surface, up, finest, 0.0)?)];
        // Small walls show on the ground's lattice, and the smallest only in a file that is finer still.
        let scales = surface.params.wall_scales.min(2 + u32::from(surface.has_rough_files));
        for doublings in (0..scales).rev().map(|scale| scale * SCALE_RATIO_LOG2) {
            let reach_m = surface.reach_m / f64::from(1 << doublings);
            // Twice the reach holds for ground down to half the radius.
            let level = finest.min(guided + doublings as u8);
            rounds.push((reach_m, chunks_near(surface, up, level, 2.0 * reach_m)?));
        }
        Some(Self { up, rounds, reach_m: 0.0 })
    }

    pub fn next_round(&mut self) -> Option<Vec<ChunkId>> {
        let (reach_m, chunks) = self.rounds.pop()?;
        self.reach_m = reach_m;
        Some(chunks)
    }

    /// Whether no rock of one of this round's tiles could be displaced onto the vertical, or off it.
    pub fn holds(&self, surface: &Surface, id: ChunkId, tile: &GridVertices) -> bool {
        let near_m = self.reach_m + 2.0 * surface.spacing_m(id.level);
        let side = CHUNK_CELLS as usize + 1;
        let mut vertices = (0..side * side).map(|index| (index % side, index / side));
        let is_masked_nearby =
            |at| tile.mask(at) > 0.0 && tile.position(at).cross(self.up).length() < near_m;
        self.reach_m == 0.0 || surface.obeys_mask() && !vertices.any(is_masked_nearby)
    }
}

/// The chunks of a level whose undisplaced ground comes within `reach_m` of a vertical.
/// `None` if they are so many that a descent from the roots is quicker.
fn chunks_near(surface: &Surface, up: DVec3, level: u8, reach_m: f64) -> Option<Vec<ChunkId>> {
    // At a corner of the cube a step on the sphere is up to three times as long on the face.
    let margin = |column: f64, row: f64| {
        (1.0 + column * column + row * row) * (reach_m + SLACK_M) / surface.radius_m
    };
    let count = f64::from(1_u32 << level);
    let on_face = |face: Face| {
        let outward = up[face.axis()] * face.sign() as f64;
        let [column, row] = face.grid_axes().map(|axis| up[axis] / outward);
        let margin = margin(column.clamp(-1.5, 1.5), row.clamp(-1.5, 1.5));
        let range = |at: f64| {
            let [first, last] =
                [at - margin, at + margin].map(|at| ((at + 1.0) / 2.0 * count).floor());
            first.max(0.0) as u32..(last + 1.0).min(count) as u32
        };
        let rows = if outward > 0.0 { range(row) } else { 0..0 };
        let columns = range(column);
        rows.flat_map(move |y| columns.clone().map(move |x| ChunkId { level, face, x, y }))
    };
    let near: Vec<_> = Face::ALL.into_iter().flat_map(on_face).take(MOST_CHUNKS + 1).collect();
    (near.len() <= MOST_CHUNKS).then_some(near)
}
