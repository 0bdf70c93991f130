//! The panes' pictures on the window's device, and the callback that paints one among egui's shapes.

use super::stage::Picture;
use crate::gpu::{Texture, bind};
use crate::{Gpu, Result};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait};

pub struct Gallery {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    pictures: Vec<(Texture, wgpu::BindGroup)>,
}

impl Gallery {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let module = &crate::render::shared::declarations().pass(gpu, "window")?;
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("window"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Ok(Self {
            pipeline,
            sampler: gpu.linear_sampler(wgpu::AddressMode::ClampToEdge),
            pictures: Vec::new(),
        })
    }

    pub fn hang(&mut self, gpu: &Gpu, pictures: Vec<Picture>) {
        let hung = |picture| {
            let texture = match picture {
                Picture::Texture(texture) => texture,
                Picture::Pixels([width, height], pixels) => gpu.upload(
                    "picture",
                    [width, height, 1],
                    wgpu::TextureFormat::Rgba8Unorm,
                    &[pixels.as_chunks::<4>().0],
                ),
            };
            let resources =
                [(0, texture.binding()), (1, wgpu::BindingResource::Sampler(&self.sampler))];
            let group = bind(gpu, &self.pipeline.get_bind_group_layout(0), &resources);
            (texture, group)
        };
        self.pictures = pictures.into_iter().map(hung).collect();
    }
}

/// Fills a rectangle with a pane's picture. Until a new layout has been drawn, the first stands in.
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
        if let Some(Gallery { pipeline, pictures, .. }) = resources.get()
            && let Some((_, group)) = pictures.get(self.0).or(pictures.first())
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
