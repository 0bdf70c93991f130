//! The buffers and textures that a frame's passes hand on to one another.

use super::draws::DrawList;
use super::shared::Frame;
use crate::gpu::{Buffer, Commands, Constants, Gpu, Kernel, Texture};
use crate::terrain::VertexCache;
use std::sync::OnceLock;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

pub const VISIBILITY_FORMAT: TextureFormat = TextureFormat::Rg32Uint;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub struct Targets {
    pub size: [u32; 2],
    pub compute_raster: bool,
    pub frame: Buffer,
    pub compute_visibility: Buffer,
    /// Made on first use, since most flights never need them; and what is bound until then.
    attachments: OnceLock<HardwareTargets>,
    no_visibility: Texture,
    /// What each pixel shows; see `look/pixel.wgsl`.
    pub distances: Texture,
    pub surfaces: Texture,
    /// One holds the history. Each pass that changes the light reads one other and writes the third.
    pub light: [Texture; 3],
    /// sRGB values in a plain format, since sRGB formats cannot be storage textures.
    pub picture: Texture,
    /// The same with billboards, in frames that have any.
    pub overlaid: Texture,
}

pub struct HardwareTargets {
    pub visibility: Texture,
    pub depth: Texture,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2], compute_raster: bool) -> Self {
        let pixels = if compute_raster { size[0] as usize * size[1] as usize } else { 0 };
        let output = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        let computed = |label, format| gpu.target(label, size, format, output);
        Self {
            size,
            compute_raster,
            frame: gpu.buffer::<Frame>("frame", 1, BufferUsages::UNIFORM),
            compute_visibility: gpu.buffer::<u64>("visibility", pixels, BufferUsages::STORAGE),
            attachments: OnceLock::new(),
            no_visibility: gpu.target(
                "visibility",
                [1, 1],
                VISIBILITY_FORMAT,
                TextureUsages::empty(),
            ),
            distances: computed("distances", TextureFormat::R32Float),
            surfaces: computed("surfaces", TextureFormat::Rgba32Uint),
            light: ["light"; 3].map(|label| computed(label, TextureFormat::Rgba16Float)),
            picture: computed("picture", TextureFormat::Rgba8Unorm),
            overlaid: computed("overlaid", TextureFormat::Rgba8Unorm),
        }
    }

    pub fn hardware(&self, gpu: &Gpu) -> &HardwareTargets {
        let target =
            |label, format| gpu.target(label, self.size, format, TextureUsages::RENDER_ATTACHMENT);
        self.attachments.get_or_init(|| HardwareTargets {
            visibility: target("visibility", VISIBILITY_FORMAT),
            depth: target("depth", DEPTH_FORMAT),
        })
    }

    pub fn hardware_visibility(&self) -> &Texture {
        self.attachments.get().map_or(&self.no_visibility, |made| &made.visibility)
    }

    /// Each pixel's share of the sun. It is done with before the picture is drawn over it.
    pub fn exposures(&self) -> &Texture {
        &self.picture
    }

    /// Its share of the sky, likewise.
    pub fn occlusion(&self) -> &Texture {
        &self.overlaid
    }

    pub fn shown(&self, has_billboards: bool) -> &Texture {
        if has_billboards { &self.overlaid } else { &self.picture }
    }
}

/// One frame's commands, and what every pass records them with.
pub struct Recording<'a> {
    pub gpu: &'a Gpu,
    pub commands: Commands<'a>,
    pub targets: &'a Targets,
    pub vertex_cache: &'a VertexCache,
    pub draws: &'a DrawList,
}

impl<'a> Recording<'a> {
    /// The bindings of `lib/chunk.wgsl`.
    pub fn chunk_bindings(&self) -> Vec<(u32, BindingResource<'a>)> {
        vec![
            (0, self.targets.frame.binding()),
            (1, self.draws.draws.binding()),
            (2, self.vertex_cache.vertices.binding()),
        ]
    }

    /// The bindings of `lib/visible.wgsl`.
    pub fn visibility_bindings(&self) -> Vec<(u32, BindingResource<'a>)> {
        let visibility = vec![
            (3, self.targets.compute_visibility.binding()),
            (4, self.targets.hardware_visibility().binding()),
        ];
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
        let pass = self.commands.compute(name);
        kernel.set(self.gpu, pass, constants, bindings);
        pass.dispatch_workgroups(width.div_ceil(8), height.div_ceil(8), 1);
    }
}
