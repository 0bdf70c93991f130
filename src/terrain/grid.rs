//! Grids of 32 x 32 cells to generate.

use super::shared::{APRON_SIDE, Job, SAMPLES_PER_GRID};
use super::surface::Surface;
use crate::gpu::Fixed3;
use crate::sphere::{CHUNK_CELLS, ChunkId, FixedVec};
use glam::{DVec3, I64Vec3, IVec2, IVec4, Vec4Swizzles};

/// In cells past a grid's edge: its apron, and a margin.
pub(super) const APRON_REACH: f64 = 1.5;

/// How much of the surface a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The base, without displacement.
    Base,
    /// All that the grid's spacing can carry.
    Spacing,
    /// Every octave, however coarse the grid, once it is fine enough to use the fixed guide.
    Full,
}

impl Detail {
    /// Whether a grid with this spacing gets every octave.
    pub(super) fn is_full_at(self, surface: &Surface, spacing_m: f64) -> bool {
        self == Self::Full && spacing_m <= surface.guided_spacing_m()
    }
}

/// A grid of points, which the shader projects onto the sphere.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    origin: FixedVec,
    steps: [FixedVec; 2],
    /// Empty for a flat grid, which the origin and the steps describe.
    pub points: Vec<DVec3>,
    /// The same for the shader, and a box around them. Grids are made on all cores, and a batch on one.
    pub(super) fixed_points: Vec<Fixed3>,
    points_box: [DVec3; 2],
    /// The greatest distance between neighbours on the sphere.
    pub spacing_m: f64,
    chunk: Option<ChunkId>,
    /// Where in the vertex cache it goes.
    slot: u32,
}

impl Grid {
    pub fn of_chunk(surface: &Surface, id: ChunkId) -> Self {
        // A power of two, so that every vertex of every level is exact in fixed point.
        let half_side_m = 2_f64.powi(surface.radius_m.log2().ceil() as i32);
        let at = |i, j| FixedVec::from_f64(id.cube_point(i, j) * half_side_m);
        let origin = at(0.0, 0.0);
        let steps = [at(1.0, 0.0) - origin, at(0.0, 1.0) - origin];
        let spacing_m = surface.spacing_m(id.level);
        Self { origin, steps, spacing_m, chunk: Some(id), ..Self::default() }
    }

    pub fn in_slot(self, slot: u32) -> Self {
        Self { slot, ..self }
    }

    /// The part of the plane through `centre` that starts `first` steps from it. Grids of one plane
    /// share their border vertices exactly.
    pub fn on_plane(centre: DVec3, steps: [DVec3; 2], first: IVec2) -> Self {
        let spacing_m = steps[0].length();
        let steps = steps.map(FixedVec::from_f64);
        let from_centre = steps[0].0 * i64::from(first.x) + steps[1].0 * i64::from(first.y);
        let origin = FixedVec(FixedVec::from_f64(centre).0 + from_centre);
        Self { origin, steps, spacing_m, ..Self::default() }
    }

    /// Any points of the sphere that are at most `spacing_m` apart, by column and row from -1 to 33.
    pub fn through(spacing_m: f64, point: impl Fn(IVec2) -> DVec3) -> Self {
        let side = APRON_SIDE as i32;
        let points: Vec<_> =
            (0..side * side).map(|n| point(IVec2::new(n % side, n / side) - 1)).collect();
        let widen =
            |[low, high]: [DVec3; 2], at: &DVec3| [low.min(*at - 0.01), high.max(*at + 0.01)];
        let points_box = points.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], widen);
        let fixed_points = points.iter().copied().map(Fixed3::from).collect();
        Self { points, fixed_points, points_box, spacing_m, ..Self::default() }
    }

    /// One of the points that it was made through.
    pub fn point(&self, at: IVec2) -> DVec3 {
        self.points[Self::index(at)]
    }

    /// Where a column and row come among those points.
    pub fn index(at: IVec2) -> usize {
        ((at.y + 1) * APRON_SIDE as i32 + at.x + 1) as usize
    }

    /// A box around the grid and its apron on the sphere.
    pub(super) fn sphere_box(&self, radius_m: f64) -> [DVec3; 2] {
        if !self.points.is_empty() {
            return self.points_box;
        }
        let (origin, [column, row]) = (self.origin.to_f64(), self.steps.map(FixedVec::to_f64));
        let stops = [0.0, 0.5, 1.0].map(|share| share * f64::from(CHUNK_CELLS));
        let points = stops.into_iter().flat_map(|i| stops.map(|j| origin + column * i + row * j));
        let points = points.map(|point| point.normalize() * radius_m);
        let bulge_m = (f64::from(CHUNK_CELLS) * self.spacing_m).powi(2) / (16.0 * radius_m);
        let margin_m = APRON_REACH * self.spacing_m + bulge_m;
        [
            points.clone().fold(DVec3::INFINITY, DVec3::min) - margin_m,
            points.fold(DVec3::NEG_INFINITY, DVec3::max) + margin_m,
        ]
    }

    /// Points whose hull holds the grid and its apron, seen from the planet's centre.
    pub(super) fn outline(&self) -> Vec<DVec3> {
        if !self.points.is_empty() {
            return self.points.clone();
        }
        let (origin, [column, row]) = (self.origin.to_f64(), self.steps.map(FixedVec::to_f64));
        let stops = [-APRON_REACH, f64::from(CHUNK_CELLS) + APRON_REACH];
        stops.into_iter().flat_map(|i| stops.map(|j| origin + column * i + row * j)).collect()
    }

    /// Every vertex, with the apron, seen from the planet's centre.
    pub(super) fn vertices(&self) -> Vec<DVec3> {
        if !self.points.is_empty() {
            return self.points.clone();
        }
        let (limits, inward) = self.face_edges();
        let (origin, [column, row]) = (self.origin.to_f64(), self.steps.map(FixedVec::to_f64));
        let vertex = |index: i32| {
            let at = IVec2::new(index % APRON_SIDE as i32, index / APRON_SIDE as i32) - 1;
            let inside = at.clamp(limits.xy(), limits.zw());
            let past = f64::from((at - inside).abs().max_element());
            origin
                + column * f64::from(inside.x)
                + row * f64::from(inside.y)
                + inward.to_f64() * past
        };
        (0..SAMPLES_PER_GRID as i32).map(vertex).collect()
    }

    /// Its outline in a few points, however many it was made through.
    pub(super) fn loose_outline(&self) -> Vec<DVec3> {
        let [low, high] = self.points_box;
        let corner = |n: u8| DVec3::select([1, 2, 4].map(|bit| n & bit != 0).into(), high, low);
        if self.points.is_empty() { self.outline() } else { (0..8).map(corner).collect() }
    }

    /// The fields of the grid's job that need no batch.
    pub(super) fn job(&self) -> Job {
        let (face_limits, inward_step) = self.face_edges();
        Job {
            origin: self.origin.into(),
            column_step: self.steps[0].into(),
            row_step: self.steps[1].into(),
            inward_step: inward_step.into(),
            face_limits,
            slot: self.slot,
            on_cube: u32::from(self.chunk.is_some()),
            ..Job::default()
        }
    }

    /// For the apron: where the cube face ends, and the step that turns down the next one.
    fn face_edges(&self) -> (IVec4, FixedVec) {
        let cells = CHUNK_CELLS as i32;
        let Some(id) = self.chunk else {
            return (IVec4::new(-1, -1, cells + 1, cells + 1), FixedVec::default());
        };
        let low = |at: u32| -i32::from(at > 0);
        let high = |at: u32| cells + i32::from(at + 1 < 1 << id.level);
        let mut inward = I64Vec3::ZERO;
        inward[id.face.axis()] = -id.face.sign() * self.steps[0].0.max_element();
        (IVec4::new(low(id.x), low(id.y), high(id.x), high(id.y)), FixedVec(inward))
    }
}
