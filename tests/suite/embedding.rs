//! The library on a host's own device.

use crate::support::*;
use overhang::glam::{Mat4, Vec3, camera::rh::proj::directx};
use overhang::wgpu::{self, TextureFormat, TextureUsages};
use overhang::{
    DepthTarget, FrameStats, FrameTarget, Gpu, Layer, Output, Planet, RenderOptions, Renderer, View,
};
use std::sync::LazyLock;

const SIZE: [u32; 2] = [64, 40];

/// An engine's device, with WebGPU's default limits.
struct Host {
    gpu: Gpu,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

static HOST: LazyLock<Host> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    Host { gpu: Gpu::from_wgpu(&adapter, &device, &queue), device, queue }
});

fn target(format: TextureFormat) -> wgpu::TextureView {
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
    HOST.device.create_texture(&descriptor).create_view(&Default::default())
}

fn read(view: &wgpu::TextureView) -> Vec<u8> {
    let Host { device, queue, .. } = &*HOST;
    let row_bytes = SIZE[0] * view.texture().format().block_copy_size(None).unwrap();
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor {
        label: None,
        size: (row_bytes * SIZE[1]).into(),
        usage,
        mapped_at_creation: false,
    };
    let (buffer, mut encoder) =
        (device.create_buffer(&descriptor), device.create_command_encoder(&Default::default()));
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(view.texture().as_image_copy(), to, view.texture().size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

fn host_renderer(layer: Layer) -> Renderer {
    let mut options = RenderOptions::default();
    (options.size, options.layer) = (SIZE, layer);
    Renderer::new(&HOST.gpu, options).unwrap()
}

/// Frames as an engine draws them, until one has all its detail.
fn settle(
    renderer: &mut Renderer,
    planet: &Planet,
    view: &View,
    target: FrameTarget,
) -> Vec<FrameStats> {
    let mut frames: Vec<FrameStats> = Vec::new();
    while frames.last().is_none_or(|last| !last.settled) {
        renderer.prepare(planet, view).unwrap();
        let mut encoder = HOST.device.create_command_encoder(&Default::default());
        frames.push(renderer.record(&mut encoder, target).unwrap());
        HOST.queue.submit([encoder.finish()]);
        HOST.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert!(frames.len() < 5000);
    }
    frames
}

#[test]
fn a_host_with_default_limits_gets_the_picture_and_depth_in_its_own_projection() {
    let (gpu, view) = (HOST.gpu.clone(), wall::view());
    let planet = wall::planet(&gpu, "");
    let mut options = RenderOptions::default();
    (options.size, options.layer) = (SIZE, Layer::Normals);
    let mut renderer = Renderer::new(&gpu, options).unwrap();
    let depth = target(TextureFormat::Depth32Float);
    assert!(renderer.copy_to(&target(TextureFormat::Rgba8Unorm), None).is_err());
    let picture = picture(&mut renderer, &planet, &view);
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
    let [plain, full] = [&gpu, &GPU].map(|gpu| {
        let planet = wall::planet(gpu, "");
        crate::support::picture(&mut Renderer::new(gpu, options).unwrap(), &planet, &view)
    });
    assert!(mean_difference(&plain, &full) < 0.05, "{}", mean_difference(&plain, &full));
}

#[test]
fn frames_in_a_hosts_encoder_settle_on_the_still_and_draw_nothing_until_it_is_submitted() {
    let (planet, view) = (wall::planet(&HOST.gpu, ""), wall::view());
    let (mut renderer, colour) = (host_renderer(Layer::Normals), target(TextureFormat::Rgba8Unorm));
    let to = FrameTarget { colour: &colour, output: Output::ToneMapped, depth: None };
    let mut encoder = HOST.device.create_command_encoder(&Default::default());
    assert!(renderer.record(&mut encoder, to).unwrap_err().to_string().contains("call `prepare`"));
    renderer.prepare(&planet, &view).unwrap();
    let too_narrow = FrameTarget { output: Output::LinearHdr, ..to };
    assert!(
        renderer.record(&mut encoder, too_narrow).unwrap_err().to_string().contains("float format")
    );
    assert!(renderer.record(&mut encoder, to).unwrap().provisional);
    assert!(read(&colour).iter().all(|&byte| byte == 0));
    HOST.queue.submit([encoder.finish()]);
    assert!(read(&colour).chunks(4).all(|pixel| pixel[3] == 255));

    assert!(!settle(&mut renderer, &planet, &view, to).pop().unwrap().provisional);
    let still = picture(&mut host_renderer(Layer::Normals), &planet, &view);
    assert!(
        mean_difference(&read(&colour), &still) < 0.1,
        "{}",
        mean_difference(&read(&colour), &still)
    );
}

#[test]
fn linear_hdr_colour_follows_lamberts_law_and_the_exposure_past_white() {
    let (mut renderer, colour) = (host_renderer(Layer::Clay), target(TextureFormat::Rgba16Float));
    let mut light = |stops: i32, sun_deg: f64| {
        let settings = format!("{SPHERE} atmosphere.enabled=false light.exposure={stops}");
        let view =
            with_sun_at(View::new(place(10.0, 20.0), EARTH_RADIUS_M + 5e4, 0.0, -90.0), sun_deg);
        let to = FrameTarget { colour: &colour, output: Output::LinearHdr, depth: None };
        settle(&mut renderer, &Planet::new(&HOST.gpu, &scene(&settings)).unwrap(), &view, to);
        let texels: Vec<[half::f16; 4]> = bytemuck::pod_collect_to_vec(&read(&colour));
        let middle = texels[64 * 20 + 32][1].to_f32();
        (middle, middle / renderer.exposure())
    };
    let [(plain, noon), (bright, same), (_, slanted)] =
        [light(0, 89.0), light(4, 89.0), light(0, 30.0)];
    assert!(
        bright > 2.0 && (bright / plain - 16.0).abs() < 0.3 && (same / noon - 1.0).abs() < 0.02,
        "{plain}, {bright}"
    );
    // A surface gives back no more than the sun's irradiance over pi.
    assert!(
        noon < std::f32::consts::FRAC_1_PI && (slanted / noon - 0.5).abs() < 0.05,
        "{noon}, {slanted}"
    );
}

#[test]
fn threads_share_a_planet_and_a_query_in_the_background_keeps_the_scene_that_it_began_with() {
    let (mut planet, places) = (planet(""), awkward_places());
    let expected = planet.crossings(&places).unwrap();
    let (release, gate) = std::sync::mpsc::channel();
    let pending = planet.in_background(move |planet| {
        gate.recv().unwrap();
        planet.crossings(&places)
    });
    std::thread::scope(|scope| {
        for (place, hits_m) in places.into_iter().zip(&expected) {
            let planet = &planet;
            scope.spawn(move || assert_eq!(planet.crossings(&[place]).unwrap()[0], *hits_m));
        }
    });
    planet.set_scene(&scene("planet.seed=9")).unwrap();
    assert!(!pending.is_ready() && planet.crossings(&places).unwrap() != expected);
    release.send(()).unwrap();
    assert_eq!(pending.wait().unwrap(), expected);
    assert!(planet.in_background::<()>(|_| panic!("the host's own bug")).wait().is_err());
}

#[test]
fn a_host_gets_all_the_detail_of_land_whose_tiles_are_grown_behind_its_frames() {
    let planet =
        Planet::new(&HOST.gpu, &scene("planet.seed=8080 displacement.strength=0")).unwrap();
    let view = View::new(place(10.0, 20.0), EARTH_RADIUS_M + 30e3, 0.0, -80.0);
    let (mut renderer, colour) = (host_renderer(Layer::Normals), target(TextureFormat::Rgba8Unorm));
    let to = FrameTarget { colour: &colour, output: Output::ToneMapped, depth: None };
    let last = settle(&mut renderer, &planet, &view, to).pop().unwrap();
    assert_eq!(last.chunks, renderer.draw_still(&planet, &view).unwrap().chunks);
}
