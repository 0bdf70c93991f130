//! The buffers and textures that a frame's passes hand on to one another.

use super::shared::{Draw, Frame};
use crate::gpu::{Buffer, Constants, Gpu, Kernel, Texture, Timer};
use crate::terrain::VertexCache;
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
    /// What each pixel shows; see `look/pixel.wgsl`.
    pub distances: Texture,
    pub surfaces: Texture,
    /// Each pixel's share of the sun, and of the sky.
    pub exposures: Texture,
    pub occlusion: Texture,
    /// Each pass that changes the light, or adds a sample, reads one and writes the other.
    pub light: [Texture; 2],
    pub history: [Texture; 2],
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
        let computed = |label, format| gpu.target(label, size, format, output);
        Self {
            size,
            compute_raster,
            frame: gpu.buffer::<Frame>("frame", 1, BufferUsages::UNIFORM),
            draws: gpu.buffer::<Draw>("draws", max_draws, BufferUsages::STORAGE),
            compute_visibility: gpu.buffer::<u64>("visibility", pixels, BufferUsages::STORAGE),
            hardware_visibility: gpu.target("visibility", size, VISIBILITY_FORMAT, attachment),
            depth: gpu.target("depth", size, DEPTH_FORMAT, attachment),
            distances: computed("distances", TextureFormat::R32Float),
            surfaces: computed("surfaces", TextureFormat::Rgba32Uint),
            exposures: computed("exposures", TextureFormat::Rgba8Unorm),
            occlusion: computed("occlusion", TextureFormat::Rgba8Unorm),
            light: ["light"; 2].map(|label| computed(label, TextureFormat::Rgba16Float)),
            history: ["history"; 2].map(|label| computed(label, TextureFormat::Rgba16Float)),
            picture: computed("picture", TextureFormat::Rgba8Unorm),
            overlaid: computed("overlaid", TextureFormat::Rgba8Unorm),
        }
    }

    pub fn shown(&self, has_billboards: bool) -> &Texture {
        if has_billboards { &self.overlaid } else { &self.picture }
    }
}

/// One frame's commands, and what every pass records them with.
pub struct Recording<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    pub timer: &'a mut Timer,
    pub targets: &'a Targets,
    pub vertex_cache: &'a VertexCache,
    pub draw_count: u32,
}

impl<'a> Recording<'a> {
    /// Submits what has been recorded so far.
    pub fn flush(&mut self) -> crate::Result<()> {
        self.gpu.submit(std::mem::replace(&mut self.encoder, self.gpu.encoder()))
    }

    /// The bindings of `lib/chunk.wgsl`.
    pub fn chunk_bindings(&self) -> Vec<(u32, BindingResource<'a>)> {
        let Targets { frame, draws, .. } = self.targets;
        vec![(0, frame.binding()), (1, draws.binding()), (2, self.vertex_cache.vertices.binding())]
    }

    /// The bindings of `lib/visible.wgsl`.
    pub fn visibility_bindings(&self) -> Vec<(u32, BindingResource<'a>)> {
        let Targets { compute_visibility, hardware_visibility, .. } = self.targets;
        let visibility =
            vec![(3, compute_visibility.binding()), (4, hardware_visibility.binding())];
        [self.chunk_bindings(), visibility].concat()
    }

    /// Runs a kernel that imports `lib/visible.wgsl` once for each pixel.
    pub fn for_each_pixel(
        &mut self,
        name: &'static str,
        kernel: &Kernel,
        constants: &Constants,
        own_bindings: &[(u32, BindingResource)],
    ) {
        let bindings = [&self.visibility_bindings(), own_bindings].concat();
        self.over_picture(name, kernel, constants, &bindings);
    }

    /// Runs a kernel that imports `look/pixel.wgsl` once for each pixel.
    pub fn for_each_surface(
        &mut self,
        name: &'static str,
        kernel: &Kernel,
        constants: &Constants,
        own_bindings: &[(u32, BindingResource)],
    ) {
        let Targets { frame, distances, surfaces, .. } = self.targets;
        let stored = [(0, frame.binding()), (10, distances.binding()), (11, surfaces.binding())];
        self.over_picture(name, kernel, constants, &[&stored, own_bindings].concat());
    }

    fn over_picture(
        &mut self,
        name: &'static str,
        kernel: &Kernel,
        constants: &Constants,
        bindings: &[(u32, BindingResource)],
    ) {
        let [width, height] = self.targets.size;
        let mut pass = self.timer.compute_pass(&mut self.encoder, name);
        kernel.set(self.gpu, &mut pass, constants, bindings);
        pass.dispatch_workgroups(width.div_ceil(8), height.div_ceil(8), 1);
    }
}
