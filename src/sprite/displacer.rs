//! Runs the sprite shader, and reads the result back.

use super::shared::{self, Effect, SheetFrame, SpriteJob};
use crate::Result;
use crate::formats::sheet::{Cell, MAX_PIXELS, Sheet};
use crate::gpu::{Gpu, Kernel, Readback};
use image::RgbaImage;
use wgpu::BufferUsages;

/// One frame of a sprite, and the frame of the map that displaces it.
#[derive(Clone, Copy)]
pub struct Shot {
    pub sprite: Cell,
    pub map: Option<Cell>,
    pub time_s: f64,
}

impl Shot {
    /// Sprite and map each follow the facing, and each has its own clock.
    pub fn at(sprite: &Sheet, map: Option<&Sheet>, facing: usize, time_s: f64) -> Self {
        let cell = |sheet: &Sheet| sheet.cell_at(facing, time_s);
        Self { sprite: cell(sprite), map: map.map(cell), time_s }
    }
}

pub struct Displaced {
    pub image: RgbaImage,
    /// For each pixel, from it to the one that it read.
    offsets: Vec<[i16; 2]>,
}

impl Displaced {
    pub fn offset(&self, [x, y]: [u32; 2]) -> [i32; 2] {
        self.offsets[(y * self.image.width() + x) as usize].map(i32::from)
    }

    /// Where a pixel reads from, if that is outside the frame.
    pub fn read_outside(&self, at: [u32; 2]) -> Option<[i32; 2]> {
        let [x, y] = [0, 1].map(|axis| at[axis] as i32 + self.offset(at)[axis]);
        self.image.get_pixel_checked(x as u32, y as u32).is_none().then_some([x, y])
    }
}

pub struct Displacer {
    gpu: Gpu,
    kernel: Kernel,
}

impl Displacer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let module = shared::declarations().pass(gpu, "sprite")?;
        Ok(Self { gpu: gpu.clone(), kernel: Kernel::new(&module, "displace_frames") })
    }

    /// The whole sheet in its own layout, each frame under the map as it is when that frame starts.
    pub fn apply(&mut self, sprite: &Sheet, map: Option<&Sheet>, effect: &Effect) -> Result<Sheet> {
        let shot = |cell: Cell| Shot {
            sprite: cell,
            ..Shot::at(sprite, map, cell.direction, cell.start_s)
        };
        let shots: Vec<_> = sprite.cells().map(shot).collect();
        let mut result = sprite.clone();
        result.image.fill(0);
        for (cell, frame) in sprite.cells().zip(self.displace(sprite, map, effect, &shots)?) {
            let [x, y] = cell.origin.map(i64::from);
            image::imageops::replace(&mut result.image, &frame.image, x, y);
        }
        Ok(result)
    }

    /// Where each pixel of each cell of a map reads from.
    pub fn trace(&mut self, map: &Sheet, map_size: u32) -> Result<Vec<Displaced>> {
        let shots: Vec<_> =
            map.cells().map(|cell| Shot { sprite: cell, map: Some(cell), time_s: 0.0 }).collect();
        self.displace(map, Some(map), &Effect::of_size(map_size), &shots)
    }

    pub fn displace(
        &mut self,
        sprite: &Sheet,
        map: Option<&Sheet>,
        effect: &Effect,
        shots: &[Shot],
    ) -> Result<Vec<Displaced>> {
        let gpu = &self.gpu;
        let bytes =
            [sprite.image.as_raw().as_slice(), map.map_or(&[], |map| map.image.as_raw())].concat();
        let texels = gpu.buffer::<u8>("sheets", bytes.len(), BufferUsages::STORAGE);
        gpu.write(&texels, &bytes);
        let map_first = sprite.image.width() * sprite.image.height();
        let job = |shot: &Shot| {
            let map_frame =
                map.zip(shot.map).map(|(map, cell)| SheetFrame::new(map, map_first, cell));
            effect.job(SheetFrame::new(sprite, 0, shot.sprite), map_frame, shot.time_s)
        };

        let [width, height] = sprite.frame_size();
        let frame_pixels = (width * height) as usize;
        let mut frames = Vec::new();
        for shots in shots.chunks((MAX_PIXELS as usize / frame_pixels).clamp(1, u16::MAX.into())) {
            let jobs = gpu.buffer::<SpriteJob>("sprite jobs", shots.len(), BufferUsages::STORAGE);
            gpu.write(&jobs, &shots.iter().map(job).collect::<Vec<_>>());
            let results =
                gpu.buffer::<Pixel>("displaced", shots.len() * frame_pixels, BufferUsages::STORAGE);

            let mut encoder = gpu.encoder();
            let mut pass = encoder.begin_compute_pass(&Default::default());
            let bindings = [(0, jobs.binding()), (1, results.binding()), (10, texels.binding())];
            self.kernel.set(gpu, &mut pass, &Vec::new(), &bindings);
            pass.dispatch_workgroups(width.div_ceil(8), height.div_ceil(8), shots.len() as u32);
            drop(pass);
            let pixels =
                Readback::<Pixel>::of(gpu, &mut encoder, &results, shots.len() * frame_pixels);
            gpu.submit(encoder)?;

            frames.extend(pixels.wait(gpu)?.chunks(frame_pixels).map(|pixels| Displaced {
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
struct Pixel {
    colour: [u8; 4],
    offset: [i16; 2],
}
