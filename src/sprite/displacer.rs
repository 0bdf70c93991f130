//! Runs the sprite shader, and reads the result back.

use super::shared::{self, Effect, SheetFrame, SpriteJob};
use crate::Result;
use crate::formats::sheet::{Cell, MAX_PIXELS, Sheet};
use crate::gpu::{Gpu, Kernel, Shader};
use image::RgbaImage;
use wgpu::BufferUsages;

/// One frame of a sprite, and the frame of the map that displaces it.
#[derive(Clone, Copy)]
pub struct FramePair {
    pub sprite: Cell,
    pub map: Option<Cell>,
    pub time_s: f64,
}

impl FramePair {
    /// Sprite and map each follow the facing, and each has its own clock.
    pub fn at(sprite: &Sheet, map: Option<&Sheet>, facing: usize, time_s: f64) -> Self {
        let cell = |sheet: &Sheet| sheet.cell_at(facing, time_s);
        Self { sprite: cell(sprite), map: map.map(cell), time_s }
    }
}

pub struct Displaced {
    pub image: RgbaImage,
    /// For each pixel, from it to the one that it read.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the authoring tools read it")
    )]
    offsets: Vec<[i16; 2]>,
}

impl Displaced {
    #[cfg(feature = "cli")]
    pub fn offset(&self, [x, y]: [u32; 2]) -> [i32; 2] {
        self.offsets[(y * self.image.width() + x) as usize].map(i32::from)
    }

    /// Where a pixel reads from, if that is outside the frame.
    #[cfg(feature = "cli")]
    pub fn read_outside(&self, at: [u32; 2]) -> Option<[i32; 2]> {
        let [x, y] = [0, 1].map(|axis| at[axis] as i32 + self.offset(at)[axis]);
        self.image.get_pixel_checked(x as u32, y as u32).is_none().then_some([x, y])
    }
}

/// The sprite shader, on a device.
pub struct Displacer {
    gpu: Gpu,
    kernel: Kernel,
}

impl Displacer {
    /// Compiles the shader.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shader = Shader::new(gpu, &shared::declarations(), "sprite/displace_frames.wgsl")?;
        Ok(Self { gpu: gpu.clone(), kernel: shader.kernel("displace_frames") })
    }

    /// The whole sheet in its own layout, each frame under the map as it is when that frame starts.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn apply(&self, sprite: &Sheet, map: Option<&Sheet>, effect: &Effect) -> Result<Sheet> {
        let pair = |cell: Cell| FramePair {
            sprite: cell,
            ..FramePair::at(sprite, map, cell.direction, cell.start_s)
        };
        let pairs: Vec<_> = sprite.cells().map(pair).collect();
        let mut result = sprite.clone();
        result.image.fill(0);
        for (cell, frame) in sprite.cells().zip(self.displace(sprite, map, effect, &pairs)?) {
            let [x, y] = cell.origin.map(i64::from);
            image::imageops::replace(&mut result.image, &frame.image, x, y);
        }
        Ok(result)
    }

    /// Where each pixel of each cell of a map reads from.
    #[cfg(feature = "cli")]
    pub(crate) fn trace(&self, map: &Sheet, map_size: u32) -> Result<Vec<Displaced>> {
        let pairs: Vec<_> = map
            .cells()
            .map(|cell| FramePair { sprite: cell, map: Some(cell), time_s: 0.0 })
            .collect();
        self.displace(map, Some(map), &Effect::of_size(map_size), &pairs)
    }

    pub(crate) fn displace(
        &self,
        sprite: &Sheet,
        map: Option<&Sheet>,
        effect: &Effect,
        pairs: &[FramePair],
    ) -> Result<Vec<Displaced>> {
        let gpu = &self.gpu;
        let bytes =
            [sprite.image.as_raw().as_slice(), map.map_or(&[], |map| map.image.as_raw())].concat();
        let texels = gpu.buffer::<u8>("sheets", bytes.len(), BufferUsages::STORAGE);
        gpu.write(&texels, &bytes);
        let map_first = sprite.image.width() * sprite.image.height();
        let job = |pair: &FramePair| {
            let map_frame =
                map.zip(pair.map).map(|(map, cell)| SheetFrame::new(map, map_first, cell));
            effect.job(SheetFrame::new(sprite, 0, pair.sprite), map_frame, pair.time_s)
        };

        let [width, height] = sprite.frame_size();
        let frame_pixels = (width * height) as usize;
        let mut frames = Vec::new();
        for pairs in pairs.chunks((MAX_PIXELS as usize / frame_pixels).clamp(1, u16::MAX.into())) {
            let jobs = gpu.buffer::<SpriteJob>("sprite jobs", pairs.len(), BufferUsages::STORAGE);
            gpu.write(&jobs, &pairs.iter().map(job).collect::<Vec<_>>());
            let results = gpu.buffer::<DisplacedPixel>(
                "displaced",
                pairs.len() * frame_pixels,
                BufferUsages::STORAGE,
            );

            let bindings = [
                ("jobs", jobs.binding()),
                ("results", results.binding()),
                ("texels", texels.binding()),
            ];
            self.kernel.submit(
                &[],
                &[&bindings],
                [width.div_ceil(8), height.div_ceil(8), pairs.len() as u32],
            )?;
            let pixels = gpu.read_buffer::<DisplacedPixel>(&results, pairs.len() * frame_pixels)?;
            frames.extend(pixels.chunks(frame_pixels).map(|pixels| Displaced {
                image: RgbaImage::from_fn(width, height, |x, y| {
                    pixels[(y * width + x) as usize].colour.into()
                }),
                offsets: pixels.iter().map(|pixel| pixel.offset).collect(),
            }));
        }
        Ok(frames)
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct DisplacedPixel {
    colour: [u8; 4],
    offset: [i16; 2],
}
