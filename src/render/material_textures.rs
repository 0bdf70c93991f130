//! The textures that `materials/material.wgsl` reads.

use super::shared::{self, MACRO_VOLUME_CELLS};
use crate::Result;
use crate::gpu::{Binding, Gpu, Kernel, Override, Texture, Variant};
use crate::terrain::Surface;
use crate::textures::detail_textures;

use std::sync::OnceLock;
use wgpu::BindingResource;

const MACRO_TEXELS: u32 = 4 * MACRO_VOLUME_CELLS;

pub struct MaterialTextures {
    fill_macro_volume: Kernel,
    /// The detail textures and the volume of macro variation, made on first use.
    textures: OnceLock<[Texture; 2]>,
    repeat: wgpu::Sampler,
}

impl MaterialTextures {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            fill_macro_volume: shared::shader(gpu, "render/macro_volume.wgsl")?
                .kernel("fill_macro_volume"),
            textures: OnceLock::new(),
            repeat: gpu.linear_sampler(wgpu::AddressMode::Repeat),
        })
    }

    pub fn variant(&self) -> Variant {
        self.fill_macro_volume.variant(&[])
    }

    /// For anisotropic filtering with up to `most_taps`.
    pub fn overrides(surface: &Surface, most_taps: u32) -> [Override; 3] {
        [
            ("TEXTURES", surface.scene.settings.materials.textures.into()),
            ("MOST_TAPS", most_taps),
            ("OWN_MAPS", surface.files.materials.is_some().into()),
        ]
    }

    pub fn bindings<'a>(&'a self, surface: &'a Surface) -> Result<Vec<Binding<'a>>> {
        let [detail, macro_volume] = match self.textures.get() {
            Some(made) => made,
            None => {
                let volume = surface.gpu.volume(
                    "macro variation",
                    MACRO_TEXELS,
                    wgpu::TextureFormat::Rgba16Float,
                );
                let workgroups = [MACRO_TEXELS / 8, MACRO_TEXELS / 8, MACRO_TEXELS];
                self.fill_macro_volume.submit(
                    &[],
                    &[&[("macro_volume", volume.binding())]],
                    workgroups,
                )?;
                self.textures.get_or_init(|| [detail_textures(&surface.gpu), volume])
            }
        };
        let own_maps = Option::as_ref(&surface.files.materials).map(|own| &own.texture);
        Ok(vec![
            ("detail_textures", detail.binding()),
            ("repeat_sampler", BindingResource::Sampler(&self.repeat)),
            ("own_maps", own_maps.unwrap_or(detail).binding()),
            ("macro_volume", macro_volume.binding()),
        ])
    }
}
