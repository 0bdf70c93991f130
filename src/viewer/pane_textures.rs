//! The panes' pictures on the window's device, and the callback that paints one among egui's shapes.

use super::render_thread::Picture;
use crate::gpu::{PipelineSpec, RenderPipeline, Texture};
use crate::{Gpu, Result};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait};

pub struct PaneTextures {
    pipeline: RenderPipeline,
    sampler: wgpu::Sampler,
    pictures: Vec<(Texture, wgpu::BindGroup)>,
}

impl PaneTextures {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let shader = crate::render::shared::shader(gpu, "viewer/window.wgsl")?;
        let fragment = Some(("show_picture", format.into()));
        let pipeline = shader.render_pipeline(PipelineSpec {
            vertex: "cover_viewport",
            fragment,
            ..Default::default()
        })?;
        Ok(Self {
            pipeline,
            sampler: gpu.linear_sampler(wgpu::AddressMode::ClampToEdge),
            pictures: Vec::new(),
        })
    }

    pub fn set(&mut self, gpu: &Gpu, pictures: Vec<Picture>) -> Result<()> {
        let bound = |picture| {
            let texture = match picture {
                Picture::Texture(texture) => *texture,
                Picture::Pixels([width, height], pixels) => gpu.upload(
                    "picture",
                    [width, height, 1],
                    wgpu::TextureFormat::Rgba8Unorm,
                    &[pixels.as_chunks::<4>().0],
                ),
            };
            let sampler = wgpu::BindingResource::Sampler(&self.sampler);
            let group = self
                .pipeline
                .bind_group(&[&[("picture", texture.binding()), ("smooth_sampler", sampler)]])?;
            Ok((texture, group))
        };
        self.pictures = pictures.into_iter().map(bound).collect::<Result<_>>()?;
        Ok(())
    }
}

/// Fills a rectangle with a pane's picture.
pub fn picture_of(pane: usize, rect: egui::Rect) -> egui::PaintCallback {
    Callback::new_paint_callback(rect, Pane(pane))
}

struct Pane(usize);

impl CallbackTrait for Pane {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(PaneTextures { pipeline, pictures, .. }) = resources.get()
            && let Some((_, group)) = pictures.get(self.0)
        {
            pass.set_pipeline(&pipeline.raw);
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
