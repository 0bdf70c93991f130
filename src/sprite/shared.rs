//! What the sprite shaders share with Rust.

use crate::Result;
use crate::formats::sheet::{Cell, Sheet};
use crate::gpu::Declarations;
use crate::gpu::gpu_struct;
use crate::scene::{SpriteNoise, set_key};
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
        /// The noise's place in its loop, from 0 to 1.
        noise_phase: f32,
        /// For billboards: terrain of a greater reversed depth is in front.
        depth: f32,
        padding: Vec2,
    }
}

pub fn declarations() -> Declarations {
    let structs = vec![
        crate::terrain::shared::LayerParams::layout(),
        SheetFrame::layout(),
        SpriteJob::layout(),
    ];
    Declarations { structs, ..Declarations::default() }
}

/// How strongly a map acts, and what else is done to a sprite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    /// Pixels that a map value of 255 moves. At the game's 127, one step is one pixel.
    pub map_size: u32,
    /// Multiplies the sprite's RGBA.
    pub tint: [u8; 4],
    pub(crate) noise: SpriteNoise,
}

impl Default for Effect {
    fn default() -> Self {
        Self::of_size(127)
    }
}

impl Effect {
    /// The map alone.
    pub fn of_size(map_size: u32) -> Self {
        Self { map_size, tint: [255; 4], noise: SpriteNoise::default() }
    }

    /// Adds the terrain's tiling noise, which moves a pixel up to about this far.
    ///
    /// # Errors
    /// If that is not from 0 to 64.
    pub fn with_noise(mut self, amplitude_px: f64) -> Result<Self> {
        set_key(&mut self.noise, "amplitude_px", &amplitude_px.to_string()).map(|_| self)
    }

    pub(crate) fn job(
        &self,
        sprite: SheetFrame,
        map: Option<SheetFrame>,
        time_s: f64,
    ) -> SpriteJob {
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
