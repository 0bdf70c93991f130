//! The renderer's own fine textures, for an engine to tile over what is baked. No bake that could be shipped is sharp
//! at arm's length.

use crate::Result;
use crate::formats::jpeg;
use crate::textures::detail_image;
use glam::{Vec3, Vec4};
use image::imageops::{FilterType, resize};
use image::{RgbImage, RgbaImage};

const SIDE: u32 = 1024;
/// A picture holds a texture once, and over that so many times each way.
const FINE_REPEATS: u32 = 4;
/// The twins of `DETAIL_STOPS` and `DETAIL_SLOPE` in `materials/material.wgsl`.
const STOPS: f32 = 2.6;
const SLOPE: f32 = 2.0;
const QUALITY: u8 = 80;
/// It repeats after so many of the bake's texels, which makes its largest features those that the bake has lost.
const REPEAT_TEXELS: f32 = 64.0;
const REPEAT_M: [f32; 2] = [2.0, 32.0];

pub fn repeat_m(baked_texel_m: f32) -> f32 {
    (REPEAT_TEXELS * baked_texel_m).clamp(REPEAT_M[0], REPEAT_M[1]).round()
}

/// Two JPEGs of linear data: half of what multiplies the material's colour, and a normal map with green up.
pub fn detail_and_normal(material: usize) -> Result<[Vec<u8>; 2]> {
    let own = detail_image(material);
    // From three by three of it, so that its edges still meet.
    let side = own.width();
    let tiled = RgbaImage::from_fn(3 * side, 3 * side, |x, y| own[(x % side, y % side)]);
    let scales = [SIDE, SIDE / FINE_REPEATS]
        .map(|side| (resize(&tiled, 3 * side, 3 * side, FilterType::Triangle), side));
    // Its slopes along the rows and down the columns, and its tone.
    let texel = |x: u32, y: u32| {
        let read = |(image, side): &(RgbaImage, u32)| {
            Vec4::from(image[(side + x % side, side + y % side)].0.map(f32::from)) / 255.0 - 0.5
        };
        scales.iter().map(read).sum::<Vec4>()
    };
    let brightness = |x, y| (STOPS * texel(x, y).z).exp2();
    let mean = (0..SIDE * SIDE).map(|n| f64::from(brightness(n % SIDE, n / SIDE))).sum::<f64>()
        as f32
        / SIDE.pow(2) as f32;
    let bytes = |shares: Vec3| (shares * 255.0).round().to_array().map(|share| share as u8).into();
    let detail =
        RgbImage::from_fn(SIDE, SIDE, |x, y| bytes(Vec3::splat(0.5 * brightness(x, y) / mean)));
    let normal = RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let slope = SLOPE * texel(x, y);
        bytes(0.5 + 0.5 * Vec3::new(-slope.x, slope.y, 1.0).normalize())
    });
    Ok([jpeg::encode(&detail, QUALITY)?, jpeg::encode(&normal, QUALITY)?])
}
