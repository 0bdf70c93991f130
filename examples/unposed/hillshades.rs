//! A row for each survey: its hillshade, and those of the first random places of a scene that have
//! about as much relief. Under each is its histogram of slopes, from 0 to 90 degrees.

use crate::places::{Result, place_on_land};
use overhang::glam::DVec3;
use overhang::image::{GrayImage, Luma, imageops};
use overhang::{Gpu, NamedView, Place, Planet, Scene};

const PLACES: u32 = 3;
/// Slopes are measured across the pixels of the coarser survey that the manual shows, and drawn twice as large.
const SPACING_M: f64 = 60.0;
const CELLS: usize = 250;
const SIDE: u32 = 2 * (CELLS as u32 - 1);
const HISTOGRAM_HEIGHT: u32 = 80;
const BINS: usize = 45;
/// The share of the ground that fills a bin's bar.
const FULL_BIN: f64 = 0.11;
/// The least share of the survey's relief that a place must have.
const LEAST_RELIEF: f64 = 0.62;
/// From the north-west, 45 degrees up.
const SUN: DVec3 = DVec3::new(-0.5, 0.5, std::f64::consts::FRAC_1_SQRT_2);

pub fn sheet(pairs: &[[&str; 2]], seed: u32) -> Result<GrayImage> {
    let (gpu, step) = (Gpu::new()?, [SIDE + 6, SIDE + HISTOGRAM_HEIGHT + 6]);
    let mut sheet =
        GrayImage::from_pixel((PLACES + 1) * step[0], pairs.len() as u32 * step[1], Luma([255]));
    let mut random = fastrand::Rng::with_seed(seed.into());
    for (row, [survey, scene]) in (0..).zip(pairs) {
        let open = |name: &str| {
            let mut scene = Scene::open(name)?;
            scene.set("planet.seed", seed)?;
            scene.set("terrain.detail", 0)?;
            scene.set("displacement.strength", 0)?;
            Planet::new(&gpu, &scene)
        };
        let (survey, planet) = (open(survey)?, open(scene)?);
        let mut all = vec![pixels_m(&survey, survey.view_target(NamedView::Orbit)?)?];
        for tried in 0.. {
            if all.len() > PLACES as usize {
                break;
            } else if tried == 1000 {
                return Err(format!("{scene} has too little land with so much relief").into());
            }
            let place = place_on_land(&planet, &mut random)?;
            if relief_m(&altitudes_m(&planet, place, 8.0 * SPACING_M)?)
                > LEAST_RELIEF * relief_m(&all[0])
            {
                println!(
                    "{scene}, try {}: {:.4},{:.4}",
                    tried + 1,
                    place.lat_deg(),
                    place.lon_deg()
                );
                all.push(pixels_m(&planet, place)?);
            }
        }
        for (column, altitudes_m) in (0..).zip(&all) {
            imageops::replace(
                &mut sheet,
                &panel(altitudes_m),
                column * i64::from(step[0]),
                row * i64::from(step[1]),
            );
        }
    }
    Ok(sheet)
}

/// Each pixel of a survey is the mean of the ground under it, so these are too.
fn pixels_m(planet: &Planet, centre: Place) -> Result<Vec<f64>> {
    let (fine_m, last) = (altitudes_m(planet, centre, SPACING_M / 2.0)?, 2 * CELLS);
    let pixel = |(x, y): (usize, usize)| {
        let taps = |n: usize| [(2 * n).saturating_sub(1), 2 * n, 2 * n, (2 * n + 1).min(last)];
        taps(y)
            .iter()
            .flat_map(|row| taps(x).map(|column| fine_m[row * (last + 1) + column] / 16.0))
            .sum()
    };
    Ok((0..=CELLS).flat_map(|y| (0..=CELLS).map(move |x| (x, y))).map(pixel).collect())
}

/// Of the ground or the water on it, in rows from the south.
fn altitudes_m(planet: &Planet, centre: Place, spacing_m: f64) -> Result<Vec<f64>> {
    let patch = planet.patch(centre, CELLS as f64 * SPACING_M, spacing_m)?;
    let vertices = patch.positions().iter().zip(patch.water_depths_m());
    Ok(vertices
        .map(|(at, &depth_m)| at.length() - planet.scene().radius_m() + f64::from(depth_m))
        .collect())
}

fn relief_m(altitudes_m: &[f64]) -> f64 {
    let all = || altitudes_m.iter().copied();
    all().fold(f64::MIN, f64::max) - all().fold(f64::MAX, f64::min)
}

fn panel(altitudes_m: &[f64]) -> GrayImage {
    let (row, inner) = (CELLS + 1, SIDE / 2);
    let normal = |x: u32, y: u32| {
        let at = (CELLS - 1 - y as usize) * row + x as usize + 1;
        let fall_m = |step: usize| altitudes_m[at - step] - altitudes_m[at + step];
        DVec3::new(fall_m(1), fall_m(row), 2.0 * SPACING_M).normalize()
    };
    let shade =
        GrayImage::from_fn(inner, inner, |x, y| Luma([(255.0 * normal(x, y).dot(SUN)) as u8]));

    let mut slopes_deg: Vec<_> =
        (0..inner * inner).map(|n| normal(n % inner, n / inner).z.acos().to_degrees()).collect();
    slopes_deg.sort_by(f64::total_cmp);
    let percentiles =
        [10, 25, 50, 75, 90, 99].map(|percent| slopes_deg[slopes_deg.len() * percent / 100]);
    println!(
        "  relief {:.0} m; slopes at 10, 25, 50, 75, 90 and 99%: {percentiles:.0?}",
        relief_m(altitudes_m)
    );
    let mut bins = [0.0; BINS];
    slopes_deg
        .iter()
        .for_each(|deg| bins[(deg / 90.0 * BINS as f64) as usize] += 1.0 / slopes_deg.len() as f64);

    let mut panel = GrayImage::from_fn(SIDE, SIDE + HISTOGRAM_HEIGHT, |x, y| {
        let up = f64::from(SIDE + HISTOGRAM_HEIGHT - y) / f64::from(HISTOGRAM_HEIGHT);
        Luma([if up * FULL_BIN < bins[x as usize * BINS / SIDE as usize] { 70 } else { 235 }])
    });
    imageops::replace(
        &mut panel,
        &imageops::resize(&shade, SIDE, SIDE, imageops::CatmullRom),
        0,
        0,
    );
    panel
}
