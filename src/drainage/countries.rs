//! The kinds of country, each as the numbers that shape its valleys. `scale` multiplies a landform's height.

use super::node::Country;
use super::recipe::Landform;

/// Under every valley's floor, even a fjord's.
const NO_LEAST_M: f32 = -300.0;

pub fn blend(from: Country, to: Country, share: f32) -> Country {
    from * (1.0 - share) + to * share
}

/// Rounded ridges between open valleys, about twice as high as the landform.
pub fn hills(landform: Landform, scale: f32) -> Country {
    let height_m = landform.height_m * scale;
    Country {
        summit_m: 2.0 * height_m,
        incision_m: 2.0 * height_m,
        cutting_km: 5.7e-4 * landform.wavelength_m,
        least_m: NO_LEAST_M,
        steepness: 3e-4 * height_m,
        rolling: 1e-4 * height_m,
        talus: 0.45,
        ragged: 0.3,
        ..Country::default()
    }
}

/// A level top, and gorges as deep as the landform.
pub fn tableland(landform: Landform, scale: f32) -> Country {
    let depth_m = landform.height_m * scale;
    Country {
        summit_m: 1.1 * depth_m,
        incision_m: 0.9 * depth_m,
        cutting_km: 0.17 * landform.wavelength_m.sqrt(),
        least_m: NO_LEAST_M,
        steepness: 0.015 * depth_m.sqrt(),
        rolling: 5e-4 * depth_m.sqrt(),
        talus: 0.8,
        concavity: 0.7,
        layering: 1.0,
        ragged: 0.5,
        ..Country::default()
    }
}

/// Slopes that meet in crests before they reach the summit surface.
pub fn range(landform: Landform, scale: f32) -> Country {
    let height_m = landform.height_m * scale;
    Country {
        summit_m: 1.25 * height_m,
        incision_m: 1.17 * height_m,
        cutting_km: 3.3e-4 * landform.wavelength_m,
        least_m: NO_LEAST_M,
        steepness: 1.5e-4 * height_m,
        rolling: 2e-5 * height_m,
        talus: 0.62,
        concavity: 0.15,
        ragged: 0.55,
        ..Country::default()
    }
}
