//! Square images that tile, from the `noise` crate.

use glam::{DVec2, Vec4};
use noise::core::perlin::perlin_2d;
use noise::core::worley::{ReturnType, distance_functions::euclidean, worley_2d};
use noise::permutationtable::{NoiseHasher, PermutationTable};

/// One octave with a whole number of cells across the image. Wrapping the lattice before it is
/// hashed makes any of the crate's noises tile, at a fraction of the cost of a 4D torus.
pub struct TilingOctave {
    table: PermutationTable,
    cells: isize,
}

impl NoiseHasher for TilingOctave {
    fn hash(&self, cell: &[isize]) -> usize {
        self.table.hash(&[cell[0].rem_euclid(self.cells), cell[1].rem_euclid(self.cells)])
    }
}

impl TilingOctave {
    pub fn new(seed: u32, cells: isize) -> Self {
        Self { table: PermutationTable::new(seed), cells }
    }

    /// `count` octaves, each with twice the cells of the last.
    pub fn series(seed: u32, cells: isize, count: u32) -> Vec<Self> {
        (0..count).map(|octave| Self::new(seed + octave, cells << octave)).collect()
    }

    /// Gradient noise from -1 to 1. `uv` runs from 0 to 1 across the image.
    pub fn perlin(&self, uv: DVec2) -> f64 {
        perlin_2d(self.point(uv), self)
    }

    /// One value from -1 to 1 for each Voronoi cell.
    pub fn facet(&self, uv: DVec2) -> f64 {
        worley_2d(self, euclidean, ReturnType::Value, self.point(uv))
    }

    /// The shift keeps octaves from sharing lattice points, where gradient noise is 0.
    fn point(&self, uv: DVec2) -> noise::Vector2<f64> {
        let at = (uv + DVec2::new(1.137, 1.291)) * self.cells as f64;
        noise::Vector2::new(at.x, at.y)
    }
}

/// The sum of octaves, each `gain` times the one before.
pub fn fractal(octaves: &[TilingOctave], gain: f64, sample: impl Fn(&TilingOctave) -> f64) -> f64 {
    octaves.iter().rev().fold(0.0, |finer, octave| sample(octave) + gain * finer)
}

/// One channel of a tiling image, whose side is a power of two.
pub struct Field {
    side: usize,
    values: Vec<f32>,
}

impl Field {
    /// Shifted and scaled to a mean of 0 and an RMS of 1.
    pub fn new(side: usize, sample: impl Fn(DVec2) -> f64) -> Self {
        let uv = |n: usize| DVec2::new((n % side) as f64, (n / side) as f64) / side as f64;
        Self { side, values: (0..side * side).map(|n| sample(uv(n)) as f32).collect() }.normalised()
    }

    pub fn get(&self, x: usize, y: usize) -> f32 {
        self.values[(y & (self.side - 1)) * self.side + (x & (self.side - 1))]
    }

    /// The nearest texel.
    pub fn at(&self, uv: DVec2) -> f64 {
        let texel = ((uv + 1.0) * self.side as f64 + 0.5).as_usizevec2();
        f64::from(self.get(texel.x, texel.y))
    }

    /// Averaged over three by three texels, several times over.
    pub fn blurred(&self, passes: usize) -> Self {
        let side = self.side;
        let mut field = Self { side, values: self.values.clone() };
        for (x, y) in [(1, 0), (0, 1)].repeat(passes) {
            let sum = |n: usize| {
                (0..3)
                    .map(|k| field.get(n % side + side + x * k - x, n / side + side + y * k - y))
                    .sum::<f32>()
                    / 3.0
            };
            field.values = (0..side * side).map(sum).collect();
        }
        field.normalised()
    }

    fn normalised(mut self) -> Self {
        let count = self.values.len() as f64;
        let mean = self.values.iter().map(|&v| f64::from(v)).sum::<f64>() / count;
        let variance =
            self.values.iter().map(|&v| (f64::from(v) - mean).powi(2)).sum::<f64>() / count;
        let rms = variance.sqrt();
        self.values.iter_mut().for_each(|v| *v = ((f64::from(*v) - mean) / rms) as f32);
        self
    }
}

/// Every mip level of an image whose side is a power of two, down to one texel.
pub fn mip_chain<T>(
    side: usize,
    texel: impl Fn(usize, usize) -> Vec4,
    encode: impl Fn(Vec4) -> T,
) -> Vec<Vec<T>> {
    let top: Vec<Vec4> = (0..side * side).map(|n| texel(n % side, n / side)).collect();
    let levels = std::iter::successors(Some(top), |above| {
        let side = above.len().isqrt() / 2;
        let mean = |n: usize| {
            let first = n / side * 4 * side + n % side * 2;
            [0, 1, 2 * side, 2 * side + 1].iter().map(|step| above[first + step]).sum::<Vec4>()
                / 4.0
        };
        (side > 0).then(|| (0..side * side).map(mean).collect())
    });
    levels.map(|level| level.into_iter().map(&encode).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_noise_repeats_at_the_image_edge() {
        let octave = TilingOctave::new(5, 6);
        let mut largest: f64 = 0.0;
        for step in 0..200 {
            let uv = DVec2::new(f64::from(step) * 0.0173, f64::from(step) * 0.0391).fract();
            for across in [DVec2::X, DVec2::Y] {
                assert!((octave.perlin(uv) - octave.perlin(uv + across)).abs() < 1e-9);
                assert_eq!(octave.facet(uv), octave.facet(uv + across));
            }
            largest = largest.max(octave.perlin(uv).abs());
        }
        assert!(largest > 0.5);
    }
}
