//! Buffers and textures, which count toward the reported GPU memory for as long as they live.

use super::Gpu;
use super::bindings::Resource;
use super::tracker::Allocation;
use bytemuck::Pod;
use wgpu::{BindingResource, BufferUsages, TextureUsages, TextureViewDimension};

pub struct Buffer {
    pub raw: wgpu::Buffer,
    label: &'static str,
    _allocation: Allocation,
}

impl Buffer {
    pub fn binding(&self) -> BindingResource<'_> {
        self.raw.as_entire_binding()
    }

    /// Only the start, so that a shader can take the count from the array's length.
    pub fn first_bytes(&self, bytes: usize) -> BindingResource<'_> {
        let size = wgpu::BufferSize::new(bytes as u64);
        BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.raw, offset: 0, size })
    }
}

pub struct Texture {
    pub raw: wgpu::Texture,
    pub view: wgpu::TextureView,
    _allocation: Allocation,
}

impl Texture {
    pub fn binding(&self) -> BindingResource<'_> {
        BindingResource::TextureView(&self.view)
    }
}

impl Gpu {
    /// The size of all live buffers and textures, without the driver's own overhead.
    #[cfg(feature = "cli")]
    pub(crate) fn allocated_mib(&self) -> f64 {
        self.memory.bytes() as f64 / f64::from(1 << 20)
    }

    /// Only the first limit counts.
    pub(crate) fn limit_memory(&self, mib: u32) {
        self.memory.limit_bytes.get_or_init(|| u64::from(mib) << 20);
    }

    fn track(&self, resource: Resource, bytes: u64) -> Allocation {
        let allocation = self.memory.track(resource, bytes);
        if self.memory.limit_bytes.get().is_some_and(|&limit| self.memory.bytes() > limit) {
            self.failure.run_out_of_memory();
        }
        allocation
    }

    /// Room for `count` values of `T`, which can be written, cleared and copied.
    pub(crate) fn buffer<T>(
        &self,
        label: &'static str,
        count: usize,
        usage: BufferUsages,
    ) -> Buffer {
        let size = (count.max(1) * size_of::<T>()) as u64;
        let raw = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        Buffer { _allocation: self.track(Resource::Buffer(raw.clone()), size), raw, label }
    }

    /// Replaces a buffer with an empty one if it has no room for `count` values of `T`.
    pub(crate) fn make_room<T>(&self, buffer: &mut Buffer, count: usize) {
        if buffer.raw.size() < (count * size_of::<T>()) as u64 {
            *buffer = self.buffer::<T>(buffer.label, count, buffer.raw.usage());
        }
    }

    /// As `make_room`, but it keeps what the buffer holds.
    pub(crate) fn grow<T>(&self, buffer: &mut Buffer, count: usize) -> crate::Result<()> {
        let old = buffer.raw.clone();
        self.make_room::<T>(buffer, count);
        if buffer.raw == old {
            return Ok(());
        }
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(&old, 0, &buffer.raw, 0, old.size());
        self.submit(encoder)
    }

    /// A storage buffer of `count` values, which `fill` appends in runs. Any thread may fill one ahead of its use.
    pub(crate) fn storage_of<T: Pod>(
        &self,
        label: &'static str,
        count: usize,
        fill: impl FnOnce(&mut dyn FnMut(&[T])),
    ) -> Buffer {
        let buffer = self.buffer::<T>(label, count, BufferUsages::STORAGE);
        let size = wgpu::BufferSize::new((count * size_of::<T>()) as u64);
        if let Some(mut bytes) =
            size.and_then(|size| self.queue.write_buffer_with(&buffer.raw, 0, size))
        {
            let mut end = 0;
            fill(&mut |run| {
                let run = bytemuck::cast_slice(run);
                end += run.len();
                bytes.slice(end - run.len()..end).copy_from_slice(run);
            });
        }
        buffer
    }

    /// Takes effect at the start of the next submission.
    pub(crate) fn write<T: Pod>(&self, buffer: &Buffer, values: &[T]) {
        self.queue.write_buffer(&buffer.raw, 0, bytemuck::cast_slice(values));
    }

    /// A texture that one pass writes and later ones read.
    pub(crate) fn target(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: TextureUsages,
    ) -> Texture {
        self.texture(label, [width, height, 1], 1, format, usage)
    }

    /// A cube of texels, which one pass writes and later ones read.
    pub(crate) fn volume(&self, label: &str, side: u32, format: wgpu::TextureFormat) -> Texture {
        let usage = TextureUsages::STORAGE_BINDING;
        self.texture_of(label, (TextureViewDimension::D3, [side; 3]), 1, format, usage)
    }

    /// The copy is submitted to the queue.
    #[cfg(feature = "viewer")]
    pub(crate) fn copy_of(&self, from: &Texture) -> crate::Result<Texture> {
        let (size, usage) = (from.raw.size(), TextureUsages::COPY_SRC | TextureUsages::COPY_DST);
        let copy = self.target("copy", [size.width, size.height], from.raw.format(), usage);
        let mut encoder = self.encoder();
        encoder.copy_texture_to_texture(from.raw.as_image_copy(), copy.raw.as_image_copy(), size);
        self.submit(encoder).map(|()| copy)
    }

    /// A texture, or an array of them, from its mip levels. Each level holds all layers.
    pub(crate) fn upload<T: Pod>(
        &self,
        label: &str,
        size @ [width, height, layers]: [u32; 3],
        format: wgpu::TextureFormat,
        levels: &[impl AsRef<[T]>],
    ) -> Texture {
        let usage = TextureUsages::COPY_DST;
        let texture = self.texture(label, size, levels.len() as u32, format, usage);
        for (mip_level, texels) in (0..).zip(levels) {
            let [width, height] = [width, height].map(|side| side >> mip_level);
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.raw.as_image_copy() },
                bytemuck::cast_slice(texels.as_ref()),
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(width * size_of::<T>() as u32),
                    rows_per_image: Some(height),
                },
                wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            );
        }
        texture
    }

    /// Layers of single floats, which shaders see as an array even if there is only one.
    pub(crate) fn float_array(&self, label: &str, size: [u32; 3]) -> Texture {
        let (format, usage) = (wgpu::TextureFormat::R32Float, TextureUsages::COPY_DST);
        self.texture_of(label, (TextureViewDimension::D2Array, size), 1, format, usage)
    }

    /// Rows of `width` texels, into one layer from a column and row.
    pub(crate) fn write_texels<T: Pod>(
        &self,
        to: &Texture,
        [x, y, z]: [u32; 3],
        width: u32,
        texels: &[T],
    ) {
        let bytes_per_row = Some(width * size_of::<T>() as u32);
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z },
                ..to.raw.as_image_copy()
            },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
            wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
        );
    }

    /// Blends between texels and between mip levels.
    pub(crate) fn linear_sampler(&self, edges: wgpu::AddressMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: edges,
            address_mode_v: edges,
            address_mode_w: edges,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }

    fn texture(
        &self,
        label: &str,
        size: [u32; 3],
        mip_level_count: u32,
        format: wgpu::TextureFormat,
        usage: TextureUsages,
    ) -> Texture {
        let shape =
            if size[2] > 1 { TextureViewDimension::D2Array } else { TextureViewDimension::D2 };
        self.texture_of(label, (shape, size), mip_level_count, format, usage)
    }

    fn texture_of(
        &self,
        label: &str,
        (shape, [width, height, depth_or_array_layers]): (TextureViewDimension, [u32; 3]),
        mip_level_count: u32,
        format: wgpu::TextureFormat,
        usage: TextureUsages,
    ) -> Texture {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        let raw = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count,
            sample_count: 1,
            dimension: shape.compatible_texture_dimension(),
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let top_bytes = format.theoretical_memory_footprint(size);
        let bytes = (0..mip_level_count).map(|level| top_bytes >> (2 * level)).sum();
        let view = raw.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(shape),
            ..Default::default()
        });
        Texture { _allocation: self.track(Resource::Texture(view.clone()), bytes), view, raw }
    }
}
