//! What the drawing shaders share with Rust.

use crate::gpu::shader::Shared;
use crate::gpu::{Fixed3, gpu_struct};
use crate::sphere::LocalFrame;
use crate::{Planet, View};
use glam::{Mat3A, UVec2, UVec3, UVec4, Vec3, Vec4};

/// Nothing nearer is drawn. Reversed Z makes a near plane this close cost no precision.
pub const NEAR_M: f32 = 0.005;

/// The material texture repeats at each of these many scales, from a hand's width to a continent.
const TEXTURE_SCALES: usize = 12;
const FINEST_REPEAT_M: f64 = 0.3;
/// Not a whole number, so that the scales never repeat together.
const SCALE_RATIO: f64 = 4.7;

/// Histograms have this many bins for each doubling, from 1 to 4,096.
pub const BINS_PER_DOUBLING: u32 = 32;
pub const HISTOGRAM_BINS: usize = 12 * BINS_PER_DOUBLING as usize;

gpu_struct! {
    struct Frame {
        view_from_planet: Mat3A,
        /// Local is east, north and up at the eye.
        local_from_planet: Mat3A,
        local_from_view: Mat3A,
        /// For each scale, the eye's place within one repeat (xyz), and repeats in a metre (w).
        texture_origins: [Vec4; TEXTURE_SCALES],
        eye_up: Vec3,
        eye_radius_m: f32,
        sun: Vec3,
        eye_altitude_m: f32,
        size: UVec2,
        focal_px: f32,
        near_m: f32,
        radius_m: f32,
        relief_scale: f32,
        cliff_scale: f32,
        seed: u32,
        material_projection: u32,
        sea: u32,
        compute_raster: u32,
        padding: u32,
    }

    /// One chunk of one frame.
    struct Draw {
        anchor_from_eye: Fixed3,
        /// The low bits of the anchor, in quanta.
        anchor_bits: UVec3,
        quantum_log2: i32,
        anchor_local_m: Vec3,
        level: u32,
        morph: Vec4,
        cache_texel: UVec2,
        /// The start of the quarter of the parent that this chunk covers.
        parent_texel: UVec2,
        /// The column and the row that lie on the parent's border.
        parent_border: UVec2,
        /// From the parent's quanta to this chunk's.
        parent_shift: u32,
        finest: u32,
    }

    /// Each corner is its clip x, y and w as f32 bits, and the triangle's id.
    struct LargeTriangle {
        corners: [UVec4; 3],
    }
}

pub fn declarations() -> Shared {
    Shared {
        structs: vec![Frame::layout(), Draw::layout(), LargeTriangle::layout()],
        constants: vec![
            ("TEXTURE_SCALES", TEXTURE_SCALES as u32),
            ("BINS_PER_DOUBLING", BINS_PER_DOUBLING),
            ("HISTOGRAM_BINS", HISTOGRAM_BINS as u32),
        ],
    }
}

impl Frame {
    pub fn new(planet: &Planet, view: &View, size: [u32; 2], compute_raster: bool) -> Self {
        let (surface, settings) = (&planet.surface, &planet.scene().settings);
        let local = LocalFrame::under(view.eye);
        let local_from_planet = local.planet_from_local().transpose();
        let stretched = settings.materials.projection == crate::scene::Projection::Uv;
        let texture_eye = if stretched { local.up * surface.radius_m } else { view.eye };
        Self {
            view_from_planet: view.planet_from_view().transpose().as_mat3().into(),
            local_from_planet: local_from_planet.as_mat3().into(),
            local_from_view: (local_from_planet * view.planet_from_view()).as_mat3().into(),
            texture_origins: std::array::from_fn(|scale| {
                let per_m = (1.0 / (FINEST_REPEAT_M * SCALE_RATIO.powi(scale as i32))) as f32;
                (texture_eye * f64::from(per_m)).fract_gl().as_vec3().extend(per_m)
            }),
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
            sea: u32::from(settings.sea.enabled),
            compute_raster: u32::from(compute_raster),
            padding: 0,
        }
    }
}
