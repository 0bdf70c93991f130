//! Mending heights: voids are filled, and the steps of 8 bits are smoothed.

use super::Plane;
use glam::DVec2;

/// What writers put in a void and then forget to declare.
const USUAL_VOIDS: [f32; 5] = [-32768.0, -32767.0, -9999.0, -99999.0, -999_999.0];
const ABSURD: f32 = 1e30;
/// No real ground is this far below all the rest.
const APART: f32 = 1000.0;

/// Turns voids into NaN. Returns the value that was taken for one without being declared.
pub fn mark_voids(plane: &mut Plane, declared: Option<f64>) -> Vec<f32> {
    let mut guessed = Vec::new();
    let clear = |plane: &mut Plane, void: f32| {
        plane.values.iter_mut().filter(|value| **value == void).for_each(|value| *value = f32::NAN);
    };
    declared.iter().for_each(|&void| clear(plane, void as f32));
    loop {
        let [low, high] = plane.range();
        let alone = || !plane.values.iter().any(|&value| value > low && value < low + APART);
        let void = if low > high {
            return guessed;
        } else if low < -ABSURD || USUAL_VOIDS.contains(&low) && alone() {
            low
        } else if high > ABSURD {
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

/// Smooths terraces away, without moving any value by more than the half step that rounding hid.
pub fn smooth_steps(plane: &mut Plane) {
    let stored = plane.clone();
    for reach in [16, 8, 4, 4, 2, 2, 1, 1, 1] {
        *plane = Plane::from_fn(plane.size, |x, y| {
            let smooth = (plane.get(x, y) + 2.0 * mean_around(plane, (x, y), reach)) / 3.0;
            smooth.clamp(stored.get(x, y) - 0.5, stored.get(x, y) + 0.5)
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
