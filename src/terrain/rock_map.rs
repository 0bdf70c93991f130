//! The built-in vector displacement map: broken slabs whose lips curl over.

use super::tileable::{Field, TilingOctave, fractal, mip_chain};
use crate::gpu::{Gpu, Texture};
use glam::{DVec2, Vec4};
use half::f16;
use std::sync::LazyLock;

const SIDE: usize = 256;

/// Tangent space: x and y slide along the surface and z pushes out. The RMS length is 1.
static LEVELS: LazyLock<Vec<Vec<[f16; 4]>>> = LazyLock::new(|| {
    let [warp_u, warp_v, swell] = [10, 20, 30].map(|seed| TilingOctave::series(seed, 4, 3));
    let slabs = TilingOctave::series(40, 5, 4);
    let smooth = |octaves: &[TilingOctave], uv| fractal(octaves, 0.45, |octave| octave.perlin(uv));
    let height = Field::new(SIDE, |uv| {
        let warped = uv + DVec2::new(smooth(&warp_u, uv), smooth(&warp_v, uv)) * 0.012;
        fractal(&slabs, 0.45, |octave| octave.facet(warped)) + smooth(&swell, uv) * 0.7
    })
    .blurred();

    // Sliding downhill spreads each raised slab over its surroundings, which no height map can do.
    let soft = (0..8).fold(height.blurred(), |field, _| field.blurred());
    let slide = |uv: DVec2, axis: DVec2| {
        let at = |to: DVec2| {
            let texel = ((uv + 1.0) * SIDE as f64 + to).round().as_usizevec2();
            f64::from(soft.get(texel.x, texel.y))
        };
        at(-axis) - at(axis)
    };
    let [slide_u, slide_v] =
        [DVec2::X, DVec2::Y].map(|axis| Field::new(SIDE, |uv| slide(uv, axis)));
    let texel = |x, y| {
        Vec4::new(
            slide_u.get(x, y) * 0.08,
            slide_v.get(x, y) * 0.08,
            height.get(x, y) * 0.9936,
            0.0,
        )
    };
    mip_chain(SIDE, texel, |texel| texel.to_array().map(f16::from_f32))
});

pub fn rock_map(gpu: &Gpu) -> Texture {
    gpu.upload("rock map", [SIDE as u32, 1], wgpu::TextureFormat::Rgba16Float, &LEVELS)
}
