//! Grids of 32 x 32 cells to generate, and the batches that carry them to the GPU.

use super::shared::{APRON_SIDE, GROUP_SIZE, Job, NO_POINTS, NO_WINDOWS, OWN_VERTICES, Window};
use super::surface::Surface;
use crate::gpu::Fixed3;
use crate::sphere::{CHUNK_CELLS, ChunkId, Face, FixedVec};
use glam::{DVec2, DVec3, I64Vec3, IVec2, IVec3, IVec4};
use rustc_hash::FxHashMap;

/// Small enough that one submission takes well under a second on a slow adapter.
pub const BATCH_JOBS: usize = 512;
pub const BATCH_NODES: usize = 1 << 20;
/// More than the twelve windows of any one job.
const JOB_NODES: usize = 1 << 16;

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

/// A grid of points, which the shader projects onto the sphere.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    origin: FixedVec,
    steps: [FixedVec; 2],
    /// Empty for a flat grid, which the origin and the steps describe.
    points: Vec<DVec3>,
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
        let points = (0..side * side).map(|n| point(IVec2::new(n % side, n / side) - 1)).collect();
        Self { points, spacing_m, ..Self::default() }
    }

    /// One of the points that it was made through.
    pub fn point(&self, at: IVec2) -> DVec3 {
        self.points[((at.y + 1) * APRON_SIDE as i32 + at.x + 1) as usize]
    }

    /// A box around the grid and its apron on the sphere.
    fn sphere_box(&self, radius_m: f64) -> [DVec3; 2] {
        if !self.points.is_empty() {
            let widen =
                |[low, high]: [DVec3; 2], at: &DVec3| [low.min(*at - 0.01), high.max(*at + 0.01)];
            return self.points.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], widen);
        }
        let (origin, [column, row]) = (self.origin.to_f64(), self.steps.map(FixedVec::to_f64));
        let stops = [0.0, 0.5, 1.0].map(|share| share * f64::from(CHUNK_CELLS));
        let points = stops.into_iter().flat_map(|i| stops.map(|j| origin + column * i + row * j));
        let points = points.map(|point| point.normalize() * radius_m);
        let bulge_m = (f64::from(CHUNK_CELLS) * self.spacing_m).powi(2) / (16.0 * radius_m);
        let margin_m = 1.5 * self.spacing_m + bulge_m;
        [
            points.clone().fold(DVec3::INFINITY, DVec3::min) - margin_m,
            points.fold(DVec3::NEG_INFINITY, DVec3::max) + margin_m,
        ]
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

/// The jobs of one submission, with the lattice windows that they read.
#[derive(Default)]
pub struct Batch {
    pub jobs: Vec<Job>,
    pub windows: Vec<Window>,
    pub points: Vec<Fixed3>,
    /// For each workgroup of the lattice pass, its window.
    pub group_windows: Vec<u32>,
    /// The first of six windows, by their cell and the corners of their box in cells.
    boxes: FxHashMap<(i32, [IVec3; 2]), u32>,
}

impl Batch {
    /// As many grids from the front as fit.
    pub fn take(surface: &Surface, grids: &[Grid], detail: Detail) -> Self {
        let mut batch = Self::default();
        for grid in grids.iter().take(BATCH_JOBS) {
            if batch.node_count() + JOB_NODES > BATCH_NODES {
                break;
            }
            batch.push(surface, grid, detail);
        }
        batch
    }

    /// Batches that hold all the grids, in order.
    pub fn all(surface: &Surface, mut grids: &[Grid], detail: Detail) -> Vec<Self> {
        let mut batches = Vec::new();
        while !grids.is_empty() {
            let batch = Self::take(surface, grids, detail);
            grids = &grids[batch.jobs.len()..];
            batches.push(batch);
        }
        batches
    }

    fn node_count(&self) -> usize {
        self.group_windows.len() * GROUP_SIZE as usize
    }

    fn push(&mut self, surface: &Surface, grid: &Grid, detail: Detail) {
        let area = grid.sphere_box(surface.radius_m);
        let up_close = grid.spacing_m <= 2_f64.powi(surface.ground_cell_log2);
        let full = detail == Detail::Full && grid.spacing_m <= surface.guided_spacing_m();
        let mut ground_windows = NO_WINDOWS;
        let own_nodes = self.node_count() as u32;
        if up_close {
            ground_windows = self.push_windows(surface, area, 0.0, surface.ground_cell_log2);
        } else {
            let groups = APRON_SIDE.pow(2).div_ceil(GROUP_SIZE) as usize;
            self.group_windows.extend(std::iter::repeat_n(self.windows.len() as u32, groups));
            let columns = self.jobs.len() as u32;
            self.windows.push(Window {
                columns,
                offset: own_nodes,
                face: OWN_VERTICES,
                ..Window::default()
            });
        }

        // Cells shrink to 0.44 of the spacing at a cube's corner, and an octave needs 1.5 of them.
        let displaced = up_close || full || grid.spacing_m * 0.66 < surface.longest_wavelength_m;
        let mut guide_windows = NO_WINDOWS;
        if displaced && detail != Detail::Base {
            // A grid too coarse to see the guide's cells takes larger ones, as it drops octaves.
            let doublings = (grid.spacing_m / surface.guided_spacing_m()).log2().ceil().max(0.0);
            let cell_log2 = surface.guide_cell_log2 + doublings as i32;
            let reach_m = f64::from(surface.params.guide_reach_m);
            guide_windows = self.push_windows(surface, area, reach_m, cell_log2);
        }

        let (face_limits, inward_step) = grid.face_edges();
        self.jobs.push(Job {
            origin: grid.origin.into(),
            column_step: grid.steps[0].into(),
            row_step: grid.steps[1].into(),
            inward_step: inward_step.into(),
            face_limits,
            slot: grid.slot,
            footprint_m: if full { 0.0 } else { grid.spacing_m as f32 },
            quantum_log2: surface.quantum_log2(grid.spacing_m),
            ground_windows,
            guide_windows,
            on_cube: u32::from(grid.chunk.is_some()),
            own_nodes,
            own_points: if grid.points.is_empty() { NO_POINTS } else { self.points.len() as u32 },
            ..Job::default()
        });
        self.points.extend(grid.points.iter().copied().map(Fixed3::from));
    }

    /// Six windows over a box and `reach_m` around it; those of faces that it cannot touch are
    /// empty. Returns the index of the first.
    fn push_windows(
        &mut self,
        surface: &Surface,
        [low, high]: [DVec3; 2],
        reach_m: f64,
        cell_log2: i32,
    ) -> u32 {
        let first_window = self.windows.len() as u32;
        let cell_m = 2_f64.powi(cell_log2);
        let (low, high) = (low - reach_m * 1.001, high + reach_m * 1.001);
        // Grids that are smaller than a cell mostly read the same nodes, so they share them.
        let corners = [low, high].map(|corner| (corner / cell_m).floor());
        let key = (cell_log2, corners.map(|corner| corner.as_ivec3()));
        if let Some(&shared) = self.boxes.get(&key) {
            return shared;
        }
        self.boxes.insert(key, first_window);
        let (low, high) = (corners[0] * cell_m, (corners[1] + 1.0 - 1e-6) * cell_m);
        let surely_reached_m = low.max(-high).max_element().max(0.0);
        for face in Face::ALL {
            let outmost_m = if face.sign() > 0 { high[face.axis()] } else { -low[face.axis()] };
            let touched = outmost_m + f64::from(surface.params.face_blend_m) > surely_reached_m;
            let cell = |at: DVec3| {
                (DVec2::from(face.grid_axes().map(|axis| at[axis])) / cell_m).floor().as_ivec2()
            };
            // A cubic spline reads one node before a cell and two after its start.
            let size = (cell(high) - cell(low) + 4).as_uvec2();
            let offset = self.node_count() as u32;
            if touched {
                let groups = (size.x * size.y).div_ceil(GROUP_SIZE) as usize;
                self.group_windows.extend(std::iter::repeat_n(self.windows.len() as u32, groups));
            }
            self.windows.push(Window {
                first: cell(low) - 1,
                columns: size.x,
                offset,
                face: face.index() as u32,
                cell_log2,
            });
        }
        first_window
    }
}
