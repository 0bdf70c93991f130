//! The grids of one submission, and the parts of the lattices that they read.
//!
//! A node costs more than a vertex does, and a small grid reads mostly the margin that it has in
//! common with its neighbours. So grids share one window wherever that takes fewer nodes.

use super::grid::{Detail, Grid};
use super::rasters::{Coverage, RasterPlan, Rasters};
use super::shared::{
    APRON_SIDE, GROUND_REACH_CELLS, GROUP_SIZE, Job, NO_POINTS, NO_WINDOWS, OWN_VERTICES, Window,
};
use super::surface::Surface;
use crate::drainage::Drainage;
use crate::gpu::Fixed3;
use crate::sphere::Face;
use glam::{DVec3, IVec2, IVec3, UVec2};

/// Small enough that one submission takes well under a second on a slow adapter.
pub const BATCH_JOBS: usize = 512;
pub const BATCH_NODES: usize = 1 << 20;
/// 16 MiB of the river network. Chunks never need so much, but a patch near a corner of the cube may.
const BATCH_TEXELS: usize = 1 << 19;
/// More than the twelve windows of any one job.
const JOB_NODES: u64 = 1 << 16;
const VERTEX_NODES: u32 = APRON_SIDE.pow(2).next_multiple_of(GROUP_SIZE);
/// Grids come in the order of the quadtree, so a neighbour's region is among the last few.
const REGIONS_TRIED: usize = 24;

/// A box of a lattice's cells. It has a window on each of the six faces, of which most are empty.
#[derive(Clone, Copy, PartialEq)]
struct Region {
    cell_log2: i32,
    low: IVec3,
    high: IVec3,
}

impl Region {
    fn around([low, high]: [DVec3; 2], reach_m: f64, cell_log2: i32) -> Self {
        let cell = |at: DVec3| (at * 2_f64.powi(-cell_log2)).floor().as_ivec3();
        Self { cell_log2, low: cell(low - reach_m * 1.001), high: cell(high + reach_m * 1.001) }
    }

    /// Whether they share a node.
    fn overlaps(&self, other: &Self) -> bool {
        let gap = self.low.max(other.low).saturating_sub(self.high.min(other.high));
        self.cell_log2 == other.cell_log2 && gap.max_element() < 4
    }

    /// For each face, the first node, the nodes along each side, and how many of them are evaluated.
    fn windows(&self, surface: &Surface) -> [(IVec2, UVec2, u64); 6] {
        let (low, high) = (self.low.as_dvec3(), self.high.as_dvec3() + 1.0);
        let blend = f64::from(surface.params.face_blend_m) * 2_f64.powi(-self.cell_log2);
        let surely_reached = low.max(-high).max_element().max(0.0);
        Face::ALL.map(|face| {
            let outmost = if face.sign() > 0 { high[face.axis()] } else { -low[face.axis()] };
            let on_face = |at: IVec3| IVec2::from(face.grid_axes().map(|axis| at[axis]));
            // A cubic spline reads one node before a cell and two after its start.
            let size = (on_face(self.high) - on_face(self.low) + 4).as_uvec2();
            let nodes = size.as_u64vec2().element_product().next_multiple_of(GROUP_SIZE.into());
            (on_face(self.low) - 1, size, if outmost + blend > surely_reached { nodes } else { 0 })
        })
    }

    /// Of one of its windows. The twin of `node_point` in `terrain/fill_lattice.wgsl` finds the points.
    fn coverage(&self, surface: &Surface, face: Face, first: IVec2, size: UVec2) -> Coverage {
        let spacing_m = 2_f64.powi(self.cell_log2);
        let point = |stop: i32| {
            let share = IVec2::new(stop % 3, stop / 3).as_dvec2() / 2.0;
            let flat = (first.as_dvec2() - 1.0 + share * (size + 1).as_dvec2()) * spacing_m
                / surface.radius_m;
            face.compose(flat.x, flat.y, (1.0 - flat.length_squared()).max(0.1).sqrt())
        };
        Coverage { outline: (0..9).map(point).collect(), spacing_m }
    }

    fn nodes(&self, surface: &Surface) -> u64 {
        self.windows(surface).iter().map(|window| window.2).sum()
    }
}

#[derive(Default)]
pub struct Batch {
    pub jobs: Vec<Job>,
    pub windows: Vec<Window>,
    pub points: Vec<Fixed3>,
    /// For each workgroup of the lattice pass, its window.
    pub group_windows: Vec<u32>,
    pub drainage: Rasters,
    /// Each with its count of nodes.
    regions: Vec<(Region, u64)>,
    /// What each grid asked for of a coarse guide, where a shared region may take in many more of the network's tiles.
    coarse_guides: Vec<Region>,
    nodes: u64,
}

impl Batch {
    /// Takes as many grids from the front as fit.
    pub fn take(surface: &Surface, grids: &[Grid], detail: Detail) -> Self {
        let mut batch =
            Self { jobs: Vec::with_capacity(grids.len().min(BATCH_JOBS)), ..Self::default() };
        for grid in grids.iter().take(BATCH_JOBS) {
            if batch.nodes + JOB_NODES > BATCH_NODES as u64 {
                break;
            }
            batch.push(surface, grid, detail);
        }
        batch.lay_out_nodes(surface);
        let Some(network) = &surface.drainage else { return batch };
        let plan = batch.plan_rasters(surface, network, grids);
        if plan.texels() > BATCH_TEXELS && batch.jobs.len() > 1 {
            return Self::take(surface, &grids[..batch.jobs.len() / 2], detail);
        }
        Self { drainage: plan.read(network), ..batch }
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

    fn push(&mut self, surface: &Surface, grid: &Grid, detail: Detail) {
        let area = grid.sphere_box(surface.radius_m);

        let full = detail == Detail::Full && grid.spacing_m <= surface.guided_spacing_m();
        let mut ground_windows = NO_WINDOWS;
        if surface.is_up_close(grid.spacing_m) {
            let reach_cells = if detail == Detail::Base { 0 } else { GROUND_REACH_CELLS };
            let reach_m = f64::from(reach_cells) * 2_f64.powi(surface.ground_cell_log2);
            ground_windows =
                self.cover(surface, Region::around(area, reach_m, surface.ground_cell_log2));
        } else {
            self.nodes += u64::from(VERTEX_NODES);
        }

        let displaced = full || surface.is_displaced_at(grid.spacing_m);
        let mut guide_windows = NO_WINDOWS;
        if displaced && detail != Detail::Base {
            let cell_log2 = surface.guide_cell_log2_at(grid.spacing_m);
            let reach_m = f64::from(surface.params.guide_reach_m);
            let region = Region::around(area, reach_m, cell_log2);
            guide_windows = self.cover(surface, region);
            self.coarse_guides.extend(Some(region).filter(|_| cell_log2 > surface.guide_cell_log2));
        }

        self.jobs.push(Job {
            footprint_m: if full { 0.0 } else { grid.spacing_m as f32 },
            quantum_log2: surface.quantum_log2(grid.spacing_m),
            ground_windows,
            guide_windows,
            own_points: if grid.points.is_empty() { NO_POINTS } else { self.points.len() as u32 },
            ..grid.job()
        });
        self.points.extend_from_slice(&grid.fixed_points);
    }

    /// Returns the first of the six windows that will cover a region.
    fn cover(&mut self, surface: &Surface, wanted: Region) -> u32 {
        let mut own_nodes = None;
        // The nodes that it adds, and the place in the list and the region that then serve it.
        let mut best: Option<(u64, usize, Region)> = None;
        let recent = self.regions.iter().enumerate().rev().take(REGIONS_TRIED);
        for (index, (region, nodes)) in recent.filter(|(_, (region, _))| region.overlaps(&wanted)) {
            let both = Region {
                low: region.low.min(wanted.low),
                high: region.high.max(wanted.high),
                ..wanted
            };
            if both == *region {
                return 6 * index as u32;
            }
            let least =
                best.map_or_else(|| *own_nodes.insert(wanted.nodes(surface)) + 1, |best| best.0);
            let added = both.nodes(surface).saturating_sub(*nodes);
            if added < least {
                best = Some((added, index, both));
            }
        }
        let alone =
            || (own_nodes.unwrap_or_else(|| wanted.nodes(surface)), self.regions.len(), wanted);
        let (added, index, region) = best.unwrap_or_else(alone);
        if index == self.regions.len() {
            self.regions.push((region, 0));
        }
        self.regions[index] = (region, self.regions[index].1 + added);
        self.nodes += added;
        6 * index as u32
    }

    /// After the windows are laid out.
    fn plan_rasters(
        &mut self,
        surface: &Surface,
        network: &Drainage,
        grids: &[Grid],
    ) -> RasterPlan {
        let of_region = |region: &Region| {
            let (region, windows) = (*region, Face::ALL.into_iter().zip(region.windows(surface)));
            windows.map(move |(face, (first, size, nodes))| {
                (nodes > 0).then(|| region.coverage(surface, face, first, size))
            })
        };
        let own = self.jobs.iter().zip(grids).filter(|(job, _)| job.ground_windows == NO_WINDOWS);
        let own: Vec<_> = own
            .map(|(_, grid)| Coverage { outline: grid.outline(), spacing_m: grid.spacing_m })
            .collect();
        let regions = self.regions.iter().map(|(region, _)| region);
        let fine = regions.clone().filter(|region| {
            region.cell_log2 <= surface.guide_cell_log2.max(surface.ground_cell_log2)
        });
        let sampled =
            fine.chain(&self.coarse_guides).flat_map(of_region).flatten().chain(own.clone());
        let coverages = regions.flat_map(of_region).chain(own.into_iter().map(Some));
        let windows = self
            .windows
            .iter_mut()
            .zip(coverages)
            .filter_map(|(window, coverage)| Some((window, coverage?)));
        RasterPlan::new((network, surface.radius_m), windows, sampled)
    }

    /// Gives every window its place among the nodes: the regions', and then those of grids that have
    /// a node at each vertex.
    fn lay_out_nodes(&mut self, surface: &Surface) {
        let mut add = |window: Window, nodes: u64| {
            let offset = self.group_windows.len() as u32 * GROUP_SIZE;
            let groups = nodes as usize / GROUP_SIZE as usize;
            self.group_windows.extend(std::iter::repeat_n(self.windows.len() as u32, groups));
            self.windows.push(Window { offset, ..window });
            offset
        };
        for (region, _) in &self.regions {
            for (face, (first, size, nodes)) in (0..).zip(region.windows(surface)) {
                add(
                    Window {
                        first,
                        columns: size.x,
                        offset: 0,
                        face,
                        cell_log2: region.cell_log2,
                        ..Window::default()
                    },
                    nodes,
                );
            }
        }
        for (index, job) in
            (0..).zip(&mut self.jobs).filter(|(_, job)| job.ground_windows == NO_WINDOWS)
        {
            let window = Window { columns: index, face: OWN_VERTICES, ..Window::default() };
            job.own_nodes = add(window, VERTEX_NODES.into());
        }
    }
}
