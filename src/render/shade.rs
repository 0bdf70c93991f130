//! The passes that turn the visibility buffer into light, and the debug views.

use super::air::AirTables;
use super::targets::Recording;
use super::{Layer, Quality, RenderOptions, shared};
use crate::gpu::{Gpu, Kernel, Texture};
use crate::materials::grain_textures;
use crate::{Planet, Result};
use std::sync::OnceLock;
use wgpu::BindingResource;

pub struct ShadePasses {
    debug: Kernel,
    sketch: Kernel,
    surface: Kernel,
    occlusion: Kernel,
    terrain: Kernel,
    sea: Kernel,
    atmosphere: Kernel,
    pub air: AirTables,
    grain: OnceLock<Texture>,
    repeat: wgpu::Sampler,
}

impl ShadePasses {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shared = shared::declarations();
        let kernel = |file, entry_point| {
            shared.pass(gpu, file).map(|module| Kernel::new(&module, entry_point))
        };
        Ok(Self {
            debug: kernel("debug", "debug_view")?,
            sketch: kernel("sketch", "sketch")?,
            surface: kernel("surface", "surface")?,
            occlusion: kernel("occlusion", "occlude")?,
            terrain: kernel("shade", "shade")?,
            sea: kernel("sea", "sea")?,
            atmosphere: kernel("atmosphere", "atmosphere")?,
            air: AirTables::new(gpu)?,
            grain: OnceLock::new(),
            repeat: gpu.linear_sampler(wgpu::AddressMode::Repeat),
        })
    }

    pub fn record_debug(&mut self, recording: &mut Recording, layer: Layer, front_faces: &Texture) {
        let bindings = [(5, recording.targets.picture.binding()), (8, front_faces.binding())];
        recording.for_each_pixel("shade", &self.debug, &vec![("LAYER", layer as u32)], &bindings);
    }

    pub fn record_sketch(&mut self, recording: &mut Recording, layer: Layer) {
        let bindings = [
            (5, recording.targets.picture.binding()),
            (7, recording.vertex_cache.traits.binding()),
        ];
        recording.for_each_pixel(
            "shade",
            &self.sketch,
            &vec![("CLAY", (layer == Layer::Clay).into())],
            &bindings,
        );
    }

    pub fn record_surface(&mut self, recording: &mut Recording) {
        let bindings = [
            (5, recording.targets.distances.binding()),
            (6, recording.targets.surfaces.binding()),
            (7, recording.vertex_cache.traits.binding()),
        ];
        recording.for_each_pixel("surface", &self.surface, &Vec::new(), &bindings);
    }

    /// Returns the target that the light ends up in.
    pub fn record_light<'a>(
        &mut self,
        recording: &mut Recording<'a>,
        planet: &Planet,
        options: &RenderOptions,
    ) -> &'a Texture {
        let (targets, settings) = (recording.targets, &planet.scene().settings);
        let (clay, low) = (options.layer == Layer::Clay, options.quality == Quality::Low);
        let exposures = (12, targets.exposures.binding());
        if settings.light.occlusion {
            let constants = vec![("DIRECTIONS", if low { 2 } else { 4 })];
            let own = [(5, targets.occlusion.binding()), exposures.clone()];
            recording.for_each_surface("occlusion", &self.occlusion, &constants, &own);
        }

        let [mut light, mut spare] = targets.light.each_ref();
        let grain = self.grain.get_or_init(|| grain_textures(recording.gpu));
        let own_maps = planet.own_maps().map(|own| &own.texture);
        let constants = vec![
            ("CLAY", clay.into()),
            ("OCCLUSION", settings.light.occlusion.into()),
            ("TEXTURES", settings.materials.textures.into()),
            ("MOST_TAPS", if low { 1 } else { 3 }),
            ("OWN_MAPS", own_maps.is_some().into()),
        ];
        let mut own = self.air.bindings(&[0, 2]);
        own.extend([
            (5, light.binding()),
            (6, grain.binding()),
            (7, BindingResource::Sampler(&self.repeat)),
            (8, own_maps.unwrap_or(grain).binding()),
            exposures.clone(),
            (13, targets.occlusion.binding()),
        ]);
        recording.for_each_surface("shade", &self.terrain, &constants, &own);

        if planet.surface.has_sea && !clay {
            let mut own = self.air.bindings(&[0, 1, 2]);
            own.extend([(5, spare.binding()), exposures.clone(), (14, light.binding())]);
            recording.for_each_surface("sea", &self.sea, &Vec::new(), &own);
            (light, spare) = (spare, light);
        }
        if settings.atmosphere.enabled {
            let mut own = self.air.bindings(&[0, 1]);
            own.extend([(5, spare.binding()), exposures, (14, light.binding())]);
            let constants = vec![("STEPS", if low { 10 } else { 16 })];
            recording.for_each_surface("atmosphere", &self.atmosphere, &constants, &own);
            light = spare;
        }
        light
    }
}
