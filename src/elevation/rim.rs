//! How a regional file meets what is around it. All of the blending happens outside its edge.

use super::Heights;
use glam::DVec2;

/// A difference in height is made up over this many times its size.
const RUN_PER_RISE: f64 = 6.0;
const LEAST_SKIRT_M: f64 = 4000.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rim {
    /// The mean height of the edge, which procedural land is lifted to.
    pub level_m: f64,
    /// The standard deviation of the heights inside, which that land's mountains match.
    pub relief_m: f64,
    /// The width of the blend into procedural land.
    pub skirt_m: f64,
    /// The width of the blend into an earlier file. A tile that meets its neighbour needs next to
    /// none, and so leaves that true to its own pixels.
    pub seam_m: f64,
}

impl Rim {
    pub fn measure(file: &Heights, under: &[&Heights]) -> Self {
        let (plane, at) = (&file.metres, &file.georeference);
        let pixel_m = at.pixel_m.max_element();
        let edge: Vec<_> = at.outline(DVec2::splat(0.5)).collect();
        let (level_m, _) = mean_and_deviation(edge.iter().map(|&pixel| plane.sample(pixel)));
        let inside = (0..1024).map(|n| (glam::IVec2::new(n % 32, n / 32).as_dvec2() + 0.5) / 32.0);
        let (_, relief_m) = mean_and_deviation(inside.map(|share| plane.sample(share * at.size)));

        let (mut astray_m, mut seam_m) = (0_f64, 0.5 * at.pixel_m.min_element());
        for pixel in edge {
            let height_m = plane.sample(pixel);
            astray_m = astray_m.max((height_m - level_m).abs());
            let beneath = at.place(pixel).and_then(|place| Heights::topmost(under, place));
            let Some((other, there)) = beneath else { continue };
            let other_pixel_m = other.georeference.pixel_m.max_element();
            // Neighbours differ by as much as a pixel's step, and that is no mismatch.
            let step_m = step_at(file, pixel)
                .max(step_at(other, there) * (pixel_m / other_pixel_m).min(1.0));
            let mismatch_m = (other.metres.sample(there) - height_m).abs() - 2.0 * step_m;
            seam_m = seam_m.max(RUN_PER_RISE * mismatch_m);
            if other_pixel_m > 2.0 * pixel_m {
                // A coarser file has procedural detail as large as its pixels, which must fade too.
                seam_m = seam_m.max(other_pixel_m.min(2.0 * LEAST_SKIRT_M));
            }
        }
        let widest_m = 0.3 * at.radius_m;
        let skirt_m = (LEAST_SKIRT_M + RUN_PER_RISE * astray_m).max(4.0 * pixel_m).max(seam_m);
        Self { level_m, relief_m, skirt_m: skirt_m.min(widest_m), seam_m: seam_m.min(widest_m) }
    }
}

/// The greatest difference from a neighbouring pixel.
fn step_at(file: &Heights, pixel: DVec2) -> f64 {
    let pixel = pixel.clamp(DVec2::splat(0.5), file.georeference.size - 0.5);
    let step = |by: DVec2| (file.metres.sample(pixel + by) - file.metres.sample(pixel)).abs();
    [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(step).into_iter().fold(0.0, f64::max)
}

fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt())
}
