//! The frame.

use super::billboards::BillboardPass;
use super::chunks::Chunks;
use super::composite::CompositePass;
use super::culling::Culling;
use super::draws::DrawList;
use super::fit::{fit, grown_capacity};
use super::folds::FoldPass;
use super::hardware::Hardware;
use super::history::{History, Subject};
use super::raster::RasterPass;
use super::resolve::{ResolvePass, Sample};
use super::shade::ShadePasses;
use super::shadows::ShadowPass;
use super::shared::Frame;
use super::survey::SurveyPass;
use super::targets::{Recording, Targets};
use super::{Layer, Raster, RenderOptions, sight};
use crate::gpu::{Commands, Gpu, Texture, Timer};
use crate::lod::Sight;
use crate::sphere::CHUNK_CELLS;
use crate::{Error, Planet, Result, View};

/// What one frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Chunks drawn, after culling.
    pub chunks: usize,
    /// Their triangles.
    pub triangles: usize,
    /// Chunks generated for this frame.
    pub generated: usize,
    /// Chunks in the cache.
    pub resident: usize,
    /// Whether the view has all its detail, so that drawing it again would give the same picture.
    pub settled: bool,
    /// Whether a billboard in the picture would look different at another time.
    pub animated: bool,
}

/// Draws planets into a picture of its own, and keeps their chunks from frame to frame.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(super) options: RenderOptions,
    pub(super) chunks: Chunks,
    pub(crate) targets: Targets,
    pub(super) hardware: Hardware,
    pub(super) raster: RasterPass,
    pub(super) folds: FoldPass,
    shadows: ShadowPass,
    pub(super) shade: ShadePasses,
    resolve: ResolvePass,
    pub(crate) history: History,
    pub(super) billboards: BillboardPass,
    pub(super) survey: SurveyPass,
    pub(super) composite: CompositePass,
    pub(crate) timer: Timer,
    /// The last sample's uniforms.
    pub(super) frame: Frame,
    pub(super) culling: Culling,
    /// The sight that chunks are selected and culled for, if not the camera's own.
    pub(super) frozen: Option<Sight>,
}

impl Renderer {
    /// A renderer with an empty cache.
    ///
    /// # Errors
    /// If the adapter cannot do what the options ask, or the GPU fails.
    pub fn new(gpu: &Gpu, options: RenderOptions) -> Result<Self> {
        let (compute_raster, capacity) = fit(gpu, &options)?;
        if options.is_lit() {
            crate::materials::prepare_grain();
        }
        let hardware = Hardware::new(gpu)?;
        let renderer = Self {
            gpu: gpu.clone(),
            options,
            chunks: Chunks::new(gpu, capacity),
            targets: Targets::new(gpu, options.size, compute_raster),
            raster: RasterPass::new(gpu, &hardware)?,
            hardware,
            folds: FoldPass::new(gpu),
            shadows: ShadowPass::new(gpu)?,
            shade: ShadePasses::new(gpu)?,
            resolve: ResolvePass::new(gpu)?,
            history: History::default(),
            frame: Frame::default(),
            billboards: BillboardPass::new(gpu)?,
            survey: SurveyPass::new(gpu)?,
            composite: CompositePass::default(),
            timer: Timer::default(),
            culling: Culling::new(gpu)?,
            frozen: None,
        };
        gpu.check().map(|()| renderer)
    }

    /// The options in force.
    pub fn options(&self) -> RenderOptions {
        self.options
    }

    /// Changes the options for later frames. The cache is kept unless it has to grow, or
    /// `cache_chunks` asks for another size.
    ///
    /// # Errors
    /// If the adapter cannot do what they ask. The old ones then stay.
    pub fn set_options(&mut self, options: RenderOptions) -> Result<()> {
        let (compute_raster, wanted) = fit(&self.gpu, &options)?;
        let held = self.chunks.cache.capacity() as u32;
        let capacity = if options.cache_chunks.is_some() { wanted } else { wanted.max(held) };
        self.rebuild(options, compute_raster, capacity);
        self.gpu.check()
    }

    /// Replaces whatever no longer has the right size.
    fn rebuild(&mut self, options: RenderOptions, compute_raster: bool, capacity: u32) {
        let held = self.chunks.cache.capacity() as u32;
        if capacity != held {
            self.chunks = Chunks::new(&self.gpu, capacity);
            self.shadows.forget();
        }
        if (options.size, compute_raster, capacity)
            != (self.targets.size, self.targets.compute_raster, held)
        {
            self.targets = Targets::new(&self.gpu, options.size, compute_raster);
            self.history = History::default();
        }
        self.options = options;
        self.culling.forget();
    }

    /// Draws one frame of a flight. Detail streams in over later frames, within the budget.
    /// Returns once the work is submitted, unless the planet has changed or the camera has jumped
    /// close to coarse terrain: then it waits for the chunks that it cannot do without.
    ///
    /// # Errors
    /// If the view is not finite, a billboard's file cannot be read, or the GPU fails.
    pub fn draw(&mut self, planet: &mut Planet, view: &View) -> Result<FrameStats> {
        let sight = self.begin(planet, view)?;
        let placed = !self.shows_billboards(planet) || self.billboards.follow(planet, false)?;
        let budget = self.options.chunks_per_frame.max(1) as usize;
        let fit = self.chunks.is_fit_for(planet, &sight);
        let mut generated = 0;
        if !fit {
            generated = self.chunks.advance(planet, &sight, fit, budget, &mut self.timer)?;
        }
        let subject = self.subject(planet, view);
        let samples = if self.is_temporal() {
            let shadows_settled = self.shadows.is_settled(&self.chunks);
            self.history
                .next(subject, shadows_settled, self.samples_at_rest())
                .into_iter()
                .collect()
        } else {
            self.history.still(subject, 1)
        };
        let drawn = self.draw_chunks(planet, view, &sight, &samples, self.options.culling)?;
        if let (true, Some(last)) = (fit, self.chunks.last_sight) {
            generated = self.chunks.advance(planet, &sight, fit, budget, &mut self.timer)?;
            self.culling.look_ahead(&self.chunks, &sight, sight.motion_since(&last));
        }
        let stats = self.finish(drawn, generated);
        Ok(FrameStats { settled: stats.settled && placed, ..stats })
    }

    /// Draws a view in full detail. The picture does not depend on what was drawn before.
    ///
    /// # Errors
    /// If the view is not finite or needs more chunks than the adapter can hold, a billboard's file
    /// cannot be read, or the GPU fails.
    pub fn draw_still(&mut self, planet: &mut Planet, view: &View) -> Result<FrameStats> {
        let sight = self.begin(planet, view)?;
        if self.shows_billboards(planet) {
            self.billboards.follow(planet, true)?;
        }
        let generated = loop {
            let held = self.chunks.cache.capacity() as u32;
            let larger = grown_capacity(&self.gpu, &self.options, held);
            let may_coarsen = larger == held && self.options.may_coarsen();
            match self.chunks.settle(planet, &sight, may_coarsen, &mut self.timer)? {
                Some(generated) => break generated,
                None if larger == held => {
                    let way_out = if self.options.cache_chunks.is_some() {
                        "raise --cache-chunks, or "
                    } else {
                        ""
                    };
                    return Err(Error::Gpu(format!(
                        "the view does not fit the cache of {held} chunks; {way_out}lower the size or the quality"
                    )));
                }
                None => self.rebuild(self.options, self.targets.compute_raster, larger),
            }
        };
        self.shadows.forget();
        let count = if self.options.is_lit() { self.options.samples } else { 1 };
        let samples = self.history.still(self.subject(planet, view), count);
        let drawn = self.draw_chunks(planet, view, &sight, &samples, false)?;
        Ok(self.finish(drawn, generated))
    }

    /// Whether the terrain has stopped changing, whatever shadows and samples are still to come.
    pub(crate) fn has_all_detail(&self) -> bool {
        !self.chunks.is_changing()
    }

    /// The rasteriser that `Auto` came to.
    pub(crate) fn raster_in_use(&self) -> Raster {
        if self.targets.compute_raster { Raster::Compute } else { Raster::Hardware }
    }

    pub(crate) fn picture(&self) -> &Texture {
        self.targets.shown(self.billboards.has_drawn())
    }

    /// Draws billboards over the last frame's terrain. Alone, it moves them on to another time.
    pub(crate) fn draw_billboards(&mut self, planet: &Planet, view: &View) -> Result<()> {
        let shown = self.shows_billboards(planet);
        let mut frame =
            record(&self.gpu, &mut self.timer, &self.targets, &self.chunks, &self.culling.draws);
        self.billboards.record(&mut frame, planet, view, shown.then_some(&self.options));
        if self.billboards.has_drawn() { frame.commands.submit() } else { Ok(()) }
    }

    /// The other layers are for judging the terrain.
    fn shows_billboards(&self, planet: &Planet) -> bool {
        self.options.layer == Layer::Color
            && !self.options.sketch
            && planet.scene().settings.billboards.enabled
    }

    /// Draws the tree as it stands, once for each sample, and then the billboards.
    fn draw_chunks(
        &mut self,
        planet: &Planet,
        view: &View,
        sight: &Sight,
        samples: &[Sample],
        cull_hidden: bool,
    ) -> Result<FrameStats> {
        let focal_px = view.focal_px(self.options.whole_size()) as f32;
        let mut frame = Frame { focal_px, ..Frame::new(planet, view, self.options.size) };
        let sight = &sight::of_tile(*sight, view, &self.options);
        let unclipped =
            self.culling.list(&self.gpu, &self.chunks, sight, &frame, self.options.culling);
        frame.hardware_raster =
            (!self.targets.compute_raster || !unclipped || self.frozen.is_some()).into();
        frame.compute_raster = self.targets.compute_raster.into();

        if self.options.layer != Layer::Color {
            (frame.sea.enabled, frame.sea.submerged) = (0, 0);
        }
        for sample in samples {
            sample.describe(view, &mut frame);
            frame.shift_px += self.options.shift_px().as_vec2();
            self.draw_sample(planet, view, frame, sample, cull_hidden)?;
        }
        // Apart, so that they are laid out while the GPU is busy with the terrain.
        self.draw_billboards(planet, view)?;

        Ok(FrameStats {
            chunks: self.culling.draws.count() as usize,
            triangles: self.culling.draws.count() as usize
                * (2 * CHUNK_CELLS * CHUNK_CELLS) as usize,
            animated: self.billboards.is_animated(),
            ..FrameStats::default()
        })
    }

    /// The passes of a frame, in order.
    fn draw_sample(
        &mut self,
        planet: &Planet,
        view: &View,
        mut frame: Frame,
        sample: &Sample,
        cull_hidden: bool,
    ) -> Result<()> {
        let Self { gpu, options, targets, chunks, hardware, shade, shadows, .. } = self;
        let mut recording = record(gpu, &mut self.timer, targets, chunks, &self.culling.draws);
        gpu.write(&targets.frame, &[frame]);
        self.raster.record(&mut recording, hardware, &frame, cull_hidden)?;
        self.folds.record(&mut recording, hardware, options.layer == Layer::Folds);
        if options.is_lit() {
            shade.record_surface(&mut recording);
            // The GPU starts on that while the casters are picked.
            recording.commands.flush()?;
            shade.air.record(&mut recording, &frame);
            shadows.record_maps(&mut recording, (planet, view, chunks), options, &mut frame);
            shadows.record_look_up(&mut recording);
            let light =
                shade.record_light(&mut recording, self.resolve.spare(targets), planet, options);
            self.resolve.record(&mut recording, light, &shade.air.sampler, sample);
        } else if options.layer.is_lit() {
            shadows.forget();
            shade.record_sketch(&mut recording, options.layer);
        } else {
            shadows.forget();
            shade.record_debug(&mut recording, options.layer, &self.folds.front_faces);
        }
        self.frame = frame;
        recording.commands.submit()
    }

    fn is_temporal(&self) -> bool {
        self.options.temporal && self.options.is_lit()
    }

    /// How many samples a view at rest gathers.
    fn samples_at_rest(&self) -> u32 {
        self.options.samples.max(if self.gpu.is_software() { 4 } else { 16 })
    }

    fn subject(&self, planet: &Planet, view: &View) -> Subject {
        Subject::new(planet, view, self.options, self.chunks.version)
    }

    /// Adds what is known only once the tree has taken its step.
    fn finish(&self, drawn: FrameStats, generated: usize) -> FrameStats {
        let sampled = !self.is_temporal() || self.history.held() >= self.samples_at_rest();
        let settled =
            !self.chunks.is_changing() && self.shadows.is_settled(&self.chunks) && sampled;
        FrameStats { generated, resident: self.chunks.cache.resident(), settled, ..drawn }
    }

    pub(super) fn begin(&mut self, planet: &Planet, view: &View) -> Result<Sight> {
        view.check()?;
        if !planet.gpu.is_same_device(&self.gpu) {
            return Err(Error::Invalid(
                "a planet and its renderer must share one `Gpu`".to_owned(),
            ));
        }
        self.timer.reset();
        Ok(self.frozen.unwrap_or_else(|| sight::of_whole(planet, view, &self.options)))
    }
}

pub(super) fn record<'a>(
    gpu: &'a Gpu,
    timer: &'a mut Timer,
    targets: &'a Targets,
    chunks: &'a Chunks,
    draws: &'a DrawList,
) -> Recording<'a> {
    Recording {
        gpu,
        commands: Commands::new(gpu, timer),
        targets,
        vertex_cache: &chunks.vertex_cache,
        draws,
    }
}
