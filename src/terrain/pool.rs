//! Packs images of any size and number into one texture, as `overlays/pool.wgsl` reads it. A texture of
//! their own could be no wider than 8,192 pixels on some adapters, and a buffer no larger than 128 MiB.

use super::shared::{Image, POOL_SIDE};
use crate::elevation::Plane;
use crate::gpu::{Gpu, Texture};
use crate::progress::Progress;
use crate::{Error, Result};
use glam::{USizeVec2, UVec2};

const SIDE: usize = POOL_SIDE as usize;
/// 4 GiB, and the 256 layers that every adapter has.
const MAX_ROWS: usize = 256 * SIDE;

#[derive(Default)]
pub struct Pool {
    images: Vec<(Image, Vec<Plane>)>,
    rows: usize,
}

impl Pool {
    /// Sets room aside for an image, and with `mipmapped` for its levels down to one texel.
    pub fn add(&mut self, channels: Vec<Plane>, mipmapped: bool, wraps: [bool; 2]) -> Image {
        let size = USizeVec2::from(channels[0].size);
        let halved =
            |size: &USizeVec2| (mipmapped && size.max_element() > 1).then(|| (*size + 1) / 2);
        let levels: Vec<_> = std::iter::successors(Some(size), halved).collect();
        let image = Image {
            size: size.as_uvec2(),
            wraps: UVec2::from(wraps.map(u32::from)),
            first: (self.rows.min(MAX_ROWS) * SIDE) as u32,
            channels: channels.len() as u32,
            levels: levels.len() as u32,
            padding: 0,
        };
        let rows = levels.iter().map(|size| size.element_product().div_ceil(SIDE));
        self.rows += channels.len() * rows.sum::<usize>();
        self.images.push((image, channels));
        image
    }

    /// Each plane is freed as soon as it is on the GPU.
    pub fn upload(self, gpu: &Gpu) -> Result<Texture> {
        if self.rows > MAX_ROWS {
            return Err(Error::Invalid(
                "the scene's files hold more than 800 million values together; use fewer or smaller ones"
                    .to_owned(),
            ));
        }
        let rows = self.rows.max(1);
        let size = [SIDE, rows.min(SIDE), rows.div_ceil(SIDE)].map(|side| side as u32);
        let texture = gpu.float_array("pool", size);
        let (progress, mut row) = (Progress::new("preparing the terrain", rows), 0);
        for (image, mut channels) in self.images {
            for level in 1..=image.levels {
                for plane in &mut channels {
                    write_rows(gpu, &texture, &mut row, &plane.values, &progress)?;
                    if level < image.levels {
                        *plane = plane.halved();
                    }
                }
            }
        }
        Ok(texture)
    }
}

fn write_rows(
    gpu: &Gpu,
    texture: &Texture,
    row: &mut usize,
    mut values: &[f32],
    progress: &Progress,
) -> Result<()> {
    while !values.is_empty() {
        let rows = (values.len() / SIDE).clamp(1, SIDE - *row % SIDE);
        let (part, rest) = values.split_at(values.len().min(rows * SIDE));
        let origin = [0, *row % SIDE, *row / SIDE].map(|at| at as u32);
        gpu.write_texels(texture, origin, (part.len() / rows) as u32, part);
        if rows > SIDE / 4 {
            // Or the staging copies would pile up into a second image.
            gpu.submit(gpu.encoder())?;
            gpu.wait()?;
        }
        progress.advance(rows);
        (*row, values) = (*row + rows, rest);
    }
    Ok(())
}
