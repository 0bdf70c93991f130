//! Telling a file's sea from its dry ground.
//!
//! DEMs give the sea a height of exactly 0, or none at all, and it runs off their edge. Ground at
//! 0 m that land surrounds is dry, and so is all of a sculpted tile that never goes below 0.

use super::Plane;
use std::collections::VecDeque;

/// Stands in for the sea's 0 m, so that the shader can deepen it and no other ground. It is
/// 2^-20 m below, which nothing else can tell from 0.
pub const SEA_MARK_M: f32 = -1.0 / (1 << SEA_MARK_LOG2) as f32;
pub const SEA_MARK_LOG2: u32 = 20;
/// A void's shore is at sea level if a quarter of it is within this height, and within the rise of
/// this slope over one pixel, up to the last of these.
const SHORE_M: f64 = 10.0;
const SHORE_SLOPE: f64 = 0.1;
const HIGHEST_SHORE_M: f64 = 100.0;
/// A void with less than one in so many of the edge's pixels, or with only a few, is a nick in it.
const LEAST_SEA_FRONT: usize = 32;
const FEW_PIXELS: usize = 4;

/// Gives the sea's height to each void that runs off the edge and has its shore at sea level.
/// Returns how many pixels those had.
pub fn flood_voids(metres: &mut Plane, pixel_m: f64) -> usize {
    let shore_m = (SHORE_M + SHORE_SLOPE * pixel_m).min(HIGHEST_SHORE_M) as f32;
    let (edge_length, mut flooded) = (edge(metres.size).count(), 0);
    // Those that are land wait under another value, so that they are not visited again.
    for start in edge(metres.size) {
        if !metres.values[start].is_nan() {
            continue;
        }
        let (mut shore, mut low_shore) = (0, 0);
        let [_, front] = fill(metres, start, f32::is_nan, f32::INFINITY, |beside_m| {
            shore += usize::from(beside_m.is_finite());
            low_shore += usize::from(beside_m.abs() <= shore_m);
        });
        if 4 * low_shore >= shore && front > FEW_PIXELS.max(edge_length / LEAST_SEA_FRONT) {
            flooded += fill(metres, start, f32::is_infinite, 0.0, |_| {})[0];
        }
    }
    metres.values.iter_mut().filter(|m| m.is_infinite()).for_each(|m| *m = f32::NAN);
    flooded
}

/// Marks the 0 m that runs off the edge, or on a whole planet all of it.
pub fn mark_sea(metres: &mut Plane, covers_planet: bool) {
    if covers_planet {
        metres.values.iter_mut().filter(|m| **m == 0.0).for_each(|m| *m = SEA_MARK_M);
    }
    for start in edge(metres.size) {
        if metres.values[start] == 0.0 {
            fill(metres, start, |m| m == 0.0, SEA_MARK_M, |_| {});
        }
    }
}

/// Whether the sea could flow in from outside.
pub fn is_open_to_sea(metres: &Plane) -> bool {
    edge(metres.size).any(|at| metres.values[at] <= 0.0)
}

fn edge([width, height]: [usize; 2]) -> impl Iterator<Item = usize> {
    let rows = (0..width).flat_map(move |x| [x, (height - 1) * width + x]);
    rows.chain((0..height).flat_map(move |y| [y * width, y * width + width - 1]))
}

/// Flood-fills with a value that is not `inside`, and shows each value that it stops at. Returns how
/// many pixels it filled, and how many of their sides are on the edge.
fn fill(
    plane: &mut Plane,
    start: usize,
    inside: fn(f32) -> bool,
    with: f32,
    mut border: impl FnMut(f32),
) -> [usize; 2] {
    let ([width, height], mut open) = (plane.size, VecDeque::from([start]));
    let [mut count, mut front] = [0; 2];
    plane.values[start] = with;
    while let Some(at) = open.pop_front() {
        let (x, y) = (at % width, at / width);
        count += 1;
        for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
            if x >= width || y >= height {
                front += 1;
            } else if inside(plane.get(x, y)) {
                plane.values[y * width + x] = with;
                open.push_back(y * width + x);
            } else {
                border(plane.get(x, y));
            }
        }
    }
    [count, front]
}
