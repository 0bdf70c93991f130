//! Puts the images of a scene's regions on the GPU.

use super::overlays::charted;
use super::pool::Pool;
use super::shared::{FIRST_MASK, Overlay};
use crate::edits::{Ball, PlacedMask};
use crate::elevation::{Georeference, Protection};
use crate::gpu::{Gpu, Texture};
use crate::scene::Protect;
use crate::scene::edits::named;
use crate::{Result, Scene};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LEAST_FEATHER_M: f64 = 0.1;
/// An image in longitude and latitude is wider toward the equator than at its middle.
const EXTENT_MARGIN: f64 = 1.5;

pub struct Masks {
    pub pool: Texture,
    pub overlays: Vec<Overlay>,
    pub placed: Vec<PlacedMask>,
}

impl Masks {
    /// Each is read and placed as a protecting mask is.
    pub fn sources(scene: &Scene) -> Vec<Protect> {
        let regions = scene.edits.regions.iter().filter(|region| named(&region.mask).is_some());
        let source = |region: &crate::scene::edits::Region| Protect {
            file: region.mask.clone(),
            feather_m: region.feather_m.max(LEAST_FEATHER_M),
            tile: region.tile,
        };
        regions.map(|region| source(region)).collect()
    }

    pub fn load(gpu: &Gpu, scene: &Scene, last: Option<&Georeference>) -> Result<Self> {
        static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);
        let (mut pool, mut overlays, mut placed) = (Pool::default(), Vec::new(), Vec::new());
        for (overlay, source) in (FIRST_MASK..).zip(Self::sources(scene)) {
            let mask = Protection::read("region", &source, last, scene.radius_m())?;
            let at = &mask.georeference;
            let image = pool.add(
                vec![mask.feathered(source.feather_m, 0.0)],
                true,
                [at.columns_around().is_some(), false],
            );
            overlays.push(Overlay { image, ..charted(&mut pool, at, source.feather_m, 0.0) });
            let radius_m = EXTENT_MARGIN * at.extent_m().length() / 2.0;
            let ball = Ball { centre: at.centre.up() * scene.radius_m(), radius_m };
            placed.push(PlacedMask {
                overlay,
                ball,
                revision: NEXT_REVISION.fetch_add(1, Relaxed),
            });
        }
        Ok(Self { pool: pool.upload(gpu)?, overlays, placed })
    }
}
