//! Times a flight, without a window.

mod baseline;
mod crowd;
mod dabs;
pub mod edits;
mod noise;
mod plot;
mod report;
mod warm_up;
pub mod workloads;

pub use baseline::Baseline;
pub use crowd::crowd;
pub use noise::noise_rates;
pub use plot::plot;
pub use report::{Report, Spread, side_by_side};

use crate::gpu::Timer;
use crate::progress::Progress;
use crate::render::shared::HISTOGRAM_BINS;
use crate::render::statistics::percentile;
use crate::sphere::CHUNK_VERTICES;
use crate::{NamedView, Planet, RenderOptions, Renderer, Result, View};
use report::Edges;
use std::collections::BTreeMap;
use std::time::Instant;
use warm_up::warm_up;

const PASSES: [&str; 15] = [
    "generate",
    "edits",
    "hiding",
    "raster",
    "surface",
    "props",
    "shadows",
    "prop_shadows",
    "occlusion",
    "shade",
    "sea",
    "atmosphere",
    "clouds",
    "resolve",
    "billboards",
];
/// About this many frames, evenly spread, are counted for `edge_px`, outside the timing.
const COUNTED_FRAMES: usize = 60;
/// A jump that has not settled by now never will, as with a cache that is too small.
const SETTLE_FRAMES: usize = 1000;

#[derive(Debug)]
struct Sample {
    frame_ms: f64,
    cpu_ms: f64,
    passes_ms: Option<BTreeMap<&'static str, f64>>,
    triangles: usize,
    generated: usize,
    memory_mib: f64,
    settled: bool,
    planted: bool,
}

fn elapsed_ms(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// Draws each view in turn, waiting for the GPU after each. `path` only names them in the report.
pub fn bench(
    planet: &Planet,
    options: RenderOptions,
    path: String,
    views: &[View],
    times_dabs: bool,
) -> Result<Report> {
    let (gpu, planet) = (planet.gpu().clone(), &mut planet.clone());
    let start = Instant::now();
    let options = RenderOptions { when_full: crate::render::WhenFull::Coarsen, ..options };
    let mut renderer = Renderer::new(&gpu, options)?;
    warm_up(&mut renderer, planet, views)?;
    let warm_up_ms = elapsed_ms(start);

    // Timing passes keeps them apart, which a GPU feels and a software adapter does not.
    let mut untimed = None;
    if !gpu.is_software() {
        let progress = Progress::new("flying", views.len());
        let shown = views.iter().inspect(|_| progress.advance(1));
        let all: Result<Vec<_>> =
            shown.map(|view| timed_frame(&mut renderer, planet, view)).collect();
        untimed = Some(all?);
        renderer.discard_chunks();
        warm_up(&mut renderer, planet, views)?;
    }
    renderer.timer = Timer::new(&gpu);
    let (by_pass, edge_bins) = counted_flight(&mut renderer, planet, views)?;
    let samples = untimed.as_ref().unwrap_or(&by_pass);
    let edge_px = |share| percentile(edge_bins.into_iter(), share);
    let passes = || by_pass.iter().filter_map(|sample| sample.passes_ms.as_ref());
    let pass_ms = |name| Spread::of(passes().map(|frame| frame.get(name).copied().unwrap_or(0.0)));
    let cliff = planet.view(NamedView::Cliff)?;
    // What follows measures the terrain alone, and placing billboards on it would block.
    let mut bare = planet.scene().clone();
    bare.settings.billboards.enabled = false;

    planet.set_scene(&bare)?;

    let memory_mib = |sample: Option<&Sample>| sample.map_or(0.0, |sample| sample.memory_mib);
    renderer.draw_still(planet, &cliff)?;
    gpu.wait()?;
    let rebuilt = after_a_change(&mut renderer, planet, &cliff, |renderer, _| {
        renderer.discard_chunks();
        Ok(())
    })?;
    let redisplaced = after_a_change(&mut renderer, planet, &cliff, |_, planet| {
        let mut weaker = planet.scene().clone();
        weaker.settings.displacement.strength *= 0.999;
        planet.set_scene(&weaker)
    })?;
    let pass_clock = std::mem::take(&mut renderer.timer).clock_name();
    let vertices = rebuilt.generated as f64 * f64::from(CHUNK_VERTICES.pow(2));
    let [settle_ms, planted_ms] = jump_ms(&mut renderer, planet, &cliff)?;

    let dab_ms =
        times_dabs.then(|| dabs::dab_ms(&mut renderer, planet, &cliff)).transpose()?.flatten();

    let report = Report {
        adapter: gpu.description(),
        technique: planet.scene().settings.displacement.technique.to_string(),
        raster: renderer.raster_in_use().to_string(),
        size: options.size,
        quality: options.quality.to_string(),
        path,
        frames: views.len(),
        warm_up_ms,
        frame_ms: Spread::of(samples.iter().map(|sample| sample.frame_ms)),
        gpu_ms: Spread::of(passes().map(|frame| frame.values().sum())),
        cpu_ms: Spread::of(samples.iter().map(|sample| sample.cpu_ms)),
        passes_ms: PASSES.map(|name| (name, pass_ms(name).map(|ms| ms.p50))).into(),
        pass_clock,
        triangles: Spread::of(samples.iter().map(|s| s.triangles as f64))
            .map_or(0, |n| n.p50 as usize),
        edge_px: edge_px(0.5).zip(edge_px(0.99)).map(|(p50, p99)| Edges { p50, p99 }),
        gpu_memory_mib: samples.iter().map(|sample| sample.memory_mib).fold(0.0, f64::max),
        gpu_memory_growth_mib: memory_mib(samples.last())
            - memory_mib(samples.get(samples.len() / 2)),
        regenerate_ms: rebuilt.frame_ms,
        redisplace_ms: redisplaced.frame_ms,
        generate_ns_per_vertex: rebuilt
            .passes_ms
            .and_then(|passes| Some(passes.get("generate")? * 1e6 / vertices)),
        dab_ms,
        settle_ms,
        planted_ms,
        timeline_ms: samples.iter().map(|sample| [sample.frame_ms, sample.cpu_ms]).collect(),
    };
    Ok(report)
}

/// Each frame, and the histogram of edges in some of them.
fn counted_flight(
    renderer: &mut Renderer,
    planet: &Planet,
    views: &[View],
) -> Result<(Vec<Sample>, [u64; HISTOGRAM_BINS])> {
    let (mut samples, mut edge_bins) = (Vec::new(), [0; HISTOGRAM_BINS]);
    let progress = Progress::new("timing passes", views.len());
    for (index, view) in views.iter().enumerate() {
        progress.advance(1);
        samples.push(timed_frame(renderer, planet, view)?);
        if index % views.len().div_ceil(COUNTED_FRAMES) == 0 {
            let counts = renderer.read_counts(false)?;
            edge_bins
                .iter_mut()
                .zip(counts.edge_px.bins())
                .for_each(|(sum, pixels)| *sum += pixels);
        }
    }
    Ok((samples, edge_bins))
}

fn timed_frame(renderer: &mut Renderer, planet: &Planet, view: &View) -> Result<Sample> {
    let start = Instant::now();
    // A view at rest would otherwise cost nothing.
    renderer.want_another_sample();
    let stats = renderer.draw(planet, view)?;
    let cpu_ms = elapsed_ms(start + renderer.timer.waited);
    planet.gpu().wait()?;
    let frame_ms = elapsed_ms(start);
    let passes_ms = renderer.timer.read_ms(planet.gpu())?;
    let sample = Sample {
        frame_ms,
        cpu_ms,
        passes_ms,
        triangles: stats.triangles,
        generated: stats.generated,
        memory_mib: planet.gpu().allocated_mib(),
        settled: renderer.has_all_detail(),
        planted: renderer.has_all_props(),
    };
    log::debug!("{sample:.3?}");
    Ok(sample)
}

/// The frame that follows a change: on a GPU, where it is brief, the middle of three.
fn after_a_change(
    renderer: &mut Renderer,
    planet: &mut Planet,
    view: &View,
    change: fn(&mut Renderer, &mut Planet) -> Result<()>,
) -> Result<Sample> {
    let mut samples = Vec::new();
    for _ in 0..if planet.gpu().is_software() { 1 } else { 3 } {
        change(renderer, planet)?;
        samples.push(timed_frame(renderer, planet, view)?);
    }
    samples.sort_by(|a, b| a.frame_ms.total_cmp(&b.frame_ms));
    Ok(samples.swap_remove(samples.len() / 2))
}

/// All frames from a jump out of orbit, with nothing below in the cache, until the last morph ends;
/// and until every plant and boulder is there too.
fn jump_ms(renderer: &mut Renderer, planet: &Planet, view: &View) -> Result<[Option<f64>; 2]> {
    let orbit = planet.view(NamedView::Orbit)?;
    renderer.discard_chunks();
    // As if the place had never been visited.
    planet.terrain.surface.drainage.iter().for_each(|network| network.forget());
    renderer.draw_still(planet, &orbit)?;
    planet.gpu().wait()?;
    let (mut total_ms, mut settle_ms) = (0.0, None);
    for _ in 0..SETTLE_FRAMES {
        let sample = timed_frame(renderer, planet, view)?;
        total_ms += sample.frame_ms;
        settle_ms = settle_ms.or(sample.settled.then_some(total_ms));
        if sample.settled && sample.planted {
            return Ok([settle_ms, Some(total_ms)]);
        }
    }
    Ok([settle_ms, None])
}
