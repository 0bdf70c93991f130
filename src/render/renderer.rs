//! A frame's two halves: preparing it, which streams and culls chunks, and recording its passes.

use super::billboards::Urgency;
use super::composite::FrameTarget;
use super::culling::{Culling, leeway_after};
use super::exposure::FOREST_STOPS;
use super::fit::fit;
use super::hiding::Hiding;
use super::history::{History, HistoryKey};
use super::passes::{FrameInputs, Passes};
use super::props::{Patience, PropView};
use super::shared::Frame;
use super::targets::Targets;
use super::{FrameStats, Layer, RenderOptions, lod_view};
use crate::gpu::{Gpu, Precompiler, Texture, Timer, Variant};
use crate::lod::LodView;
use crate::sphere::CHUNK_CELLS;
use crate::streaming::{ChunkStreamer, Waiting};
use crate::terrain::{Surface, Terrain};
use crate::{Error, Planet, Result, View};
use std::sync::{Arc, Weak};
use wgpu::CommandEncoder;

/// Draws planets, and keeps their chunks from frame to frame.
///
/// Inside an engine's frame, call [`prepare`](Self::prepare) and [`record`](Self::record).
/// [`draw`](Self::draw) and [`draw_still`](Self::draw_still) submit by themselves, into a picture of its own.
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(super) options: RenderOptions,
    pub(super) chunks: ChunkStreamer,
    pub(super) culling: Culling,
    pub(super) hiding: Hiding,
    pub(crate) targets: Targets,
    pub(super) passes: Passes,
    precompiler: Precompiler,
    /// What it was last started for, with whether that was a still.
    precompiled: (Weak<Surface>, RenderOptions, bool),
    pub(super) history: History,
    pub(crate) timer: Timer,
    prepared: Option<PreparedFrame>,
    /// The last sample's uniforms.
    pub(super) frame: Frame,
    /// The view that chunks are selected and culled for, if not the camera's own.
    pub(super) frozen: Option<LodView>,
    /// Whether a still has failed for want of a larger cache than the adapter holds.
    pub(super) is_overfull: bool,
}

/// A frame whose chunks have been listed.
pub(super) struct PreparedFrame {
    surface: Arc<Surface>,
    view: View,
    uniforms: Frame,
    /// The chunks' version.
    version: u64,
    /// The frame's statistics, as far as they are known.
    pub stats: FrameStats,
}

/// Borrows what passes are recorded with, and leaves the passes themselves free.
macro_rules! frame_context {
    ($renderer:ident, $timer:expr, $host:expr) => {
        $crate::render::context::FrameContext {
            gpu: &$renderer.gpu,
            commands: $crate::gpu::Commands::new(&$renderer.gpu, $timer, $host),
            targets: &$renderer.targets,
            vertex_cache: &$renderer.chunks.vertex_cache,
            draws: &$renderer.culling.draws,
        }
    };
}
pub(super) use frame_context;

impl Renderer {
    /// A renderer with an empty cache.
    ///
    /// # Errors
    /// If the adapter cannot do what the options ask, or the GPU fails.
    pub fn new(gpu: &Gpu, options: RenderOptions) -> Result<Self> {
        let (compute_raster, capacity) = fit(gpu, &options)?;
        if options.is_lit() {
            crate::textures::prepare_detail_textures();
        }
        let renderer = Self {
            gpu: gpu.clone(),
            options,
            chunks: ChunkStreamer::new(gpu, capacity),
            culling: Culling::new(gpu)?,
            hiding: Hiding::new(gpu)?,
            targets: Targets::new(gpu, options.size, compute_raster),
            passes: Passes::new(gpu)?,
            precompiler: Precompiler::default(),
            precompiled: (Weak::new(), options, false),
            history: History::default(),
            timer: Timer::default(),
            prepared: None,
            frame: Frame::default(),
            frozen: None,
            is_overfull: false,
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
    pub(super) fn rebuild(&mut self, options: RenderOptions, compute_raster: bool, capacity: u32) {
        let held = self.chunks.cache.capacity() as u32;
        if capacity != held {
            self.chunks = ChunkStreamer::new(&self.gpu, capacity);
            self.hiding.forget(&mut self.chunks);
            self.passes.shadows.forget();
        }
        if (options.size, compute_raster, capacity)
            != (self.targets.size, self.targets.compute_raster, held)
        {
            self.targets = Targets::new(&self.gpu, options.size, compute_raster);
            self.history = History::default();
        }
        (self.options, self.prepared) = (options, None);
        self.culling.forget();
    }

    /// The first half of a frame: moves the terrain's detail on toward a view, and lists what to draw.
    ///
    /// It never waits for the GPU or the disk, so after a jump or a change of scene some frames are
    /// [`provisional`](FrameStats::provisional). New chunks are submitted to the queue. The commands
    /// of the frame before must have been submitted.
    ///
    /// # Errors
    /// If the view is not finite, a billboard's file could not be read, or the GPU fails.
    pub fn prepare(&mut self, planet: &Planet, view: &View) -> Result<()> {
        let lod_view = self.begin(planet, view)?;
        self.precompile(&planet.terrain.surface, false);
        let placed = self.follow_billboards(planet, Urgency::InBackground)?;
        self.hiding.receive(&self.gpu, &mut self.chunks, &lod_view)?;
        let generated = self.advance(&planet.terrain, &lod_view, Waiting::Never)?
            + self.chunks.start_due(&mut self.timer)?;
        let provisional = !self.chunks.has_essentials(&planet.terrain);
        let shown = self.chunks.terrain().filter(|_| provisional).unwrap_or(&planet.terrain);
        let surface = Arc::clone(&shown.surface);
        let planted = self.follow_scenery(&planet.terrain, view, Patience::None)?;
        let stats = FrameStats {
            generated,
            provisional,
            settled: placed && planted && !provisional,
            ..FrameStats::default()
        };
        self.prepared = Some(self.list_draws(surface, view, &lod_view, stats));
        Ok(())
    }

    /// The second half: records the prepared frame into the host's encoder, and submits none of it.
    /// The host must submit the encoder before it next uses this renderer.
    ///
    /// # Errors
    /// If no frame is prepared, the target cannot be drawn to, or the GPU fails.
    pub fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        target: FrameTarget,
    ) -> Result<FrameStats> {
        target.formats()?;
        let unprepared = || {
            Error::Invalid(
                "there is no frame to record; call `prepare` before each `record`".to_owned(),
            )
        };
        let frame = self.prepared.take().ok_or_else(unprepared)?;
        self.record_frame(&frame, false, Some(encoder))?;
        self.record_hiding(&frame, Some(encoder))?;
        let timer = &mut Timer::default();
        let mut context = frame_context!(self, timer, Some(encoder));
        self.passes.record_output(&mut context, self.options.is_lit(), target)?;
        context.commands.finish().map(|()| self.finish(frame.stats))
    }

    /// What the last frame's light is multiplied by, where the sun's irradiance in space is 1. A host
    /// that multiplies its own objects' light by it matches [`Output::LinearHdr`](crate::Output::LinearHdr).
    pub fn exposure(&self) -> f32 {
        self.frame.exposure
    }

    /// Draws one frame of a flight. Detail streams in over later frames, within the budget.
    /// Returns once the work is submitted, unless the planet has changed or the camera has jumped
    /// close to coarse terrain: then it waits for the chunks that it cannot do without.
    ///
    /// # Errors
    /// If the view is not finite, a billboard's file cannot be read, or the GPU fails.
    pub fn draw(&mut self, planet: &Planet, view: &View) -> Result<FrameStats> {
        let (terrain, lod_view) = (&planet.terrain, self.begin(planet, view)?);
        self.precompile(&planet.terrain.surface, false);
        let mut stats = FrameStats {
            settled: self.follow_billboards(planet, Urgency::OnceAtRest)?,
            ..FrameStats::default()
        };
        self.hiding.receive(&self.gpu, &mut self.chunks, &lod_view)?;
        // A tree that is fit to draw takes its step afterwards, while the GPU is busy. After a
        // jump a step goes first, so that what is hidden is judged by a finer mesh.
        let edited = self.chunks.start_on_edits(terrain, &lod_view, &mut self.timer)?;
        stats.generated = edited.unwrap_or(0);
        let is_fit = edited.is_some()
            || self.chunks.is_fit_for(terrain, &lod_view)
                && !self.chunks.is_catching_up_with(&lod_view);
        let drawn_first = self.chunks.last_lod_view.filter(|_| is_fit);
        if drawn_first.is_none() {
            stats.generated = self.advance(terrain, &lod_view, Waiting::ForEssentials)?;
        }
        let steps_twice = drawn_first.is_none() && self.chunks.may_step_twice(&lod_view);
        if steps_twice {
            stats.generated += self.chunks.start_due(&mut self.timer)?;
        }
        // So do the props.
        let seen = PropView::new(&terrain.surface, view, &self.options).filter(|_| is_fit);
        let coasts = seen.is_some_and(|seen| self.passes.props.coast(terrain, seen));
        if !coasts {
            stats.settled &= self.follow_scenery(terrain, view, Patience::AtRest)?;
        }
        let mut frame = self.list_draws(Arc::clone(&terrain.surface), view, &lod_view, stats);
        self.record_frame(&frame, false, None)?;
        if drawn_first.is_some() {
            frame.stats.generated += self.advance(terrain, &lod_view, Waiting::ForEssentials)?;
        } else if steps_twice {
            let budget = self.options.chunks_per_frame as usize;
            self.chunks.step_again(&lod_view, budget.saturating_sub(frame.stats.generated))?;
        }
        frame.stats.generated += self.chunks.start_due(&mut self.timer)?;
        // Another dab would outdate a test of what is hidden, and any list made ahead.
        if edited.is_none() {
            self.record_hiding(&frame, None)?;
        }
        if coasts {
            frame.stats.settled &= self.follow_scenery(terrain, view, Patience::AtRest)?;
        }
        if let Some(last) = drawn_first.filter(|_| edited.is_none()) {
            let motion = lod_view.motion_since(&last);
            let leeway = leeway_after(motion, self.chunks.is_changing());
            self.culling.look_ahead(&self.gpu, &self.chunks, &lod_view, leeway);
            if let Some(leeway) = leeway_after(motion, false) {
                self.passes.props.list_ahead(&self.gpu, leeway);
            }
        }
        Ok(self.finish(frame.stats))
    }

    pub(super) fn begin(&mut self, planet: &Planet, view: &View) -> Result<LodView> {
        self.prepared = None;
        view.check()?;
        if !planet.gpu().is_same_device(&self.gpu) {
            return Err(Error::Invalid(
                "a planet and its renderer must share one `Gpu`".to_owned(),
            ));
        }
        self.timer.reset();
        Ok(self.frozen.unwrap_or_else(|| lod_view::of_whole(planet.surface(), view, &self.options)))
    }

    /// Starts on the pipelines of a new surface or new options, so that they compile side by side.
    pub(super) fn precompile(&mut self, surface: &Arc<Surface>, is_still: bool) {
        let (of, options, was_still) = &self.precompiled;
        if (of.as_ptr(), *options, *was_still) != (Arc::as_ptr(surface), self.options, is_still) {
            self.precompiler.start(self.variants(surface, is_still));
            self.precompiled = (Arc::downgrade(surface), self.options, is_still);
        }
    }

    pub(super) fn variants(&self, surface: &Surface, is_still: bool) -> Vec<Variant> {
        let is_marked = surface.is_marked() || self.chunks.vertex_cache.has_markings();
        let may_move = self.options.temporal && !is_still;
        let mut all = self.passes.variants((surface, &self.options), is_marked, may_move);
        all.extend(self.hiding.variants().into_iter().filter(|_| !is_still));
        all
    }

    /// Returns whether they are where they belong.
    pub(super) fn follow_billboards(&mut self, planet: &Planet, urgency: Urgency) -> Result<bool> {
        let placement = &mut self.passes.billboards.placement;
        if self.options.shows_billboards(planet.scene()) {
            return placement.follow(planet, urgency);
        }
        placement.idle(planet);
        Ok(true)
    }

    /// Moves props and clouds on to a view. Returns whether all that it shows are there.
    pub(super) fn follow_scenery(
        &mut self,
        terrain: &Terrain,
        view: &View,
        patience: Patience,
    ) -> Result<bool> {
        let has_weather = !self.options.shows_clouds(&terrain.surface)
            || self.passes.clouds.follow(terrain, patience != Patience::None)?;
        let Some(seen) = PropView::new(&terrain.surface, view, &self.options) else {
            self.passes.props.rest();
            return Ok(has_weather);
        };
        let clearance_m = self.chunks.tree.clearance_m(view.eye);
        let is_early = patience != Patience::Still && self.chunks.has_just_jumped();
        let patience = if is_early { Patience::Later } else { patience };
        Ok(self.passes.props.follow(terrain, &self.targets, (seen, clearance_m), patience)?
            && has_weather)
    }

    fn advance(
        &mut self,
        terrain: &Terrain,
        lod_view: &LodView,
        waiting: Waiting,
    ) -> Result<usize> {
        let budget = self.options.chunks_per_frame.max(1) as usize;
        self.chunks.advance(terrain, lod_view, budget, waiting, &mut self.timer)
    }

    /// Culls the tree as it stands, and works out the uniforms.
    pub(super) fn list_draws(
        &mut self,
        surface: Arc<Surface>,
        view: &View,
        lod_view: &LodView,
        stats: FrameStats,
    ) -> PreparedFrame {
        let focal_px = view.focal_px(self.options.whole_size()) as f32;
        let mut uniforms = Frame { focal_px, ..Frame::new(&surface, view, self.options.size) };
        uniforms.plants.reach_m = PropView::new(&surface, view, &self.options)
            .map(|seen| seen.reach_m.into())
            .unwrap_or_default();
        uniforms.plants.listed_from_m = self.passes.props.list_in_picture(&self.gpu);
        uniforms.plants.blades_m =
            uniforms.plants.reach_m.z * f32::from(surface.scene.settings.plants.ground_cover);
        uniforms.plants.under_crowns = self.passes.props.under_crowns(&surface);
        uniforms.exposure *= (FOREST_STOPS * uniforms.plants.under_crowns).exp2();
        let lod_view = &lod_view::of_tile(*lod_view, view, &self.options);
        let unclipped =
            self.culling.list(&self.gpu, &self.chunks, lod_view, &uniforms, self.options.culling);
        uniforms.hardware_raster =
            (!self.targets.compute_raster || !unclipped || self.frozen.is_some()).into();
        uniforms.compute_raster = self.targets.compute_raster.into();
        if self.options.layer != Layer::Color {
            (uniforms.sea.enabled, uniforms.sea.submerged) = (0, 0);
        }
        let chunks = self.culling.draws.count() as usize;
        let triangles = chunks * (2 * CHUNK_CELLS * CHUNK_CELLS) as usize;
        let animated = self.options.shows_motion(&surface);
        PreparedFrame {
            surface,
            view: *view,
            uniforms,
            version: self.chunks.version,
            stats: FrameStats { chunks, triangles, animated, ..stats },
        }
    }

    /// Draws the listed chunks once for each sample that is due, and then the billboards. Only a
    /// still has more than one sample, and it has no `host`.
    pub(super) fn record_frame(
        &mut self,
        frame: &PreparedFrame,
        is_still: bool,
        mut host: Option<&mut CommandEncoder>,
    ) -> Result<()> {
        let PreparedFrame { surface, view, .. } = frame;
        let key = HistoryKey::new(
            surface,
            view,
            self.options,
            self.passes.props.version_with(self.chunks.version),
        );
        let samples = if self.is_temporal() && !is_still {
            let shadows_settled = self.passes.has_settled_shadows(&self.chunks);
            Vec::from_iter(self.history.next(key, shadows_settled, self.samples_at_rest()))
        } else {
            self.history.still(
                key,
                if is_still && self.options.is_lit() { self.options.samples } else { 1 },
            )
        };
        let (chunks, options) = (&self.chunks, &self.options);
        let inputs = FrameInputs {
            surface,
            view,
            chunks,
            options,
            cull_hidden: options.culling && !is_still,
        };
        for sample in &samples {
            self.frame = frame.uniforms;
            sample.describe(view, &mut self.frame);
            self.frame.shift_px += options.shift_px().as_vec2();
            let mut context = frame_context!(self, &mut self.timer, host.as_deref_mut());
            self.passes.record_sample(&mut context, inputs, &mut self.frame, sample)?;
            context.commands.finish()?;
        }
        // Apart, so that they are laid out while the GPU is busy with the terrain.
        self.record_billboards(surface, view, host)
    }

    /// Tests which chunks the frame hides, if that is due. A frozen or a provisional one cannot tell.
    fn record_hiding(
        &mut self,
        frame: &PreparedFrame,
        host: Option<&mut CommandEncoder>,
    ) -> Result<()> {
        if self.frozen.is_some() || frame.stats.provisional || !self.hiding.is_due(frame.version) {
            return Ok(());
        }
        let mut context = frame_context!(self, &mut self.timer, host);
        self.hiding.record(&mut context, &self.chunks, frame.version)?;
        context.commands.finish()
    }

    /// Draws billboards over the last frame's terrain. Alone, it moves them on to another time.
    pub(crate) fn record_billboards(
        &mut self,
        surface: &Surface,
        view: &View,
        host: Option<&mut CommandEncoder>,
    ) -> Result<()> {
        let mut context = frame_context!(self, &mut self.timer, host);
        self.passes.billboards.record(&mut context, surface, view, &self.options)?;
        if self.passes.billboards.has_drawn() { context.commands.finish() } else { Ok(()) }
    }

    pub(crate) fn picture(&self) -> &Texture {
        self.targets.shown(self.passes.billboards.has_drawn())
    }

    fn is_temporal(&self) -> bool {
        self.options.temporal && self.options.is_lit()
    }

    /// How many samples a view at rest gathers.
    fn samples_at_rest(&self) -> u32 {
        self.options.samples.max(if self.gpu.is_software() { 4 } else { 16 })
    }

    /// Whether the terrain has stopped changing, whatever shadows and samples are still to come.
    pub(crate) fn has_all_detail(&self) -> bool {
        !self.chunks.is_changing()
            && (self.frozen.is_some() || self.hiding.is_settled(&self.chunks))
    }

    /// Whether the last frame had all of its plants and boulders.
    #[cfg(feature = "cli")]
    pub(crate) fn has_all_props(&self) -> bool {
        self.passes.props.has_all
    }

    /// Adds what is known only once the frame is recorded and the tree has taken its step.
    pub(super) fn finish(&self, stats: FrameStats) -> FrameStats {
        let sampled = !self.is_temporal() || self.history.held() >= self.samples_at_rest();
        let at_rest = self.has_all_detail() && self.passes.has_settled_shadows(&self.chunks);
        FrameStats {
            resident: self.chunks.cache.resident(),
            animated: stats.animated || self.passes.billboards.is_animated(),
            settled: stats.settled && at_rest && sampled,
            ..stats
        }
    }
}
