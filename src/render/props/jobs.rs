//! A list of jobs for the rasteriser.
//!
//! A job's triangles, or impostors, are of about one size, and each gets threads in proportion to that.
//! So a trunk that fills the picture and a forest of specks both keep a GPU's lanes busy.

use super::shared::{GROUP_THREADS, GROUPS_IN_ROW, PropJob};
use crate::gpu::{Binding, Buffer, Gpu};

/// A thread fills about this many pixels, which repays its setting up.
const PIXELS_PER_THREAD: f32 = 32.0;

pub struct JobList {
    jobs: Vec<PropJob>,
    groups: u32,
    /// A software adapter has few lanes to keep busy.
    most_threads_log2: u32,
    buffer: Buffer,
}

impl JobList {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = gpu.buffer::<PropJob>("prop jobs", 1, wgpu::BufferUsages::STORAGE);
        let most_threads_log2 = if gpu.is_software() { 3 } else { 9 };
        Self { jobs: Vec::new(), groups: 0, most_threads_log2, buffer }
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
        let threads_log2 = ((pixels / PIXELS_PER_THREAD).log2() as u32).min(self.most_threads_log2);
        self.jobs.push(PropJob {
            first_group: self.groups,
            facts: threads_log2 | target << 8,
            ..job
        });
        self.groups += (job.count << threads_log2).div_ceil(GROUP_THREADS);
    }

    /// The list's binding and its dispatch, unless it is empty.
    pub fn upload(&mut self, gpu: &Gpu) -> Option<(Binding<'_>, [u32; 3])> {
        self.jobs.first()?;
        gpu.make_room::<PropJob>(&mut self.buffer, self.jobs.len().next_power_of_two());
        gpu.write(&self.buffer, &self.jobs);
        let workgroups = [self.groups.min(GROUPS_IN_ROW), self.groups.div_ceil(GROUPS_IN_ROW), 1];
        Some((("jobs", self.buffer.first_bytes(size_of_val(&self.jobs[..]))), workgroups))
    }
}
