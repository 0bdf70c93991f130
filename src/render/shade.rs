//! The passes that turn the visibility buffer into light, and the debug views.

use super::air::AirTables;
use super::material_textures::MaterialTextures;
use super::targets::Recording;
use super::{Layer, Quality, RenderOptions, shared};
use crate::gpu::{Gpu, Kernel, Texture};
use crate::{Planet, Result};

pub struct ShadePasses {
    debug: Kernel,
    sketch: Kernel,
    surface: Kernel,
    occlusion: Kernel,
    terrain: Kernel,
    sea: Kernel,
    atmosphere: Kernel,
    pub air: AirTables,
    materials: MaterialTextures,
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
            materials: MaterialTextures::new(gpu)?,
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

    /// Returns the one of the two targets that the light ends up in.
    pub fn record_light<'a>(
        &mut self,
        recording: &mut Recording,
        [mut light, mut spare]: [&'a Texture; 2],
        planet: &Planet,
        options: &RenderOptions,
    ) -> &'a Texture {
        let (targets, settings) = (recording.targets, &planet.scene().settings);
        let (clay, low) = (options.layer == Layer::Clay, options.quality == Quality::Low);
        let exposures = (12, targets.exposures().binding());
        if settings.light.occlusion {
            let constants = vec![("DIRECTIONS", if low { 2 } else { 4 })];
            let own = [(5, targets.occlusion().binding()), exposures.clone()];
            recording.for_each_surface("occlusion", &self.occlusion, &constants, &own);
        }

        let (mut constants, mut own) =
            self.materials.inputs(recording.gpu, planet, if low { 1 } else { 3 });
        constants.extend([("CLAY", clay.into()), ("OCCLUSION", settings.light.occlusion.into())]);
        own.extend(self.air.bindings(&[0, 2]));
        own.extend([(5, light.binding()), exposures.clone(), (13, targets.occlusion().binding())]);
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
