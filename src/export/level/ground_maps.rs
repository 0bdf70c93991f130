//! The pictures of a tile's heightfield: its heights, its materials' weights, its colour and its normals.

use super::engine::Engine;
use super::field::Field;
use crate::Result;
use crate::export::area::GridWindow;
use crate::export::texels::{Spot, Texel, TexelSource};
use crate::formats::mesh::srgb;
use crate::formats::{jpeg, png};
use crate::progress::Progress;
use crate::textures::MATERIALS;
use glam::{IVec2, Vec2};
use rayon::prelude::*;

pub const MATERIAL_NAMES: [&str; MATERIALS] =
    ["rock", "scree", "soil", "grass", "sand", "snow", "road"];
const LARGEST_COLOUR_MAP: u32 = 4096;
const JPEG_QUALITY: u8 = 85;
/// Rows that are painted together.
const BAND_ROWS: usize = 96;

/// In the engine's row order, as levels across `range_m`.
pub fn heightmap(
    engine: Engine,
    heights: &Field,
    tile: GridWindow,
    [low_m, high_m]: [f64; 2],
) -> Result<Vec<u8>> {
    let level = |at: IVec2| {
        let y = if engine.has_south_first() { at.y } else { tile.cells.y - at.y };
        let m = f64::from(heights.node(tile.first + at.with_y(y)));
        ((m - low_m) / (high_m - low_m) * f64::from(u16::MAX)).round() as u16
    };
    let levels: Vec<_> = tile.vertices().map(level).collect();
    match engine.heightmap_name().ends_with(".png") {
        true => png::encode_16((tile.cells + 1).as_uvec2().into(), &levels),
        false => Ok(levels.iter().flat_map(|level| level.to_le_bytes()).collect()),
    }
}

pub fn colour_side(tile: GridWindow) -> u32 {
    (2 * tile.cells.x as u32).next_power_of_two().min(LARGEST_COLOUR_MAP)
}

/// A grey PNG for each material, with a pixel for each node and north at the top.
pub fn splat_maps(
    source: TexelSource,
    heights: &Field,
    tile: GridWindow,
    progress: &Progress,
) -> Result<Vec<Vec<u8>>> {
    let side = tile.cells.x as usize + 1;
    let weights = painted(
        source,
        (heights.base_of(tile.first), heights.cell_m),
        side,
        |texel| texel.paint.weights(),
        progress,
    )?;
    let encode = |material: usize| {
        png::encode_grey([side as u32; 2], &Vec::from_iter(weights.iter().map(|all| all[material])))
    };
    (0..MATERIALS).into_par_iter().map(encode).collect()
}

/// JPEGs that cover the tile from edge to edge, with north at the top. The normals' red is east, green north and blue up.
pub fn colour_and_normal_maps(
    source: TexelSource,
    heights: &Field,
    tile: GridWindow,
    progress: &Progress,
) -> Result<[Vec<u8>; 2]> {
    let side = colour_side(tile);
    let texel_m = heights.cell_m * tile.cells.as_vec2() / side as f32;
    let first = heights.base_of(tile.first) + texel_m / 2.0;
    let read = |texel: &Texel| {
        let normal = (127.5 + 127.5 * texel.normal).round().to_array().map(|share| share as u8);
        [srgb(texel.paint.colour()), normal]
    };
    let texels = painted(source, (first, texel_m), side as usize, read, progress)?;
    let encode = |layer: usize| {
        let texel = |x, y| texels[(y * side + x) as usize][layer].into();
        jpeg::encode(&image::RgbImage::from_fn(side, side, texel), JPEG_QUALITY)
    };
    Ok([encode(0)?, encode(1)?])
}

/// A square from its south-west texel and the step to the next, in rows from the north.
fn painted<T: Send + Copy>(
    source: TexelSource,
    (first, step_m): (Vec2, Vec2),
    side: usize,
    read: impl Fn(&Texel) -> T + Sync,
    progress: &Progress,
) -> Result<Vec<T>> {
    let band = |&south: &usize| {
        // With a texel all round, for the normals.
        let (width, rows) = (side + 2, BAND_ROWS.min(side - south));
        let spot = |index: usize| {
            let at = Vec2::new((index % width) as f32, (south + index / width) as f32) - 1.0;
            Some(Spot { base: first + at * step_m, overhead: 1.0 })
        };
        let spots: Vec<_> = (0..width * (rows + 2)).map(spot).collect();
        let texels = source.texels(&spots, width, [step_m.max_element().into(); 2])?;
        let inner = texels.chunks(width).skip(1).take(rows).rev().flat_map(|row| &row[1..=side]);
        progress.step(rows).map(|()| inner.map(&read).collect::<Vec<_>>())
    };
    let mut all = Vec::with_capacity(side * side);
    for bands in
        Vec::from_iter((0..side).step_by(BAND_ROWS).rev()).chunks(rayon::current_num_threads())
    {
        all.extend(bands.par_iter().map(band).collect::<Result<Vec<_>>>()?.concat());
    }
    Ok(all)
}
