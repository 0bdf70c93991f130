//! Pictures of one size, in rows and columns.

use crate::places::Result;
use overhang::image::{RgbaImage, imageops};
use overhang::{Gpu, Layer, Planet, RenderOptions, Renderer, Scene, View};

const COARSENED_CACHE_CHUNKS: u32 = 32_768;

pub struct Sheet {
    renderer: Renderer,
    pub pictures: RgbaImage,
}

impl Sheet {
    /// With the planet of a scene at a seed. `size` is one picture's.
    pub fn new(
        (scene, seed): (&str, u32),
        size: [u32; 2],
        [columns, rows]: [usize; 2],
    ) -> Result<(Self, Planet)> {
        let (gpu, mut scene, mut options) =
            (Gpu::new()?, Scene::open(scene)?, RenderOptions::default());
        scene.set("planet.seed", seed)?;
        (options.size, options.samples) = (size, gpu.usual_samples());
        let pictures = RgbaImage::new(size[0] * columns as u32, size[1] * rows as u32);
        Ok((Self { renderer: Renderer::new(&gpu, options)?, pictures }, Planet::new(&gpu, &scene)?))
    }

    pub fn draw(
        &mut self,
        [column, row]: [usize; 2],
        planet: &Planet,
        view: &View,
        layer: Layer,
    ) -> Result<()> {
        let mut options = self.renderer.options();
        (options.layer, options.cache_chunks) = (layer, None);
        self.renderer.set_options(options)?;
        if let Err(cause) = self.renderer.draw_still(planet, view) {
            // A renderer whose cache has a fixed size coarsens a view that does not fit.
            eprintln!("row {row}, column {column} is drawn coarser: {cause}");
            options.cache_chunks = Some(COARSENED_CACHE_CHUNKS);
            self.renderer.set_options(options)?;
            self.renderer.draw_still(planet, view)?;
        }
        let [width, height] = options.size;
        let picture = RgbaImage::from_raw(width, height, self.renderer.read_picture()?)
            .ok_or("no picture")?;
        let [left, top] = [column as u32 * width, row as u32 * height].map(i64::from);
        imageops::replace(&mut self.pictures, &picture, left, top);
        Ok(())
    }
}
