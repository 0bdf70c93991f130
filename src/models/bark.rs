//! The pictures of bark. Each tiles, with x round the limb and y along it.

use crate::drainage::Random;
use crate::textures::Cells;
use glam::{Vec2, Vec3, Vec4};
use std::sync::LazyLock;

/// Bark is opaque, so the upper half of its alpha holds its slope round the limb: this for none, and this much either way.
/// `props/faces.wgsl` reads it.
const SLOPE_ALPHA: [f32; 2] = [0.775, 0.22];
/// The rise over run of a change of height by 1 from one texel to the next.
const SLOPE_PER_HEIGHT: f32 = 5.0;

pub(super) struct Bark {
    /// What multiplies a species' own.
    colour: Vec3,
    /// From 0 in a furrow to about 1 on a ridge.
    height: f32,
}

/// Rows of linear colour times alpha.
pub(super) fn paint(side: usize, bark: fn(Vec2) -> Bark) -> Vec<Vec4> {
    let at = |index: usize| Vec2::new((index % side) as f32, (index / side) as f32) / side as f32;
    let all: Vec<_> = (0..side * side).map(|index| bark(at(index))).collect();
    let texel = |index: usize| {
        let height = |step: usize| all[index / side * side + (index + step) % side].height;
        let slope = (0.5 * SLOPE_PER_HEIGHT * (height(1) - height(side - 1))).clamp(-1.0, 1.0);
        all[index].colour.min(Vec3::ONE).extend(1.0) * (SLOPE_ALPHA[0] + SLOPE_ALPHA[1] * slope)
    };
    (0..side * side).map(texel).collect()
}

/// Value noise from 0 to 1 that tiles, with so many cells each way.
pub(super) fn tiling_noise(at: Vec2, cells: [i32; 2]) -> f32 {
    let at = at * glam::IVec2::from(cells).as_vec2();
    let (cell, t) = (at.floor().as_ivec2(), at.fract_gl());
    let t = t * t * (3.0 - 2.0 * t);
    let value = |x: i32, y: i32| {
        let wrapped = (cell + glam::IVec2::new(x, y)).rem_euclid(cells.into());
        Random::at(cells[0] as u32, wrapped.extend(0)).share()
    };
    let row = |y| value(0, y) + (value(1, y) - value(0, y)) * t.x;
    row(0) + (row(1) - row(0)) * t.y
}

/// From -0.5 to 0.5.
fn grain(at: Vec2) -> f32 {
    0.6 * tiling_noise(at, [97, 113]) + 0.4 * tiling_noise(at, [211, 239]) - 0.5
}

/// The share of a point under the ragged crusts of a lichen, which covers more as `plenty` nears 0.5.
fn crust(at: Vec2, cells: [i32; 2], plenty: f32) -> f32 {
    let blotches = 0.6 * tiling_noise(at, cells) + 0.4 * tiling_noise(at, cells.map(|n| 3 * n + 2));
    (9.0 * (blotches + 0.2 * grain(at) + plenty - 1.0)).clamp(0.0, 1.0)
}

/// An oak's: narrow ridges that fork and join between deep furrows, and crack across into blocks.
pub(super) fn furrowed(at: Vec2) -> Bark {
    static RIDGES: LazyLock<[Cells; 2]> = LazyLock::new(|| [Cells::new(23, 5), Cells::new(24, 23)]);
    let warp = |cells| Vec2::new(tiling_noise(at, cells), tiling_noise(at + 0.5, cells));
    let bent = at + 0.022 * warp([7, 9]) + 0.011 * warp([23, 41]) + 0.006 * warp([71, 97]);
    let ridge = RIDGES[0].at((bent * Vec2::new(4.0, 1.0) + Vec2::Y * bent.x).as_dvec2());
    let block = RIDGES[1].at((bent + 0.37 * ridge.random.x as f32).as_dvec2());
    let [ridge_lot, block_lot] = [&ridge, &block].map(|cell| cell.random.as_vec4());
    // Furrows gape along the stem and close across it, and cracks do the opposite.
    let gape = (ridge.from_middle.normalize_or_zero().x.abs() as f32 + 0.25)
        * (0.5 + tiling_noise(at, [9, 5]));
    let inside = ridge.inside as f32 + 0.05 * block_lot.x + 0.12 * grain(at);
    let on_ridge = 1.0 - gape.min(1.0) * (1.0 - 3.4 * inside).clamp(0.0, 1.0);
    let crack = (1.0 - 9.0 * block.inside as f32).max(0.0)
        * block.from_middle.normalize_or_zero().y.abs() as f32;
    let height = on_ridge * (0.82 + 0.08 * ridge_lot.y + 0.12 * block_lot.y) * (1.0 - 0.5 * crack)
        + 0.1 * grain(at);
    let tone = (0.1 + 1.15 * height * height)
        * (1.0 + 0.9 * grain(at))
        * (0.75 + 0.5 * tiling_noise(at, [5, 3]));
    let lichen = crust(at, [4, 5], 0.39) * on_ridge * on_ridge;
    Bark { colour: Vec3::splat(tone).lerp(Vec3::new(0.8, 1.0, 1.0), 0.7 * lichen), height }
}

/// A conifer's: plates that flake in layers, between dark fissures.
pub(super) fn plated(at: Vec2) -> Bark {
    static PLATES: LazyLock<[Cells; 2]> = LazyLock::new(|| [Cells::new(21, 4), Cells::new(22, 17)]);
    let warp = |cells| Vec2::new(tiling_noise(at, cells), tiling_noise(at + 0.5, cells));
    let bent = at + 0.03 * warp([9, 7]) + 0.016 * warp([31, 43]) + 0.007 * warp([83, 109]);
    let plate = PLATES[0].at((bent * Vec2::new(2.0, 1.0) + Vec2::Y * bent.x).as_dvec2());
    let flake = PLATES[1].at((bent * Vec2::new(2.0, 1.0)).as_dvec2());
    let [plate_lot, flake_lot] = [&plate, &flake].map(|cell| cell.random.as_vec4());
    // Fissures gape along the stem and close across it, and flakes break into their sides.
    let gape = tiling_noise(at, [11, 5]) * plate.from_middle.normalize_or_zero().x.abs() as f32;
    let inside = plate.inside as f32 + 0.09 * flake_lot.x + 0.1 * grain(at);
    let on_plate = 1.0 - (2.2 * gape).min(1.0) * (1.0 - 4.0 * inside).clamp(0.0, 1.0);
    // Each flake is lifted at its lower edge, and shades the next.
    let on_flake =
        (flake.inside as f32 * 6.0 + 0.5 + 1.5 * flake.from_middle.y as f32).clamp(0.0, 1.0);
    let height = on_plate * (0.78 + 0.08 * plate_lot.x + 0.2 * flake_lot.x);
    let fresh = (0.4 + 0.25 * plate_lot.y + 0.4 * flake_lot.y).clamp(0.0, 1.0);
    let colour = Vec3::new(0.62, 0.78, 1.0).lerp(Vec3::new(0.95, 0.8, 0.7), fresh);
    let tone = (0.13 + height * height * (0.45 + 0.65 * on_flake)) * (1.0 + 0.8 * grain(at));
    let lichen = 0.6 * crust(at, [5, 6], 0.34) * on_plate;
    Bark { colour: (colour * tone).lerp(Vec3::new(0.7, 1.0, 1.0), lichen), height }
}

/// A beech's: a smooth skin with wrinkles round it, blotched with lichens and streaked by rain.
pub(super) fn smooth(at: Vec2) -> Bark {
    let wrinkles = tiling_noise(at, [9, 90]) * tiling_noise(at, [3, 11]);
    let streaks = 0.6 * tiling_noise(at, [9, 2]) + 0.4 * tiling_noise(at, [47, 6]);
    let skin = Vec3::splat((0.36 + 0.42 * streaks - 0.25 * wrinkles) * (1.0 + 0.9 * grain(at)));
    let green = skin.lerp(skin * Vec3::new(0.6, 0.75, 0.45), crust(at + 0.3, [5, 3], 0.43));
    let colour = green.lerp(Vec3::splat(0.95 + 0.5 * grain(at)), 0.7 * crust(at, [7, 13], 0.32));
    Bark { colour, height: 0.8 * streaks + 0.25 * grain(at) }
}

/// Thin dashes run round a birch, with a few black scars among them.
pub(super) fn papery(at: Vec2) -> Bark {
    let ragged =
        0.55 * tiling_noise(at, [29, 130]) + 0.45 * tiling_noise(at, [83, 227]) + 0.3 * grain(at);
    let scars = 0.5 * tiling_noise(at, [2, 7]) + 0.3 * tiling_noise(at, [4, 31]) + 0.2 * ragged;
    let dashes = 0.8 * tiling_noise(at, [7, 150]) + 0.2 * ragged;
    let dark = ((scars - 0.66) * 30.0)
        .clamp(0.0, 0.8 + 0.3 * grain(at))
        .max(((dashes - 0.68) * 7.0).clamp(0.0, 0.6));
    let peeling = 0.62
        + 0.22 * tiling_noise(at, [3, 23])
        + 0.16 * tiling_noise(at, [5, 90])
        + 0.2 * grain(at);
    let colour = Vec3::ONE.lerp(Vec3::new(1.0, 0.86, 0.72), tiling_noise(at, [2, 13]).powi(3))
        * (1.0 - dark)
        * peeling;
    Bark { colour, height: 0.5 * dark + 0.7 * peeling }
}
