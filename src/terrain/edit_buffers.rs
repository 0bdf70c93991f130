//! What the passes over edits read, besides what every batch has.

use super::batch::{BATCH_NODES, Batch};
use super::shared::{NODE_COLUMNS, SAMPLES_PER_GRID};
use crate::edits::shared::{Edit, EditPoint};
use crate::edits::{EditSet, ResidentPoints};
use crate::gpu::{Binding, Buffer, Gpu, Texture};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub struct EditBuffers {
    edits: Buffer,
    points: Buffer,
    resident: ResidentPoints,
    edited_nodes: Texture,
    grids: Texture,
}

impl EditBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        let size = [NODE_COLUMNS, BATCH_NODES as u32 / NODE_COLUMNS];
        Self {
            grids: edited_grids(gpu, 1),
            edits: gpu.buffer::<Edit>("edits", 1, BufferUsages::STORAGE),
            points: gpu.buffer::<EditPoint>("edit points", 1, BufferUsages::STORAGE),
            resident: ResidentPoints::default(),
            edited_nodes: gpu.target(
                "edited nodes",
                size,
                TextureFormat::Rg32Float,
                TextureUsages::STORAGE_BINDING,
            ),
        }
    }

    pub fn write(&mut self, gpu: &Gpu, set: &EditSet, batch: &Batch) {
        let upload = self.resident.take_in(set, &batch.edits);
        if (self.grids.raw.height() as usize) < batch.jobs.len() {
            self.grids = edited_grids(gpu, batch.jobs.len().next_power_of_two());
        }
        gpu.make_room::<Edit>(&mut self.edits, upload.edits.len().next_power_of_two());
        gpu.make_room::<EditPoint>(&mut self.points, upload.capacity);
        gpu.write(&self.edits, &upload.edits);
        let offset = (upload.first_point * size_of::<EditPoint>()) as u64;
        gpu.queue.write_buffer(&self.points.raw, offset, bytemuck::cast_slice(&upload.points));
    }

    pub fn bindings(&self) -> [Binding<'_>; 6] {
        [
            ("edited_grids", self.grids.binding()),
            ("new_edited_grids", self.grids.binding()),
            ("edits", self.edits.binding()),
            ("edit_points", self.points.binding()),
            ("edited_nodes_m", self.edited_nodes.binding()),
            ("new_edited_nodes_m", self.edited_nodes.binding()),
        ]
    }
}

/// As `write_edited` in `terrain/edited_grids.wgsl` fills it.
fn edited_grids(gpu: &Gpu, count: usize) -> Texture {
    let size = [4 * SAMPLES_PER_GRID as u32, count as u32];
    gpu.target("edited grids", size, TextureFormat::Rgba32Uint, TextureUsages::STORAGE_BINDING)
}
