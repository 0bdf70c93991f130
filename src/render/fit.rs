//! Fitting the options to what the adapter can do.

use super::{Raster, RenderOptions, WhenFull};
use crate::terrain::VertexCache;
use crate::{Error, Gpu, Result};

/// The roots, and room to split them twice.
const LEAST_CACHE_CHUNKS: u32 = 128;
/// The history's 16 bits could not take in a smaller share.
const MOST_SAMPLES: u32 = 256;

/// No adapter's textures are relied on to be larger.
const MAX_SIDE: u32 = 16_384;

/// For a picture that is drawn in one piece. It needs no adapter, so it can refuse at once.
#[cfg(feature = "cli")]
pub fn check_size(size: [u32; 2]) -> Result<()> {
    check_sides(size, MAX_SIDE)
}

fn check_sides(size @ [width, height]: [u32; 2], longest: u32) -> Result<()> {
    if !size.iter().all(|side| (1..=longest).contains(side)) {
        let cause = format!("each side must be from 1 to {longest} pixels");
        return Err(Error::Invalid(format!("cannot draw at {width}x{height}: {cause}")));
    }
    Ok(())
}

/// Whether to rasterise in compute, and the cache's capacity.
pub fn fit(gpu: &Gpu, options: &RenderOptions) -> Result<(bool, u32)> {
    let limits = gpu.device.limits();
    let [width, height] = options.size;
    check_sides(options.size, limits.max_texture_dimension_2d.min(MAX_SIDE))?;
    if !(1..=MOST_SAMPLES).contains(&options.samples) {
        let cause = format!("a still has 1 to {MOST_SAMPLES} samples, not {}", options.samples);
        return Err(Error::Invalid(cause));
    }

    let pixels = u64::from(width) * u64::from(height);
    let obstacle = if !gpu.has_64_bit_atomics() {
        Some("has no 64-bit atomics")
    } else if pixels * 8 > limits.max_storage_buffer_binding_size {
        Some("has no buffer large enough for this picture")
    } else {
        None
    };
    if let (Raster::Compute, Some(obstacle)) = (options.raster, obstacle) {
        let cause = format!("{} {obstacle}; use the hardware one", gpu.description());
        return Err(Error::Invalid(format!("cannot use the compute rasteriser: {cause}")));
    }

    let greatest = VertexCache::greatest_capacity(gpu);
    let capacity = match options.cache_chunks {
        Some(chunks) if (LEAST_CACHE_CHUNKS..=greatest).contains(&chunks) => chunks,
        Some(chunks) => {
            let range = format!("from {LEAST_CACHE_CHUNKS} to {greatest}");
            return Err(Error::Invalid(format!(
                "the cache must hold {range} chunks, not {chunks}"
            )));
        }
        None => usual_capacity(options).min(greatest),
    };
    Ok((options.raster != Raster::Hardware && obstacle.is_none(), capacity))
}

/// The size for a cache that a still has filled, or the same if it may not grow.
pub fn grown_capacity(gpu: &Gpu, options: &RenderOptions, held: u32) -> u32 {
    let limit = options.cache_chunks.unwrap_or(match options.when_full {
        WhenFull::Coarsen => 2 * usual_capacity(options),
        _ => 2 * held,
    });
    limit.min(VertexCache::greatest_capacity(gpu)).max(held)
}

/// Fitted to the foot of a cliff. The steps spare a window that is being resized.
fn usual_capacity(options: &RenderOptions) -> u32 {
    let pixels: f64 = options.whole_size().map(f64::from).iter().product();
    ((3000.0 + 0.22 * pixels / options.quality.split_px().powi(2)) as u32).next_multiple_of(1024)
}
