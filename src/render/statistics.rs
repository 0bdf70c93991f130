//! Numbers from a finished frame: figures for what is on screen, and what lies in one pixel.

use super::context::FrameContext;
use super::shared::{self, BINS_PER_DOUBLING, HISTOGRAM_BINS};
use crate::Result;
use crate::gpu::Texture;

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

/// Pixels of each kind; the twin of `PixelCounts` in `render/statistics.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct PixelCounts {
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

/// The distance to the terrain in each of some pixels, and its normal. Blocks.
#[cfg(feature = "viewer")]
pub fn probe(
    mut context: FrameContext,
    pixels: &[glam::DVec2],
) -> Result<Vec<Option<(f64, glam::DVec3)>>> {
    use glam::Vec4;
    let kernel = shared::shader(context.gpu, "render/statistics.wgsl")?.kernel("probe_pixels");
    let probed = context.gpu.buffer::<Vec4>("probed", pixels.len(), wgpu::BufferUsages::STORAGE);
    context.gpu.write(
        &probed,
        &Vec::from_iter(pixels.iter().map(|at| at.as_vec2().extend(0.0).extend(0.0))),
    );
    context.dispatch(
        "statistics",
        &kernel,
        &[],
        &[("probed", probed.binding())],
        [pixels.len() as u32, 1, 1],
    )?;
    context.commands.finish()?;
    let found = |one: Vec4| (one.w >= 0.0).then(|| (one.w.into(), one.truncate().as_dvec3()));
    Ok(context.gpu.read_buffer(&probed, pixels.len())?.into_iter().map(found).collect())
}

/// Blocks.
pub fn count_pixels(mut context: FrameContext, front_faces: &Texture) -> Result<PixelCounts> {
    let kernel = shared::shader(context.gpu, "render/statistics.wgsl")?.kernel("count_pixels");
    let counts = context.gpu.buffer::<PixelCounts>("counts", 1, wgpu::BufferUsages::STORAGE);
    let own = [("counts", counts.binding()), ("front_faces", front_faces.binding())];
    context.for_each_pixel("statistics", &kernel, &[], &own)?;
    context.commands.finish()?;
    Ok(context.gpu.read_buffer(&counts, 1)?[0])
}
