//! Stills, their tiles and the frames of flights, drawn to files.

use crate::formats::{OutputFile, exr, png, spare_inputs};
use crate::gpu::Mishap;
use crate::render::tiled::{Region, TiledStill};
use crate::{FrameStats, Gpu, Layer, Planet, RenderOptions, Renderer, Result, Scene, View};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Content {
    Picture(Layer),
    Depth,
}

/// What one file shows.
pub struct Shot {
    pub view: View,
    pub region: Region,
    pub file: PathBuf,
}

/// Its functions are asked again on each device, since one that runs out of memory is replaced.
pub struct Job<'a> {
    pub scene: &'a Scene,
    /// Files that must not be written over.
    pub inputs: &'a [PathBuf],
    pub content: Content,
    pub options: &'a dyn Fn(&Gpu) -> RenderOptions,
    pub shots: &'a dyn Fn(&mut Planet) -> Result<Vec<Shot>>,
    /// By number, counted from 1, and file.
    pub wanted: &'a dyn Fn(usize, &Path) -> bool,
}

impl Job<'_> {
    pub fn run(&self) -> Result<()> {
        let layer = match self.content {
            Content::Picture(layer) => layer,
            // Any layer fills the visibility buffer, and this is the cheapest.
            Content::Depth => Layer::Normals,
        };
        let (mut written, mut lowered) = (0, None);
        loop {
            let gpu = Gpu::new()?;
            let asked = (self.options)(&gpu);
            let options =
                RenderOptions { layer, quality: lowered.unwrap_or(asked.quality), ..asked };
            let outcome = self.write_the_rest(&gpu, options, &mut written);
            lowered = options.quality.lower().filter(|_| gpu.mishap() == Some(Mishap::OutOfMemory));
            match (outcome, lowered) {
                (Err(_), Some(lower)) => {
                    log::warn!("the GPU is out of memory, so the quality is lowered to {lower}")
                }
                (outcome, _) => return outcome,
            }
        }
    }

    /// `written` is the number of the last file so far.
    fn write_the_rest(&self, gpu: &Gpu, options: RenderOptions, written: &mut usize) -> Result<()> {
        let mut planet = Planet::new(gpu, self.scene)?;
        let (shots, mut still) = ((self.shots)(&mut planet)?, TiledStill::new(gpu, options));
        for (number, shot) in (1..).zip(&shots).skip(*written) {
            if !(self.wanted)(number, &shot.file) {
                continue;
            }
            spare_inputs(&shot.file, self.inputs)?;
            let output = OutputFile::check(&shot.file)?;
            let (bytes, FrameStats { chunks, triangles, .. }) =
                self.draw(&mut still, &mut planet, shot)?;
            output.write(&bytes)?;
            *written = number;
            let count = match shots.len() {
                1 => String::new(),
                count => format!("{number} of {count}; "),
            };
            log::info!(
                "wrote {} ({count}{chunks} chunks, {triangles} triangles)",
                shot.file.display()
            );
        }
        Ok(())
    }

    /// The bytes of its file.
    fn draw(
        &self,
        still: &mut TiledStill,
        planet: &mut Planet,
        shot: &Shot,
    ) -> Result<(Vec<u8>, FrameStats)> {
        let Shot { view, region, .. } = shot;
        let size = (region[1] - region[0]).into();
        Ok(match self.content {
            Content::Picture(_) => {
                let read = |from: &mut Renderer| from.gpu.read_texture::<[u8; 4]>(from.picture());
                let (pixels, stats) = still.draw(planet, view, *region, read)?;
                (png::encode(size, pixels.as_flattened())?, stats)
            }
            Content::Depth => {
                let (depths_m, stats) = still.draw(planet, view, *region, Renderer::read_depth)?;
                (exr::encode(size, vec![("Z", depths_m)])?, stats)
            }
        })
    }
}
