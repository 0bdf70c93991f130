//! The passes of a frame, in order.

use super::billboards::BillboardPass;
use super::clouds::{CloudPass, Marchers};
use super::composite::{CompositePass, FrameTarget, Output, SourceEncoding};
use super::context::FrameContext;
use super::folds::FoldPass;
use super::hardware::Hardware;
use super::material_textures::MaterialTextures;
use super::props::PropPass;
use super::raster::RasterPass;
use super::resolve::{ResolvePass, Sample};
use super::shade::ShadePasses;
use super::shadows::ShadowPass;
use super::shared::Frame;
use super::{Layer, Raster, RenderOptions};
use crate::gpu::Variant;
use crate::streaming::ChunkStreamer;
use crate::terrain::Surface;
use crate::{Gpu, Result, View};
use std::sync::Arc;

pub struct Passes {
    pub hardware: Hardware,
    pub raster: RasterPass,
    pub folds: FoldPass,
    pub props: PropPass,
    pub clouds: CloudPass,
    pub shadows: ShadowPass,
    pub shade: ShadePasses,
    resolve: ResolvePass,
    pub billboards: BillboardPass,
    composite: CompositePass,
}

/// What a frame shows, and how.
#[derive(Clone, Copy)]
pub struct FrameInputs<'a> {
    pub surface: &'a Surface,
    pub view: &'a View,
    pub chunks: &'a ChunkStreamer,
    pub options: &'a RenderOptions,
    /// Whether the hardware rasteriser may go by what showed in the last frame.
    pub cull_hidden: bool,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (hardware, materials) = (Hardware::new(gpu)?, Arc::new(MaterialTextures::new(gpu)?));
        Ok(Self {
            raster: RasterPass::new(gpu, &hardware)?,
            hardware,
            folds: FoldPass::new(gpu),
            clouds: CloudPass::new(gpu)?,
            shadows: ShadowPass::new(gpu)?,
            props: PropPass::new(gpu, Arc::clone(&materials))?,
            shade: ShadePasses::new(gpu, materials)?,
            resolve: ResolvePass::new(gpu)?,
            billboards: BillboardPass::new(gpu)?,
            composite: CompositePass::new(gpu),
        })
    }

    /// The pipelines that `record_sample` may need from any view, the slowest to compile first. Only a frame that
    /// is lit has enough of them to list. It `may_move` if it may be blended with a frame of another view.
    pub fn variants(
        &self,
        (surface, options): (&Surface, &RenderOptions),
        is_marked: bool,
        may_move: bool,
    ) -> Vec<Variant> {
        if !options.is_lit() {
            return Vec::new();
        }
        let has_clouds = options.shows_clouds(surface);
        let clouds = [Marchers::All, Marchers::OneInFour].map(|all| has_clouds.then_some(all));
        let clouds = &clouds[..1 + usize::from(may_move)];
        let mut all = self.shade.variants((surface, options), is_marked, clouds);
        for &marchers in clouds.iter().flatten() {
            all.extend(self.clouds.variants(marchers, options.quality));
        }
        all.extend(self.shadows.variants(has_clouds && surface.scene.settings.light.shadows));
        all.extend([false, may_move].map(|is_moving| self.resolve.variant(is_moving)));
        all.extend(self.raster.variants().filter(|_| options.raster != Raster::Hardware));
        if options.shows_props(surface) {
            all.extend(self.props.variants(surface));
        }
        all
    }

    /// One sample of the terrain's picture. A submission can hold only one, since `frame` is written for it.
    pub fn record_sample(
        &mut self,
        context: &mut FrameContext,
        inputs: FrameInputs,
        frame: &mut Frame,
        sample: &Sample,
    ) -> Result<()> {
        let FrameInputs { surface, view, chunks, options, cull_hidden } = inputs;
        context.gpu.write(&context.targets.frame, &[*frame]);
        self.raster.record(context, &self.hardware, frame, cull_hidden)?;
        self.folds.record(context, &self.hardware, options.layer == Layer::Folds)?;
        if !options.is_lit() {
            self.shadows.forget();
            return match options.layer.is_lit() {
                true => self.shade.record_sketch(context, options.layer),
                false => self.shade.record_debug(context, options.layer, &self.folds.front_faces),
            };
        }
        self.shade.record_gbuffer(context)?;
        // The GPU starts on what it has while the rest is recorded, and the casters are picked.
        context.commands.flush()?;
        self.props.record(context)?;
        self.shade.luts.record(context, frame)?;
        self.shadows.record_maps(
            context,
            (surface, view, chunks),
            &mut self.props,
            options,
            frame,
        )?;
        let has_clouds = options.shows_clouds(surface) && self.clouds.record_textures(context)?;
        let marchers = has_clouds.then(|| Marchers::of(sample, surface, view));
        let light = surface.scene.settings.light;
        self.shadows.record_look_up(context, (&self.clouds, has_clouds && light.shadows))?;
        if light.occlusion {
            self.shade.record_occlusion(context, options.quality)?;
        }
        if let Some(marchers) = marchers {
            // A few long rays end well after the rest. With no barrier between them, shading fills that time.
            context.commands.end_pass();
            self.clouds.record_march(context, marchers, options.quality)?;
        }
        let light = self.shade.record_light(
            context,
            self.resolve.spare(context.targets),
            (surface, options),
            (&self.clouds, marchers),
            self.shadows.binding(),
        )?;
        self.resolve.record(context, light, &self.shade.luts.sampler, sample)
    }

    /// Whether another frame of the same view would have the same shadows.
    pub fn has_settled_shadows(&self, chunks: &ChunkStreamer) -> bool {
        self.shadows.is_settled(chunks, &self.props)
    }

    /// Copies the last frame to a host's textures. One that is not `lit` has no light and no G-buffer.
    pub fn record_output(
        &mut self,
        context: &mut FrameContext,
        lit: bool,
        target: FrameTarget,
    ) -> Result<()> {
        let (targets, has_billboards) = (context.targets, self.billboards.has_drawn());
        if target.depth.is_some() && !lit {
            self.shade.record_gbuffer(context)?;
        }
        let (history, [spare, _]) = (self.resolve.history(targets), self.resolve.spare(targets));
        let source = if target.output == Output::ToneMapped || !lit {
            (targets.shown(has_billboards), SourceEncoding::Srgb)
        } else if has_billboards {
            self.billboards.record_over_light(context, history, spare)?;
            (spare, SourceEncoding::Light)
        } else {
            (history, SourceEncoding::CompressedLight)
        };
        self.composite.record(context, source, target)
    }
}
