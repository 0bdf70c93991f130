//! Stands in for an engine: plain wgpu, with nothing of Overhang in it.

use overhang::glam::Mat4;
use overhang::wgpu::{self, TextureFormat, TextureUsages, util::DeviceExt};
use std::error::Error;

/// A row is a multiple of 256 bytes, which a copy to a buffer needs.
pub const SIZE: [u32; 2] = [512, 288];
const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SCREEN: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub struct Host {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub light: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    screen: wgpu::TextureView,
    boxes: wgpu::RenderPipeline,
    tone_mapping: wgpu::RenderPipeline,
}

impl Host {
    /// With WebGPU's default limits, and those of the `wanted` features that there are.
    pub fn new(wanted: wgpu::Features) -> Result<Self, Box<dyn Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let required_features = adapter.features() & wanted;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let [light, depth, screen] = [LIGHT, DEPTH, SCREEN].map(|format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT
                    | TextureUsages::TEXTURE_BINDING
                    | TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        });
        let boxes = pipeline(&device, ["box_corner", "lambert"], LIGHT);
        let tone_mapping = pipeline(&device, ["cover_screen", "tone_map"], SCREEN);
        Ok(Self { adapter, device, queue, light, depth, screen, boxes, tone_mapping })
    }

    /// A sunlit unit cube, tested against reversed depth, over what the textures hold.
    pub fn draw_box(&self, encoder: &mut wgpu::CommandEncoder, clip_from_box: Mat4, exposure: f32) {
        let uniform = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(
                &[&clip_from_box.to_cols_array()[..], &[exposure; 4]].concat(),
            ),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let entry = wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() };
        self.begin(encoder, &self.boxes, entry, &self.light, Some(&self.depth)).draw(0..4, 0..6);
    }

    /// Tone maps the frame and submits it. A window's swap chain would do the waiting.
    pub fn present(&self, mut encoder: wgpu::CommandEncoder) -> Result<(), wgpu::PollError> {
        let entry = wgpu::BindGroupEntry {
            binding: 1,
            resource: wgpu::BindingResource::TextureView(&self.light),
        };
        self.begin(&mut encoder, &self.tone_mapping, entry, &self.screen, None).draw(0..4, 0..1);
        let submission_index = Some(self.queue.submit([encoder.finish()]));
        self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).map(drop)
    }

    pub fn read_screen(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * SIZE[0] * SIZE[1]).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        let (texture, to) =
            (self.screen.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        pipeline: &wgpu::RenderPipeline,
        entry: wgpu::BindGroupEntry,
        view: &wgpu::TextureView,
        depth: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'a> {
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[entry],
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: keep(),
            })],
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(keep()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass
    }
}

fn pipeline(
    device: &wgpu::Device,
    [vertex, fragment]: [&str; 2],
    format: TextureFormat,
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("host.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: (format == LIGHT).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn keep<T>() -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
}
