//! The built-in vector displacement map: broken slabs whose lips curl over.

use super::tileable::{Field, TilingOctave, fractal, mip_chain};
use crate::gpu::{Gpu, Texture};
use glam::{DVec2, Vec4};
use half::f16;
use std::sync::LazyLock;

const SIDE: usize = 256;
/// The RMS of each sideways component.
const SLIDE: f32 = 0.16;

/// Tangent space: x and y slide along the surface and z pushes out. The RMS length is 1.
static LEVELS: LazyLock<Vec<Vec<[f16; 4]>>> = LazyLock::new(|| {
    let [warp_u, warp_v] = [10, 20].map(|seed| {
        let octaves = TilingOctave::series(seed, 4, 3);
        Field::new(SIDE, |uv| fractal(&octaves, 0.45, |octave| octave.perlin(uv)))
    });
    // Taller steps are blurred more, so that none is much steeper than a ledge of noise.
    let slabs =
        TilingOctave::series(40, 5, 4).into_iter().zip([9, 3, 1, 1]).map(|(octave, blur)| {
            Field::new(SIDE, |uv| {
                octave.facet(uv + DVec2::new(warp_u.at(uv), warp_v.at(uv)) * 0.006)
            })
            .blurred(blur)
        });
    let slabs: Vec<_> = slabs.collect();
    let height = Field::new(SIDE, |uv| {
        slabs.iter().rev().fold(0.0, |finer, slab| slab.at(uv) + 0.42 * finer)
    });

    // Sliding downhill spreads each raised slab over its surroundings, which no height map can do.
    let soft = height.blurred(16);
    let [slide_u, slide_v] = [DVec2::X, DVec2::Y].map(|axis| {
        Field::new(SIDE, |uv| soft.at(uv - axis / SIDE as f64) - soft.at(uv + axis / SIDE as f64))
    });
    let texel = |x, y| {
        let slide = glam::Vec2::new(slide_u.get(x, y), slide_v.get(x, y)) * SLIDE;
        Vec4::new(slide.x, slide.y, height.get(x, y) * (1.0 - 2.0 * SLIDE * SLIDE).sqrt(), 0.0)
    };
    mip_chain(SIDE, texel, |texel| texel.to_array().map(f16::from_f32))
});

pub fn rock_map(gpu: &Gpu) -> Texture {
    gpu.upload("rock map", [SIDE as u32, SIDE as u32, 1], wgpu::TextureFormat::Rgba16Float, &LEVELS)
}
