//! Bind groups, from resources that go by their names in the shader.
//!
//! A frame makes the same groups as the last, so each is kept until something that it binds is dropped.

use super::compiled::Slot;
use crate::sync::lock;
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::sync::Mutex;
use wgpu::{BindGroup, BindGroupLayout, BindingResource};

/// A resource, under the name that shaders declare it by.
pub type Binding<'a> = (&'static str, BindingResource<'a>);

#[derive(PartialEq, Eq, Hash)]
pub enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// A buffer that is bound at its length in use replaces its group when that length changes.
struct Kept {
    lengths: Vec<Option<wgpu::BufferSize>>,
    group: BindGroup,
}

#[derive(Default)]
pub struct BindGroups(Mutex<FxHashMap<(BindGroupLayout, Vec<Resource>), Kept>>);

impl BindGroups {
    /// Fills each of an entry point's slots with the first of the `offered` that has its name.
    pub fn get(
        &self,
        device: &wgpu::Device,
        entry_point: &str,
        (layout, slots): (&BindGroupLayout, &[Slot]),
        offered: &[&[Binding]],
    ) -> Result<BindGroup> {
        let (mut entries, mut resources, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for (name, binding) in slots {
            let found = offered
                .iter()
                .copied()
                .flatten()
                .find(|offer| offer.0 == name)
                .map(|offer| &offer.1);
            resources.push(match found {
                Some(BindingResource::Buffer(part)) => {
                    lengths.push(part.size);
                    Resource::Buffer(part.buffer.clone())
                }
                Some(&BindingResource::TextureView(view)) => Resource::Texture(view.clone()),
                Some(&BindingResource::Sampler(sampler)) => Resource::Sampler(sampler.clone()),
                _ => return Err(unbound(entry_point, name, offered)),
            });
            entries.extend(
                found.cloned().map(|resource| wgpu::BindGroupEntry { binding: *binding, resource }),
            );
        }
        let (key, mut kept) = ((layout.clone(), resources), lock(&self.0));
        if let Some(kept) = kept.get(&key).filter(|kept| kept.lengths == lengths) {
            return Ok(kept.group.clone());
        }
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some(entry_point), layout, entries: &entries };
        let group = device.create_bind_group(&descriptor);
        kept.insert(key, Kept { lengths, group: group.clone() });
        Ok(group)
    }

    /// Drops the groups that would keep a resource alive.
    pub fn release(&self, resource: &Resource) {
        lock(&self.0).retain(|(_, bound), _| !bound.contains(resource));
    }
}

fn unbound(entry_point: &str, name: &str, offered: &[&[Binding]]) -> Error {
    let names: Vec<_> = offered.iter().copied().flatten().map(|offer| offer.0).collect();
    let names = names.join(", ");
    Error::Gpu(format!("the shader `{entry_point}` uses `{name}`, but was given only: {names}"))
}
