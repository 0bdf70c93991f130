//! Finds the chunks that lie behind other terrain, so that the tree can leave them coarse.
//!
//! They are tested against a frame's depth (`render/hiding.wgsl`), and the answers steer a later frame.
//! Nothing is left undrawn for them, so a late or a wrong one costs detail and never makes a hole.

use super::context::FrameContext;
use super::draws::DrawList;
use super::shared::{self, DrawItem, HIDING_TILES, HidingLeeway};
use crate::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Readback, Variant};
use crate::lod::{CacheSlot, LodView, Motion};
use crate::sphere::ChunkId;
use crate::streaming::ChunkStreamer;
use wgpu::BufferUsages;

/// A chunk counts as hidden only if it stays so for this many frames at the eye's speed, whichever way that
/// goes: 20 or so to generate two levels and morph them in, and those until the next test.
const LEAD_FRAMES: f32 = 32.0;
/// An eye at rest may sway by this share of the distance at which terrain counts as close.
const SWAY: f32 = 0.02;
/// In flight there is a test in one of this many frames.
const FRAMES_IN_FLIGHT: u32 = 8;

/// What answers hold for.
#[derive(Clone, Copy)]
struct Tested {
    lod_view: LodView,
    leeway: HidingLeeway,
    /// Of the chunks that were drawn.
    version: u64,
}

impl Tested {
    fn is_of(&self, lod_view: &LodView, version: u64) -> bool {
        self.lod_view == *lod_view && self.version == version
    }

    fn allows(&self, lod_view: &LodView) -> bool {
        lod_view.motion_since(&self.lod_view).moved_m <= self.leeway.moved_m
    }
}

struct Pending {
    tested: Tested,
    chunks: Vec<(ChunkId, CacheSlot)>,
    shows: Readback<u32>,
}

/// How the camera has been moving.
#[derive(Default)]
struct Travel {
    last: Option<LodView>,
    /// In the frame before the last, and in the last.
    steps: [Motion; 2],
    is_resting: bool,
}

impl Travel {
    fn follow(&mut self, lod_view: &LodView) {
        let last = self.last.replace(*lod_view).unwrap_or(*lod_view);
        self.steps = [self.steps[1], lod_view.motion_since(&last)];
        self.is_resting = last == *lod_view;
    }

    /// A single long step is a jump, and says nothing of the next.
    fn leeway(&self, lod_view: &LodView) -> HidingLeeway {
        let step_m = self.steps[0].moved_m.min(self.steps[1].moved_m);
        HidingLeeway {
            moved_m: SWAY * lod_view.close_m + LEAD_FRAMES * step_m,
            is_flying: self.steps.iter().all(|step| !step.is_within(Motion::default())).into(),
            ..HidingLeeway::default()
        }
    }
}

pub struct Hiding {
    reduce: Kernel,
    widen: Kernel,
    test: Kernel,
    leeway: Buffer,
    tile_depths: Buffer,
    widened_depths: Buffer,
    shows: Buffer,
    candidates: DrawList,
    travel: Travel,
    /// The test whose answers the tree has.
    answered: Option<Tested>,
    pending: Option<Pending>,
    frames_untested: u32,
}

impl Hiding {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shader = shared::shader(gpu, "render/hiding.wgsl")?;
        let words = |label, count| gpu.buffer::<u32>(label, count as usize, BufferUsages::STORAGE);
        Ok(Self {
            reduce: shader.kernel("reduce_depth"),
            widen: shader.kernel("widen_depth"),
            test: shader.kernel("test_chunks"),
            leeway: gpu.buffer::<HidingLeeway>("leeway", 1, BufferUsages::UNIFORM),
            tile_depths: words("tile depths", HIDING_TILES.pow(2)),
            widened_depths: words("widened depths", HIDING_TILES.pow(2)),
            shows: words("chunks that show", 1),
            candidates: DrawList::new(gpu)?,
            travel: Travel::default(),
            answered: None,
            pending: None,
            frames_untested: 0,
        })
    }

    pub fn variants(&self) -> [Variant; 3] {
        [&self.reduce, &self.widen, &self.test].map(|kernel| kernel.variant(&[]))
    }

    /// Gives all terrain its detail back, until the next test.
    pub fn forget(&mut self, chunks: &mut ChunkStreamer) {
        (self.answered, self.pending) = (None, None);
        chunks.tree.changing |= chunks.cache.reveal_all();
    }

    /// Whether another test of this view would bring no chunk back into sight.
    pub fn is_settled(&self, chunks: &ChunkStreamer) -> bool {
        let both = self.answered.zip(self.travel.last);
        !chunks.cache.has_hidden()
            || both.is_some_and(|(tested, lod_view)| tested.is_of(&lod_view, chunks.version))
    }

    /// Starts a frame: hands the tree any answers that have arrived, and takes back those that the eye has outrun.
    pub fn receive(
        &mut self,
        gpu: &Gpu,
        chunks: &mut ChunkStreamer,
        lod_view: &LodView,
    ) -> Result<()> {
        self.travel.follow(lod_view);
        self.frames_untested = self.frames_untested.saturating_add(1);
        if self.pending.is_some() {
            gpu.poll(wgpu::PollType::Poll)?;
        }
        if let Some(arrived) = self.pending.take_if(|pending| pending.shows.is_ready()) {
            for ((id, slot), shows) in arrived.chunks.into_iter().zip(arrived.shows.wait(gpu)?) {
                if chunks.cache.id(slot) == Some(id) {
                    chunks.tree.hide(&mut chunks.cache, slot, shows == 0, self.travel.is_resting);
                }
            }
            self.answered = Some(arrived.tested);
        }
        if self.answered.take_if(|tested| !tested.allows(lod_view)).is_some() {
            chunks.tree.changing |= chunks.cache.reveal_all();
        }
        Ok(())
    }

    /// Whether to end this frame with a test. It drew the chunks of this version.
    pub fn is_due(&self, version: u64) -> bool {
        let Some(lod_view) = self.travel.last.filter(|_| self.pending.is_none()) else {
            return false;
        };
        self.answered.is_none_or(|tested| match self.travel.is_resting {
            true => !tested.is_of(&lod_view, version),
            false => self.frames_untested >= FRAMES_IN_FLIGHT || tested.leeway.is_flying == 0,
        })
    }

    /// Tests the tree's chunks, and those on their way to it, against the frame that has just been recorded.
    pub fn record(
        &mut self,
        context: &mut FrameContext,
        streamer: &ChunkStreamer,
        version: u64,
    ) -> Result<()> {
        let (gpu, Some(lod_view)) = (context.gpu, self.travel.last) else { return Ok(()) };
        let mut tested = Tested { lod_view, leeway: self.travel.leeway(&lod_view), version };
        let mut chunks = streamer.tree.worth_testing(&streamer.cache, self.travel.is_resting);
        if self.travel.is_resting {
            // Anti-aliasing moves edges a little, so with one rule for all the chunks near them would come out one by one.
            let is_shown = |&(_, slot): &(ChunkId, CacheSlot)| !streamer.cache.is_hidden(slot);
            chunks.sort_by_key(is_shown);
            tested.leeway.exact_chunks = chunks.partition_point(|chunk| !is_shown(chunk)) as u32;
        }
        chunks.extend(streamer.arriving());
        self.frames_untested = 0;
        if chunks.is_empty() {
            self.answered = Some(tested);
            return Ok(());
        }
        self.candidates.items = chunks.iter().map(|&(_, slot)| DrawItem::unmorphed(slot)).collect();
        self.candidates.upload(gpu);
        gpu.make_room::<u32>(&mut self.shows, context.vertex_cache.capacity);
        gpu.write(&self.leeway, &[tested.leeway]);
        self.record_passes(context)?;
        let shows = Readback::of(gpu, context.commands.encoder(), &self.shows, chunks.len());
        self.pending = Some(Pending { tested, chunks, shows });
        Ok(())
    }

    fn record_passes(&self, context: &mut FrameContext) -> Result<()> {
        context.commands.encoder().clear_buffer(&self.shows.raw, 0, None);
        let shared = context.bindings();
        self.candidates.expand(context.commands.compute("hiding"), &shared)?;
        let buffers = [
            ("leeway", self.leeway.binding()),
            ("tile_depths", self.tile_depths.binding()),
            ("widened_depths", self.widened_depths.binding()),
            ("shows", self.shows.binding()),
        ];
        let own = [&self.candidates.bindings()[..], &buffers].concat();
        let size = context.targets.size;
        let tile_px = size[0].max(size[1]).div_ceil(HIDING_TILES);
        let [across, down] = size.map(|side| side.div_ceil(tile_px));
        context.dispatch("hiding", &self.reduce, &[], &own, [across, down, 1])?;
        let groups = [across.div_ceil(8), down.div_ceil(8), 1];
        context.dispatch("hiding", &self.widen, &[], &own, groups)?;
        context.dispatch("hiding", &self.test, &[], &own, [self.candidates.count(), 1, 1])
    }
}
