//! The built-in material texture.

use crate::gpu::{Gpu, Texture};
use crate::terrain::tileable::{Field, TilingOctave, fractal, mip_chain};
use glam::{DVec2, Vec4};
use std::sync::LazyLock;

const SIDE: usize = 512;

/// Rock's slope along u and v, rock's tone and soil's tone, each about a half.
static LEVELS: LazyLock<Vec<Vec<[u8; 4]>>> = LazyLock::new(|| {
    let [warp_u, warp_v] = [100, 110].map(|seed| TilingOctave::series(seed, 8, 3));
    let (chips, grain) = (TilingOctave::series(120, 7, 3), TilingOctave::series(130, 8, 6));
    let (stains, soil) = (TilingOctave::series(140, 4, 3), TilingOctave::series(150, 4, 7));
    let perlin =
        |octaves: &[TilingOctave], gain, uv| fractal(octaves, gain, |octave| octave.perlin(uv));

    // Flakes that have spalled off, over a fine grain.
    let height = Field::new(SIDE, |uv| {
        let warped = uv + DVec2::new(perlin(&warp_u, 0.55, uv), perlin(&warp_v, 0.55, uv)) * 0.018;
        fractal(&chips, 0.55, |octave| octave.facet(warped)) * 0.3 + perlin(&grain, 0.55, uv)
    });
    let soft = height.blurred(1);
    let stain = Field::new(SIDE, |uv| perlin(&stains, 0.6, uv));
    let soil = Field::new(SIDE, |uv| perlin(&soil, 0.8, uv));

    let texel = |x: usize, y: usize| {
        let (before_x, before_y) = (x + SIDE - 1, y + SIDE - 1);
        let slope_u = soft.get(x + 1, y) - soft.get(before_x, y);
        let slope_v = soft.get(x, y + 1) - soft.get(x, before_y);
        // Steps and hollows hold dirt.
        let tone =
            stain.get(x, y) * 0.06 + height.get(x, y) * 0.05 - slope_u.hypot(slope_v) * 0.16 + 0.06;
        Vec4::new(slope_u * 0.55, slope_v * 0.55, tone, soil.get(x, y) * 0.11) + 0.5
    };
    mip_chain(SIDE, texel, |texel| texel.to_array().map(|value| (value * 255.0).round() as u8))
});

pub fn material_texture(gpu: &Gpu) -> Texture {
    gpu.upload("materials", [SIDE as u32, SIDE as u32, 1], wgpu::TextureFormat::Rgba8Unorm, &LEVELS)
}
