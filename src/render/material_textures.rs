//! The textures that `look/material.wgsl` reads.

use super::shared::{self, MOTTLE_VOLUME_CELLS};
use crate::gpu::{Constants, Gpu, Kernel, Texture};
use crate::materials::grain_textures;
use crate::{Planet, Result};
use std::sync::OnceLock;
use wgpu::BindingResource;

const MOTTLE_TEXELS: u32 = 4 * MOTTLE_VOLUME_CELLS;

pub struct MaterialTextures {
    fill_mottle: Kernel,
    /// The grain and the mottle, made on first use.
    textures: OnceLock<[Texture; 2]>,
    repeat: wgpu::Sampler,
}

impl MaterialTextures {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            fill_mottle: Kernel::new(
                &shared::declarations().pass(gpu, "mottle_volume")?,
                "fill_mottle",
            ),
            textures: OnceLock::new(),
            repeat: gpu.linear_sampler(wgpu::AddressMode::Repeat),
        })
    }

    /// The constants and the bindings, for anisotropic filtering with up to `most_taps`.
    pub fn inputs<'a>(
        &'a self,
        gpu: &Gpu,
        planet: &'a Planet,
        most_taps: u32,
    ) -> (Constants, Vec<(u32, BindingResource<'a>)>) {
        let [grain, mottle] = self.textures.get_or_init(|| [grain_textures(gpu), self.mottle(gpu)]);
        let own_maps = planet.own_maps().map(|own| &own.texture);
        let constants = vec![
            ("TEXTURES", planet.scene().settings.materials.textures.into()),
            ("MOST_TAPS", most_taps),
            ("OWN_MAPS", own_maps.is_some().into()),
        ];
        let bindings = vec![
            (6, grain.binding()),
            (7, BindingResource::Sampler(&self.repeat)),
            (8, own_maps.unwrap_or(grain).binding()),
            (9, mottle.binding()),
        ];
        (constants, bindings)
    }

    fn mottle(&self, gpu: &Gpu) -> Texture {
        let volume = gpu.volume("mottle", MOTTLE_TEXELS, wgpu::TextureFormat::Rgba16Float);
        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.fill_mottle.set(gpu, &mut pass, &Vec::new(), &[(5, volume.binding())]);
        pass.dispatch_workgroups(MOTTLE_TEXELS / 8, MOTTLE_TEXELS / 8, MOTTLE_TEXELS);
        drop(pass);
        // The device remembers a failure, and the submission that reads the volume reports it.
        let _ = gpu.submit(encoder);
        volume
    }
}
