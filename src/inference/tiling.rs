//! Runs a model over an area in overlapping tiles.
//!
//! A network pads its input, so it is wrong near a tile's edge. That border is dropped, and just inside it each tile fades
//! into the next. So a model that sees no farther than the border gives what it would over the whole area at once, and any
//! other has no seam.

use crate::Result;
use glam::{IVec2, USizeVec2};
use std::collections::VecDeque;

/// The border, and the fade, are each a tile's side over this. A tile of 256 then advances by 160, which keeps five
/// levels of pooling in step.
const BORDERS_IN_SIDE: usize = 8;

pub struct Tiling {
    /// Of the result.
    size: USizeVec2,
    side: usize,
    channels: usize,
    border: usize,
    stride: usize,
    pub tiles: USizeVec2,
}

impl Tiling {
    pub fn new(size: IVec2, side: usize, channels: usize) -> Self {
        let (size, border) = (size.as_usizevec2(), side / BORDERS_IN_SIDE);
        let stride = side - 3 * border;
        Self { size, side, channels, border, stride, tiles: (size + border + stride - 1) / stride }
    }

    /// The first column and row of the heights that it needs, which are before the result's own, and their count.
    pub fn input(&self) -> (IVec2, USizeVec2) {
        (IVec2::splat(-2 * self.border as i32), (self.tiles - 1) * self.stride + self.side)
    }

    /// `model` is also told the column and row of a tile's middle. A row of the result has each sample's channels together.
    pub fn run(
        &self,
        mut next_heights_m: impl FnMut() -> Result<Vec<f32>>,
        mut model: impl FnMut(&[f32], IVec2) -> Result<Vec<f32>>,
        mut emit: impl FnMut(&[f32]) -> Result<()>,
    ) -> Result<()> {
        let Self { size, side, channels, border, stride, tiles } = *self;
        // The sums start one fade before the result does, and hold one row of tiles.
        let (mut heights_m, mut sums) = (VecDeque::new(), VecDeque::new());
        let (weights, mut first_row) = (self.weights(), 0);
        for tile_row in 0..tiles.y {
            while heights_m.len() < side {
                heights_m.push_back(next_heights_m()?);
            }
            sums.resize(weights.len(), vec![0.0; (tiles.x * stride + border) * channels]);
            for first in (0..tiles.x).map(|column| column * stride) {
                let middle = USizeVec2::new(first, tile_row * stride) + side / 2;
                let tile = above_mean(heights_m.iter().map(|row| &row[first..][..side]));
                let output = model(&tile, self.input().0 + middle.as_ivec2())?;
                for ((row, sums), down) in (border..).zip(&mut sums).zip(&weights) {
                    let samples = sums[first * channels..].chunks_mut(channels);
                    for ((column, sample), across) in (border..).zip(samples).zip(&weights) {
                        let values = output[row * side + column..].iter().step_by(side * side);
                        sample
                            .iter_mut()
                            .zip(values)
                            .for_each(|(sum, value)| *sum += down * across * value);
                    }
                }
            }
            heights_m.drain(..stride);
            for (row, sums) in (first_row..).zip(sums.drain(..stride)) {
                if (border..border + size.y).contains(&row) {
                    emit(&sums[border * channels..][..size.x * channels])?;
                }
            }
            first_row += stride;
        }
        Ok(())
    }

    /// Along a tile within its border. With those of its neighbours they add up to 1.
    fn weights(&self) -> Vec<f32> {
        let count = self.stride + self.border;
        let weight = |index: usize| {
            let share = ((index.min(count - 1 - index) as f32 + 0.5) / self.border as f32).min(1.0);
            share * share * (3.0 - 2.0 * share)
        };
        (0..count).map(weight).collect()
    }
}

/// Heights as a model takes them.
pub fn above_mean<'a>(rows_m: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut heights_m = Vec::from_iter(rows_m.flatten().copied());
    let mean_m = heights_m.iter().copied().map(f64::from).sum::<f64>() / heights_m.len() as f64;
    heights_m.iter_mut().for_each(|height_m| *height_m = (f64::from(*height_m) - mean_m) as f32);
    heights_m
}
