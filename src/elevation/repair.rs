//! Mending heights: voids are filled, and the steps of 8 bits are smoothed.

use super::Plane;
use crate::formats::raster::{RasterFile, Stored};
use glam::DVec2;

/// What writers put in a void and then forget to declare.
const USUAL_VOIDS: [f32; 7] =
    [-32768.0, -32767.0, -999.0, -9999.0, -99999.0, -999_999.0, i32::MIN as f32];
/// The same in a survey. In a sculpted heightmap these are its summits.
const HIGH_VOIDS: [f32; 3] = [9999.0, 32767.0, 65535.0];
/// Fewer even levels than this are terraces that somebody meant.
const LEAST_LEVELS: usize = 32;
const ABSURD: f32 = 1e30;
/// No real ground is this far below all the rest.
const APART: f32 = 1000.0;

/// Turns voids into NaN. Returns the value that was taken for one without being declared.
pub fn mark_voids(plane: &mut Plane, declared: Option<f64>, is_dem: bool) -> Vec<f32> {
    let mut guessed = Vec::new();
    let clear = |plane: &mut Plane, void: f32| {
        plane.values.iter_mut().filter(|value| **value == void).for_each(|value| *value = f32::NAN);
    };
    declared.iter().for_each(|&void| clear(plane, void as f32));
    loop {
        let [low, high] = plane.range();
        let alone = || !plane.values.iter().any(|&value| value > low && value < low + APART);
        let alone_on_top = || {
            low < high && !plane.values.iter().any(|&value| value < high && value > high - APART)
        };
        let void = if low > high {
            return guessed;
        } else if low < -ABSURD || USUAL_VOIDS.contains(&low) && alone() {
            low
        } else if high > ABSURD || is_dem && HIGH_VOIDS.contains(&high) && alone_on_top() {
            high
        } else {
            return guessed;
        };
        guessed.push(void);
        if void.abs() > ABSURD {
            plane.values.iter_mut().filter(|v| v.abs() > ABSURD).for_each(|v| *v = f32::NAN);
        }
        clear(plane, void);
    }
}

/// Stretches a smooth membrane over each NaN, solving from coarse to fine. Returns how many there
/// were. At least one value must be a number.
pub fn fill_voids(plane: &mut Plane) -> usize {
    let voids = (0..plane.values.len() as u32).filter(|&at| plane.values[at as usize].is_nan());
    let voids: Vec<u32> = voids.collect();
    if voids.is_empty() {
        return 0;
    }
    let mut coarse = plane.halved();
    fill_voids(&mut coarse);
    let [width, height] = plane.size;
    let scale =
        DVec2::new(coarse.size[0] as f64 / width as f64, coarse.size[1] as f64 / height as f64);
    let place = |at: u32| (at as usize % width, at as usize / width);
    for (x, y) in voids.iter().copied().map(place) {
        let at = (DVec2::new(x as f64, y as f64) + 0.5) * scale;
        plane.values[y * width + x] = coarse.sample(at) as f32;
    }
    // Large voids, such as a whole ocean, get fewer sweeps, which keeps the time linear.
    for _ in 0..(50_000_000 / voids.len()).clamp(2, 40) {
        for (x, y) in voids.iter().copied().map(place) {
            plane.values[y * width + x] = mean_around(plane, (x, y), 1);
        }
    }
    voids.len()
}

/// The step between levels, if the values have only 8 bits or were widened from 8.
pub fn eight_bit_step(plane: &Plane, raster: &RasterFile) -> Option<f64> {
    // Each with how far a value may be from a level: Photoshop keeps only 15 bits, and half floats 11.
    let steps: &[(f32, f32)] = match raster.stored {
        Stored::Unsigned(8) | Stored::Signed(8) => return Some(1.0),
        Stored::Unsigned(16) => &[(257.0, 0.006), (256.0, 0.0)],
        Stored::Float if raster.scale_and_offset.is_none() => &[(1.0 / 255.0, 0.07)],
        _ => &[],
    };
    let fits = |&&(step, slack): &&(f32, f32)| {
        let mut used = [false; 256];
        let on_levels = plane.values.iter().filter(|value| !value.is_nan()).all(|value| {
            let level = (value / step).round();
            used.get_mut(level as usize).map(|used| *used = true).is_some()
                && level >= 0.0
                && (value / step - level).abs() <= slack
        });
        // A few flat levels far apart are meant, and no slope.
        on_levels && used.windows(3).any(|levels| levels == [true; 3])
    };
    let step = steps.iter().find(fits).map(|&(step, _)| step.into());
    step.or_else(|| raster.scale_and_offset.is_none().then(|| stretched_step(plane))?)
}

/// The same for 8 bits that were then levelled: even levels, in terraces above the floor.
fn stretched_step(plane: &Plane) -> Option<f64> {
    let mut levels: Vec<f32> = Vec::new();
    for &value in plane.values.iter().filter(|value| !value.is_nan()) {
        if let Err(place) = levels.binary_search_by(|level| level.total_cmp(&value)) {
            levels.insert(place, value);
        }
        if levels.len() > 256 {
            return None;
        }
    }
    let gaps = || levels.windows(2).map(|pair| pair[1] - pair[0]);
    // Steps of 1 are whole metres, and meant.
    let step = gaps().reduce(f32::min).filter(|&step| step != 1.0)?;
    let is_even = gaps().all(|gap| (gap / step - (gap / step).round()).abs() < 0.1)
        && gaps().sum::<f32>() < 256.0 * step;
    let is_terraced = |stride: usize| {
        let level = plane
            .values
            .iter()
            .zip(plane.values.iter().skip(stride))
            .filter(|(a, b)| a == b && **a > levels[0]);
        10 * level.count() > plane.values.len()
    };
    (levels.len() >= LEAST_LEVELS && is_even && is_terraced(1) && is_terraced(plane.size[0]))
        .then_some(step.into())
}

/// Smooths terraces away, without moving any value by more than the half step that rounding hid.
pub fn smooth_steps(plane: &mut Plane, step: f32) {
    let stored = plane.clone();
    for reach in [16, 8, 4, 4, 2, 2, 1, 1, 1] {
        *plane = Plane::from_fn(plane.size, |x, y| {
            let smooth = (plane.get(x, y) + 2.0 * mean_around(plane, (x, y), reach)) / 3.0;
            smooth.clamp(stored.get(x, y) - step / 2.0, stored.get(x, y) + step / 2.0)
        });
    }
}

/// Of four pixels in a cross. Its arms shorten in pairs near an edge, so a slope keeps its value.
fn mean_around(plane: &Plane, (x, y): (usize, usize), reach: usize) -> f32 {
    let arms = |at: usize, side: usize| match reach.min(at).min(side - 1 - at) {
        0 if reach == 1 => [at.saturating_sub(1), (at + 1).min(side - 1)],
        arm => [at - arm, at + arm],
    };
    let ([left, right], [above, below]) = (arms(x, plane.size[0]), arms(y, plane.size[1]));
    (plane.get(left, y) + plane.get(right, y) + plane.get(x, above) + plane.get(x, below)) / 4.0
}
