//! Numbers from a finished frame: depth, and figures for what is on screen.

use super::shared::{self, BINS_PER_DOUBLING, HISTOGRAM_BINS};
use super::targets::Recording;
use crate::Result;
use crate::gpu::{Gpu, Kernel, Readback, Texture};

/// Pixels by the logarithm of some value of 1 or more.
#[repr(transparent)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Histogram(
    [[u32; BINS_PER_DOUBLING as usize]; HISTOGRAM_BINS / BINS_PER_DOUBLING as usize],
);

impl Histogram {
    pub fn bins(&self) -> impl Iterator<Item = u64> + Clone {
        self.0.as_flattened().iter().map(|&pixels| u64::from(pixels))
    }
}

/// The value that `share` of a histogram's pixels are at or under: the top of their bin, so never
/// less than the truth and at most 2.2% more.
pub fn percentile(mut bins: impl Iterator<Item = u64> + Clone, share: f64) -> Option<f64> {
    let wanted = (bins.clone().sum::<u64>() as f64 * share).max(1.0);
    let mut so_far = 0;
    let bin = bins.position(|pixels| {
        so_far += pixels;
        so_far as f64 >= wanted
    })?;
    Some(((bin + 1) as f64 / f64::from(BINS_PER_DOUBLING)).exp2())
}

/// Pixels of each kind; the twin of `Counts` in `passes/survey.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Counts {
    pub terrain: u32,
    /// Steeper than 45 degrees, overhangs included.
    pub steep: u32,
    pub overhanging: u32,
    /// 0 unless folds were asked for.
    pub folded: u32,
    /// The longest screen edge of the pixel's triangle, leaving out the finest chunks.
    pub edge_px: Histogram,
    pub steep_stretch: Histogram,
}

pub struct SurveyPass {
    depth: Kernel,
    counts: Kernel,
    probe: Kernel,
}

impl SurveyPass {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let module = shared::declarations().pass(gpu, "survey")?;
        Ok(Self {
            depth: Kernel::new(&module, "write_depth"),
            counts: Kernel::new(&module, "count_pixels"),
            probe: Kernel::new(&module, "probe_pixel"),
        })
    }

    pub fn depth_m(&mut self, mut recording: Recording) -> Result<Vec<f32>> {
        let gpu = recording.gpu;
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
        let target =
            gpu.target("distance", recording.targets.size, wgpu::TextureFormat::R32Float, usage);
        recording.for_each_pixel("survey", &self.depth, &Vec::new(), &[(5, target.binding())]);
        recording.commands.submit()?;
        let depths_m = gpu.read_texture::<f32>(&target)?;
        Ok(depths_m.into_iter().map(|m| if m < 0.0 { f32::INFINITY } else { m }).collect())
    }

    pub fn probe(&self, mut recording: Recording, pixel: [u32; 2]) -> Result<Option<[f32; 2]>> {
        let gpu = recording.gpu;
        let probed = gpu.buffer::<[f32; 2]>("probed", 1, wgpu::BufferUsages::STORAGE);
        gpu.write(&probed, &pixel.map(|at| at as f32));
        let bindings = [recording.visibility_bindings(), vec![(7, probed.binding())]].concat();
        let pass = recording.commands.compute("survey");
        self.probe.set(gpu, pass, &Vec::new(), &bindings);
        pass.dispatch_workgroups(1, 1, 1);
        let readback = Readback::<[f32; 2]>::of(gpu, recording.commands.encoder(), &probed, 1);
        recording.commands.submit()?;
        Ok(readback.wait(gpu)?.pop().filter(|[distance_m, _]| *distance_m >= 0.0))
    }

    pub fn counts(&mut self, mut recording: Recording, front_faces: &Texture) -> Result<Counts> {
        let gpu = recording.gpu;
        let counts = gpu.buffer::<Counts>("counts", 1, wgpu::BufferUsages::STORAGE);
        let bindings = [(6, counts.binding()), (8, front_faces.binding())];
        recording.for_each_pixel("survey", &self.counts, &Vec::new(), &bindings);
        let readback = Readback::<Counts>::of(gpu, recording.commands.encoder(), &counts, 1);
        recording.commands.submit()?;
        Ok(readback.wait(gpu)?[0])
    }
}
