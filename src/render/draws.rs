//! A list of chunks to draw. The CPU only names them, and the GPU works out where they lie.

use super::shared::{self, Draw, DrawItem};
use crate::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Variant};
use crate::lod::{CacheSlot, Leaf};

use wgpu::BufferUsages;

pub struct DrawList {
    kernel: Kernel,
    pub items: Vec<DrawItem>,
    uploaded: Buffer,
    draws: Buffer,
}

impl DrawList {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            kernel: shared::shader(gpu, "render/draws.wgsl")?.kernel("expand_draws"),
            items: Vec::new(),
            uploaded: gpu.buffer::<DrawItem>("draw items", 1, BufferUsages::STORAGE),
            draws: gpu.buffer::<Draw>("draws", 1, BufferUsages::STORAGE),
        })
    }

    pub fn variant(&self) -> Variant {
        self.kernel.variant(&[])
    }

    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        let room = self.items.len().next_multiple_of(2048);
        gpu.make_room::<DrawItem>(&mut self.uploaded, room);
        gpu.make_room::<Draw>(&mut self.draws, room);
        gpu.write(&self.uploaded, &self.items);
    }

    /// Fills `draws` from the uploaded list, for the frame's eye.
    pub fn expand(&self, pass: &mut wgpu::ComputePass, frame: &[Binding]) -> Result<()> {
        self.kernel.dispatch(
            pass,
            &[],
            &[&self.bindings(), frame],
            [self.count().div_ceil(64), 1, 1],
        )
    }

    /// The items are bound at their length in use.
    pub fn bindings(&self) -> [Binding<'_>; 2] {
        [
            ("draws", self.draws.binding()),
            ("draw_items", self.uploaded.first_bytes(size_of_val(&self.items[..]))),
        ]
    }
}

impl DrawItem {
    /// `map` is the shadow map that it goes into, if any.
    pub fn new(leaf: Leaf, map: u32) -> Self {
        let facts =
            u32::from(leaf.id.level) << 3 | u32::from(leaf.finest) << 2 | leaf.id.quadrant() as u32;
        Self { morph: leaf.morph.into(), slot: leaf.slot.0, parent: leaf.parent.0, facts, map }
    }

    /// A chunk in its own shape, which need not be in the tree.
    pub fn unmorphed(CacheSlot(slot): CacheSlot) -> Self {
        Self { morph: glam::Vec4::ONE, slot, parent: slot, ..Self::default() }
    }
}
