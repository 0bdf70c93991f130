//! What the passes over edits read, besides what every batch has.

use super::batch::BATCH_NODES;
use super::shared::NODE_COLUMNS;
use crate::edits::shared::{Edit, EditPoint};
use crate::edits::{EditLists, EditSet, ResidentPoints};
use crate::gpu::{Binding, Buffer, Gpu, Texture};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub struct EditBuffers {
    edits: Buffer,
    points: Buffer,
    resident: ResidentPoints,
    node_rises: Texture,
}

impl EditBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        let size = [NODE_COLUMNS, BATCH_NODES as u32 / NODE_COLUMNS];
        Self {
            edits: gpu.buffer::<Edit>("edits", 1, BufferUsages::STORAGE),
            points: gpu.buffer::<EditPoint>("edit points", 1, BufferUsages::STORAGE),
            resident: ResidentPoints::default(),
            node_rises: gpu.target(
                "node rises",
                size,
                TextureFormat::R32Float,
                TextureUsages::STORAGE_BINDING,
            ),
        }
    }

    pub fn write(&mut self, gpu: &Gpu, set: &EditSet, lists: &EditLists) {
        let upload = self.resident.take_in(set, lists);
        gpu.make_room::<Edit>(&mut self.edits, upload.edits.len().next_power_of_two());
        gpu.make_room::<EditPoint>(&mut self.points, upload.capacity);
        gpu.write(&self.edits, &upload.edits);
        let offset = (upload.first_point * size_of::<EditPoint>()) as u64;
        gpu.queue.write_buffer(&self.points.raw, offset, bytemuck::cast_slice(&upload.points));
    }

    pub fn bindings(&self) -> [Binding<'_>; 4] {
        [
            ("edits", self.edits.binding()),
            ("edit_points", self.points.binding()),
            ("node_rises_m", self.node_rises.binding()),
            ("new_node_rises_m", self.node_rises.binding()),
        ]
    }
}
