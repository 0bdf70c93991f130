//! Taking the last frame out of a renderer.

use super::composite::{DepthTarget, FrameTarget, Output};
use super::renderer::{Renderer, frame_context};
use super::shared;
use crate::gpu::Timer;
use crate::{Error, Result};

impl Renderer {
    /// The last frame as sRGB RGBA8, in rows from the top. Blocks.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn read_picture(&self) -> Result<Vec<u8>> {
        self.read_pixels().map(Vec::into_flattened)
    }

    pub(crate) fn read_pixels(&self) -> Result<Vec<[u8; 4]>> {
        self.gpu.read_texture(self.picture())
    }

    /// For each pixel of the last frame, metres from the eye to the terrain along the ray through
    /// its centre, or infinity. Water does not count. Blocks.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn read_depth(&mut self) -> Result<Vec<f32>> {
        self.remove_jitter()?;
        let (timer, usage) = (
            &mut Timer::default(),
            wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC,
        );
        let target =
            self.gpu.target("depth", self.targets.size, wgpu::TextureFormat::R32Float, usage);
        let kernel = shared::shader(&self.gpu, "render/statistics.wgsl")?.kernel("write_depth");
        let mut context = frame_context!(self, timer, None);
        context.for_each_pixel("depth", &kernel, &[], &[("depth_m", target.binding())])?;
        context.commands.finish()?;
        let depths_m = self.gpu.read_texture::<f32>(&target)?;
        Ok(depths_m.into_iter().map(|m| if m < 0.0 { f32::INFINITY } else { m }).collect())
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
        self.hand_over(FrameTarget { colour, output: Output::ToneMapped, depth })
    }

    /// The last frame as [`Output::LinearHdr`] has it, in rows from the top. Blocks.
    #[cfg(feature = "cli")]
    pub(crate) fn read_light(&mut self) -> Result<Vec<[half::f16; 4]>> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let light =
            self.gpu.target("light", self.targets.size, wgpu::TextureFormat::Rgba16Float, usage);
        let colour = &light.raw.create_view(&Default::default());
        self.hand_over(FrameTarget { colour, output: Output::LinearHdr, depth: None })?;
        self.gpu.read_texture(&light)
    }

    fn hand_over(&mut self, target: FrameTarget) -> Result<()> {
        if self.frame.size != self.options.size.into() {
            return Err(Error::Invalid("there is no frame to copy; draw one first".to_owned()));
        }
        let timer = &mut Timer::default();
        let mut context = frame_context!(self, timer, None);
        self.passes.record_output(&mut context, self.options.is_lit(), target)?;
        context.commands.finish()
    }

    /// Rasterises the last frame again through its pixels' centres, if it was jittered.
    fn remove_jitter(&mut self) -> Result<()> {
        let centred = self.options.shift_px().as_vec2();
        if std::mem::replace(&mut self.frame.shift_px, centred) == centred {
            return Ok(());
        }
        self.gpu.write(&self.targets.frame, &[self.frame]);
        let timer = &mut Timer::default();
        let mut context = frame_context!(self, timer, None);
        self.passes.raster.record(&mut context, &self.passes.hardware, &self.frame, false)?;
        context.commands.finish()
    }
}
