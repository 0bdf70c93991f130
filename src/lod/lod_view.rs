//! What a camera can see, and how finely.

use super::shape::{Boxes, Shape};
use glam::{BVec4A, DVec3, Vec3, Vec4};

/// Terrain out of view stays this many levels coarser, ready for when the camera turns.
const OFF_SCREEN_LEVELS: f32 = 2.5;
/// Terrain behind the horizon comes into view slowly, so it can be coarser still.
const BEYOND_HORIZON_LEVELS: f32 = 4.0;
/// Terrain behind other terrain stays this many coarser. So few morph in, and do not pop, as it comes into sight.
const HIDDEN_LEVELS: f32 = 2.0;
/// How much finer the terrain close to the eye is.
const CLOSE_LEVELS: f32 = 0.5;

/// A camera, as chunk selection needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LodView {
    pub eye: DVec3,
    /// The inward normals of the four planes through the eye that bound the picture.
    pub planes: [Vec3; 4],
    /// A chunk splits when its edges take up this angle.
    pub split_rad: f32,
    /// Terrain within this distance is meshed finer still, since that is where a hit or a collision
    /// has to agree with the picture.
    pub close_m: f32,
}

/// How far a camera has moved and turned, or may.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub moved_m: f32,
    /// Of the picture's sides, the one that turns most.
    pub turned_rad: f32,
}

impl Motion {
    /// Each is an eye, and the planes that bound its picture.
    pub fn between(earlier: (DVec3, [Vec3; 4]), later: (DVec3, [Vec3; 4])) -> Self {
        let turns_rad = (0..4).map(|side| later.1[side].distance(earlier.1[side]));
        Self {
            moved_m: later.0.distance(earlier.0) as f32,
            turned_rad: turns_rad.fold(0.0, f32::max),
        }
    }

    pub fn is_within(self, leeway: Self) -> bool {
        self.moved_m <= leeway.moved_m && self.turned_rad <= leeway.turned_rad
    }
}

impl std::ops::Add for Motion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            moved_m: self.moved_m + other.moved_m,
            turned_rad: self.turned_rad + other.turned_rad,
        }
    }
}

impl LodView {
    pub fn motion_since(&self, earlier: &Self) -> Motion {
        Motion::between((earlier.eye, earlier.planes), (self.eye, self.planes))
    }

    /// How many times each chunk's edges must halve to look small enough. Negative if they already do.
    pub(super) fn levels_needed(&self, shape: &Shape, horizon: &Horizon, hidden: BVec4A) -> Vec4 {
        let boxes = shape.boxes_from(self.eye);
        let distance_m = boxes.distances_m().max(shape.edge_m * 0.01);
        let per_m = distance_m.recip();
        let up_to = |levels: Vec4, most: f32| levels.clamp(Vec4::ZERO, Vec4::splat(most));
        // Both grow smoothly, or a chunk at the edge of sight would jolt its neighbours' morphs.
        // The first reaches its limit about 20 degrees outside the picture.
        let off_screen = up_to(self.outside_m(&boxes) * per_m * 8.0, OFF_SCREEN_LEVELS);
        let past_horizon =
            up_to((distance_m / horizon.reach_m(shape) - 1.0) * 16.0, BEYOND_HORIZON_LEVELS);
        let close = up_to(2.0 - distance_m * self.close_m.recip(), 1.0) * CLOSE_LEVELS;
        let unseen = Vec4::select(hidden, Vec4::splat(HIDDEN_LEVELS), Vec4::ZERO)
            .max(off_screen)
            .max(past_horizon);
        log2(shape.edge_m * per_m * self.split_rad.recip()) + close - unseen
    }

    /// How far each box, measured from the eye, lies outside the plane that it is farthest outside of.
    pub(super) fn outside_m(&self, boxes: &Boxes) -> Vec4 {
        let inside_m = |side: usize| {
            let (centre_m, half_m) = boxes.along(self.planes[side]);
            centre_m + half_m
        };
        -inside_m(0).min(inside_m(1)).min(inside_m(2).min(inside_m(3)))
    }
}

/// A solid ball around the planet's centre, as an eye sees it.
pub(super) struct Horizon {
    from_eye_m: f32,
    /// The altitude of the ball's surface.
    altitude_m: f32,
    /// The ball's radius and the planet's together.
    radii_m: f32,
}

impl Horizon {
    pub fn new(eye_radius_m: f64, radius_m: f64, altitude_m: f32) -> Self {
        let ball_m = radius_m + f64::from(altitude_m);
        let squared = eye_radius_m * eye_radius_m - ball_m * ball_m;
        let from_eye_m = if squared > 0.0 { squared.sqrt() as f32 } else { f32::INFINITY };
        Self { from_eye_m, altitude_m, radii_m: (radius_m + ball_m) as f32 }
    }

    /// The greatest distance at which each chunk's top would show over the ball.
    pub fn reach_m(&self, shape: &Shape) -> Vec4 {
        let squared = (shape.top_m - self.altitude_m) * (shape.top_m + self.radii_m);
        squared.max(Vec4::ZERO).sqrt() + self.from_eye_m
    }
}

/// Continuous, and within 0.0002. The standard one would take most of selection's time.
pub(super) fn log2(positive: Vec4) -> Vec4 {
    let bits: glam::IVec4 = bytemuck::cast(positive);
    let t = (bits & 0x7f_ffff).as_vec4() * (1.0 / 8_388_608.0);
    ((bits >> 23_i32) - 127).as_vec4()
        + t
        + t * (1.0 - t) * (0.438_07 + t * (0.080_31 * t - 0.236_69))
}
