//! Renders a picture with no window, of the default planet or of an elevation file.
//!
//!     cargo run --release --example headless -- cliff.png [survey.tif]

use overhang::{Gpu, NamedView, Planet, RenderOptions, Renderer, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let output = arguments.next().unwrap_or("headless.png".to_owned());
    let mut scene = Scene::default();
    scene.set("billboards.enabled", false)?;
    arguments.for_each(|file| scene.add_elevation(file));

    let gpu = Gpu::new()?;
    let planet = Planet::new(&gpu, &scene)?;
    let view = planet.view(NamedView::Cliff)?;

    let mut options = RenderOptions::default();
    options.size = [480, 270];
    let mut renderer = Renderer::new(&gpu, options)?;
    let stats = renderer.draw_still(&planet, &view)?;

    let [width, height] = options.size;
    image::save_buffer(&output, &renderer.read_picture()?, width, height, image::ColorType::Rgba8)?;
    println!("wrote {output}: {} triangles on {}", stats.triangles, gpu.description());
    Ok(())
}
