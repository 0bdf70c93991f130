//! The passes that turn the visibility buffer into light, and the debug views.

use super::atmosphere::AtmosphereLuts;
use super::clouds::{CloudPass, Marchers};
use super::context::FrameContext;
use super::material_textures::MaterialTextures;
use super::{Layer, Quality, RenderOptions, shared};
use crate::Result;
use crate::gpu::{Binding, Gpu, Kernel, Override, Texture, Variant};
use crate::terrain::{Surface, VertexCache};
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
        let kernel =
            |path, entry_point| shared::shader(gpu, path).map(|all| all.kernel(entry_point));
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

    /// Of a lit frame, for each way that its clouds may be drawn.
    pub fn variants(
        &self,
        (surface, options): (&Surface, &RenderOptions),
        is_marked: bool,
        clouds: &[Option<Marchers>],
    ) -> Vec<Variant> {
        let mut all = vec![self.terrain.variant(&terrain_overrides(surface, options))];
        for &marchers in clouds {
            let changes = self.light_changes((surface, options), marchers);
            all.extend(changes.iter().map(|(_, kernel, overrides)| kernel.variant(overrides)));
        }
        all.extend([
            self.gbuffer.variant(&[VertexCache::override_with(is_marked)]),
            self.materials.variant(),
        ]);
        if surface.scene.settings.light.occlusion {
            all.push(self.occlusion.variant(&[directions(options.quality)]));
        }
        all.into_iter().chain(self.luts.variants()).collect()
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
        context.for_each_pixel("occlusion", &self.occlusion, &[directions(quality)], &[])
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
        let mut own = self.materials.bindings(surface)?;
        own.extend(self.luts.bindings());
        own.push(shadow_texels);
        let target = [("light_out", light.binding())];
        let overrides = terrain_overrides(surface, options);
        context.for_each_pixel(
            "shade",
            &self.terrain,
            &overrides,
            &[&own[..], &target].concat(),
        )?;

        for (pass, kernel, overrides) in self.light_changes((surface, options), marchers) {
            let targets = vec![("light_in", light.binding()), ("light_out", spare.binding())];
            (light, spare) = (spare, light);
            let own = [&targets, &own, &clouds.bindings()[..]].concat();
            context.for_each_pixel(pass, kernel, &overrides, &own)?;
        }
        Ok(light)
    }

    /// The passes that each read the light from one target and write it to the other.
    fn light_changes(
        &self,
        (surface, options): (&Surface, &RenderOptions),
        marchers: Option<Marchers>,
    ) -> Vec<(&'static str, &Kernel, Vec<Override>)> {
        let (settings, clay) = (&surface.scene.settings, options.layer == Layer::Clay);
        let (clouds, mut all) = (("CLOUDS", marchers.is_some().into()), Vec::new());
        if surface.has_sea && !clay {
            all.push(("sea", &self.sea, vec![("MOVING", settings.sea.moving.into()), clouds]));
        }
        if settings.atmosphere.enabled {
            let overrides = vec![
                ("MIST", (settings.plants.enabled && !clay).into()),
                ("STEPS", if options.quality == Quality::Low { 10 } else { 16 }),
                clouds,
                Marchers::as_override(marchers),
            ];
            all.push(("atmosphere", &self.atmosphere, overrides));
        }
        all
    }
}

fn directions(quality: Quality) -> Override {
    ("DIRECTIONS", if quality == Quality::Low { 2 } else { 4 })
}

fn terrain_overrides(surface: &Surface, options: &RenderOptions) -> Vec<Override> {
    let (settings, clay) = (&surface.scene.settings, options.layer == Layer::Clay);
    let most_taps = if options.quality == Quality::Low { 1 } else { 3 };
    let is_coloured = settings.plants.enabled || !surface.scene.species.is_empty();
    let own = [
        ("CLAY", clay.into()),
        ("OCCLUSION", settings.light.occlusion.into()),
        ("PLANTS", (settings.plants.enabled && !clay).into()),
        ("COLOURED_PROPS", (is_coloured && !clay).into()),
    ];
    [&MaterialTextures::overrides(surface, most_taps)[..], &own].concat()
}
