//! Filling the frame's uniforms from the view and the scene.

use super::exposure::{exposure, star_light};
use super::shared::{
    AtmosphereParams, CLOCK_PERIOD_S, CloudParams, Frame, MACRO_OCTAVES, MACRO_PERIOD,
    MACRO_VOLUME_CELLS, Material, NEAR_M, PlantParams, Sea, UPRIGHT_MAPS,
};
use super::swell::wave_trains;
use crate::View;
use crate::scene::Projection;
use crate::sphere::LocalFrame;
use crate::terrain::Surface;
use crate::textures::MATERIALS;
use glam::{DVec3, Vec4};

const FINEST_REPEAT_M: f64 = 0.3;
/// Not a whole number, so that the scales never repeat together.
const SCALE_RATIO: f64 = 4.7;
const FINEST_MACRO_M: f64 = 0.22;
/// Thin bands of colour are drawn level, so they fade out toward this dip.
const UNBANDED_DIP_DEG: f64 = 4.0;
const MACRO_RATIO: f64 = 2.93;

/// For each material, its `largest_detail_m` and its `variety`.
const DETAIL_TEXTURES: [(f32, f32); MATERIALS] =
    [(12.0, 0.8), (12.0, 0.8), (8.0, 1.0), (8.0, 1.1), (8.0, 0.6), (150.0, 0.08), (4.0, 0.5)];

/// A point's place within a pattern's period (xyz), and the pattern's units in a metre (w).
fn origin(point: DVec3, unit_m: f64, period: u32) -> Vec4 {
    let per_m = (1.0 / unit_m) as f32;
    (point * f64::from(per_m)).rem_euclid(DVec3::splat(period.into())).as_vec3().extend(per_m)
}

/// All octaves and seeds read one pattern, each from its own place, in cells. The steps are Roberts's R3.
fn macro_shift(seed: u32, octave: usize) -> DVec3 {
    let index = f64::from(seed) * MACRO_OCTAVES as f64 + octave as f64;
    let steps = DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    (steps * index).fract() * f64::from(MACRO_VOLUME_CELLS)
}

impl Frame {
    /// Without the shadow maps, the rasterisers and the sample, which their passes fill in.
    pub fn new(surface: &Surface, view: &View, size: [u32; 2]) -> Self {
        let settings = &surface.scene.settings;
        let local = LocalFrame::under(view.eye);
        let local_from_planet = local.planet_from_local().transpose();
        let stretched = settings.materials.projection == Projection::Uv;
        let texture_eye = if stretched { local.up * surface.radius_m } else { view.eye };
        let (dry_centre, dry_radius_m) = surface.dry_land_near(view.eye).unwrap_or_default();
        Self {
            eye: view.eye.into(),
            local_axes: [0, 1, 2].map(|axis| local_from_planet.row(axis).into()),
            view_from_planet: view.planet_from_view().transpose().as_mat3().into(),
            local_from_planet: local_from_planet.as_mat3().into(),
            local_from_view: (local_from_planet * view.planet_from_view()).as_mat3().into(),
            texture_origins: std::array::from_fn(|scale| {
                origin(texture_eye, FINEST_REPEAT_M * SCALE_RATIO.powi(scale as i32), 1)
            }),
            macro_origins: std::array::from_fn(|octave| {
                let cell_m = FINEST_MACRO_M * MACRO_RATIO.powi(octave as i32);
                origin(
                    view.eye + macro_shift(surface.params.seed, octave) * cell_m,
                    cell_m,
                    MACRO_PERIOD,
                )
            }),
            materials: std::array::from_fn(|index| {
                Material::new(surface, index, view.eye, texture_eye)
            }),
            atmosphere: AtmosphereParams::new(&settings.atmosphere, surface.relief_scale),
            sea: Sea {
                colour: settings.sea.color.linear(),
                enabled: surface.has_sea.into(),
                clarity_m: (settings.sea.clarity_m * surface.cliff_scale) as f32,
                waves: settings.sea.waves as f32,
                submerged: (view.eye.length() < surface.radius_m
                    && surface.has_sea_under(view.eye))
                .into(),
                dry_from_eye_m: (dry_centre - view.eye).as_vec3(),
                dry_radius_m: dry_radius_m as f32,
                has_rivers: surface.drainage.is_some().into(),
            },
            plants: PlantParams {
                conifer: settings.plants.conifer_color.linear(),
                broadleaf: settings.plants.broadleaf_color.linear(),
                shrub: settings.plants.shrub_color.linear(),
                forest: settings.plants.forest as f32,
                tree_line_m: settings.plants.tree_line_m as f32,
                shrubs: settings.plants.shrubs as f32,
                wind: settings.plants.wind as f32,
                ..PlantParams::default()
            },
            clouds: CloudParams::new(surface, view),
            waves: wave_trains(surface, view),
            clock_rad: (std::f64::consts::TAU * (view.time_s / CLOCK_PERIOD_S).fract()) as f32,
            eye_up: local.up.as_vec3(),
            eye_radius_m: view.eye.length() as f32,
            sun: view.sun.normalize().as_vec3(),
            eye_altitude_m: (view.eye.length() - surface.radius_m) as f32,
            size: size.into(),
            focal_px: view.focal_px(size) as f32,
            near_m: NEAR_M,
            radius_m: surface.radius_m as f32,
            relief_scale: surface.relief_scale as f32,
            cliff_scale: surface.cliff_scale as f32,
            seed: surface.params.seed,
            material_projection: settings.materials.projection as u32,
            added_moisture: settings.materials.moisture as f32,
            snow_line_m: settings.materials.snow_line_m as f32,
            banding: settings.materials.banding as f32,
            erosion: (settings.terrain.mountains.erosion * settings.terrain.relief).min(1.0) as f32,
            rock_coloured: settings.materials.left_to_the_rock(),
            rocks: settings.rock.all().map(|rock| {
                let level = (1.0 - rock.dip_deg / UNBANDED_DIP_DEG).max(0.0);
                glam::DVec4::new(rock.weathering, level, 0.0, 0.0).as_vec4()
            }),
            veil: settings.atmosphere.veil as f32,
            exposure: exposure(surface, view) as f32,
            star_light: star_light(surface, view) as f32,
            ..Self::default()
        }
    }

    /// A triangle in the picture whose edges take up less than this angle needs no clipping: it
    /// reaches less than twice as far as the picture's corner, and within the guard band.
    pub fn unclipped_rad(&self) -> f32 {
        let corner_px = self.size.as_vec2().length() / 2.0;
        let angle = |px: f32| (px / self.focal_px).atan();
        angle((1.8 * corner_px).min(16_000.0)) - angle(corner_px)
    }
}

impl Material {
    fn new(surface: &Surface, index: usize, eye: DVec3, texture_eye: DVec3) -> Self {
        let material = surface.scene.settings.materials.all()[index];
        let (map_layer, maps) =
            Option::as_ref(&surface.files.materials).map_or((0, 0), |own| own.contents[index]);
        let is_upright =
            material.map_upright && surface.scene.settings.materials.projection != Projection::Uv;
        let height = (eye.length() - surface.radius_m - material.map_slide_m)
            * f64::from((1.0 / material.map_size_m) as f32);
        let map_octave = (3.0 * material.map_size_m / FINEST_MACRO_M).log(MACRO_RATIO).round();
        Self {
            dry_colour: material.dry_color.linear(),
            wet_colour: material.wet_color.linear(),
            roughness: material.roughness as f32,
            largest_detail_m: DETAIL_TEXTURES[index].0,
            variety: DETAIL_TEXTURES[index].1,
            map_origin: origin(texture_eye, material.map_size_m, 1),
            upright_origin: origin(eye.normalize() * surface.radius_m, material.map_size_m, 1)
                .with_w(height.rem_euclid(1.0) as f32),
            map_layer,
            maps: maps | if is_upright && maps != 0 { UPRIGHT_MAPS } else { 0 },
            map_octave: (map_octave as u32).min(MACRO_OCTAVES as u32 - 1),
        }
    }
}
