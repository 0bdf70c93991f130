//! How much of the sky each vertex sees past the rest of its sheet.

use super::sheet::Sheet;
use super::solid::Solid;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// Each vertex casts others than its neighbours do, and they are averaged.
const RAYS: u32 = 10;
const BLURS: usize = 2;
/// The angle between successive seeds of a sunflower, and the step of the golden ratio's sequence.
const GOLDEN_RAD: f32 = 2.399_963;
const GOLDEN_SHARE: f64 = 0.618_033_988_75;
/// Rays start this share of their reach off the surface.
const LIFT: f32 = 0.004;

/// From 0 to 1 each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Openness {
    /// The share of the light from all around that arrives.
    pub ambient: f32,
    /// 0 under a roof.
    pub overhead: f32,
}

/// What is over `reach_m` away hides nothing but the sky straight up.
pub fn openness(sheet: &Sheet, solid: &Solid, reach_m: f32) -> Vec<Openness> {
    let seen_from = |(index, normal): (usize, Vec3)| {
        let from = sheet.vertices[index].position + normal * LIFT * reach_m;
        let ((x, y), lot) = (normal.any_orthonormal_pair(), (index as f64 * GOLDEN_SHARE).fract());
        // Spread by the cosine.
        let hidden = (0..RAYS).filter_map(|ray| {
            let out = (ray as f32 + lot as f32) / RAYS as f32;
            let aside =
                Vec2::from_angle(GOLDEN_RAD * (ray + 7 * index as u32 % 1000) as f32) * out.sqrt();
            solid.cast(from, x * aside.x + y * aside.y + normal * (1.0 - out).sqrt(), reach_m)
        });
        let hidden: f32 = hidden.map(|along_m| 1.0 - (along_m / reach_m).powi(2)).sum();
        let is_open = solid.cast(from, Vec3::Z, f32::MAX).is_none();
        Vec2::new(1.0 - hidden / RAYS as f32, is_open.into())
    };
    let mut shares: Vec<_> = sheet.normals().into_par_iter().enumerate().map(seen_from).collect();
    for _ in 0..BLURS {
        let mut sums: Vec<_> = shares.iter().map(|share| share.extend(1.0)).collect();
        for corners in sheet.triangles.iter().map(|triangle| triangle.map(|n| n as usize)) {
            let sum = corners.iter().map(|&index| shares[index].extend(1.0)).sum::<Vec3>();
            corners.iter().for_each(|&index| sums[index] += sum / 3.0);
        }
        shares = sums.iter().map(|sum| sum.truncate() / sum.z).collect();
    }
    shares.iter().map(|share| Openness { ambient: share.x, overhead: share.y }).collect()
}
