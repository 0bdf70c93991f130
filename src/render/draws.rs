//! A list of chunks to draw. The CPU only names them, and the GPU works out where they lie.

use super::shared::{self, Draw, Listed};
use crate::Result;
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::lod::Leaf;
use crate::terrain::VertexCache;
use wgpu::{BindingResource, BufferUsages};

pub struct DrawList {
    kernel: Kernel,
    pub listed: Vec<Listed>,
    uploaded: Buffer,
    pub draws: Buffer,
}

impl DrawList {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            kernel: Kernel::new(&shared::declarations().pass(gpu, "draws")?, "expand_draws"),
            listed: Vec::new(),
            uploaded: gpu.buffer::<Listed>("listed chunks", 1, BufferUsages::STORAGE),
            draws: gpu.buffer::<Draw>("draws", 1, BufferUsages::STORAGE),
        })
    }

    pub fn count(&self) -> u32 {
        self.listed.len() as u32
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        let room = self.listed.len().next_multiple_of(2048);
        gpu.make_room::<Listed>(&mut self.uploaded, room);
        gpu.make_room::<Draw>(&mut self.draws, room);
        gpu.write(&self.uploaded, &self.listed);
    }

    /// Fills `draws` from the uploaded list, for the frame's eye.
    pub fn expand(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        frame: &Buffer,
        cache: &VertexCache,
    ) {
        let bindings = [
            (0, frame.binding()),
            (1, self.draws.binding()),
            (2, self.uploaded.binding()),
            (3, cache.anchors.binding()),
        ];
        self.kernel.set(gpu, pass, &Vec::new(), &bindings);
        pass.dispatch_workgroups(self.count().div_ceil(64), 1, 1);
    }

    /// The uploaded list, at its length in use.
    pub fn listed(&self) -> BindingResource<'_> {
        self.uploaded.first_bytes(size_of_val(&self.listed[..]))
    }
}

impl Listed {
    /// `map` is the shadow map that it goes into, if any.
    pub fn new(leaf: Leaf, map: u32) -> Self {
        let facts =
            u32::from(leaf.id.level) << 3 | u32::from(leaf.finest) << 2 | leaf.id.quadrant() as u32;
        Self { morph: leaf.morph.into(), slot: leaf.slot.0, parent: leaf.parent.0, facts, map }
    }
}
