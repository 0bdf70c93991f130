//! Times a flight, without a window.

use crate::gpu::Timer;
use crate::render::shared::HISTOGRAM_BINS;
use crate::render::survey::percentile;
use crate::scene::{Billboard, Datum, SpriteLayer, Stand};
use crate::{NamedView, Place, Planet, RenderOptions, Renderer, Result, View};
use serde::Serialize;
use std::collections::BTreeMap;
use std::time::Instant;

const PASSES: [&str; 10] = [
    "generate",
    "raster",
    "surface",
    "shadows",
    "occlusion",
    "shade",
    "sea",
    "atmosphere",
    "resolve",
    "billboards",
];
const WARM_UP_FRAMES: usize = 3;
/// About this many frames, evenly spread, are surveyed for `edge_px`, outside the timing.
const SURVEYED_FRAMES: usize = 60;
/// A jump that has not settled by now never will, as with a cache that is too small.
const SETTLE_FRAMES: usize = 1000;

/// The JSON of `overhang bench`. A figure that cannot be measured is `None`.
#[derive(Serialize)]
pub struct Report {
    adapter: String,
    technique: String,
    raster: String,
    size: [u32; 2],
    quality: String,
    path: String,
    frames: usize,
    warm_up_ms: f64,
    frame_ms: Option<Spread>,
    gpu_ms: Option<Spread>,
    cpu_ms: Option<Spread>,
    passes_ms: BTreeMap<&'static str, Option<f64>>,
    /// `timestamp`, or `wall` where they cannot be trusted.
    pass_clock: &'static str,
    triangles: usize,
    edge_px: Option<Edges>,
    gpu_memory_mib: f64,
    regenerate_ms: Option<f64>,
    settle_ms: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    p50: f64,
    p99: f64,
    max: f64,
}

impl Spread {
    /// By nearest rank.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = values.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let rank =
            |percent: usize| sorted.get((sorted.len() * percent).div_ceil(100).max(1) - 1).copied();
        Some(Self { p50: rank(50)?, p99: rank(99)?, max: rank(100)? })
    }
}

#[derive(Clone, Copy, Serialize)]
struct Edges {
    p50: f64,
    p99: f64,
}

struct Sample {
    frame_ms: f64,
    cpu_ms: f64,
    passes_ms: Option<BTreeMap<&'static str, f64>>,
    triangles: usize,
    settled: bool,
}

fn elapsed_ms(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// Draws each view in turn, waiting for the GPU after each. `path` only names them in the report.
pub fn bench(
    planet: &mut Planet,
    options: RenderOptions,
    path: String,
    views: &[View],
) -> Result<Report> {
    let gpu = planet.gpu.clone();
    let start = Instant::now();
    let mut renderer = Renderer::new(&gpu, options)?;
    renderer.timer = Timer::new(&gpu);
    for first in views.iter().take(1).cycle().take(WARM_UP_FRAMES) {
        // Moving frames have a pipeline of their own.
        renderer.draw_still(planet, first)?;
        renderer.draw(planet, &View { fov_deg: first.fov_deg * 0.9999, ..*first })?;
    }
    gpu.wait()?;
    let warm_up_ms = elapsed_ms(start);

    let mut samples = Vec::new();
    let mut edge_bins = [0; HISTOGRAM_BINS];
    for (index, view) in views.iter().enumerate() {
        samples.push(timed_frame(&mut renderer, planet, view)?);
        if index % views.len().div_ceil(SURVEYED_FRAMES) == 0 {
            let counts = renderer.read_counts(false)?;
            edge_bins
                .iter_mut()
                .zip(counts.edge_px.bins())
                .for_each(|(sum, pixels)| *sum += pixels);
        }
    }
    let edge_px = |share| percentile(edge_bins.into_iter(), share);
    let passes = || samples.iter().filter_map(|sample| sample.passes_ms.as_ref());
    let pass_ms = |name| Spread::of(passes().map(|frame| frame.get(name).copied().unwrap_or(0.0)));
    let cliff = planet.view(NamedView::Cliff)?;
    // What follows measures the terrain alone, and placing billboards on it would block.
    let mut bare = planet.scene().clone();
    bare.settings.billboards.enabled = false;
    planet.set_scene(&bare)?;

    Ok(Report {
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
        pass_clock: renderer.timer.clock_name(),
        triangles: Spread::of(samples.iter().map(|s| s.triangles as f64))
            .map_or(0, |n| n.p50 as usize),
        edge_px: edge_px(0.5).zip(edge_px(0.99)).map(|(p50, p99)| Edges { p50, p99 }),
        gpu_memory_mib: gpu.allocated_mib(),
        regenerate_ms: regenerate_ms(&mut renderer, planet, &cliff)?,
        settle_ms: settle_ms(&mut renderer, planet, &cliff)?,
    })
}

/// Climbers under an animated map, each with its own heading and clock, spread evenly over a view.
pub fn crowd(view: &View, size: [u32; 2], radius_m: f64, count: u32) -> Vec<Billboard> {
    let billboard = |index: u32| {
        let spread = |irrational: f64| (f64::from(index) * irrational).fract();
        let pixel =
            [spread(0.754_877_7) * f64::from(size[0]), spread(0.569_840_3) * f64::from(size[1])];
        let position =
            view.eye + view.direction_through(pixel, size) * (5.0 + 20.0 * spread(0.414_213_6));
        let place = Place::under(position);
        let stand = Stand {
            at: Some([place.lat_deg(), place.lon_deg()]),
            altitude_m: position.length() - radius_m,
            above: Datum::Radius,
            heading_deg: 360.0 * spread(0.732_050_8),
            phase_s: spread(0.236_068),
            ..Stand::default()
        };
        Billboard { stand, layers: vec![SpriteLayer::builtin("climber", Some("wave"), [255; 4])] }
    };
    (0..count).map(billboard).collect()
}

fn timed_frame(renderer: &mut Renderer, planet: &mut Planet, view: &View) -> Result<Sample> {
    let start = Instant::now();
    // A view at rest would otherwise cost nothing.
    renderer.history.want_more();
    let stats = renderer.draw(planet, view)?;
    let cpu_ms = elapsed_ms(start + renderer.timer.waited);
    planet.gpu.wait()?;
    let frame_ms = elapsed_ms(start);
    let passes_ms = renderer.timer.read_ms(&planet.gpu)?;
    Ok(Sample {
        frame_ms,
        cpu_ms,
        passes_ms,
        triangles: stats.triangles,
        settled: renderer.has_all_detail(),
    })
}

/// The frame after a setting changes, in which the whole tree is generated again.
fn regenerate_ms(renderer: &mut Renderer, planet: &mut Planet, view: &View) -> Result<Option<f64>> {
    renderer.draw_still(planet, view)?;
    planet.gpu.wait()?;
    let mut times_ms = Vec::new();
    for _ in 0..3 {
        planet.invalidate();
        times_ms.push(timed_frame(renderer, planet, view)?.frame_ms);
    }
    Ok(Spread::of(times_ms).map(|ms| ms.p50))
}

/// All frames from a jump out of orbit, with nothing below in the cache, until the last morph ends.
fn settle_ms(renderer: &mut Renderer, planet: &mut Planet, view: &View) -> Result<Option<f64>> {
    let orbit = planet.view(NamedView::Orbit)?;
    planet.invalidate();
    renderer.draw_still(planet, &orbit)?;
    planet.gpu.wait()?;
    let mut total_ms = 0.0;
    for _ in 0..SETTLE_FRAMES {
        let sample = timed_frame(renderer, planet, view)?;
        total_ms += sample.frame_ms;
        if sample.settled {
            return Ok(Some(total_ms));
        }
    }
    Ok(None)
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            adapter, technique, raster, size: [width, height], quality, path, frames, ..
        } = self;
        writeln!(f, "{adapter}; passes timed by {} clock", self.pass_clock)?;
        writeln!(
            f,
            "{technique}, {path}, {frames} frames at {width}x{height}, {quality} quality, {raster} raster\n"
        )?;
        writeln!(f, "{:16}{:>12}{:>12}{:>12}", "", "p50", "p99", "max")?;
        let mut row = |name: &str, values: Option<Vec<f64>>| {
            let cells = values
                .map(|all| all.iter().map(|value| format!("{value:>12.2}")).collect::<String>());
            writeln!(f, "{name:16}{}", cells.as_deref().unwrap_or("  unmeasured"))
        };
        for (name, ms) in
            [("frame ms", self.frame_ms), ("gpu ms", self.gpu_ms), ("cpu ms", self.cpu_ms)]
        {
            row(name, ms.map(|ms| vec![ms.p50, ms.p99, ms.max]))?;
        }
        for (name, ms) in &self.passes_ms {
            row(&format!("  {name} ms"), ms.map(|ms| vec![ms]))?;
        }
        row("edge px", self.edge_px.map(|px| vec![px.p50, px.p99]))?;
        row("M triangles", Some(vec![self.triangles as f64 / 1e6]))?;
        row("GPU memory MiB", Some(vec![self.gpu_memory_mib]))?;
        row("regenerate ms", self.regenerate_ms.map(|ms| vec![ms]))?;
        row("settle ms", self.settle_ms.map(|ms| vec![ms]))?;
        write!(f, "{:16}{:>12.2}", "warm-up ms", self.warm_up_ms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Spread::of((1..=200).rev().map(f64::from));
        assert_eq!(spread, Some(Spread { p50: 100.0, p99: 198.0, max: 200.0 }));
        assert_eq!(Spread::of([7.0]), Some(Spread { p50: 7.0, p99: 7.0, max: 7.0 }));
        assert_eq!(Spread::of([]), None);
    }
}
