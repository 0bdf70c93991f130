//! Draws the planet inside a host's own frame: on its device, into its encoder, in linear HDR colour.
//! The host then adds its own object, a beam that is driven into the cliff, and tone maps both.
//!
//!     cargo run --release --example embed -- embed.png

mod host;

use host::{Host, SIZE};
use overhang::glam::{DMat4, DQuat, DVec3, camera};
use overhang::{
    DepthTarget, FrameTarget, Gpu, NamedView, Output, Planet, Ray, RenderOptions, Renderer, Scene,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args().nth(1).unwrap_or("embed.png".to_owned());
    let host = Host::new(Gpu::WANTED_FEATURES)?;

    // While the level loads, calls may block.
    let gpu = Gpu::from_wgpu(&host.adapter, &host.device, &host.queue);
    let mut scene = Scene::default();
    scene.set("billboards.enabled", false)?;
    let planet = Planet::new(&gpu, &scene)?;
    let view = planet.view(NamedView::Cliff)?;
    let mut options = RenderOptions::default();
    (options.size, options.temporal) = (SIZE, true);
    let mut renderer = Renderer::new(&gpu, options)?;

    let (fov, aspect) = (view.fov_deg.to_radians() as f32, SIZE[0] as f32 / SIZE[1] as f32);
    let clip_from_view = camera::rh::proj::directx::perspective_infinite_reverse(fov, aspect, 0.1);
    let depth = Some(DepthTarget { view: &host.depth, clip_from_view });
    let target = FrameTarget { colour: &host.light, output: Output::LinearHdr, depth };

    // From here on, nothing of Overhang's waits.
    let ray = Ray { origin: view.eye, direction: view.forward };
    let mut query = Some(planet.in_background(move |planet| planet.cast_rays(&[ray])));
    let mut planet_from_beam = None;
    for frame in 1.. {
        if let Some(answer) = query.take_if(|query| query.is_ready()) {
            let hit = answer.wait()?[0].ok_or("the view looks at the sky")?;
            let along = (view.forward - 1.5 * view.forward.cross(view.up)).normalize();
            let rotation = DQuat::from_rotation_arc(DVec3::Z, along);
            planet_from_beam = Some(DMat4::from_scale_rotation_translation(
                DVec3::new(6.0, 6.0, 260.0),
                rotation,
                hit.position,
            ));
        }

        renderer.prepare(&planet, &view)?;
        let mut encoder = host.device.create_command_encoder(&Default::default());
        let stats = renderer.record(&mut encoder, target)?;
        if let Some(planet_from_beam) = planet_from_beam {
            // In f64 until the eye is subtracted: an f32 position steps by half a metre.
            let view_from_beam = (view.view_from_planet() * planet_from_beam).as_mat4();
            host.draw_box(&mut encoder, clip_from_view * view_from_beam, renderer.exposure());
        }
        host.present(encoder)?;

        if stats.settled && query.is_none() {
            image::save_buffer(
                &file,
                &host.read_screen()?,
                SIZE[0],
                SIZE[1],
                image::ColorType::Rgba8,
            )?;
            println!("wrote {file}: the picture had all its detail after {frame} frames");
            break;
        }
    }
    Ok(())
}
