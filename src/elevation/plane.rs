//! One channel of an image.

use glam::DVec2;
use rayon::prelude::*;

/// Rows run from the top. Positions are in pixels from the outer corner of the first.
#[derive(Clone, Debug)]
pub struct Plane {
    pub size: [usize; 2],
    pub values: Vec<f32>,
}

impl Plane {
    pub fn from_fn(size: [usize; 2], value: impl Fn(usize, usize) -> f32 + Sync) -> Self {
        let mut values = vec![0.0; size[0] * size[1]];
        values.par_chunks_mut(size[0]).enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, to)| *to = value(x, y));
        });
        Self { size, values }
    }

    pub fn get(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.size[0] + x]
    }

    /// Bilinear, and level past the edges.
    pub fn sample(&self, at: DVec2) -> f64 {
        let last = glam::USizeVec2::from(self.size) - 1;
        let at = (at - 0.5).clamp(DVec2::ZERO, last.as_dvec2());
        let (low, across) = (at.as_usizevec2(), at.fract());
        let high = (low + 1).min(last);
        let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let row = |y| mix(self.get(low.x, y).into(), self.get(high.x, y).into(), across.x);
        mix(row(low.y), row(high.y), across.y)
    }

    /// The least and the greatest value, leaving NaN out.
    pub fn range(&self) -> [f32; 2] {
        const NONE: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];
        let both = |a: [f32; 2], b: [f32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let part = |values: &[f32]| values.iter().fold(NONE, |range, &v| both(range, [v; 2]));
        self.values.par_chunks(1 << 16).map(part).reduce(|| NONE, both)
    }

    /// The same area in half the pixels, rounded up. NaN counts for nothing.
    pub fn halved(&self) -> Self {
        let size = self.size.map(|side| side.div_ceil(2));
        let [columns, rows] = [0, 1].map(|axis| overlaps(self.size[axis], size[axis]));
        Self::from_fn(size, |x, y| {
            let (mut sum, mut weights) = (0.0, 0.0);
            for &(row, down) in &rows[y] {
                for &(column, across) in &columns[x] {
                    let value = self.get(column, row);
                    if !value.is_nan() {
                        (sum, weights) = (sum + value * down * across, weights + down * across);
                    }
                }
            }
            sum / weights
        })
    }

    /// Adds two pixels all round that continue its slope, so that a cubic holds up to its edge.
    pub fn extend_edges(&mut self) {
        let [width, height] = self.size;
        let wide = width + 4;
        self.values.reserve_exact(wide * (height + 4) - self.values.len());
        self.values.resize(wide * (height + 4), 0.0);
        let extend = |values: &mut [f32], first: usize, count: usize, stride: usize| {
            let at = |index: usize| first + index * stride;
            let [one, two] = [1, 2].map(|steps| steps.min(count - 1));
            let last = count + 1;
            for [edge, inner, deeper, near, far] in
                [[2, 2 + one, 2 + two, 1, 0], [last, last - one, last - two, last + 1, last + 2]]
            {
                let [value, inner, deeper] = [edge, inner, deeper].map(|index| values[at(index)]);
                // No steeper than the step before, or a stray pixel at the edge would grow into a spike.
                let step =
                    (value - inner).clamp((inner - deeper).min(0.0), (inner - deeper).max(0.0));
                (values[at(near)], values[at(far)]) = (value + step, value + 2.0 * step);
            }
        };
        for y in (0..height).rev() {
            self.values.copy_within(y * width..(y + 1) * width, (y + 2) * wide + 2);
            extend(&mut self.values, (y + 2) * wide, width, 1);
        }
        (0..wide).for_each(|x| extend(&mut self.values, x, height, wide));
        self.size = [wide, height + 4];
    }

    /// Keeps the first columns.
    pub fn crop_columns(&mut self, width: usize) {
        let [wide, height] = self.size;
        (1..height).for_each(|y| self.values.copy_within(y * wide..y * wide + width, y * width));
        self.values.truncate(width * height);
        self.size[0] = width;
    }
}

/// For each of `to` pixels, those of `from` that it overlaps, and by how much.
fn overlaps(from: usize, to: usize) -> Vec<Vec<(usize, f32)>> {
    let under = |pixel: usize| {
        let (start, end) = (pixel * from, (pixel + 1) * from);
        let share = |n: usize| (end.min((n + 1) * to) - start.max(n * to)) as f32 / from as f32;
        (start / to..end.div_ceil(to)).map(|n| (n, share(n))).collect()
    };
    (0..to).map(under).collect()
}
