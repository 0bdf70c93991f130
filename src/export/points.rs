//! The surface over any points of an area, in any order.

use super::area::Area;
use super::paint::SurfacePoint;
use crate::sphere::CHUNK_CELLS;
use crate::terrain::{Detail, Grid, GridVertices};
use crate::{Planet, Result};
use glam::{DVec3, IVec2, Vec2, Vec3};
use rayon::prelude::*;

const SIDE: usize = CHUNK_CELLS as usize + 1;
/// Points are generated together if they lie within this many spacings, or this many cells of the ground's lattice.
/// Over the last, their offsets would not fit the generator's words.
const GROUP_SPACINGS: f64 = 48.0;
const GROUP_LATTICE_CELLS: f64 = 32.0;
const WIDEST_GROUP_SPACINGS: f64 = 4096.0;

#[derive(Clone, Copy, Default)]
pub struct AreaPoint {
    /// In the area's axes.
    pub position: Vec3,
    pub surface: SurfacePoint,
}

/// For each of `bases`, which are measured from the area's middle. What is finer than `spacing_m` is left out.
/// A point is the same to the bit, whichever others it is asked for with. Blocks.
pub fn points_at(
    (planet, area): (&Planet, &Area),
    bases: &[Vec2],
    spacing_m: f64,
    detail: Detail,
) -> Result<Vec<AreaPoint>> {
    let surface = planet.surface();
    let widest_m = (GROUP_LATTICE_CELLS * 2_f64.powi(surface.ground_cell_log2))
        .clamp(GROUP_SPACINGS * spacing_m, WIDEST_GROUP_SPACINGS * spacing_m);
    let (mut order, mut groups) = (Vec::from_iter(0..bases.len()), Vec::new());
    gather(&mut order, bases, widest_m as f32, &mut groups);

    let grid = |group: &&[usize]| {
        let on_sphere =
            |&index: &usize| area.place(area.share_of(bases[index])).up() * surface.radius_m;
        let points: Vec<DVec3> = group.iter().map(on_sphere).collect();
        Grid::through(spacing_m, |at| {
            let at = at.clamp(IVec2::ZERO, IVec2::splat(SIDE as i32 - 1)).as_usizevec2();
            points[(at.y * SIDE + at.x).min(points.len() - 1)]
        })
    };
    let grids: Vec<_> = groups.par_iter().map(grid).collect();
    let read = |group: usize, tile: GridVertices| {
        let point = |(slot, &index): (usize, &usize)| {
            let at = (slot % SIDE, slot / SIDE);
            let under = grids[group].point(IVec2::new(at.0 as i32, at.1 as i32));
            let surface = SurfacePoint::of(surface, &tile, at);
            AreaPoint { position: area.moved_to(bases[index], under, surface.position), surface }
        };
        groups[group].iter().enumerate().map(point).collect::<Vec<_>>()
    };
    let mut all = vec![AreaPoint::default(); bases.len()];
    let found = planet.terrain.map_grids(&grids, detail, read)?.into_iter().flatten();
    groups.iter().copied().flatten().zip(found).for_each(|(&index, point)| all[index] = point);
    Ok(all)
}

/// Halves them across their longer side until each part fills a grid, or is narrow enough.
fn gather<'a>(
    indices: &'a mut [usize],
    bases: &[Vec2],
    widest_m: f32,
    groups: &mut Vec<&'a [usize]>,
) {
    let all = || indices.iter().map(|&index| bases[index]);
    let size_m = all().fold(Vec2::MIN, Vec2::max) - all().fold(Vec2::MAX, Vec2::min);
    let grids = indices.len().div_ceil(SIDE * SIDE);
    if grids <= 1 && size_m.max_element() <= widest_m {
        return groups.extend((grids == 1).then_some(&*indices));
    }
    let middle = if grids > 1 { grids / 2 * SIDE * SIDE } else { indices.len() / 2 };
    let axis = size_m.max_position();
    indices.select_nth_unstable_by(middle, |&a, &b| bases[a][axis].total_cmp(&bases[b][axis]));
    let (lower, upper) = indices.split_at_mut(middle);
    gather(lower, bases, widest_m, groups);
    gather(upper, bases, widest_m, groups);
}

#[cfg(feature = "viewer")]
impl Area {
    /// The lines that cut it into so many tiles along a side, on the undisplaced ground and in the planet's axes. Blocks.
    pub(crate) fn tile_borders(&self, planet: &Planet, tiles: u32) -> Result<Vec<Vec<DVec3>>> {
        const STEPS: u32 = 256;
        let (extent_m, mut bases) = (self.extent_m().as_vec2(), Vec::new());
        for across in (0..=tiles).map(|line| line as f32 / tiles as f32) {
            let line = || (0..=STEPS).map(|step| Vec2::new(step as f32 / STEPS as f32, across));
            let both_ways = line().chain(line().map(|at| Vec2::new(at.y, at.x)));
            bases.extend(both_ways.map(|share| (share - 0.5) * extent_m));
        }
        let spacing_m = self.extent_m().max_element() / f64::from(STEPS);
        let points = points_at((planet, self), &bases, spacing_m, Detail::Base)?;
        let line = |line: &[AreaPoint]| line.iter().map(|point| point.surface.position).collect();
        Ok(points.chunks(STEPS as usize + 1).map(line).collect())
    }
}
