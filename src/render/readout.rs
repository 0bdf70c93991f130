//! Taking the last frame out of a renderer.

use super::composite::DepthTarget;
use super::renderer::{Renderer, record};
use crate::gpu::Timer;
use crate::{Error, Result};

impl Renderer {
    /// The last frame as sRGB RGBA8, in rows from the top. Blocks.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn read_picture(&self) -> Result<Vec<u8>> {
        Ok(self.gpu.read_texture::<[u8; 4]>(self.picture())?.into_flattened())
    }

    /// For each pixel of the last frame, metres from the eye to the terrain along the ray through
    /// its centre, or infinity. Water does not count. Blocks.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn read_depth(&mut self) -> Result<Vec<f32>> {
        self.remove_jitter()?;
        let timer = &mut Timer::default();
        self.survey.depth_m(record(
            &self.gpu,
            timer,
            &self.targets,
            &self.chunks,
            &self.culling.draws,
        ))
    }

    /// Copies the last frame over all of a host's colour texture, and the depth of its terrain and
    /// sea over all of a depth texture, so that the host can draw its own objects into them next.
    /// The work is submitted to the queue. Views must have their textures' own formats.
    ///
    /// # Errors
    /// If nothing has been drawn at this size, the textures cannot be drawn to, or the GPU fails.
    pub fn copy_to(
        &mut self,
        colour: &wgpu::TextureView,
        depth: Option<DepthTarget>,
    ) -> Result<()> {
        if self.frame.size != self.options.size.into() {
            return Err(Error::Invalid("there is no frame to copy; draw one first".to_owned()));
        }
        let timer = &mut Timer::default();
        let mut recording =
            record(&self.gpu, timer, &self.targets, &self.chunks, &self.culling.draws);
        if depth.is_some() && !self.options.is_lit() {
            self.shade.record_surface(&mut recording);
        }
        let picture = self.targets.shown(self.billboards.has_drawn());
        self.composite.record(&mut recording, picture, colour, depth)?;
        recording.commands.submit()
    }

    /// Rasterises the last frame again through its pixels' centres, if it was jittered.
    fn remove_jitter(&mut self) -> Result<()> {
        let centred = self.options.shift_px().as_vec2();
        if std::mem::replace(&mut self.frame.shift_px, centred) == centred {
            return Ok(());
        }
        self.gpu.write(&self.targets.frame, &[self.frame]);
        let timer = &mut Timer::default();
        let mut recording =
            record(&self.gpu, timer, &self.targets, &self.chunks, &self.culling.draws);
        self.raster.record(&mut recording, &self.hardware, &self.frame, false)?;
        recording.commands.submit()
    }
}
