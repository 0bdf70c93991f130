//! The pass that lays billboards over the picture.

mod anchors;
mod art;
mod cards;

use super::targets::Recording;
use crate::gpu::shader::Shared;
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::scene::{Billboard, MAX_BILLBOARDS, MAX_LAYERS};
use crate::sprite::shared::SpriteJob;
use crate::{NamedView, Planet, Result, View};
use anchors::{Anchor, billboards_of, find_anchors};
use art::Art;
use cards::{Cards, Lens};
use wgpu::BufferUsages;

/// Every layer and a label for each billboard, and room for the named views' flags.
const MAX_CARDS: usize = MAX_BILLBOARDS * (MAX_LAYERS + 1) + 1024;
/// The side of the square that one workgroup draws.
const TILE_PX: u32 = 32;
/// Finding the ground under billboards blocks, so it waits until a dragged slider has rested for
/// this many frames.
const RESTING_FRAMES: u32 = 8;

pub fn declarations() -> Shared {
    let mut shared = super::shared::declarations();
    shared.structs.extend(crate::sprite::shared::declarations().structs);
    shared.constants.push(("MAX_CARDS", MAX_CARDS as u32));
    shared.constants.push(("TILE_PX", TILE_PX));
    shared
}

pub struct BillboardPass {
    kernel: Kernel,
    rects: Buffer,
    jobs: Buffer,
    texels: Buffer,
    billboards: Vec<Billboard>,
    anchors: Vec<Anchor>,
    art: Art,
    cards: Cards,
    /// The planet's revisions, of its billboards and of its surface, that the above were made for.
    made_for: (u64, u64),
    /// The surface revision that is waiting for new anchors, and for how many frames it has.
    resting: (u64, u32),
    /// Whether it may search for the named views, or only flags them once others have.
    pub may_search: bool,
    has_flags: bool,
}

impl BillboardPass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            kernel: Kernel::new(&declarations().pass(gpu, "billboards")?, "draw_billboards"),
            rects: gpu.buffer::<glam::IVec4>("card rects", MAX_CARDS, BufferUsages::STORAGE),
            jobs: gpu.buffer::<SpriteJob>("cards", MAX_CARDS, BufferUsages::STORAGE),
            texels: gpu.buffer::<u32>("sheets", 0, BufferUsages::STORAGE),
            billboards: Vec::new(),
            anchors: Vec::new(),
            art: Art::default(),
            cards: Cards::default(),
            made_for: (0, 0),
            resting: (0, 0),
            may_search: true,
            has_flags: false,
        })
    }

    /// Loads and places the planet's billboards if they have changed. Returns whether they are now
    /// where they belong, which they always are for a still.
    pub fn follow(&mut self, planet: &mut Planet, still: bool) -> Result<bool> {
        let wanted = (planet.billboard_revision, planet.revision);
        let flags = self.wants_flags(planet);
        if wanted == self.made_for && flags == self.has_flags {
            return Ok(true);
        }
        self.resting = (wanted.1, if self.resting.0 == wanted.1 { self.resting.1 + 1 } else { 0 });
        if !still && wanted.0 == self.made_for.0 && self.resting.1 < RESTING_FRAMES {
            return Ok(false);
        }
        let is_reloaded = wanted.0 != self.made_for.0;
        let billboards = billboards_of(planet, flags)?;
        if billboards != self.billboards || is_reloaded {
            self.art = Art::load(&billboards)?;
            self.texels = planet.gpu.buffer::<u8>(
                "sheets",
                self.art.bytes.len().max(4),
                BufferUsages::STORAGE,
            );
            planet.gpu.write(&self.texels, &self.art.bytes);
        }
        (self.anchors, self.billboards) = (find_anchors(planet, &billboards)?, billboards);
        (self.made_for, self.has_flags) = (wanted, flags);
        Ok(true)
    }

    /// Goes on with the billboards that it has, until the planet's change again.
    pub fn keep_the_last_good(&mut self, planet: &Planet) {
        self.made_for = (planet.billboard_revision, planet.revision);
        self.has_flags = self.wants_flags(planet);
    }

    fn wants_flags(&self, planet: &Planet) -> bool {
        let are_found =
            || NamedView::ALL.iter().all(|&name| planet.found_views.get(name).is_some());
        planet.scene().settings.billboards.viewpoints && (self.may_search || are_found())
    }

    /// Whether the last frame drew any, in which case its picture is the overlaid one.
    pub fn has_drawn(&self) -> bool {
        !self.cards.jobs.is_empty()
    }

    pub fn is_animated(&self) -> bool {
        self.cards.animated
    }

    /// With no options, it draws none.
    pub fn record(
        &mut self,
        recording: &mut Recording,
        planet: &Planet,
        view: &View,
        shown: Option<&crate::RenderOptions>,
    ) {
        let (gpu, targets, surface) = (recording.gpu, recording.targets, &planet.surface);
        // Well under the deepest sea floor.
        let lens = Lens::new(
            view,
            &shown.copied().unwrap_or_default(),
            surface.radius_m - 25_000.0 * surface.relief_scale,
        );
        let billboards = if shown.is_some() { &self.billboards[..] } else { &[] };
        let displace = planet.scene().settings.billboards.displace;
        self.cards.lay_out(billboards, &self.anchors, &self.art, &lens, displace);
        if !self.has_drawn() {
            return;
        }
        gpu.write(&self.rects, &self.cards.rects);
        gpu.write(&self.jobs, &self.cards.jobs);

        let bindings = [
            (0, targets.frame.binding()),
            (3, targets.compute_visibility.binding()),
            (4, targets.hardware_visibility().binding()),
            (5, targets.overlaid.binding()),
            (6, targets.picture.binding()),
            (7, self.rects.first_bytes(size_of_val(&self.cards.rects[..]))),
            (8, self.jobs.binding()),
            (10, self.texels.binding()),
        ];
        let pass = recording.commands.compute("billboards");
        self.kernel.set(gpu, pass, &Vec::new(), &bindings);
        pass.dispatch_workgroups(
            targets.size[0].div_ceil(TILE_PX),
            targets.size[1].div_ceil(TILE_PX),
            1,
        );
    }
}
