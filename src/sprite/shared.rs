//! What the sprite shaders share with Rust.

use crate::formats::sheet::{Cell, Sheet};
use crate::gpu::gpu_struct;
use crate::gpu::shader::Shared;
use crate::scene::SpriteNoise;
use glam::{UVec2, Vec2};

gpu_struct! {
    /// One frame, in the buffer of texels.
    struct SheetFrame {
        first: u32,
        stride: u32,
        /// 0 for no frame.
        size: UVec2,
    }

    /// One frame of a sprite, and all that is done to it.
    struct SpriteJob {
        sprite: SheetFrame,
        map: SheetFrame,
        map_size: f32,
        tint: u32,
        noise_px: f32,
        noise_cells_per_px: f32,
        /// From 0 to 1 over the loop.
        noise_phase: f32,
        /// For billboards: terrain of a greater reversed depth is in front.
        depth: f32,
        padding: Vec2,
    }
}

pub fn declarations() -> Shared {
    let structs =
        vec![crate::terrain::shared::Layer::layout(), SheetFrame::layout(), SpriteJob::layout()];
    Shared { structs, constants: Vec::new() }
}

/// How strongly a map acts, and what else is done to a sprite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub map_size: u32,
    pub tint: [u8; 4],
    pub noise: SpriteNoise,
}

impl Effect {
    /// The map alone. The game's size is 127.
    pub fn of_size(map_size: u32) -> Self {
        Self { map_size, tint: [255; 4], noise: SpriteNoise::default() }
    }

    pub fn job(&self, sprite: SheetFrame, map: Option<SheetFrame>, time_s: f64) -> SpriteJob {
        let SpriteNoise { amplitude_px, wavelength_px, loop_s } = self.noise;
        SpriteJob {
            sprite,
            map: map.unwrap_or_default(),
            map_size: self.map_size as f32,
            tint: u32::from_le_bytes(self.tint),
            noise_px: amplitude_px as f32,
            noise_cells_per_px: (1.0 / wavelength_px) as f32,
            noise_phase: (time_s / loop_s).fract() as f32,
            ..Default::default()
        }
    }
}

impl SheetFrame {
    /// A cell of a sheet whose texels start at `sheet_first`.
    pub fn new(sheet: &Sheet, sheet_first: u32, cell: Cell) -> Self {
        let stride = sheet.image.width();
        let first = sheet_first + cell.origin[1] * stride + cell.origin[0];
        Self { first, stride, size: sheet.frame_size().into() }
    }
}
