//! The GPU's store of generated chunks.

use super::shared::{CACHE_COLUMNS, ChunkAnchor, MAX_CACHE_CHUNKS};
use crate::gpu::{Binding, Buffer, Gpu, Override, Texture};
use crate::sphere::CHUNK_VERTICES;
use wgpu::BufferUsages;

/// Where generated chunks are kept. It is textures because a storage buffer may be limited to
/// 128 MiB, which is less than a 1080p view needs.
pub struct VertexCache {
    /// Position, normal and slope mask: all that a rasteriser reads.
    pub vertices: Texture,
    /// What the materials need to know of the ground, and the water on it.
    pub attributes: Texture,
    /// What edits leave for them, as in `common/markings.wgsl`. It has one texel until there are any.
    markings: Texture,
    /// The anchor of the chunk in each slot.
    pub anchors: Buffer,
    pub capacity: usize,
}

impl VertexCache {
    /// The most chunks that this adapter's textures and dispatches allow.
    pub fn greatest_capacity(gpu: &Gpu) -> u32 {
        let rows = gpu.device.limits().max_texture_dimension_2d / CHUNK_VERTICES;
        (rows * CACHE_COLUMNS).min(MAX_CACHE_CHUNKS)
    }

    pub fn new(gpu: &Gpu, capacity: u32) -> Self {
        let size = [CACHE_COLUMNS, capacity.div_ceil(CACHE_COLUMNS)].map(|n| n * CHUNK_VERTICES);
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
        Self {
            vertices: gpu.target("vertices", size, wgpu::TextureFormat::Rgba32Uint, usage),
            attributes: gpu.target("attributes", size, wgpu::TextureFormat::Rg32Uint, usage),
            markings: gpu.target("markings", [1, 1], wgpu::TextureFormat::R32Uint, usage),
            anchors: gpu.buffer::<ChunkAnchor>("anchors", capacity as usize, BufferUsages::STORAGE),
            capacity: capacity as usize,
        }
    }

    /// The chunks that it holds already have none.
    pub fn make_room_for_markings(&mut self, gpu: &Gpu) {
        let (all, own) = (&self.vertices.raw, &self.markings.raw);
        if own.width() == 1 {
            self.markings =
                gpu.target("markings", [all.width(), all.height()], own.format(), own.usage());
        }
    }

    pub fn has_markings(&self) -> bool {
        self.markings.raw.width() > 1
    }

    pub fn markings_override(&self) -> Override {
        Self::override_with(self.has_markings())
    }

    pub fn override_with(markings: bool) -> Override {
        ("MARKINGS", markings.into())
    }

    pub fn bindings(&self) -> [Binding<'_>; 4] {
        [
            ("vertex_cache", self.vertices.binding()),
            ("attribute_cache", self.attributes.binding()),
            ("marking_cache", self.markings.binding()),
            ("chunk_anchors", self.anchors.binding()),
        ]
    }
}
