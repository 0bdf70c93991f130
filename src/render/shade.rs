//! The passes that turn the visibility buffer into light, and the debug views.

use super::atmosphere::AtmosphereLuts;
use super::clouds::{CloudPass, Marchers};
use super::context::FrameContext;
use super::material_textures::MaterialTextures;
use super::{Layer, Quality, RenderOptions, shared};
use crate::Result;
use crate::gpu::{Binding, Gpu, Kernel, Texture};
use crate::terrain::Surface;
use std::sync::Arc;

pub struct ShadePasses {
    debug: Kernel,
    sketch: Kernel,
    gbuffer: Kernel,
    occlusion: Kernel,
    terrain: Kernel,
    sea: Kernel,
    atmosphere: Kernel,
    pub luts: AtmosphereLuts,
    materials: Arc<MaterialTextures>,
}

impl ShadePasses {
    pub fn new(gpu: &Gpu, materials: Arc<MaterialTextures>) -> Result<Self> {
        let kernel = |path, entry_point| shared::shader(gpu, path)?.kernel(entry_point);
        Ok(Self {
            debug: kernel("render/debug.wgsl", "debug_view")?,
            sketch: kernel("render/sketch.wgsl", "sketch")?,
            gbuffer: kernel("render/gbuffer.wgsl", "fill_gbuffer")?,
            occlusion: kernel("render/occlusion.wgsl", "occlude")?,
            terrain: kernel("render/shade.wgsl", "shade")?,
            sea: kernel("render/sea.wgsl", "sea")?,
            atmosphere: kernel("render/atmosphere.wgsl", "atmosphere")?,
            luts: AtmosphereLuts::new(gpu)?,
            materials,
        })
    }

    pub fn record_debug(
        &self,
        context: &mut FrameContext,
        layer: Layer,
        front_faces: &Texture,
    ) -> Result<()> {
        context.for_each_pixel(
            "shade",
            &self.debug,
            &[("LAYER", layer as u32), context.vertex_cache.markings_override()],
            &[("front_faces", front_faces.binding())],
        )
    }

    pub fn record_sketch(&self, context: &mut FrameContext, layer: Layer) -> Result<()> {
        context.for_each_pixel(
            "shade",
            &self.sketch,
            &[("CLAY", (layer == Layer::Clay).into()), context.vertex_cache.markings_override()],
            &[],
        )
    }

    pub fn record_gbuffer(&self, context: &mut FrameContext) -> Result<()> {
        context.for_each_pixel(
            "surface",
            &self.gbuffer,
            &[context.vertex_cache.markings_override()],
            &[],
        )
    }

    pub fn record_occlusion(&self, context: &mut FrameContext, quality: Quality) -> Result<()> {
        let directions = if quality == Quality::Low { 2 } else { 4 };
        context.for_each_pixel("occlusion", &self.occlusion, &[("DIRECTIONS", directions)], &[])
    }

    /// Returns the one of the two targets that the light ends up in.
    pub fn record_light<'a>(
        &mut self,
        context: &mut FrameContext,
        [mut light, mut spare]: [&'a Texture; 2],
        (surface, options): (&Surface, &RenderOptions),
        (clouds, marchers): (&CloudPass, Option<Marchers>),
        shadow_texels: Binding<'a>,
    ) -> Result<&'a Texture> {
        let has_clouds = marchers.is_some();
        let settings = &surface.scene.settings;
        let (clay, low) = (options.layer == Layer::Clay, options.quality == Quality::Low);
        let (mut overrides, mut own) = self.materials.inputs(surface, if low { 1 } else { 3 })?;
        overrides.extend([("CLAY", clay.into()), ("OCCLUSION", settings.light.occlusion.into())]);
        overrides.push(("PLANTS", (settings.plants.enabled && !clay).into()));
        let is_coloured = settings.plants.enabled || !surface.scene.species.is_empty();
        overrides.push(("COLOURED_PROPS", (is_coloured && !clay).into()));
        own.extend(self.luts.bindings());
        own.push(shadow_texels);
        let target = [("light_out", light.binding())];
        context.for_each_pixel(
            "shade",
            &self.terrain,
            &overrides,
            &[&own[..], &target].concat(),
        )?;

        // Each of the rest reads the light from one target and writes it to the other.
        let mut change_light = |pass, kernel, overrides: &[_]| {
            let targets = vec![("light_in", light.binding()), ("light_out", spare.binding())];
            (light, spare) = (spare, light);
            context.for_each_pixel(
                pass,
                kernel,
                overrides,
                &[&targets, &own, &clouds.bindings()[..]].concat(),
            )
        };
        if surface.has_sea && !clay {
            change_light(
                "sea",
                &self.sea,
                &[("MOVING", settings.sea.moving.into()), ("CLOUDS", has_clouds.into())],
            )?;
        }
        if settings.atmosphere.enabled {
            change_light(
                "atmosphere",
                &self.atmosphere,
                &[
                    ("MIST", (settings.plants.enabled && !clay).into()),
                    ("STEPS", if low { 10 } else { 16 }),
                    ("CLOUDS", has_clouds.into()),
                    Marchers::as_override(marchers),
                ],
            )?;
        }
        Ok(light)
    }
}
