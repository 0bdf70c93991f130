//! How much of the sky each vertex of a plant sees through the plant's own leaves.

use super::chance::level;
use glam::Vec3;

/// Cells along each side of the grid that leaf area is gathered in.
const CELLS: usize = 16;
/// The share of a card that stops a ray: it is mostly gaps, and seen aslant.
const OPACITY: f32 = 0.16;
/// Leaves pass some light on, however deep they lie.
const LEAST: f32 = 0.1;

/// For each vertex, Beer's law along nine directions to the sky.
pub fn openness(vertices: &[Vec3], leaves: impl Iterator<Item = [Vec3; 3]>) -> Vec<f32> {
    let positions = || vertices.iter().copied();
    let low = positions().fold(Vec3::MAX, Vec3::min);
    let cell_m = (positions().fold(Vec3::MIN, Vec3::max) - low + 1e-3) / CELLS as f32;
    let cell_of = |at: Vec3| {
        let cell = ((at - low) / cell_m).floor();
        (cell.min_element() >= 0.0 && cell.max_element() < CELLS as f32)
            .then(|| (cell.z as usize * CELLS + cell.y as usize) * CELLS + cell.x as usize)
    };
    let mut per_m = vec![0.0; CELLS.pow(3)];
    for [a, b, c] in leaves {
        if let Some(cell) = cell_of((a + b + c) / 3.0) {
            per_m[cell] += OPACITY * 0.5 * (b - a).cross(c - a).length() / cell_m.element_product();
        }
    }
    let steps_m: [Vec3; 9] = std::array::from_fn(|n| {
        let rise = (n as f32 + 0.5) / 9.0;
        let toward = level(2.4 * n as f32) * (1.0 - rise * rise).sqrt() + Vec3::Z * rise;
        toward / (toward / cell_m).length()
    });
    let through = |from: Vec3, step_m: Vec3| {
        let cells = (1..).map_while(|step| cell_of(from + step_m * (step as f32 - 0.3)));
        (-step_m.length() * cells.map(|cell| per_m[cell]).sum::<f32>()).exp()
    };
    let mean = |from| steps_m.iter().map(|&step_m| through(from, step_m)).sum::<f32>() / 9.0;
    positions().map(|from| LEAST + (1.0 - LEAST) * mean(from)).collect()
}
