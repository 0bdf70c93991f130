//! Handing a frame to the program that embeds the library.

use super::context::FrameContext;
use super::shared;
use crate::gpu::{Buffer, Gpu, PipelineSpec, RenderPipeline, Texture};
use crate::{Error, Result};
use glam::Mat4;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use wgpu::{TextureFormat, TextureSampleType, TextureUsages, TextureView};

/// A host's textures, for [`Renderer::record`](super::Renderer::record). Each is drawn over whole,
/// and its view must have the texture's own format.
#[derive(Clone, Copy, Debug)]
pub struct FrameTarget<'a> {
    /// The colour target, of any size: the picture is scaled to it.
    pub colour: &'a TextureView,
    /// What the colour holds.
    pub output: Output,
    /// Takes the depth of the terrain and the sea, so that the host can draw its own objects next.
    pub depth: Option<DepthTarget<'a>>,
}

/// What a host's colour texture is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The finished picture.
    ToneMapped,
    /// Light from 0 to 500 in sRGB's primaries, for the host's own bloom and tone mapping. It is
    /// already multiplied by [`Renderer::exposure`](super::Renderer::exposure). Billboards and debug
    /// layers keep their own colours, from 0 to 1. It needs a float format.
    LinearHdr,
}

/// A host's depth buffer.
#[derive(Clone, Copy, Debug)]
pub struct DepthTarget<'a> {
    /// A view of a depth texture of the colour target's size and sample count.
    pub view: &'a TextureView,
    /// The projection that the host draws its own objects with, from a right-handed view space
    /// that looks down -Z. Depth may be reversed, and the far plane infinite.
    pub clip_from_view: Mat4,
}

/// What a texture of ours holds; the twin of `SOURCE` in `render/composite.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SourceEncoding {
    Srgb,
    CompressedLight,
    Light,
}

/// The colour format, the depth format and the sample count.
type Formats = (TextureFormat, Option<TextureFormat>, u32);

pub struct CompositePass {
    pipelines: FxHashMap<(Formats, SourceEncoding), RenderPipeline>,
    projection: Buffer,
}

impl CompositePass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pipelines: FxHashMap::default(),
            projection: gpu.buffer::<Mat4>("projection", 1, wgpu::BufferUsages::UNIFORM),
        }
    }

    /// With a depth target, the G-buffer must have been filled.
    pub fn record(
        &mut self,
        context: &mut FrameContext,
        (source, encoding): (&Texture, SourceEncoding),
        target: FrameTarget,
    ) -> Result<()> {
        let formats = target.formats()?;
        let pipeline = match self.pipelines.entry((formats, encoding)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(pipeline(context.gpu, formats, encoding)?),
        };
        if let Some(depth) = target.depth {
            context.gpu.write(&self.projection, &[depth.clip_from_view]);
        }
        let shared = context.bindings();
        let mut pass = context.commands.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target.colour,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: target.depth.map(|depth| {
                wgpu::RenderPassDepthStencilAttachment {
                    view: depth.view,
                    depth_ops: Some(Default::default()),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        });
        pipeline.set(
            &mut pass,
            &[
                &[("source", source.binding()), ("clip_from_view", self.projection.binding())],
                &shared,
            ],
        )?;
        pass.draw(0..3, 0..1);
        Ok(())
    }
}

impl FrameTarget<'_> {
    /// Fails if a frame cannot be drawn to it.
    pub(super) fn formats(&self) -> Result<Formats> {
        let (colour, depth) = (self.colour.texture(), self.depth.map(|depth| depth.view.texture()));
        let drawable =
            |texture: &wgpu::Texture| texture.usage().contains(TextureUsages::RENDER_ATTACHMENT);
        let shape = |texture: &wgpu::Texture| (texture.size(), texture.sample_count());
        let fault = if !drawable(colour) || !depth.is_none_or(drawable) {
            "need the RENDER_ATTACHMENT usage"
        } else if !matches!(
            colour.format().sample_type(None, None),
            Some(TextureSampleType::Float { .. })
        ) || depth.is_some_and(|depth| !depth.format().has_depth_aspect())
        {
            "need a float or unorm format for colour, and a depth format for depth"
        } else if self.output == Output::LinearHdr && !is_float(colour.format()) {
            "need a float format for linear HDR colour, such as Rgba16Float"
        } else if depth.is_some_and(|depth| shape(depth) != shape(colour)) {
            "need one size and one sample count"
        } else {
            return Ok((colour.format(), depth.map(wgpu::Texture::format), colour.sample_count()));
        };
        Err(Error::Invalid(format!("the targets to copy a frame to {fault}")))
    }
}

fn is_float(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}

fn pipeline(
    gpu: &Gpu,
    (colour, depth, samples): Formats,
    source: SourceEncoding,
) -> Result<RenderPipeline> {
    shared::shader(gpu, "render/composite.wgsl")?.render_pipeline(PipelineSpec {
        vertex: "cover_target",
        fragment: Some((
            if depth.is_some() { "colour_and_depth" } else { "colour_alone" },
            colour.into(),
        )),
        overrides: &[
            ("SOURCE", source as u32),
            ("LINEAR", (colour.is_srgb() || is_float(colour)).into()),
        ],
        cull: None,
        depth: depth.map(|format| (format, wgpu::CompareFunction::Always, true)),
        samples: Some(samples),
    })
}
