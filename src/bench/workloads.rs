//! The work that `benches/parts.rs` times. It is public for that file alone, and may change at any time.

use super::crowd;
use super::noise::{OCTAVES, ShaderNoise, noise_crate_row};
use crate::gpu::Timer;
use crate::sphere::CHUNK_VERTICES;
use crate::{
    Gpu, Layer, NamedView, Planet, Raster, RenderOptions, Renderer, Result, Scene, Technique, View,
};
use std::time::{Duration, Instant};

/// Each one's name, and what sets it up.
pub type Workloads = Vec<(String, Box<dyn Fn(&Gpu) -> Result<Workload>>)>;

/// Something to time, set up and ready.
pub struct Workload {
    /// Octaves, vertices, chunks, triangles or billboards in one run.
    pub elements: u64,
    /// Does it once, and returns how long that took.
    pub run: Box<dyn FnMut() -> Result<Duration>>,
}

/// All of them.
pub fn all() -> Workloads {
    let mut all: Workloads = vec![
        ("noise/shader".to_owned(), Box::new(shader_noise)),
        ("noise/noise-crate".to_owned(), Box::new(|_| Ok(crate_noise()))),
        ("lod/select".to_owned(), Box::new(selection)),
        ("sprites/billboards".to_owned(), Box::new(billboards)),
    ];
    for &technique in Technique::ALL {
        all.push((
            format!("generate/{technique}"),
            Box::new(move |gpu| generation(gpu, technique)),
        ));
    }
    for raster in [Raster::Compute, Raster::Hardware] {
        all.push((format!("raster/{raster}"), Box::new(move |gpu| rasterising(gpu, raster))));
    }
    all
}

fn timed(elements: u64, mut work: impl FnMut() -> Result<()> + 'static) -> Workload {
    let run = move || {
        let started = Instant::now();
        work().map(|()| started.elapsed())
    };
    Workload { elements, run: Box::new(run) }
}

fn shader_noise(gpu: &Gpu) -> Result<Workload> {
    let size = picture_size(gpu);
    let noise = ShaderNoise::new(gpu, size)?;
    Ok(timed((size[0] * size[1] * OCTAVES).into(), move || noise.run(1)))
}

fn crate_noise() -> Workload {
    let mut values = vec![0.0; 4096];
    timed(values.len() as u64, move || {
        noise_crate_row(std::hint::black_box(&mut values), 1, 0.37);
        Ok(())
    })
}

fn picture_size(gpu: &Gpu) -> [u32; 2] {
    if gpu.is_software() { [384, 216] } else { [1920, 1080] }
}

/// The cliff view, settled, in a layer that has next to no shading.
fn at_cliff(gpu: &Gpu, scene: &Scene, raster: Raster) -> Result<(Planet, Renderer, View, usize)> {
    let planet = Planet::new(gpu, scene)?;
    let view = planet.view(NamedView::Cliff)?;
    let options = RenderOptions {
        size: picture_size(gpu),
        raster,
        layer: Layer::Normals,
        ..Default::default()
    };
    let mut renderer = Renderer::new(gpu, options)?;
    let triangles = renderer.draw_still(&planet, &view)?.triangles;
    Ok((planet, renderer, view, triangles))
}

/// Frames, of which only one pass counts.
fn pass_of_frames(
    name: &'static str,
    mut renderer: Renderer,
    planet: Planet,
    view: View,
) -> Box<dyn FnMut() -> Result<Duration>> {
    renderer.timer = Timer::new(planet.gpu());
    Box::new(move || {
        if name == "generate" {
            renderer.discard_chunks();
        }
        renderer.draw(&planet, &view)?;
        let passes_ms = renderer.timer.read_ms(planet.gpu())?.unwrap_or_default();
        Ok(Duration::from_secs_f64(passes_ms.get(name).unwrap_or(&0.0) / 1e3))
    })
}

fn generation(gpu: &Gpu, technique: Technique) -> Result<Workload> {
    let mut scene = Scene::default();
    scene.set("displacement.technique", technique)?;
    let (planet, renderer, view, _) = at_cliff(gpu, &scene, Raster::Auto)?;
    let elements = renderer.chunks_in_tree() as u64 * u64::from(CHUNK_VERTICES.pow(2));
    Ok(Workload { elements, run: pass_of_frames("generate", renderer, planet, view) })
}

fn rasterising(gpu: &Gpu, raster: Raster) -> Result<Workload> {
    let (planet, renderer, view, triangles) = at_cliff(gpu, &Scene::default(), raster)?;
    Ok(Workload {
        elements: triangles as u64,
        run: pass_of_frames("raster", renderer, planet, view),
    })
}

fn selection(gpu: &Gpu) -> Result<Workload> {
    let (_, mut renderer, ..) = at_cliff(gpu, &Scene::default(), Raster::Auto)?;
    Ok(timed(renderer.chunks_in_tree() as u64, move || {
        std::hint::black_box(renderer.select_again());
        Ok(())
    }))
}

fn billboards(gpu: &Gpu) -> Result<Workload> {
    const COUNT: u32 = 1000;
    let (mut scene, size) = (Scene::default(), picture_size(gpu));

    let mut planet = Planet::new(gpu, &scene)?;
    let view = planet.view(NamedView::Orbit)?;
    scene.billboards = crowd(&view, size, scene.radius_m(), COUNT);
    planet.set_scene(&scene)?;
    let mut renderer = Renderer::new(gpu, RenderOptions { size, ..Default::default() })?;
    renderer.draw_still(&planet, &view)?;
    Ok(timed(COUNT.into(), move || {
        renderer.record_billboards(planet.surface(), &view, None)?;
        planet.gpu().wait()
    }))
}
