//! The buffers and textures that a frame's passes hand on to one another.

use super::shared::Frame;
use crate::gpu::{Binding, Buffer, Gpu, Texture};

use std::sync::OnceLock;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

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
    /// What each pixel shows; see `frame/gbuffer.wgsl`.
    pub gbuffer_distances: Texture,
    pub gbuffer_attributes: Texture,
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
            gbuffer_distances: computed("gbuffer_distances", TextureFormat::R32Float),
            gbuffer_attributes: computed("gbuffer_attributes", TextureFormat::Rgba32Uint),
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

    pub fn bindings(&self) -> [Binding<'_>; 8] {
        let hardware_visibility =
            self.attachments.get().map_or(&self.no_visibility, |made| &made.visibility);
        [
            ("frame", self.frame.binding()),
            ("compute_visibility", self.compute_visibility.binding()),
            ("hardware_visibility", hardware_visibility.binding()),
            ("gbuffer_distances_m", self.gbuffer_distances.binding()),
            ("gbuffer_attributes", self.gbuffer_attributes.binding()),
            ("picture", self.picture.binding()),
            // These two are done with before the pictures are drawn over them.
            ("sun_visibility", self.picture.binding()),
            ("occlusion", self.overlaid.binding()),
        ]
    }

    pub fn shown(&self, has_billboards: bool) -> &Texture {
        if has_billboards { &self.overlaid } else { &self.picture }
    }
}
