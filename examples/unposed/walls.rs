//! A row of the first table in `docs/techniques.md`.

use crate::folds::{measure, steep_places};
use crate::places::Result;
use overhang::{Gpu, Planet, Scene};
use std::ops::RangeInclusive;

/// Few enough that a small survey has room for them.
const PATCHES_A_SEED: u32 = 8;

/// `settings` are `KEY=VALUE`.
pub fn print(name: &str, seeds: RangeInclusive<u32>, settings: &[&str]) -> Result<()> {
    let (gpu, mut scene) = (Gpu::new()?, Scene::open(name)?);
    for setting in settings {
        let (key, value) = setting.split_once('=').ok_or("a setting is KEY=VALUE")?;
        scene.set(key, value)?;
    }
    let (mut shares, mut folds) = (Vec::new(), Vec::new());
    for seed in seeds {
        scene.set("planet.seed", seed)?;
        let planet = Planet::new(&gpu, &scene)?;
        for place in steep_places(&planet, PATCHES_A_SEED)? {
            let figures = measure(&planet, place)?;
            shares.push(100.0 * figures.overhang_share);
            if let count @ 1.. = figures.folded_triangles {
                println!("seed {seed} at {},{}: {count} folded", place.lat_deg(), place.lon_deg());
                folds.push(count);
            }
        }
    }
    shares.sort_by(f64::total_cmp);
    let least = shares.first().ok_or("the last seed is before the first")?;
    println!(
        "{name}: {:.0}% overhangs in the median patch, and {least:.0}% in the worst; {} of {} fold, by up to {} triangles",
        shares[shares.len() / 2],
        folds.len(),
        shares.len(),
        folds.iter().max().unwrap_or(&0)
    );
    Ok(())
}
