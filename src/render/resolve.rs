//! Anti-aliasing: where each sample falls, and the pass that blends them into the picture.

use super::context::FrameContext;
use super::shared::{self, Frame};
use super::targets::Targets;
use crate::gpu::{Gpu, Kernel, Texture, Variant};
use crate::{Result, View};
use glam::{DVec2, Vec2};

/// The weight of a new frame while anything changes.
const MOVING_SHARE: f32 = 0.12;

/// One pass over the picture's pixels.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// Sample 0 is at the pixels' centres.
    pub index: u32,
    /// How many samples of the same picture the history holds. If it is 0 and there is no `before`,
    /// the history is dropped.
    pub held: u32,
    /// The view that the history shows, if it is of another picture.
    pub before: Option<View>,
    /// Whether others are or will be blended with it, which lets textures be sharper.
    pub one_of_many: bool,
}

impl Sample {
    pub fn describe(&self, view: &View, frame: &mut Frame) {
        // Roberts's R2 sequence, of which any run covers the pixel evenly.
        let steps = DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(self.index);
        frame.shift_px = (steps + 0.5).fract().as_vec2() - Vec2::splat(0.5);
        frame.sample = self.index % 1024;
        frame.sample_share = 1.0 / (self.held + 1) as f32;
        frame.is_one_of_many = self.one_of_many.into();
        frame.texture_bias = if self.one_of_many { -0.7 } else { -0.2 };
        if let Some(before) = self.before {
            frame.sample_share = MOVING_SHARE;
            frame.last_view_from_planet = before.planet_from_view().transpose().as_mat3().into();
            frame.last_focal_px = before.focal_px(frame.size.into()) as f32;
            frame.eye_moved_m = (view.eye - before.eye).as_vec3();
        }
    }
}

pub struct ResolvePass {
    kernel: Kernel,
    /// Which of the light targets holds the history.
    history: usize,
}

impl ResolvePass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            kernel: shared::shader(gpu, "render/resolve.wgsl")?.kernel("resolve"),
            history: 0,
        })
    }

    pub fn variant(&self, is_moving: bool) -> Variant {
        self.kernel.variant(&[("MOVING", is_moving.into())])
    }

    /// The blended light of the last frame, compressed as `frame/tone.wgsl` has it.
    pub fn history<'a>(&self, targets: &'a Targets) -> &'a Texture {
        &targets.light[self.history]
    }

    /// The two light targets that the lighting passes may use.
    pub fn spare<'a>(&self, targets: &'a Targets) -> [&'a Texture; 2] {
        [1, 2].map(|step| &targets.light[(self.history + step) % 3])
    }

    /// The one of those that does not hold the light becomes the history.
    pub fn record(
        &mut self,
        context: &mut FrameContext,
        light: &Texture,
        sampler: &wgpu::Sampler,
        sample: &Sample,
    ) -> Result<()> {
        let targets = context.targets;
        let step = if std::ptr::eq(self.spare(targets)[0], light) { 2 } else { 1 };
        let before = self.history;
        self.history = (before + step) % 3;
        let own = [
            ("history_out", targets.light[self.history].binding()),
            ("history", targets.light[before].binding()),
            ("light", light.binding()),
            ("history_sampler", wgpu::BindingResource::Sampler(sampler)),
        ];
        context.for_each_pixel(
            "resolve",
            &self.kernel,
            &[("MOVING", sample.before.is_some().into())],
            &own,
        )
    }
}
