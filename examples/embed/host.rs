//! Stands in for an engine: plain wgpu, with nothing of Overhang in it.

use overhang::glam::Mat4;
use overhang::wgpu::{self, TextureFormat, TextureUsages, util::DeviceExt};
use std::error::Error;

/// A row is a multiple of 256 bytes, which a copy to a buffer needs.
pub const SIZE: [u32; 2] = [512, 288];
const COLOUR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const BOX_SHADER: &str = "
@group(0) @binding(0) var<uniform> clip_from_box: mat4x4f;
struct Corner { @builtin(position) position: vec4f, @location(0) shade: f32 }

@vertex fn corner(@builtin(vertex_index) index: u32, @builtin(instance_index) face: u32) -> Corner {
    let on_face = vec3f(vec3u(index & 1u, index >> 1u, face & 1u)) - 0.5;
    let at = array(on_face, on_face.yzx, on_face.zxy)[face / 2u];
    return Corner(clip_from_box * vec4f(at, 1.0), 0.35 + 0.13 * f32(face));
}

@fragment fn paint(corner: Corner) -> @location(0) vec4f {
    return vec4f(vec3f(0.02, 0.75, 0.85) * corner.shade, 1.0);
}";

pub struct Host {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub colour: wgpu::TextureView,
    pub depth: wgpu::TextureView,
}

impl Host {
    /// With WebGPU's default limits, and those of the `wanted` features that there are.
    pub fn new(wanted: wgpu::Features) -> Result<Self, Box<dyn Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let required_features = adapter.features() & wanted;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let [colour, depth] = [COLOUR, DEPTH].map(|format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        });
        Ok(Self { adapter, device, queue, colour, depth })
    }

    /// A unit cube, tested against reversed depth, over what the textures hold.
    pub fn draw_box(&self, clip_from_box: Mat4) {
        let pipeline = self.box_pipeline();
        let uniform = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&clip_from_box),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }],
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colour,
                depth_slice: None,
                resolve_target: None,
                ops: keep(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(keep()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..4, 0..6);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    pub fn read_colour(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * SIZE[0] * SIZE[1]).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        let (texture, to) =
            (self.colour.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }

    fn box_pipeline(&self) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(BOX_SHADER.into());
        let module =
            &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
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
                targets: &[Some(COLOUR.into())],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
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
}

fn keep<T>() -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
}
