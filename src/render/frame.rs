//! Filling the frame's uniforms from the view and the scene.

use super::exposure::{exposure, star_light};
use super::shared::{
    Air, Frame, MOTTLE_OCTAVES, MOTTLE_PERIOD, MOTTLE_VOLUME_CELLS, Material, NEAR_M, Sea,
};
use crate::materials::MATERIALS;
use crate::scene::{Atmosphere, Projection};
use crate::sphere::LocalFrame;
use crate::{Planet, View};
use glam::{DVec3, Vec3, Vec4};

const FINEST_REPEAT_M: f64 = 0.3;
/// Not a whole number, so that the scales never repeat together.
const SCALE_RATIO: f64 = 4.7;
const FINEST_MOTTLE_M: f64 = 0.22;
const MOTTLE_RATIO: f64 = 2.93;

/// For each material, its `largest_grain_m` and its `variety`.
const GRAINS: [(f32, f32); MATERIALS] =
    [(12.0, 0.8), (12.0, 0.8), (8.0, 1.0), (8.0, 1.1), (8.0, 0.6), (150.0, 0.08)];

/// Earth's air, per metre at sea level, and its ozone at the middle of the layer. The gas is as in
/// Hillaire. His ozone is for 680 nm, which tints the sky violet; its red is raised here.
pub const GAS_SCATTERING: Vec3 = Vec3::new(5.802e-6, 13.558e-6, 33.1e-6);
const OZONE_ABSORPTION: Vec3 = Vec3::new(1.6e-6, 1.88e-6, 0.085e-6);

/// A point's place within a pattern's period (xyz), and the pattern's units in a metre (w).
fn origin(point: DVec3, unit_m: f64, period: u32) -> Vec4 {
    let per_m = (1.0 / unit_m) as f32;
    (point * f64::from(per_m)).rem_euclid(DVec3::splat(period.into())).as_vec3().extend(per_m)
}

/// All octaves and seeds read one pattern, each from its own place, in cells. The steps are Roberts's R3.
fn mottle_shift(seed: u32, octave: usize) -> DVec3 {
    let index = f64::from(seed) * MOTTLE_OCTAVES as f64 + octave as f64;
    let steps = DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    (steps * index).fract() * f64::from(MOTTLE_VOLUME_CELLS)
}

impl Frame {
    /// Without the shadow maps, the rasterisers and the sample, which their passes fill in.
    pub fn new(planet: &Planet, view: &View, size: [u32; 2]) -> Self {
        let (surface, settings) = (&planet.surface, &planet.scene().settings);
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
            mottle_origins: std::array::from_fn(|octave| {
                let cell_m = FINEST_MOTTLE_M * MOTTLE_RATIO.powi(octave as i32);
                origin(
                    view.eye + mottle_shift(surface.params.seed, octave) * cell_m,
                    cell_m,
                    MOTTLE_PERIOD,
                )
            }),
            materials: std::array::from_fn(|index| Material::new(planet, index, texture_eye)),
            air: Air::new(&settings.atmosphere, surface.relief_scale),
            sea: Sea {
                colour: settings.sea.color.linear(),
                enabled: planet.surface.has_sea.into(),
                clarity_m: (settings.sea.clarity_m * surface.cliff_scale) as f32,
                waves: settings.sea.waves as f32,
                submerged: (view.eye.length() < surface.radius_m
                    && surface.has_sea_under(view.eye))
                .into(),
                dry_from_eye_m: (dry_centre - view.eye).as_vec3(),
                dry_radius_m: dry_radius_m as f32,
                ..Sea::default()
            },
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
            moisture: settings.materials.moisture as f32,
            snow_line_m: settings.materials.snow_line_m as f32,
            banding: settings.materials.banding as f32,
            erosion: (settings.terrain.mountains.erosion * settings.terrain.relief).min(1.0) as f32,
            veil: settings.atmosphere.veil as f32,
            exposure: exposure(planet, view) as f32,
            star_light: star_light(planet, view) as f32,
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
    fn new(planet: &Planet, index: usize, texture_eye: DVec3) -> Self {
        let material = planet.scene().settings.materials.all()[index];
        let (map_layer, maps) = planet.own_maps().map_or((0, 0), |own| own.contents[index]);
        let map_octave = (3.0 * material.map_size_m / FINEST_MOTTLE_M).log(MOTTLE_RATIO).round();
        Self {
            dry_colour: material.dry_color.linear(),
            wet_colour: material.wet_color.linear(),
            roughness: material.roughness as f32,
            largest_grain_m: GRAINS[index].0,
            variety: GRAINS[index].1,
            map_origin: origin(texture_eye, material.map_size_m, 1),
            map_layer,
            maps,
            map_octave: (map_octave as u32).min(MOTTLE_OCTAVES as u32 - 1),
        }
    }
}

impl Air {
    /// On a small planet the air shrinks with the relief, and is as much denser.
    pub fn new(settings: &Atmosphere, scale: f64) -> Self {
        let length_m = |full_size_m: f64| (full_size_m * scale) as f32;
        let per_m = |amount: f64| (f64::from(settings.enabled) * amount / scale) as f32;
        let highest_m = settings.scale_height_m.max(settings.haze_height_m);
        Self {
            gas_scattering: GAS_SCATTERING * per_m(settings.density),
            gas_height_m: length_m(settings.scale_height_m),
            haze_albedo: settings.haze_color.linear(),
            haze_height_m: length_m(settings.haze_height_m),
            haze_extinction: per_m(settings.haze / settings.haze_height_m),
            ozone_absorption: OZONE_ABSORPTION * per_m(settings.ozone),
            ozone_middle_m: length_m(settings.scale_height_m * 3.125),
            ozone_reach_m: length_m(settings.scale_height_m * 1.875),
            floor_m: length_m(settings.scale_height_m * -1.5),
            top_m: length_m(highest_m * 10.0),
        }
    }
}
