//! The pass that turns the visibility buffer into the picture.

use super::material_texture::material_texture;
use super::targets::Recording;
use super::{Layer, shared};
use crate::Result;
use crate::gpu::{Gpu, Kernel, Texture};
use wgpu::{AddressMode, BindingResource, FilterMode};

pub struct ShadePass {
    lit: Kernel,
    debug: Kernel,
    materials: Texture,
    sampler: wgpu::Sampler,
}

impl ShadePass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shared = shared::declarations();
        Ok(Self {
            lit: Kernel::new(&shared.pass(gpu, "shade")?, "shade"),
            debug: Kernel::new(&shared.pass(gpu, "debug")?, "debug_view"),
            materials: material_texture(gpu),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: AddressMode::Repeat,
                address_mode_v: AddressMode::Repeat,
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        })
    }

    pub fn record(&mut self, recording: &mut Recording, layer: Layer, front_faces: &Texture) {
        let picture = (5, recording.targets.picture.binding());
        if matches!(layer, Layer::Color | Layer::Clay) {
            let bindings = [
                picture,
                (6, self.materials.binding()),
                (7, BindingResource::Sampler(&self.sampler)),
            ];
            let constants = vec![("CLAY", u32::from(layer == Layer::Clay))];
            recording.for_each_pixel("shade", &mut self.lit, &constants, &bindings);
        } else {
            let bindings = [picture, (8, front_faces.binding())];
            recording.for_each_pixel(
                "shade",
                &mut self.debug,
                &vec![("LAYER", layer as u32)],
                &bindings,
            );
        }
    }
}
