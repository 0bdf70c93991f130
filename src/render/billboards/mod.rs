//! The pass that lays billboards over the picture.

mod anchors;
mod art;
mod cards;
mod placement;

pub use placement::Urgency;

use super::context::FrameContext;
use crate::gpu::{Binding, Buffer, Declarations, Gpu, Kernel, Shader, Texture};
use crate::scene::{MAX_BILLBOARDS, MAX_LAYERS};
use crate::sprite::shared::SpriteJob;
use crate::terrain::Surface;
use crate::{RenderOptions, Result, View};
use cards::{Cards, Lens};
use placement::Placement;
use wgpu::BufferUsages;

/// Well under the deepest sea floor, on a full-size planet.
const SOLID_DEPTH_M: f64 = 25_000.0;
/// Every layer and a label for each billboard, and room for the named views' flags.
const MAX_CARDS: usize = MAX_BILLBOARDS * (MAX_LAYERS + 1) + 1024;
/// The side of the square that one workgroup draws.
const TILE_PX: u32 = 32;
pub fn declarations() -> Declarations {
    let mut shared = super::shared::declarations();
    shared.structs.extend(crate::sprite::shared::declarations().structs);
    shared.constants.push(("MAX_CARDS", MAX_CARDS as u32));
    shared.constants.push(("TILE_PX", TILE_PX));
    shared
}

pub struct BillboardPass {
    pub placement: Placement,
    over_picture: Kernel,
    over_light: Kernel,
    rects: Buffer,
    jobs: Buffer,
    cards: Cards,
}

impl BillboardPass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shader = Shader::new(gpu, &declarations(), "render/billboards.wgsl")?;
        Ok(Self {
            placement: Placement::default(),
            over_picture: shader.kernel("draw_over_picture"),
            over_light: shader.kernel("draw_over_light"),
            rects: gpu.buffer::<glam::IVec4>("card rects", MAX_CARDS, BufferUsages::STORAGE),
            jobs: gpu.buffer::<SpriteJob>("cards", MAX_CARDS, BufferUsages::STORAGE),
            cards: Cards::default(),
        })
    }

    /// Whether the last frame drew any, in which case its picture is the overlaid one.
    pub fn has_drawn(&self) -> bool {
        !self.cards.jobs.is_empty()
    }

    pub fn is_animated(&self) -> bool {
        self.cards.animated
    }

    pub fn record(
        &mut self,
        context: &mut FrameContext,
        surface: &Surface,
        view: &View,
        options: &RenderOptions,
    ) -> Result<()> {
        let Some(placed) =
            self.placement.placed.as_ref().filter(|_| options.shows_billboards(&surface.scene))
        else {
            self.cards = Cards::default();
            return Ok(());
        };
        let lens =
            Lens::new(view, options, surface.radius_m - SOLID_DEPTH_M * surface.relief_scale);
        let displace = surface.scene.settings.billboards.displace;
        self.cards.lay_out(&placed.billboards, &placed.anchors, &placed.art.0, &lens, displace);
        if !self.has_drawn() {
            return Ok(());
        }
        context.gpu.write(&self.rects, &self.cards.rects);
        context.gpu.write(&self.jobs, &self.cards.jobs);
        let targets = context.targets;
        self.draw(
            context,
            &self.over_picture,
            &targets.picture,
            ("overlaid", targets.overlaid.binding()),
        )
    }

    /// Draws the same cards over the history, into a target of plain light.
    pub fn record_over_light(
        &self,
        context: &mut FrameContext,
        history: &Texture,
        light: &Texture,
    ) -> Result<()> {
        self.draw(context, &self.over_light, history, ("overlaid_light", light.binding()))
    }

    fn draw(
        &self,
        context: &mut FrameContext,
        kernel: &Kernel,
        beneath: &Texture,
        target: Binding,
    ) -> Result<()> {
        let Some(placed) = &self.placement.placed else { return Ok(()) };
        let own = [
            target,
            ("beneath", beneath.binding()),
            ("card_rects", self.rects.first_bytes(size_of_val(&self.cards.rects[..]))),
            ("cards", self.jobs.binding()),
            ("texels", placed.art.1.binding()),
        ];
        let [across, down] = context.targets.size.map(|side| side.div_ceil(TILE_PX));
        context.dispatch("billboards", kernel, &[], &own, [across, down, 1])
    }
}
