//! Handing a frame to the program that embeds the library.

use super::shared;
use super::targets::Recording;
use crate::gpu::{Gpu, Texture, bind};
use crate::{Error, Result};
use glam::Mat4;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use wgpu::{TextureFormat, TextureSampleType, TextureUsages, TextureView};

/// A host's depth buffer, for [`Renderer::copy_to`](super::Renderer::copy_to).
#[derive(Clone, Copy, Debug)]
pub struct DepthTarget<'a> {
    /// A view of a depth texture of the colour target's size and sample count.
    pub view: &'a TextureView,
    /// The projection that the host draws its own objects with, from a right-handed view space
    /// that looks down -Z. Depth may be reversed, and the far plane infinite.
    pub clip_from_view: Mat4,
}

/// The colour format, the depth format and the sample count.
type Formats = (TextureFormat, Option<TextureFormat>, u32);

#[derive(Default)]
pub struct CompositePass {
    pipelines: FxHashMap<Formats, wgpu::RenderPipeline>,
}

impl CompositePass {
    /// With a depth target, the surface pass must have run.
    pub fn record(
        &mut self,
        recording: &mut Recording,
        picture: &Texture,
        colour: &TextureView,
        depth: Option<DepthTarget>,
    ) -> Result<()> {
        let (gpu, targets) = (recording.gpu, recording.targets);
        let formats = formats_of(colour.texture(), depth.map(|depth| depth.view.texture()))?;
        let pipeline = match self.pipelines.entry(formats) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(pipeline(gpu, formats)?),
        };
        let projection = gpu.buffer::<Mat4>("projection", 1, wgpu::BufferUsages::UNIFORM);
        let mut bindings = vec![(0, targets.frame.binding()), (1, picture.binding())];
        if let Some(depth) = depth {
            gpu.write(&projection, &[depth.clip_from_view]);
            let stored = [(10, targets.distances.binding()), (11, targets.surfaces.binding())];
            bindings.extend(stored.into_iter().chain([(2, projection.binding())]));
        }

        let mut pass =
            recording.commands.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: colour,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                depth_stencil_attachment: depth.map(|depth| {
                    wgpu::RenderPassDepthStencilAttachment {
                        view: depth.view,
                        depth_ops: Some(Default::default()),
                        stencil_ops: None,
                    }
                }),
                ..Default::default()
            });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), &bindings), &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}

fn formats_of(colour: &wgpu::Texture, depth: Option<&wgpu::Texture>) -> Result<Formats> {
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
    } else if depth.is_some_and(|depth| shape(depth) != shape(colour)) {
        "need one size and one sample count"
    } else {
        return Ok((colour.format(), depth.map(wgpu::Texture::format), colour.sample_count()));
    };
    Err(Error::Invalid(format!("the targets to copy a frame to {fault}")))
}

fn pipeline(gpu: &Gpu, (colour, depth, samples): Formats) -> Result<wgpu::RenderPipeline> {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    let module = shared::declarations().pass(gpu, "composite")?;
    let linear = colour.is_srgb() || [Rgba16Float, Rgba32Float, Rg11b10Ufloat].contains(&colour);
    let constants = [("LINEAR", f64::from(linear))];
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    Ok(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("composite"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("cover_target"),
            compilation_options: options.clone(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(if depth.is_some() { "colour_and_depth" } else { "colour_alone" }),
            compilation_options: options,
            targets: &[Some(colour.into())],
        }),
        primitive: Default::default(),
        depth_stencil: depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    }))
}
