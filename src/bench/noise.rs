//! The rate of the shaders' noise, beside that of CPU libraries on all cores.

use crate::Result;
use crate::gpu::{Buffer, Gpu, Kernel};
use noise::NoiseFn;
use rayon::prelude::*;
use serde::Serialize;
use std::hint::black_box;
use std::time::{Duration, Instant};

pub const OCTAVES: u32 = 24;
const SIZE: [u32; 2] = [1920, 1080];
/// The CPU libraries take this many octaves at a time, where their f32 coordinates still hold.
const CPU_OCTAVES: i32 = 8;
const TRIAL: Duration = Duration::from_millis(400);

/// In billions of octaves of 3D gradient noise a second. Only the shader also gives the gradient.
#[derive(Serialize)]
pub struct NoiseRates {
    adapter: String,
    cpu_threads: usize,
    shader: f64,
    noise_crate: f64,
    /// `None` in a build without that feature.
    fastnoise2: Option<f64>,
}

pub fn noise_rates(gpu: &Gpu) -> Result<NoiseRates> {
    let shader = ShaderNoise::new(gpu, SIZE)?;
    // Enough of them that the wait after the last counts for little.
    let dispatches = if gpu.is_software() { 1 } else { 32 };
    let points = f64::from(SIZE[0] * SIZE[1]);
    Ok(NoiseRates {
        adapter: gpu.description(),
        cpu_threads: rayon::current_num_threads(),
        shader: best_rate(points * f64::from(OCTAVES * dispatches), || shader.run(dispatches))?,
        noise_crate: cpu_rate(noise_crate_row)?,
        fastnoise2: fastnoise2_rate()?,
    })
}

pub struct ShaderNoise {
    gpu: Gpu,
    kernel: Kernel,
    size: [u32; 2],
    sums: Buffer,
}

impl ShaderNoise {
    /// The width must be a multiple of 64.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let shader = crate::render::shared::shader(gpu, "bench/noise_rate.wgsl")?;
        let sums = gpu.buffer::<glam::Vec4>(
            "sums",
            (size[0] * size[1]) as usize,
            wgpu::BufferUsages::STORAGE,
        );
        Ok(Self { gpu: gpu.clone(), kernel: shader.kernel("sum_noise"), size, sums })
    }

    /// Blocks.
    pub fn run(&self, dispatches: u32) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let (bindings, workgroups) =
            ([("sums", self.sums.binding())], [self.size[0] / 64, self.size[1], 1]);
        (0..dispatches).try_for_each(|_| {
            self.kernel.dispatch(&mut pass, &[("OCTAVES", OCTAVES)], &[&bindings], workgroups)
        })?;
        drop(pass);
        self.gpu.submit(encoder)?;
        self.gpu.wait()
    }
}

/// One octave along a row of the grid.
pub fn noise_crate_row(values: &mut [f32], row: i32, frequency: f32) {
    let perlin = noise::Perlin::new(1);
    for (column, value) in (0..).zip(values) {
        *value = perlin.get([column, row, 1].map(|at| f64::from(at) * f64::from(frequency))) as f32;
    }
}

#[cfg(feature = "fastnoise2")]
fn fastnoise2_rate() -> Result<Option<f64>> {
    use fastnoise2::generator::{Generator, perlin::perlin};
    let node = perlin().build();
    let row = |values: &mut [f32], row, frequency| {
        node.gen_uniform_grid_3d(values, 0, row, 1, values.len() as i32, 1, 1, frequency, 1);
    };
    cpu_rate(row).map(Some)
}

#[cfg(not(feature = "fastnoise2"))]
fn fastnoise2_rate() -> Result<Option<f64>> {
    Ok(None)
}

fn cpu_rate(fill_row: impl Fn(&mut [f32], i32, f32) + Sync) -> Result<f64> {
    let all_octaves = |values: &mut Vec<f32>, row| {
        for octave in 0..CPU_OCTAVES {
            fill_row(values, row, 2_f32.powi(octave) / 513.0);
            black_box(&values);
        }
    };
    best_rate(f64::from(SIZE[0] * SIZE[1]) * f64::from(CPU_OCTAVES), || {
        (0..SIZE[1] as i32)
            .into_par_iter()
            .for_each_init(|| vec![0.0; SIZE[0] as usize], all_octaves);
        Ok(())
    })
}

/// Of as many runs as fit a trial, and two at least, since the first warms up.
fn best_rate(octaves: f64, run: impl Fn() -> Result<()>) -> Result<f64> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 2 || began.elapsed() < TRIAL + times[0] {
        let started = Instant::now();
        run()?;
        times.push(started.elapsed());
    }
    Ok(octaves / times.into_iter().min().unwrap_or(TRIAL).as_secs_f64() / 1e9)
}

impl std::fmt::Display for NoiseRates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{}; {} CPU threads\n", self.adapter, self.cpu_threads)?;
        writeln!(f, "{:28}{:>14}{:>18}", "", "G octaves/s", "the shader's lead")?;
        write!(f, "{:28}{:>14.3}", "shader, with its gradient", self.shader)?;
        for (name, rate) in
            [("noise crate", Some(self.noise_crate)), ("fastnoise2", self.fastnoise2)]
        {
            match rate {
                Some(rate) => write!(f, "\n{name:28}{rate:>14.3}{:>17.1}x", self.shader / rate)?,
                None => write!(f, "\n{name:28}    unmeasured; build with `--features {name}`")?,
            }
        }
        Ok(())
    }
}
