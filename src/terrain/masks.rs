//! Puts the images of a scene's regions on the GPU.

use super::overlays::charted;
use super::pool::Pool;
use super::shared::{FIRST_MASK, Overlay};
use crate::edits::{Ball, PlacedMask, Rim};
use crate::elevation::{Georeference, Plane, Protection};
use crate::gpu::{Gpu, Texture};
use crate::scene::Protect;
use crate::scene::edits::named;
use crate::{Result, Scene};
use glam::{DVec3, USizeVec2};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LEAST_FEATHER_M: f64 = 0.1;
/// An image in longitude and latitude is wider toward the equator than at its middle.
const EXTENT_MARGIN: f64 = 1.5;
/// Steps between greys allow for this much flattening. At the rim it is measured.
const FLATTENED_STEP_M: f64 = 60.0;
/// They are this many times gentler than a drawn rim, since rock does not know to keep small near them.
const GENTLER_STEPS: f64 = 2.0;

pub struct Masks {
    pub pool: Texture,
    pub overlays: Vec<Overlay>,
    pub placed: Vec<PlacedMask>,
}

impl Masks {
    /// Each is read and placed as a protecting mask is, and comes with the height of a step from its black to its white.
    pub fn sources(scene: &Scene) -> Vec<(Protect, f64)> {
        let regions = scene.edits.regions.iter().filter(|region| named(&region.mask).is_some());
        let source = |region: &crate::scene::edits::Region| {
            let feather_m = region.feather_m.max(LEAST_FEATHER_M);
            let step_m = region.raise_m.abs() + region.flatten * FLATTENED_STEP_M;
            // Rounded up to half an octave, or a slider would have it read again at every move.
            let step_m = ((2.0 * step_m.log2()).ceil() / 2.0).exp2();
            (Protect { file: region.mask.clone(), feather_m, tile: region.tile }, step_m)
        };
        regions.map(|region| source(region)).collect()
    }

    pub fn load(gpu: &Gpu, scene: &Scene, last: Option<&Georeference>) -> Result<Self> {
        static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);
        let (mut pool, mut overlays, mut placed) = (Pool::default(), Vec::new(), Vec::new());
        for (overlay, (source, step_m)) in (FIRST_MASK..).zip(Self::sources(scene)) {
            let mask = Protection::read("region", &source, last, scene.radius_m())?;
            let at = &mask.georeference;
            let shares = mask.feathered(source.feather_m, 0.0);
            let inside_m = mask.inside_m(&shares, source.feather_m);
            let rim = Rim::painted(&rim_points(&inside_m, at), inside_m.range()[1].into());
            let shares = mask.eroded(shares, rim.feather_m(0.0, GENTLER_STEPS * step_m));
            let wraps = [at.columns_around().is_some(), false];
            let image = pool.add(vec![shares, inside_m], true, wraps);
            overlays.push(Overlay { image, ..charted(&mut pool, at, source.feather_m, 0.0) });
            let radius_m = EXTENT_MARGIN * at.extent_m().length() / 2.0;
            let ball = Ball { centre: at.centre.up() * scene.radius_m(), radius_m };
            placed.push(PlacedMask {
                overlay,
                ball,
                rim,
                revision: NEXT_REVISION.fetch_add(1, Relaxed),
            });
        }
        Ok(Self { pool: pool.upload(gpu)?, overlays, placed })
    }
}

/// The outermost pixels that the paint reaches, on the sphere.
fn rim_points(inside_m: &Plane, at: &Georeference) -> Vec<DVec3> {
    let ([width, height], step_m) = (inside_m.size, at.pixel_m.length() as f32);
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| USizeVec2::new(x, y)));
    let is_outermost = |pixel: &USizeVec2| {
        let depth_m = inside_m.get(pixel.x, pixel.y);
        let is_at_edge = pixel.min_element() == 0 || pixel.x + 1 == width || pixel.y + 1 == height;
        depth_m > 0.0 && (depth_m <= step_m || is_at_edge)
    };
    let places = pixels.filter(is_outermost).filter_map(|pixel| at.place(pixel.as_dvec2() + 0.5));
    places.map(|place| place.up() * at.radius_m).collect()
}
