//! The library on a host's own device.

use crate::support::*;
use overhang::glam::{Mat4, Vec3, camera::rh::proj::directx};
use overhang::wgpu::{self, TextureFormat, TextureUsages};
use overhang::{DepthTarget, Gpu, Layer, Planet, RenderOptions, Renderer};

const SIZE: [u32; 2] = [64, 40];

#[test]
fn a_host_with_default_limits_gets_the_picture_and_depth_in_its_own_projection() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let target = |format| {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        device.create_texture(&descriptor).create_view(&Default::default())
    };
    let read = |view: &wgpu::TextureView| {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size: 256 * 40,
            usage,
            mapped_at_creation: false,
        };
        let (buffer, mut encoder) =
            (device.create_buffer(&descriptor), device.create_command_encoder(&Default::default()));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(view.texture().as_image_copy(), to, view.texture().size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    };

    let (gpu, view) = (Gpu::from_wgpu(&adapter, &device, &queue), CLIFF.0);
    let mut planet = Planet::new(&gpu, &scene("")).unwrap();
    let mut options = RenderOptions::default();
    (options.size, options.layer) = (SIZE, Layer::Normals);
    let mut renderer = Renderer::new(&gpu, options).unwrap();
    let depth = target(TextureFormat::Depth32Float);
    assert!(renderer.copy_to(&target(TextureFormat::Rgba8Unorm), None).is_err());
    let picture = picture(&mut renderer, &mut planet, &view);
    let points = pixel_points(&mut renderer, &view);
    assert!(renderer.copy_to(&depth, None).is_err());

    let fov = 60_f32.to_radians();
    for (format, clip_from_view, sky) in [
        (TextureFormat::Rgba8Unorm, directx::perspective_infinite_reverse(fov, 1.6, 0.1), 0.0),
        (TextureFormat::Rgba8UnormSrgb, directx::perspective(fov, 1.6, 20.0, 1e6), 1.0_f32),
    ] {
        let colour = target(format);
        renderer.copy_to(&colour, Some(DepthTarget { view: &depth, clip_from_view })).unwrap();
        assert!(read(&colour).iter().zip(&picture).all(|(a, b)| a.abs_diff(*b) <= 1));
        let depths: Vec<f32> = bytemuck::pod_collect_to_vec(&read(&depth));
        for (index, (point, found)) in points.iter().zip(depths).enumerate() {
            let project = |point| {
                Mat4::project_point3(
                    &clip_from_view,
                    view.view_from_planet().transform_point3(point).as_vec3(),
                )
            };
            let centre = Vec3::new(
                ((index % 64) as f32 + 0.5) / 32.0 - 1.0,
                1.0 - ((index / 64) as f32 + 0.5) / 20.0,
                sky,
            );
            let expected = point.map_or(centre, project);
            assert!(expected.truncate().distance(centre.truncate()) < 1e-3, "{expected}");
            assert!(
                (found - expected.z).abs() <= 1e-4 * expected.z + 1e-9,
                "{found} for {expected}"
            );
        }
    }
    assert!((500..2300).contains(&points.iter().flatten().count()));

    options.layer = Layer::Color;
    let [plain, full] =
        [(&gpu, &mut planet), (&GPU, &mut crate::support::planet(""))].map(|(gpu, planet)| {
            planet.set_scene(&scene("billboards.enabled=false")).unwrap();
            crate::support::picture(&mut Renderer::new(gpu, options).unwrap(), planet, &view)
        });
    assert!(mean_difference(&plain, &full) < 0.05, "{}", mean_difference(&plain, &full));
}
