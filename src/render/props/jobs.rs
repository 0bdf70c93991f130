//! A list of jobs for the rasteriser.
//!
//! A job's faces, or impostors, are of about one size, and each gets threads in proportion to that.
//! So a trunk that fills a shadow map and a forest of specks both keep a GPU's lanes busy.

use super::shared::{GROUP_SPRITES, GROUP_THREADS, GROUPS_IN_ROW, PropJob};
use crate::gpu::{Binding, Buffer, Gpu};
use crate::models::{Model, Part};

/// A thread fills about this many pixels, which repays its setting up.
const PIXELS_PER_THREAD: f32 = 32.0;
/// A face's box is about this share of the square on its longest edge.
const BOX_SHARE: f32 = 0.4;

pub struct JobList {
    jobs: Vec<PropJob>,
    groups: u32,
    /// The least and the most that a thing gets.
    threads_log2: [u32; 2],
    buffer: Buffer,
}

impl JobList {
    pub fn of_faces(gpu: &Gpu) -> Self {
        // A software adapter has few lanes to keep busy.
        Self::new(gpu, [0, if gpu.is_software() { 3 } else { GROUP_THREADS.ilog2() }])
    }

    pub fn of_impostors(gpu: &Gpu) -> Self {
        // However large they are, a workgroup takes four, since many do not show.
        let least = (GROUP_THREADS / GROUP_SPRITES).ilog2();
        Self::new(gpu, [least, if gpu.is_software() { least } else { least + 3 }])
    }

    fn new(gpu: &Gpu, threads_log2: [u32; 2]) -> Self {
        let buffer = gpu.buffer::<PropJob>("prop jobs", 1, wgpu::BufferUsages::STORAGE);
        Self { jobs: Vec::new(), groups: 0, threads_log2, buffer }
    }

    pub fn clear(&mut self) {
        self.jobs.clear();
        self.groups = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Each of the job's things covers about `pixels`.
    pub fn push(&mut self, job: PropJob, target: u32, pixels: f32) {
        let [least, most] = self.threads_log2;
        let threads_log2 = ((pixels / PIXELS_PER_THREAD).log2() as u32).clamp(least, most);
        self.jobs.push(PropJob {
            first_group: self.groups,
            facts: threads_log2 | target << 8,
            ..job
        });
        self.groups += (job.count << threads_log2).div_ceil(GROUP_THREADS);
    }

    /// A job for each part of the model that this one names the first face of.
    pub fn push_parts(&mut self, job: PropJob, model: &Model, target: u32, pixels_per_m: f32) {
        for Part { faces, span_m2, .. } in model.parts_at(pixels_per_m) {
            let (first_face, count) = (job.first_face + faces.start, faces.len() as u32);
            let pixels = BOX_SHARE * span_m2 * pixels_per_m.powi(2);
            self.push(PropJob { first_face, count, ..job }, target, pixels);
        }
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        gpu.make_room::<PropJob>(&mut self.buffer, self.jobs.len().next_power_of_two());
        gpu.write(&self.buffer, &self.jobs);
    }

    /// The uploaded list's binding and its workgroups, unless it is empty.
    pub fn dispatch(&self) -> Option<(Binding<'_>, [u32; 3])> {
        self.jobs.first()?;
        let workgroups = [self.groups.min(GROUPS_IN_ROW), self.groups.div_ceil(GROUPS_IN_ROW), 1];
        Some((("jobs", self.buffer.first_bytes(size_of_val(&self.jobs[..]))), workgroups))
    }
}
