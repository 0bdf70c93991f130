//! The uniforms of a scene's displacement: its layers, and a sprite's map, images, a model and a shader of the user's.

use crate::gpu::Override;
use crate::inference::ModelGrid;
use crate::scene::{DisplacementLayer, Settings, Technique, VectorSource};
use crate::terrain::overlays::LoadedMap;
use crate::terrain::scale::{cells_in_tile, cliff_scale, guide_cell_log2};
use crate::terrain::scene_files::SceneFiles;
use crate::terrain::shared::{
    self, ModelChart, NO_MAP, Overlay, PLACED_MAP, SurfaceParams, TALLNESS_HALF_CELLS,
};
use glam::{UVec2, Vec2};

/// Normals turn slowly, so four steps follow them. A field that is read anew at each step changes
/// as fast as its finest ledge, and needs twice as many.
const GUARD_STEPS: u32 = 4;
/// For walls of about 60 m and more, of 15 m, and of 4 m.
const WALL_SCALES: u32 = 3;
/// How far a cubic can pass the greatest of its texels.
const OVERSHOOT: f64 = 1.6;

/// Fills in the displacement's part of a surface's uniforms, and works out what follows from it.
pub struct DisplacementSetup<'a> {
    params: &'a mut SurfaceParams,
    overlays: &'a mut [Overlay],
    cliff_scale: f64,
    pub reach_m: f64,
    pub longest_wavelength_m: f64,
    pub overrides: Vec<Override>,
}

impl<'a> DisplacementSetup<'a> {
    pub fn new(
        settings: &Settings,
        files: &SceneFiles,
        params: &'a mut SurfaceParams,
        overlays: &'a mut [Overlay],
    ) -> Self {
        let (radius_m, overrides) = (settings.planet.radius_m, technique_overrides(settings));
        let cliff_scale = cliff_scale(radius_m);
        let mut setup = Self {
            params,
            overlays,
            cliff_scale,
            reach_m: 0.0,
            longest_wavelength_m: 0.0,
            overrides,
        };
        setup.set_layers(settings);
        setup.set_rocks(settings);
        setup.set_sources(settings, files);
        let [least, most] = [f64::from(TALLNESS_HALF_CELLS) / 2.0, 8.0]
            .map(|cells| cells * 2_f64.powi(guide_cell_log2(radius_m)));
        setup.params.guide_reach_m = setup.reach_m.clamp(least, most) as f32;
        setup
    }

    fn set_layers(&mut self, settings: &Settings) {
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
            *params = shared::LayerParams {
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
        self.reach_m = reach_squared.sqrt();

        let mask = displacement.mask;
        let [start, full] = [mask.start_deg, mask.full_deg].map(|deg| deg.to_radians().cos());
        let params = &mut self.params;
        params.guard_steps = match displacement.technique {
            _ if !displacement.fold_guard => 1,
            Technique::SeparateAxis | Technique::Vector => 2 * GUARD_STEPS,
            Technique::Vertical | Technique::SurfaceAligned => GUARD_STEPS,
        };
        params.one = 1;
        let is_own = displacement.layers().iter().any(|layer| layer.map.is_named())
            || !displacement.sprite_map.file.as_os_str().is_empty();
        params.held_from_sliding =
            f32::from(displacement.fold_guard && !is_own) * (1.0 - displacement.sliding) as f32;
        params.wall_scales = if displacement.small_walls && mask.enabled { WALL_SCALES } else { 1 };
        params.mask_start_slope = mask.start_deg.to_radians().tan().max(1e-6) as f32;
        // No dot product reaches 2, so without the mask all ground counts as steep.
        params.mask_start_cos = if mask.enabled { start as f32 } else { 2.0 };
        params.mask_per_cos = (1.0 / (start - full).max(1e-3)) as f32;
    }

    fn set_rocks(&mut self, settings: &Settings) {
        let (rocks, usual) =
            (settings.rock.all(), Settings::default().displacement.surface_aligned);
        self.params.rocks = rocks.map(|rock| shared::RockParams {
            bed_thickness: rock.bed_thickness as f32,
            dip: rock.dip_deg.to_radians().tan() as f32,
            block_size: rock.block_size as f32,
            weathering: rock.weathering as f32,
            undercut: rock.undercut as f32,
            ..Default::default()
        });
        self.params.rock = settings.rock.r#type as u32 as f32 - 1.0;
        self.params.usual_wavelength_m = usual.wavelength_m as f32;
        self.params.usual_first_octave_m = (usual.amplitude_m / 3.0 / rock_sums(&usual).0) as f32;
        if settings.displacement.is_from_rock() {
            let present =
                (0..).zip(rocks).filter(|(index, _)| settings.rock.present() >> index & 1 == 1);
            let [reach, size] = present.fold([1_f64; 2], |[reach, size], (_, rock)| {
                [reach.max(rock.undercut), size.max(rock.block_size).max(rock.bed_thickness)]
            });
            self.reach_m *= reach;
            self.longest_wavelength_m *= size;
        }
    }

    fn set_sources(&mut self, settings: &Settings, files: &SceneFiles) {
        let displacement = &settings.displacement;
        if let Some(steps) = files.sprite_map.greatest_step {
            let step_m = displacement.sprite_map.step_m * displacement.strength * self.cliff_scale;
            self.params.sprite_map_size_m = (127.0 * step_m) as f32;
            self.overrides.push(("FROM_SPRITE_MAP", 1));
            // A map can move the ground along all three axes at once.
            self.reach_m = f64::from(steps) * step_m * 3_f64.sqrt();
        }

        let mut reach_squared = 0.0;
        for (index, (layer, map)) in
            displacement.layers().into_iter().zip(files.maps.layers).enumerate()
        {
            reach_squared +=
                map.map_or(0.0, |map| self.set_map(settings, index, layer, map).powi(2));
        }
        let maps = self.params.layers.map(|layer| layer.map);
        let used = &maps[..displacement.layers().len()];
        self.overrides.extend([
            ("TILED_MAPS", used.iter().any(|&map| map < PLACED_MAP).into()),
            ("PLACED_MAPS", used.contains(&PLACED_MAP).into()),
            ("USER_DISPLACEMENT", files.shader.user_hooks[1].into()),
        ]);
        self.reach_m = self.reach_m.hypot(reach_squared.sqrt());

        if let Some(model) = &files.inferred {
            let reach_m = OVERSHOOT * f64::from(model.pyramid.greatest) * displacement.strength;
            self.params.model = model_chart(&model.grid);
            self.params.strength = displacement.strength as f32;
            self.overrides.push(("MODEL_CHANNELS", model.pyramid.channels as u32));
            self.longest_wavelength_m =
                self.longest_wavelength_m.max(4.0 * reach_m).max(model.grid.spacing_m);
            self.reach_m = self.reach_m.max(reach_m);
        }

        if files.shader.user_hooks[1] {
            let reach_m = settings.shader.reach_m;
            self.params.strength = displacement.strength as f32;
            self.params.user_reach_m = reach_m as f32;
            self.longest_wavelength_m = self.longest_wavelength_m.max(4.0 * reach_m);
            self.reach_m = self.reach_m.max(reach_m * displacement.strength);
        }
    }

    /// Returns the farthest that it moves the ground.
    fn set_map(
        &mut self,
        settings: &Settings,
        index: usize,
        layer: &DisplacementLayer,
        map: LoadedMap,
    ) -> f64 {
        let (tile, strength) = (layer.map.tile.0, settings.displacement.strength);
        let mut scale_m =
            layer.map.scale_m.unwrap_or(if map.is_metric { 1.0 } else { 2.0 * layer.amplitude_m });
        let (mut overlay, params) = (map.overlay, &mut self.params.layers[index]);
        let pixels = overlay.image.size.as_dvec2();
        if layer.map.is_placed() {
            params.map = PLACED_MAP;
        } else {
            let width_m = tile.width_m.unwrap_or(layer.wavelength_m);
            let sides_m = [width_m, tile.length_m.unwrap_or(width_m * pixels.y / pixels.x)];
            overlay.repeats = UVec2::from(
                sides_m.map(|side_m| cells_in_tile(settings, side_m * self.cliff_scale)),
            );
            overlay.pixel_m = Vec2::splat((width_m * self.cliff_scale / pixels.x) as f32);
            overlay.upright = layer.map.upright.into();
            scale_m *= self.cliff_scale;
            // An image keeps its proportions on a wall.
            (params.map, params.strata) = (index as u32, 1.0);
        }
        overlay.scale_m = (scale_m * strength) as f32;
        overlay.strength = strength as f32;
        overlay.space = layer.map.space as u32;
        overlay.level_m =
            if layer.map.is_placed() { layer.map.altitude_m } else { layer.map.slide_m } as f32;
        self.overlays[index] = overlay;

        let reach_m = OVERSHOOT * map.greatest * (scale_m * strength).abs();
        self.longest_wavelength_m =
            self.longest_wavelength_m.max(4.0 * reach_m).max(f64::from(overlay.pixel_m.x));
        reach_m
    }
}

fn model_chart(grid: &ModelGrid) -> ModelChart {
    let [to_column, to_row] = grid.steps_m().map(|step| (step / grid.spacing_m.powi(2)).into());
    ModelChart {
        centre: (grid.frame.up * grid.radius_m).into(),
        to_column,
        to_row,
        size: grid.size.as_vec2(),
        skirt: grid.skirt as f32,
        padding: 0,
    }
}

fn technique_overrides(settings: &Settings) -> Vec<Override> {
    let displacement = &settings.displacement;
    vec![
        ("TECHNIQUE", displacement.technique as u32),
        ("ROCKS", settings.rock.present() * u32::from(displacement.is_from_rock())),
        ("TILING", u32::from(settings.noise.tiling)),
        ("DISPLACEMENT_PROJECTION", displacement.projection as u32),
        ("VECTOR_FROM_MAP", u32::from(displacement.vector_source == VectorSource::Map)),
    ]
}

/// The root of the sum of squares, and the plain sum, of every `stride`th octave's amplitude.
fn octave_sums(layer: &DisplacementLayer, stride: usize) -> (f64, f64) {
    let amplitudes = (0..layer.octaves as i32).step_by(stride).map(|n| layer.roughness.powi(n));
    (amplitudes.clone().map(|a| a * a).sum::<f64>().sqrt(), amplitudes.sum())
}

/// The same for the rock field, which has two scales for every three octaves.
fn rock_sums(layer: &DisplacementLayer) -> (f64, f64) {
    let roughness = layer.roughness.powf(3_f64.log2());
    octave_sums(
        &DisplacementLayer { octaves: (2 * layer.octaves).div_ceil(3), roughness, ..layer.clone() },
        1,
    )
}
