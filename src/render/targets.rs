//! The buffers and textures that a frame's passes hand on to one another.

use super::shared::{Draw, Frame};
use crate::gpu::{Buffer, Gpu, Texture, Timer};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

pub const VISIBILITY_FORMAT: TextureFormat = TextureFormat::Rg32Uint;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub struct Targets {
    pub size: [u32; 2],
    pub compute_raster: bool,
    pub frame: Buffer,
    pub draws: Buffer,
    pub compute_visibility: Buffer,
    pub hardware_visibility: Texture,
    pub depth: Texture,
    /// sRGB values in a plain format, since sRGB formats cannot be storage textures.
    pub picture: Texture,
    /// The same with billboards, in frames that have any.
    pub overlaid: Texture,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2], compute_raster: bool, max_draws: usize) -> Self {
        let pixels = if compute_raster { size[0] as usize * size[1] as usize } else { 0 };
        let attachment = TextureUsages::RENDER_ATTACHMENT;
        let output = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        Self {
            size,
            compute_raster,
            frame: gpu.buffer::<Frame>("frame", 1, BufferUsages::UNIFORM),
            draws: gpu.buffer::<Draw>("draws", max_draws, BufferUsages::STORAGE),
            compute_visibility: gpu.buffer::<u64>("visibility", pixels, BufferUsages::STORAGE),
            hardware_visibility: gpu.target("visibility", size, VISIBILITY_FORMAT, attachment),
            depth: gpu.target("depth", size, DEPTH_FORMAT, attachment),
            picture: gpu.target("picture", size, TextureFormat::Rgba8Unorm, output),
            overlaid: gpu.target("overlaid", size, TextureFormat::Rgba8Unorm, output),
        }
    }
}

/// One frame's commands, and what every pass records them with.
pub struct Recording<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    pub timer: &'a mut Timer,
    pub targets: &'a Targets,
    pub vertex_cache: &'a Texture,
    pub draw_count: u32,
}

impl<'a> Recording<'a> {
    /// The bindings of `lib/chunk.wgsl`.
    pub fn chunk_bindings(&self) -> Vec<(u32, BindingResource<'a>)> {
        let Targets { frame, draws, .. } = self.targets;
        vec![(0, frame.binding()), (1, draws.binding()), (2, self.vertex_cache.binding())]
    }

    /// Runs a kernel that imports `lib/visible.wgsl` once for each pixel.
    pub fn for_each_pixel(
        &mut self,
        name: &'static str,
        kernel: &mut crate::gpu::Kernel,
        constants: &crate::gpu::Constants,
        own_bindings: &[(u32, BindingResource)],
    ) {
        let Targets { size, compute_visibility, hardware_visibility, .. } = self.targets;
        let visibility = [(3, compute_visibility.binding()), (4, hardware_visibility.binding())];
        let bindings = [&self.chunk_bindings(), &visibility[..], own_bindings].concat();
        let mut pass = self.timer.compute_pass(&mut self.encoder, name);
        kernel.set(self.gpu, &mut pass, constants, &bindings);
        pass.dispatch_workgroups(size[0].div_ceil(8), size[1].div_ceil(8), 1);
    }
}
