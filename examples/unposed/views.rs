//! A row for each place, seen along a random heading from several heights.

use crate::places::{Result, place_on_land};
use crate::sheet::Sheet;
use overhang::image::RgbaImage;
use overhang::{Layer, View};

/// On foot, from a drone, from two aeroplanes and from low orbit.
const HEIGHTS_M: [f64; 5] = [1.7, 150.0, 3e3, 40e3, 400e3];

const LOW_SUN_DEG: f64 = 10.0;

/// `numbers` are the count of places, a picture's width, and the heights.
pub fn sheet(scene: &str, seed: u32, numbers: &[f64]) -> Result<RgbaImage> {
    under_sun(scene, seed, numbers, None)
}

/// The same places, with the sun low and on any side.
pub fn evening_sheet(scene: &str, seed: u32, numbers: &[f64]) -> Result<RgbaImage> {
    under_sun(scene, seed, numbers, Some(LOW_SUN_DEG))
}

fn under_sun(scene: &str, seed: u32, numbers: &[f64], sun_deg: Option<f64>) -> Result<RgbaImage> {
    let [places, width] =
        [(0, 4.0), (1, 480.0)].map(|(n, usual)| *numbers.get(n).unwrap_or(&usual) as u32);
    let heights_m = numbers.get(2..).filter(|given| !given.is_empty()).unwrap_or(&HEIGHTS_M);

    let grid = [heights_m.len(), places as usize];
    let (mut sheet, planet) = Sheet::new((scene, seed), [width, width * 9 / 16], grid)?;
    let mut random = fastrand::Rng::with_seed(seed.into());
    for row in 0..grid[1] {
        let (place, heading_deg) = (place_on_land(&planet, &mut random)?, 360.0 * random.f64());
        println!("{:.4},{:.4} heading {heading_deg:.0}", place.lat_deg(), place.lon_deg());
        for (column, &height_m) in heights_m.iter().enumerate() {
            // The higher, the farther down it looks.
            let pitch_deg = -(4.5 * height_m.powf(0.2)).min(80.0);
            let mut view = planet.view_above(place, height_m, heading_deg, pitch_deg)?;
            let toward = |sun_deg| View::new(place, 1.0, 7.0 * heading_deg, sun_deg).forward;
            view.sun = sun_deg.map_or(view.sun, toward);
            sheet.draw([column, row], &planet, &view, Layer::Color)?;
        }
    }
    Ok(sheet.pictures)
}
