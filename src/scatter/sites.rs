//! A tile's sites, on the surface in full detail.

use super::lattice::{Stratum, TileId};
use super::roofs::{Roofs, Top};
use crate::drainage::Random;
use crate::sphere::CHUNK_CELLS;
use crate::terrain::{Detail, Grid, GridVertices, Surface, Terrain, off_road_m};
use crate::{Place, Result};
use glam::{DVec3, IVec2};
use rayon::prelude::*;

/// Rock that has moved less than this sideways, in cells of the ground's lattice, roofs nothing worth the search.
const LEAST_ROOF_CELLS: f64 = 0.15;
/// A site whose full detail takes it this far from where it landed has gone over an edge.
const STRAY_CELLS: f64 = 0.25;
/// The width of the facet under a site that must face the sky.
const FACET_CELLS: f64 = 0.02;

/// Nothing stands within this many of its own cells of a road.
const VERGE_CELLS: f32 = 0.9;

/// A spot under the open sky, with what decides what stands there.
#[derive(Clone, Copy)]
pub struct PropSite {
    pub position: DVec3,
    pub normal: DVec3,
    pub mask: f32,
    /// As `pack_attributes` in `common/attributes.wgsl` leaves them.
    pub attributes: u32,
    /// As `pack_markings` in `common/markings.wgsl` leaves them.
    pub markings: u32,
    /// Of the nearest water over it. It is negative on the bank.
    pub water_depth_m: f32,
    pub is_inland: bool,
    pub random: Random,
}

/// For each tile. They do not depend on which tiles are asked for together. Blocks.
pub fn sites_of(terrain: &Terrain, tiles: &[TileId]) -> Result<Vec<Vec<PropSite>>> {
    let surface = &*terrain.surface;
    let under = |tile: TileId, cell| {
        tile.site_up(surface, cell, &mut tile.random(surface, cell)) * surface.radius_m
    };
    let grid = |&tile: &TileId| Grid::through(tile.stratum.cell_m(surface), |at| under(tile, at));
    let grids: Vec<_> = tiles.par_iter().map(grid).collect();
    let read = |index: usize, vertices: GridVertices| {
        let is_open = !may_have_roofs(surface, &grids[index], &vertices);
        is_open
            .then(|| read_sites(surface, tiles[index], &vertices, |at| Some(vertices.normal(at))))
    };
    let mut all = terrain.map_grids(&grids, Detail::Full, read)?;

    let walled: Vec<_> = (0..tiles.len()).filter(|&index| all[index].is_none()).collect();
    let (walled_tiles, walled_grids): (Vec<_>, Vec<_>) =
        walled.iter().map(|&index| (tiles[index], &grids[index])).unzip();
    for (index, sites) in
        walled.into_iter().zip(dropped_sites(terrain, &walled_tiles, &walled_grids)?)
    {
        all[index] = Some(sites);
    }
    Ok(all.into_iter().flatten().collect())
}

/// By a wall, the point that is carried to a site's place comes from elsewhere, and several may be.
/// So each site is dropped from the sky onto a mesh, which tells the point that it lands on.
fn dropped_sites(
    terrain: &Terrain,
    tiles: &[TileId],
    grids: &[&Grid],
) -> Result<Vec<Vec<PropSite>>> {
    let surface = &*terrain.surface;
    let [stray_m, facet_m] =
        [STRAY_CELLS, FACET_CELLS].map(|cells| cells * Stratum::Trees.cell_m(surface));
    // For each tile, a step east of the landings, a step north of them, and the landings.
    let landings = |((tile, grid), roofs): ((&TileId, &&Grid), Roofs)| {
        let (tops, axes) = (roofs.tops(&grid.points), Place::under(tile.up(surface)).axes());
        let stepped = |way: DVec3| {
            Grid::through(tile.stratum.cell_m(surface), |at| {
                let base = tops[Grid::index(at)].map_or(grid.point(at), |top| top.base);
                (base + way * facet_m).normalize() * surface.radius_m
            })
        };
        ([axes.x_axis, axes.y_axis, DVec3::ZERO].map(stepped), tops)
    };
    let (grids, tops): (Vec<_>, Vec<_>) =
        tiles.par_iter().zip(grids).zip(Roofs::over(terrain, tiles)?).map(landings).unzip();
    let generated =
        terrain.map_grids(grids.as_flattened(), Detail::Full, |_, vertices| vertices)?;
    let read = |((&tile, tops), generated): ((&TileId, &Vec<Option<Top>>), &[GridVertices; 3])| {
        let [stepped @ .., vertices] = generated;
        let normal = |at: (usize, usize)| {
            let (top, position) =
                (tops[Grid::index(IVec2::new(at.0 as i32, at.1 as i32))]?, vertices.position(at));
            let [east, north] = stepped.each_ref().map(|all| all.position(at) - position);
            // The mesh can bridge a notch, whose roof is then where the site lands.
            let is_upside = east.cross(north).dot(position) > 0.0;
            // A ledge can be narrower than the trees' cells.
            let normal =
                if tile.stratum == Stratum::Trees { top.normal } else { vertices.normal(at) };
            (is_upside && position.distance(top.position) <= stray_m).then_some(normal)
        };
        read_sites(surface, tile, vertices, normal)
    };
    Ok(tiles.par_iter().zip(&tops).zip(generated.as_chunks().0).map(read).collect())
}

fn cells() -> impl Iterator<Item = (usize, usize)> {
    let side = CHUNK_CELLS as usize;
    (0..side * side).map(move |cell| (cell % side, cell / side))
}

fn may_have_roofs(surface: &Surface, grid: &Grid, vertices: &GridVertices) -> bool {
    let least_m = LEAST_ROOF_CELLS * Stratum::Trees.cell_m(surface);
    cells().any(|at| {
        let base = grid.point(IVec2::new(at.0 as i32, at.1 as i32));
        (vertices.position(at).normalize() * surface.radius_m).distance(base) > least_m
    })
}

fn read_sites(
    surface: &Surface,
    tile: TileId,
    vertices: &GridVertices,
    normal: impl Fn((usize, usize)) -> Option<DVec3>,
) -> Vec<PropSite> {
    let protection = surface.files.maps.protection.as_ref();
    let site = |at: (usize, usize)| {
        let position = vertices.position(at);
        let verge_m = VERGE_CELLS * tile.stratum.cell_m(surface) as f32;
        if protection.is_some_and(|(_, mask)| mask.is_white_at(Place::under(position)))
            || off_road_m(vertices.markings(at)).is_some_and(|off_m| off_m < verge_m)
        {
            return None;
        }
        let cell = IVec2::new(at.0 as i32, at.1 as i32);
        let mut random = tile.random(surface, cell);
        // Past the two that placed it.
        let _ = (random.signed(), random.signed());
        let [sea_m, inland_m] = vertices.signed_water_depths_m(surface, at);
        Some(PropSite {
            position,
            normal: normal(at)?,
            mask: vertices.mask(at),
            attributes: vertices.attributes(at),
            markings: vertices.markings(at),
            water_depth_m: sea_m.max(inland_m),
            is_inland: inland_m > sea_m,
            random,
        })
    };
    cells().filter_map(site).collect()
}
