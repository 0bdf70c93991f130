//! What the passes over edits read, besides what every batch has.

use super::batch::Batch;
use super::shared::{EDIT_GROUP_COLUMNS, SAMPLES_PER_GRID};
use crate::edits::shared::{Edit, EditPoint};
use crate::edits::{EditSet, ResidentPoints};
use crate::gpu::{Binding, Buffer, Gpu, Texture};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub struct EditBuffers {
    edits: Buffer,
    points: Buffer,
    resident: ResidentPoints,
    groups: Texture,
    grids: Texture,
}

impl EditBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            grids: edited_grids(gpu, 1),
            edits: gpu.buffer::<Edit>("edits", 1, BufferUsages::STORAGE),
            points: gpu.buffer::<EditPoint>("edit points", 1, BufferUsages::STORAGE),
            resident: ResidentPoints::default(),
            groups: edit_groups(gpu, 1),
        }
    }

    pub fn write(&mut self, gpu: &Gpu, set: &EditSet, batch: &Batch) {
        let upload = self.resident.take_in(set, &batch.edits);
        if (self.grids.raw.height() as usize) < batch.jobs.len() {
            self.grids = edited_grids(gpu, batch.jobs.len().next_power_of_two());
        }
        gpu.make_room::<Edit>(&mut self.edits, upload.edits.len().next_power_of_two());
        gpu.make_room::<EditPoint>(&mut self.points, upload.capacity);
        let rows = batch.edit_groups.count.div_ceil(EDIT_GROUP_COLUMNS);
        if self.groups.raw.height() < rows {
            self.groups = edit_groups(gpu, rows.next_power_of_two());
        }
        gpu.write(&self.edits, &upload.edits);
        gpu.write_texels(&self.groups, [0; 3], EDIT_GROUP_COLUMNS, &batch.edit_groups.words);
        let offset = (upload.first_point * size_of::<EditPoint>()) as u64;
        gpu.queue.write_buffer(&self.points.raw, offset, bytemuck::cast_slice(&upload.points));
    }

    pub fn bindings(&self) -> [Binding<'_>; 5] {
        [
            ("edited_grids", self.grids.binding()),
            ("new_edited_grids", self.grids.binding()),
            ("edits", self.edits.binding()),
            ("edit_points", self.points.binding()),
            ("edit_groups", self.groups.binding()),
        ]
    }
}

/// As `write_edited` in `terrain/edited_grids.wgsl` fills it.
fn edited_grids(gpu: &Gpu, count: usize) -> Texture {
    let size = [4 * SAMPLES_PER_GRID as u32, count as u32];
    gpu.target("edited grids", size, TextureFormat::Rgba32Uint, TextureUsages::STORAGE_BINDING)
}

/// A texture, since those passes have no storage buffer to spare.
fn edit_groups(gpu: &Gpu, rows: u32) -> Texture {
    let size = [EDIT_GROUP_COLUMNS, rows];
    gpu.target("edit groups", size, TextureFormat::R32Uint, TextureUsages::COPY_DST)
}
