//! Pairs of heights and displacement to train a model on, laid out as `displacement.model` will run it.
//!
//! ```no_run
//! use overhang::training::Sampler;
//! use overhang::{Gpu, Planet, Scene};
//!
//! let planet = Planet::new(&Gpu::new()?, &Scene::open("canyon")?)?;
//! let sampler = Sampler::new(128, 1.0)?;
//! for places in sampler.places(&planet, 1000, 7)?.chunks(32) {
//!     let batch = sampler.patches(&planet, places)?;
//!     assert_eq!(batch[0].displacements_m.len(), 3 * 128 * 128);
//! }
//! # Ok::<(), overhang::Error>(())
//! ```

use crate::camera::steep_places;
use crate::inference::{ModelGrid, above_mean};
use crate::terrain::{Detail, GridVertices, grids_over, in_rows};
use crate::{Error, Place, Planet, Result};
use glam::{DMat3, DVec2, IVec2, USizeVec2};
use rayon::prelude::*;

const MAX_SIZE: u32 = 2048;
const MAX_COUNT: usize = 10_000_000;
/// Finding a wall takes several times as long as a patch does, so each serves for this many, and there are no more than so many.
const PATCHES_PER_WALL: usize = 8;
const MOST_WALLS: usize = 2048;
/// A wall's steepest point lies within this middle share of a patch.
const WALL_SPREAD: f64 = 0.9;
/// Samples that are generated together, in about 150 MB.
const SAMPLES_AT_ONCE: usize = 1 << 20;

/// One square of terrain, in rows from the north-west.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainingPatch {
    /// The undisplaced ground, above its own mean.
    pub heights_m: Vec<f32>,
    /// The slope mask, from 0 to 1.
    pub masks: Vec<f32>,
    /// From that ground to the surface: all of east, then north, then up. The planet's curve is not in it.
    pub displacements_m: Vec<f32>,
}

/// The size and the spacing of patches.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    size: usize,
    spacing_m: f64,
}

impl Sampler {
    /// Patches with `size` samples along a side.
    ///
    /// # Errors
    /// Unless that is from 2 to 2,048, and the spacing from 5 cm to 100 m.
    pub fn new(size: u32, spacing_m: f64) -> Result<Self> {
        if !((2..=MAX_SIZE).contains(&size) && (0.05..=100.0).contains(&spacing_m)) {
            return Err(Error::Invalid(format!(
                "a patch has 2 to {MAX_SIZE} samples a side, 0.05 to 100 m apart; not {size} at {spacing_m} m"
            )));
        }
        Ok(Self { size: size as usize, spacing_m })
    }

    /// The middles of patches that each hold a wall, which are the same for a planet, a count and a seed.
    ///
    /// They go round the walls in turn, and those at one wall overlap. So judge a model on another planet.
    ///
    /// # Errors
    /// If the count is not from 1 to ten million, the planet has no wall, or the GPU fails.
    pub fn places(&self, planet: &Planet, count: usize, seed: u64) -> Result<Vec<Place>> {
        if !(1..=MAX_COUNT).contains(&count) {
            return Err(Error::Invalid(format!(
                "there can be 1 to {MAX_COUNT} patches, not {count}"
            )));
        }
        let (extent_m, radius_m) = (self.extent_m(planet)?, planet.scene().radius_m());
        let walls = count.div_ceil(PATCHES_PER_WALL).min(MOST_WALLS);
        let walls = steep_places(&planet.terrain, walls, extent_m)?;
        if walls.is_empty() {
            return Err(Error::Invalid(
                "no dry ground steeper than 45 degrees was found to take patches from".to_owned(),
            ));
        }
        let place = |(index, wall): (u64, &Place)| {
            let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed);
            let shares =
                DVec2::new(f64::from(bits as u32), (bits >> 32) as f64) / f64::from(u32::MAX);
            Place::under(wall.axes() * ((shares - 0.5) * WALL_SPREAD * extent_m).extend(radius_m))
        };
        Ok((0..).zip(walls.iter().cycle()).map(place).take(count).collect())
    }

    /// One around each place. A GPU is quicker over many at once.
    ///
    /// # Errors
    /// If a patch is wider than the planet's radius, or the GPU fails.
    pub fn patches(&self, planet: &Planet, places: &[Place]) -> Result<Vec<TrainingPatch>> {
        self.extent_m(planet)?;
        let (count, mut patches) = (USizeVec2::splat(self.size), Vec::new());
        for places in places.chunks(SAMPLES_AT_ONCE.div_ceil(count.element_product())) {
            let grid = |place: &Place| ModelGrid {
                frame: place.frame(),
                radius_m: planet.scene().radius_m(),
                spacing_m: self.spacing_m,
                size: count.as_ivec2(),
                skirt: 0,
            };
            let grids = Vec::from_iter(
                places.iter().flat_map(|place| grids_over(&grid(place), IVec2::ZERO, count)),
            );
            let generate = |detail| planet.terrain.map_grids(&grids, detail, |_, tile| tile);
            let (bases, surfaces) = (generate(Detail::Base)?, generate(Detail::Spacing)?);
            let each = grids.len() / places.len();
            let all = places.par_iter().zip(bases.par_chunks(each).zip(surfaces.par_chunks(each)));
            patches
                .par_extend(all.map(|(place, (base, surface))| patch(&grid(place), base, surface)));
        }
        Ok(patches)
    }

    fn extent_m(&self, planet: &Planet) -> Result<f64> {
        let extent_m = (self.size - 1) as f64 * self.spacing_m;
        let too_wide =
            || Error::Invalid(format!("a patch of {extent_m} m is wider than the planet's radius"));
        (extent_m <= planet.scene().radius_m()).then_some(extent_m).ok_or_else(too_wide)
    }
}

fn patch(grid: &ModelGrid, base: &[GridVertices], surface: &[GridVertices]) -> TrainingPatch {
    let count = grid.size.as_usizevec2();
    let (mut altitudes_m, mut masks, mut moves_m) =
        (Vec::new(), Vec::new(), [const { Vec::new() }; 3]);
    for ((base, at), (surface, _)) in in_rows(base, count).zip(in_rows(surface, count)) {
        let (up, radius_m) = base.position(at).normalize_and_length();
        let east = grid.frame.east.reject_from_normalized(up).normalize();
        let move_m = DMat3::from_cols(east, up.cross(east), up).transpose()
            * (surface.position(at) - base.position(at));
        altitudes_m.push((radius_m - grid.radius_m) as f32);
        masks.push(surface.mask(at));
        moves_m
            .iter_mut()
            .zip(move_m.to_array())
            .for_each(|(channel, metres)| channel.push(metres as f32));
    }
    TrainingPatch {
        heights_m: above_mean(altitudes_m.chunks(count.x)),
        masks,
        displacements_m: moves_m.concat(),
    }
}
