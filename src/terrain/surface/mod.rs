//! A scene's settings, turned into what the surface shader needs.

mod flats;
mod own_sources;

use super::overlays::LoadedMap;
use super::shared::{self, NO_MAP, Overlay, PROTECTION, SurfaceParams};
use crate::gpu::{Constants, Fixed3};
use crate::scene::{Layer, Settings, Technique, Toggle, VectorSource};
use crate::sphere::{ChunkId, FixedVec, fixed_from_f64};
use glam::{DVec3, I64Vec3};

/// Below this radius continents and mountains shrink with the planet.
const FULL_RELIEF_RADIUS_M: f64 = 100_000.0;
/// Below this radius cliffs and displacement do too.
const FULL_CLIFFS_RADIUS_M: f64 = 12_000.0;
/// The cell of the lattice that the base surface is interpolated from up close.
const GROUND_CELL_M: f64 = 4.0;
/// The cell of the smoothed base. Much finer, and its normals would cross within one displacement.
const GUIDE_CELL_M: f64 = 16.0;
/// Normals turn slowly, so four steps follow them. A field that is read anew at each step changes
/// as fast as its finest ledge, and needs twice as many.
const GUARD_STEPS: u32 = 4;

/// What a surface takes from its scene's files, beyond the textures.
#[derive(Clone, Copy, Debug, Default)]
pub struct Files<'a> {
    pub elevation: &'a [Overlay],
    /// Whether they are the heights of some other world than Earth.
    pub is_alien: bool,
    pub maps: [Option<LoadedMap>; 3],
    pub protection: Option<Overlay>,
    /// The most steps from 128 in the sprite map, if there is one.
    pub sprite_map_steps: Option<u8>,
    /// Whether the user's shader has `height`, and whether it has `displacement`.
    pub user_hooks: [bool; 2],
}

/// Two equal surfaces, with the same files, generate the same vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub params: SurfaceParams,
    pub overlays: Vec<Overlay>,
    pub radius_m: f64,
    pub has_sea: bool,
    /// How far landforms and the air shrink on a small planet.
    pub relief_scale: f64,
    /// How far cliffs and displacement do.
    pub cliff_scale: f64,
    /// No point is displaced farther than this.
    pub reach_m: f64,
    /// The longest wavelength of displacement: a coarser mesh has none.
    pub longest_wavelength_m: f64,
    pub ground_cell_log2: i32,
    pub guide_cell_log2: i32,
    pub landform_constants: Constants,
    base_constants: Constants,
    technique_constants: Constants,
}

impl Surface {
    pub fn new(settings: &Settings, files: Files) -> Self {
        let radius_m = settings.planet.radius_m;
        let mut overlays = vec![Overlay::default(); PROTECTION as usize];
        overlays.push(files.protection.unwrap_or_default());
        // A sea that was asked for is everywhere.
        let may_be_dry = u32::from(settings.sea.enabled == Toggle::Auto);
        overlays.extend(
            files
                .elevation
                .iter()
                .map(|&file| Overlay { is_dry: file.is_dry & may_be_dry, ..file }),
        );
        let protected = ("PROTECTED", files.protection.is_some().into());
        let fine = files.elevation.iter().any(|file| file.is_fine == 1);
        let mut surface = Self {
            params: sphere_params(settings),
            overlays,
            radius_m,
            has_sea: match settings.sea.enabled {
                Toggle::Auto => !files.is_alien,
                given => given == Toggle::On,
            },
            relief_scale: (radius_m / FULL_RELIEF_RADIUS_M).min(1.0),
            cliff_scale: cliff_scale(radius_m),
            reach_m: 0.0,
            longest_wavelength_m: 0.0,
            ground_cell_log2: ground_cell_log2(radius_m),
            guide_cell_log2: (GUIDE_CELL_M * cliff_scale(radius_m)).log2().round() as i32,
            landform_constants: vec![
                ("SURVEYED", (!files.elevation.is_empty()).into()),
                ("CRATERED", (settings.terrain.craters.density > 0.0).into()),
                ("USER_HEIGHT", files.user_hooks[0].into()),
                protected,
            ],
            base_constants: vec![("FINE_FILES", fine.into()), protected],
            technique_constants: technique_constants(settings),
        };
        surface.params.elevation_files = files.elevation.len() as u32;
        surface.set_landforms(settings);
        surface.set_displacement(settings);
        surface.set_sources(settings, &files);
        surface
    }

    /// Of the discs that the sea stays out of, the one nearest a point: its centre and its radius.
    pub fn dry_land_near(&self, point: DVec3) -> Option<(DVec3, f64)> {
        // By the skirt's end the land around is well over the sea.
        let disc = |file: &Overlay| {
            (FixedVec::from(file.centre).to_f64(), f64::from(file.reach_m + file.skirt_m))
        };
        let discs = self.overlays.iter().filter(|file| file.is_dry == 1).map(disc);
        let gap_m = |&(centre, radius_m): &(DVec3, f64)| centre.distance(point) - radius_m;
        discs.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
    }

    pub fn has_sea_under(&self, point: DVec3) -> bool {
        let foot = point.normalize_or_zero() * self.radius_m;
        self.has_sea
            && self
                .dry_land_near(foot)
                .is_none_or(|(centre, radius_m)| centre.distance(foot) > radius_m)
    }

    /// The pipeline's constants. The base surface has one pipeline whatever the technique, so that
    /// what is found on it does not vary with the technique even in the last bit.
    pub fn constants(&self, displaced: bool) -> Constants {
        let own = if displaced { &self.technique_constants[..] } else { &[("DISPLACED", 0)] };
        [&self.base_constants, own].concat()
    }

    /// The distance between vertices at the middle of a cube face, where it is greatest.
    pub fn spacing_m(&self, level: u8) -> f64 {
        self.radius_m * ChunkId::cell_side(level)
    }

    /// Every grid this fine, or finer, has the very same normals and mask.
    pub fn guided_spacing_m(&self) -> f64 {
        2_f64.powi(self.guide_cell_log2) / 0.75
    }

    /// Whether a grid with this spacing holds any displacement.
    pub fn is_displaced_at(&self, spacing_m: f64) -> bool {
        // Cells shrink to 0.44 of the spacing at a cube's corner, and an octave needs 1.5 of them.
        spacing_m <= 2_f64.powi(self.ground_cell_log2)
            || spacing_m * 0.66 < self.longest_wavelength_m
    }

    /// Flat ground is meshed no finer than this.
    pub fn finest_spacing_m(&self) -> f64 {
        0.02 * self.cliff_scale.max(0.1)
    }

    /// Vertices are rounded to 2^this metres: fine enough for a grazing ray, and coarse enough
    /// that 32 bits span a grid and its displacement.
    pub fn quantum_log2(&self, spacing_m: f64) -> i32 {
        let for_reach = (self.reach_m.max(0.25).log2().ceil() as i32) - 28;
        (spacing_m.log2().floor() as i32 - 16).max(for_reach)
    }

    fn set_landforms(&mut self, settings: &Settings) {
        let terrain = &settings.terrain;
        let (large, small) = (self.relief_scale, self.cliff_scale);
        let relief = terrain.relief;
        let cliff_slope = terrain.cliffs.slope_deg.to_radians().tan();
        let params = &mut self.params;

        params.face_blend_m = (128.0 * small) as f32;
        params.continent_cells_per_m = (1.3 / self.radius_m) as f32;
        params.relief_scale = large as f32;
        params.land_share = terrain.continents.land as f32;
        params.plain_share = terrain.plains.share as f32;
        params.ocean_depth_m = (terrain.continents.depth_m * large * relief) as f32;
        params.mountain_cells_per_m = (1.0 / (terrain.mountains.wavelength_m * large)) as f32;
        params.mountain_height_m = (terrain.mountains.height_m * large * relief) as f32;
        params.mountain_share = terrain.mountains.share as f32;
        params.mountain_erosion = terrain.mountains.erosion as f32;
        params.hill_erosion = terrain.hills.erosion as f32;
        params.hill_cells_per_m = (1.0 / (terrain.hills.wavelength_m * large)) as f32;
        params.hill_height_m = (terrain.hills.height_m * large * relief) as f32;
        params.bump_cells = cells_in_tile(settings, 14.0 * small);
        params.bump_height_m = (terrain.bumps.height_m * small * relief) as f32;
        params.cliff_cells_per_m = (1.0 / (terrain.cliffs.wavelength_m * small)) as f32;
        params.bay_cells_per_m = (1.0 / (480.0 * small)) as f32;
        params.cliff_height_m = (terrain.cliffs.height_m * small * relief) as f32;
        params.cliff_slope = cliff_slope as f32;
        params.cliff_scale = small as f32;
        params.mesa_share = terrain.cliffs.mesa_share as f32;
        params.sea_cliff_share = terrain.cliffs.coast_share as f32;
        params.canyon_share = terrain.canyons.share as f32;
        params.canyon_cells_per_m = (1.0 / (terrain.canyons.wavelength_m * large)) as f32;
        params.canyon_depth_m = (terrain.canyons.depth_m * large * relief) as f32;
        // A crater is at most about half as wide as its cell.
        let widest_m = (terrain.craters.diameter_m * large).min(0.3 * self.radius_m);
        params.crater_cells_per_m = (0.48 / widest_m) as f32;
        params.crater_density = terrain.craters.density as f32;
        params.crater_depth = (terrain.craters.depth * relief) as f32;
        params.stone_cells = cells_in_tile(settings, 13.0 * small);
        params.stone_density = (terrain.stones.density * relief.min(1.0)) as f32;
        params.ground_cell_log2 = self.ground_cell_log2;
        (params.detail, params.relief) = (terrain.detail as f32, relief as f32);
        params.has_sea = self.has_sea.into();
    }

    fn set_reach(&mut self, reach_m: f64) {
        self.reach_m = reach_m;
        self.params.guide_reach_m = reach_m.min(8.0 * 2_f64.powi(self.guide_cell_log2)) as f32;
    }

    fn set_displacement(&mut self, settings: &Settings) {
        let displacement = &settings.displacement;
        let from_map = displacement.technique == Technique::Vector
            && displacement.vector_source == VectorSource::Map;
        let mut reach_squared = 0.0;
        for (params, layer) in self.params.layers.iter_mut().zip(displacement.layers()) {
            let amplitude_m = layer.amplitude_m * displacement.strength * self.cliff_scale;
            let cells = cells_in_tile(settings, layer.wavelength_m * self.cliff_scale);
            let wavelength_m = f64::from(settings.noise.tile_m) / f64::from(cells);
            // The map holds four octaves in one sample.
            let (rms, sum) = match displacement.is_from_rock() {
                true => rock_sums(layer),
                false => octave_sums(layer, if from_map { 4 } else { 1 }),
            };
            *params = shared::Layer {
                first_octave_m: (amplitude_m / 3.0 / rms) as f32,
                wavelength_m: wavelength_m as f32,
                cells,
                octaves: layer.octaves,
                roughness: layer.roughness as f32,
                strata: layer.strata as f32,
                softness: (0.2 / (layer.ledges * layer.ledges).max(1e-3)) as f32,
                seed: layer.seed.wrapping_mul(0x9e37_79b9).wrapping_add(101),
                map: NO_MAP,
                ..Default::default()
            };
            // An octave stays within about four times its RMS.
            reach_squared += (amplitude_m / 3.0 * 4.5 * sum / rms).powi(2);
            self.longest_wavelength_m = self.longest_wavelength_m.max(wavelength_m);
        }
        self.set_reach(reach_squared.sqrt());

        let mask = displacement.mask;
        let [start, full] = [mask.start_deg, mask.full_deg].map(|deg| deg.to_radians().cos());
        let params = &mut self.params;
        params.guard_steps = match displacement.technique {
            _ if !displacement.fold_guard => 1,
            Technique::SeparateAxis | Technique::Vector => 2 * GUARD_STEPS,
            Technique::Vertical | Technique::SurfaceAligned => GUARD_STEPS,
        };
        // No dot product reaches 2, so without the mask all ground counts as steep.
        params.mask_start_cos = if mask.enabled { start as f32 } else { 2.0 };
        params.mask_per_cos = (1.0 / (start - full).max(1e-3)) as f32;
    }
}

fn cliff_scale(radius_m: f64) -> f64 {
    (radius_m / FULL_CLIFFS_RADIUS_M).min(1.0)
}

pub fn ground_cell_log2(radius_m: f64) -> i32 {
    (GROUND_CELL_M * cliff_scale(radius_m)).log2().round() as i32
}

fn sphere_params(settings: &Settings) -> SurfaceParams {
    let radius_m = settings.planet.radius_m;
    let tile_m = settings.noise.tile_m;
    let sixteenth = i128::from(fixed_from_f64(radius_m) >> 4);
    // Wraps, as the shader's squares do.
    let square = ((sixteenth * sixteenth) >> 32) as i64;
    let per = |length_m: f64| Fixed3::from(DVec3::splat(2_f64.powi(24) / length_m));
    SurfaceParams {
        sixteenth_radius_squared: FixedVec(I64Vec3::splat(square)).into(),
        per_radius: per(radius_m),
        per_tile: per(f64::from(tile_m)),
        radius_m: radius_m as f32,
        // Spread out, so that the small numbers added for each landform never meet the next seed's.
        seed: settings.planet.seed.wrapping_mul(0x2545_f491),
        tile_m,
        tile_lift_m: (1 << 30) / tile_m * tile_m,
        ..Default::default()
    }
}

fn technique_constants(settings: &Settings) -> Constants {
    let displacement = &settings.displacement;
    vec![
        ("TECHNIQUE", displacement.technique as u32),
        ("FROM_ROCK", u32::from(displacement.is_from_rock())),
        ("TILING", u32::from(settings.noise.tiling)),
        ("DISPLACEMENT_PROJECTION", displacement.projection as u32),
        ("VECTOR_FROM_MAP", u32::from(displacement.vector_source == VectorSource::Map)),
    ]
}

/// A tile holds a whole number of wavelengths. The cap keeps 14 octaves within 32 bits.
fn cells_in_tile(settings: &Settings, wavelength_m: f64) -> u32 {
    (f64::from(settings.noise.tile_m) / wavelength_m).round().clamp(1.0, 131_072.0) as u32
}

/// The root of the sum of squares, and the plain sum, of every `stride`th octave's amplitude.
fn octave_sums(layer: &Layer, stride: usize) -> (f64, f64) {
    let amplitudes = (0..layer.octaves as i32).step_by(stride).map(|n| layer.roughness.powi(n));
    (amplitudes.clone().map(|a| a * a).sum::<f64>().sqrt(), amplitudes.sum())
}

/// The same for the rock field, which has two scales for every three octaves.
fn rock_sums(layer: &Layer) -> (f64, f64) {
    let roughness = layer.roughness.powf(3_f64.log2());
    octave_sums(&Layer { octaves: (2 * layer.octaves).div_ceil(3), roughness, ..layer.clone() }, 1)
}
