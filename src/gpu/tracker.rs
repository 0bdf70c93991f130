//! Counts a device's buffers and textures for as long as they live.

use super::bindings::{BindGroups, Resource};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub struct MemoryTracker {
    bytes: AtomicU64,
    /// Past this, the device counts as out of memory.
    pub limit_bytes: OnceLock<u64>,
    pub bind_groups: BindGroups,
}

impl MemoryTracker {
    pub fn track(self: &Arc<Self>, resource: Resource, bytes: u64) -> Allocation {
        self.bytes.fetch_add(bytes, Relaxed);
        Allocation { resource, bytes, tracker: Arc::clone(self) }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }
}

pub struct Allocation {
    resource: Resource,
    bytes: u64,
    tracker: Arc<MemoryTracker>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.tracker.bytes.fetch_sub(self.bytes, Relaxed);
        self.tracker.bind_groups.release(&self.resource);
    }
}
