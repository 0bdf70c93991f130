//! The grids of one submission, and the parts of the lattices that they read.
//!
//! A node costs more than a vertex does, and a small grid reads mostly the margin that it has in
//! common with its neighbours. So grids share one window wherever that takes fewer nodes.

use super::coverage::{Coverage, Reading};
use super::edit_groups::EditGroups;
use super::grid::{Detail, Grid};
use super::model_pages::ModelPages;
use super::rasters::{RasterPlan, Rasters};
use super::region::{Lattice, Region};
use super::shared::{APRON_SIDE, GROUP_SIZE, Job, NO_POINTS, NO_WINDOWS, OWN_VERTICES, Window};
use super::surface::{SPLINE_CELLS, Surface};
use crate::drainage::Drainage;
use crate::edits::{Ball, EditLists};
use crate::gpu::Fixed3;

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

#[derive(Default)]
pub struct Batch {
    pub jobs: Vec<Job>,
    pub windows: Vec<Window>,
    pub points: Vec<Fixed3>,
    /// For each workgroup of the lattice pass, its window.
    pub group_windows: Vec<u32>,
    pub drainage: Option<Rasters>,
    pub edits: EditLists,
    pub edit_groups: EditGroups,
    pub model_pages: ModelPages,
    /// Each with its count of nodes.
    regions: Vec<(Region, u64)>,
    nodes: u64,
}

impl Batch {
    /// Takes as many grids from the front as fit.
    pub fn take(surface: &Surface, grids: &[Grid], detail: Detail) -> Self {
        let mut batch =
            Self { jobs: Vec::with_capacity(grids.len().min(BATCH_JOBS)), ..Self::default() };
        for grid in grids.iter().take(BATCH_JOBS) {
            if batch.nodes + JOB_NODES > BATCH_NODES as u64 || batch.model_pages.is_full() {
                break;
            }
            batch.push(surface, grid, detail);
        }
        batch.lay_out_nodes(surface);
        batch.list_edits(surface, grids, detail);
        let Some(network) = &surface.drainage else { return batch };
        let plan = batch.plan_rasters(surface, network, grids, detail);
        if plan.texels() > BATCH_TEXELS && batch.jobs.len() > 1 {
            return Self::take(surface, &grids[..batch.jobs.len() / 2], detail);
        }
        Self { drainage: Some(plan.read(&surface.gpu, network)), ..batch }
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
        let cover = |lattice: Option<Lattice>| {
            lattice.map_or(NO_WINDOWS, |lattice| self.cover(surface, Region::around(area, lattice)))
        };
        let [ground_windows, guide_windows] =
            Lattice::read_by(surface, grid.spacing_m, detail).map(cover);
        if ground_windows == NO_WINDOWS {
            self.nodes += u64::from(VERTEX_NODES);
        }
        let footprint_m =
            if detail.is_full_at(surface, grid.spacing_m) { 0.0 } else { grid.spacing_m };
        let model = surface.files.inferred.as_ref().filter(|_| guide_windows != NO_WINDOWS);
        self.jobs.push(Job {
            footprint_m: footprint_m as f32,
            model_level: model.map_or(0, |model| self.model_pages.add(model, grid, footprint_m)),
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
            let both = region.union(wanted);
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

    /// Gives each job the edits that lie near it, and the same to the windows of those that have any.
    fn list_edits(&mut self, surface: &Surface, grids: &[Grid], detail: Detail) {
        if surface.edits.is_empty() {
            return;
        }
        let carry_m =
            if detail == Detail::Base { 0.0 } else { surface.edits.carry_m(surface.reach_m) };
        let mut is_read = vec![false; self.regions.len()];
        for (job, grid) in self.jobs.iter_mut().zip(grids) {
            let ball = Ball::of_box(grid.sphere_box(surface.radius_m));
            job.edits = self.edits.add(&surface.edits, ball, job.footprint_m.into(), carry_m);
            job.carry_m = carry_m as f32;
            let firsts = [job.ground_windows, job.guide_windows]
                .into_iter()
                .filter(|&first| first != NO_WINDOWS);
            firsts.for_each(|first| is_read[first as usize / 6] |= job.edits.x < job.edits.y);
        }
        let regions = self.regions.iter().zip(self.windows.chunks_mut(6)).zip(is_read);
        for (((region, _), windows), _) in regions.filter(|(_, is_read)| *is_read) {
            let cell_m = 2_f64.powi(region.cell_log2);
            let ball = Ball::of_box(region.corners_m()).grown(SPLINE_CELLS * cell_m);
            let list = self.edits.add(&surface.edits, ball, cell_m, 0.0);
            windows.iter_mut().for_each(|window| window.edits = list);
        }
        self.edit_groups = EditGroups::of(&self.jobs, &self.windows, &self.group_windows);
    }

    /// Points each window to its rasters, after they are laid out. Nodes that no grid reads are left wrong.
    fn plan_rasters(
        &mut self,
        surface: &Surface,
        network: &Drainage,
        grids: &[Grid],
        detail: Detail,
    ) -> RasterPlan {
        let (mut plan, mut own) = (RasterPlan::default(), Vec::new());
        let mut shared: Vec<Option<Coverage>> = vec![None; self.regions.len()];
        let mut jobs = self.jobs.iter();
        for alike in grids[..jobs.len()].chunk_by(|a, b| a.spacing_m == b.spacing_m) {
            let of_vertices = Reading::of_vertices(surface, network, alike[0].spacing_m);
            let of_nodes = Lattice::read_by(surface, alike[0].spacing_m, detail)
                .map(|lattice| Some(Reading::of_nodes(surface, network, lattice?)));
            for (grid, job) in alike.iter().zip(&mut jobs) {
                let outline = grid.loose_outline();
                for (reading, first) in of_nodes.iter().zip([job.ground_windows, job.guide_windows])
                {
                    let Some(coverage) = reading.map(|reading| reading.coverage(&outline)) else {
                        continue;
                    };
                    shared[first as usize / 6].get_or_insert(coverage).include(&coverage);
                    plan.sample(coverage);
                }
                if job.ground_windows == NO_WINDOWS {
                    own.push(of_vertices.coverage(&grid.outline()));
                }
            }
        }
        own.iter().for_each(|&coverage| plan.sample(coverage));
        let (of_regions, of_grids) = self.windows.split_at_mut(6 * shared.len());
        let all = of_regions.chunks_mut(6).chain(of_grids.chunks_mut(1));
        for (windows, coverage) in all.zip(shared.into_iter().flatten().chain(own)) {
            let rasters = plan.add(coverage);
            for window in windows {
                (window.rasters, window.drainage_level) = (rasters, coverage.level.0.into());
            }
        }
        plan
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
                        rows: size.y,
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
