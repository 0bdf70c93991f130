//! Bind groups. A frame makes the same ones as the last, so they are kept.

use super::Gpu;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use wgpu::{BindGroup, BindGroupLayout, BindingResource};

/// Buffers that are bound at their length in use make new ones without end.
const MOST_KEPT: usize = 1024;

#[derive(PartialEq, Eq, Hash)]
enum Bound {
    Buffer(wgpu::Buffer, u64, Option<wgpu::BufferSize>),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

type Kept = FxHashMap<(BindGroupLayout, Vec<(u32, Bound)>), BindGroup>;

#[derive(Default)]
pub struct BindGroups(Mutex<Kept>);

impl BindGroups {
    pub fn forget(&self) {
        self.lock().clear();
    }

    /// As [`bind`], unless it has made that group before.
    pub fn get(
        &self,
        gpu: &Gpu,
        layout: &BindGroupLayout,
        resources: &[(u32, BindingResource)],
    ) -> BindGroup {
        let bound = |(binding, resource): &(u32, BindingResource)| {
            let bound = match resource {
                BindingResource::Buffer(part) => {
                    Bound::Buffer(part.buffer.clone(), part.offset, part.size)
                }
                BindingResource::TextureView(view) => Bound::Texture((*view).clone()),
                BindingResource::Sampler(sampler) => Bound::Sampler((*sampler).clone()),
                _ => return None,
            };
            Some((*binding, bound))
        };
        let make = || bind(gpu, layout, resources);
        let Some(key) = resources.iter().map(bound).collect() else { return make() };
        let mut kept = self.lock();
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.entry((layout.clone(), key)).or_insert_with(make).clone()
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A bind group from binding numbers and their resources.
pub fn bind(
    gpu: &Gpu,
    layout: &BindGroupLayout,
    resources: &[(u32, BindingResource)],
) -> BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.iter().cloned().map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}
