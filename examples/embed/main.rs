//! Draws the planet with a host's own device into the host's own textures, and then the host's own
//! object over it: a beam that is driven into the cliff, so that rock hides its far end.
//!
//!     cargo run --release --example embed -- embed.png

mod host;

use host::{Host, SIZE};
use overhang::glam::{DMat4, DQuat, DVec3, camera};
use overhang::{DepthTarget, Gpu, NamedView, Planet, Ray, RenderOptions, Renderer, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let output = std::env::args().nth(1).unwrap_or("embed.png".to_owned());
    let host = Host::new(Gpu::WANTED_FEATURES)?;

    let gpu = Gpu::from_wgpu(&host.adapter, &host.device, &host.queue);
    let mut scene = Scene::default();
    scene.set("billboards.enabled", false)?;
    let mut planet = Planet::new(&gpu, &scene)?;
    let mut options = RenderOptions::default();
    options.size = SIZE;
    let mut renderer = Renderer::new(&gpu, options)?;
    let view = planet.view(NamedView::Cliff)?;

    let (fov, aspect) = (view.fov_deg.to_radians() as f32, SIZE[0] as f32 / SIZE[1] as f32);
    let clip_from_view = camera::rh::proj::directx::perspective_infinite_reverse(fov, aspect, 0.1);

    // A game would call `draw` and `copy_to` once a frame.
    renderer.draw_still(&mut planet, &view)?;
    renderer.copy_to(&host.colour, Some(DepthTarget { view: &host.depth, clip_from_view }))?;

    let ray = Ray { origin: view.eye, direction: view.forward };
    let hit = planet.cast_rays(&[ray])?[0].ok_or("the view looks at the sky")?;
    let along = (view.forward - 1.5 * view.forward.cross(view.up)).normalize();
    let planet_from_beam = DMat4::from_scale_rotation_translation(
        DVec3::new(6.0, 6.0, 260.0),
        DQuat::from_rotation_arc(DVec3::Z, along),
        hit.position,
    );
    // In f64 until the eye is subtracted: an f32 position steps by half a metre.
    let view_from_beam = (view.view_from_planet() * planet_from_beam).as_mat4();
    host.draw_box(clip_from_view * view_from_beam);

    image::save_buffer(&output, &host.read_colour()?, SIZE[0], SIZE[1], image::ColorType::Rgba8)?;
    println!("wrote {output}: the beam enters the rock {:.0} m away", hit.distance_m);
    Ok(())
}
