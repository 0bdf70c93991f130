//! What the shaders of edits share with Rust.

use crate::gpu::gpu_struct;
use glam::{DVec3, IVec3, Vec3, Vec4};

/// A shader skips points in blocks of so many, by a ball around each.
pub const BLOCK_POINTS: u32 = 16;
/// Pushing, carving and smoothing move no rock farther than this in all. It bounds what a chunk must look at.
pub const SCULPT_REACH_M: u32 = 32;
/// Paint on a wall reaches this far in and out, past its radius, to find the base under the displaced rock.
pub const PAINT_DEPTH_M: u32 = 24;
/// A dab whose normal rises by less than this is on a wall.
pub const WALL_RISE_PERCENT: u32 = 70;
/// A road is drawn from the vertices of the triangles that it crosses, which are within this many halves of a spacing of it.
pub const MARKING_HALF_SPACINGS: u32 = 5;
/// Rock keeps clear of a road out to this far from its edge, and goes back to what it was over the second distance.
pub const ROAD_CLEARED_M: u32 = 20;
pub const ROAD_SKIRT_M: u32 = 10;
/// It is calmed out to this far past the banks of a deep one.
pub const ROAD_CALMED_M: u32 = 20;
/// Past a cliff's talus and its lip, rock goes back to what it was over this distance.
pub const CLIFF_SKIRT_M: u32 = 24;
/// Its lean fades out over this many of itself behind the lip.
pub const LEAN_FADES: u32 = 2;
/// Rock is kept out of moved ground along this much of its path. The guide is always known so far around a vertex.
pub const CLEARED_PATH_M: u32 = 32;
/// An edit that moves the ground by less is in no rock's way.
pub const DEEP_M: f64 = 3.0;
pub const CONSTANTS: [(&str, u32); 11] = [
    ("CLEARED_PATH_M", CLEARED_PATH_M),
    ("BLOCK_POINTS", BLOCK_POINTS),
    ("SCULPT_REACH_M", SCULPT_REACH_M),
    ("PAINT_DEPTH_M", PAINT_DEPTH_M),
    ("WALL_RISE_PERCENT", WALL_RISE_PERCENT),
    ("MARKING_HALF_SPACINGS", MARKING_HALF_SPACINGS),
    ("ROAD_CLEARED_M", ROAD_CLEARED_M),
    ("ROAD_CALMED_M", ROAD_CALMED_M),
    ("ROAD_SKIRT_M", ROAD_SKIRT_M),
    ("CLIFF_SKIRT_M", CLIFF_SKIRT_M),
    ("LEAN_FADES", LEAN_FADES),
];
/// A point's place within its metre has this many steps along each axis.
const FRACTION_STEPS: f64 = 1024.0;
/// In place of a strength, a density or a rock that an edit leaves as it is; and of the rock that was there at first.
pub const UNCHANGED: f32 = -1.0;
pub const NATURAL_ROCK: f32 = -2.0;

crate::names::choice! {
    /// Which function of the shaders an edit goes through.
    pub enum Form: "form" {
        #[default]
        Disc = "disc",
        Outline = "outline",
        Mask = "mask",
        Scarp = "scarp",
        Butte = "butte",
        Pit = "pit",
        Road = "road",
        /// Dabs that act straight down.
        Dabs = "dabs",
        /// Dabs that keep to the height at which they touched a wall.
        Paint = "paint",
        /// This and the next sculpt displaced rock.
        Smooth = "smooth",
        Push = "push",
    }
}

gpu_struct! {
    /// A point of the sphere, with what its edit needs there.
    struct EditPoint {
        whole: IVec3,
        /// Ten bits for each axis.
        fraction: u32,
        /// Of a ball, its radius. Of a dab, its normal and its altitude. Of a road, the altitude of its bed, and
        /// its banks' widths on the left and the right, and how deep it is, from -1 in a cutting to 1 on an embankment.
        /// Of a cliff, nothing, the share of its run-out from the nearer end, and its lean.
        values: Vec4,
    }

    /// An edit, or the run of its blocks that some ground lies near.
    struct Edit {
        /// Holds all that it reaches.
        ball: EditPoint,
        /// Both ranges are in `edit_points`.
        first_block: u32,
        end_block: u32,
        first_point: u32,
        end_point: u32,
        /// Level at the middle of its ball.
        east: Vec3,
        form: u32,
        /// From its points. On a cliff's low side it is `width_m`.
        reach_m: f32,
        /// The radius of a disc or a dab, or half a road's width.
        width_m: f32,
        /// A region's, or how far back a cliff's high side goes.
        feather_m: f32,
        /// A region's raise, a cliff's height, or how far a dab moves the ground.
        rise_m: f32,
        flatten: f32,
        /// What it flattens to, where an open cliff's plateau ends, or the radius of the largest circle within a closed one.
        level_m: f32,
        amount: f32,
        /// Its overlay.
        mask: u32,
        strength: f32,
        plants: f32,
        rock: f32,
        /// 1 if it changes nothing but the plants.
        keeps_shape: u32,
        /// 1 if it can change the base's altitude.
        moves_base: u32,
        /// 1 if that can be so steeply that rock from beside it must be kept clear.
        is_deep: u32,
        padding: u32,
        /// A mesh with a wider spacing leaves it out.
        coarsest_m: f32,
    }
}

impl EditPoint {
    pub fn new(at: DVec3, values: Vec4) -> Self {
        let steps = (at * FRACTION_STEPS).round();
        let whole = (steps / FRACTION_STEPS).floor();
        let rest = (steps - whole * FRACTION_STEPS).as_uvec3();
        Self { whole: whole.as_ivec3(), fraction: rest.x | rest.y << 10 | rest.z << 20, values }
    }

    pub fn position(&self) -> DVec3 {
        let rest = [0, 10, 20].map(|shift| f64::from(self.fraction >> shift & 1023));
        self.whole.as_dvec3() + DVec3::from(rest) / FRACTION_STEPS
    }
}

impl Edit {
    /// One that changes nothing yet.
    pub fn of(form: Form) -> Self {
        let [strength, plants, rock] = [UNCHANGED; 3];
        Self { form: form as u32, amount: 1.0, strength, plants, rock, ..Self::default() }
    }

    pub fn is_any(&self, forms: &[Form]) -> bool {
        forms.iter().any(|&form| self.form == form as u32)
    }
}
