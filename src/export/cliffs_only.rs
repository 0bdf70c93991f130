//! Just the displaced walls, to add to a heightfield that an engine already has.
//!
//! Around the walls lie three rings of the heightmap's nodes. Out to the first, the heightmap is
//! lowered until it is under all of the mesh. By the second, the mesh has settled onto the
//! heightmap. By the third it has dived below it. So the two cross once, and no edge shows.
//!
//! Protected ground is in the last ring, however near a wall it is, and the other rings give way to it.

use super::area::{Area, GridWindow};
use super::protected::painted_cells;
use crate::elevation::{Scale, read_elevation};
use crate::formats::mesh::Mesh;
use crate::formats::raster::Stored;
use crate::terrain::Detail;
use crate::{Error, Planet, Result};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// A vertex that moved less than this is no part of a wall.
const MOVED_M: f32 = 0.01;
/// The gap that keeps the two surfaces from flickering where they run together.
const GAP_M: f32 = 0.03;
const SETTLED_RING: f32 = 2.0;
const LAST_RING: u8 = 3;

/// A grid of heights over the area's origin.
pub struct Heightmap {
    pub grid: GridWindow,
    pub heights_m: Vec<f32>,
    /// What the user's own heightmap has in 16 bits.
    pub own_scale: Option<Scale>,
}

/// Cuts the area's displaced vertices down to its walls, and returns the heightmap to go under them.
pub fn keep_walls(planet: &Planet, area: &Area, mesh: &mut Mesh) -> Result<Heightmap> {
    let fine = area.whole();
    let base = area.sample(planet, fine, Detail::Base, None)?.positions;
    let mut ground = ground(planet, area, &base)?;
    let (coarse, stride) = (ground.grid, fine.cells / ground.grid.cells);
    let nodes = Nodes { grid: coarse, spacing_m: area.spacing_m.as_vec2() * stride.as_vec2() };

    let mut rings = vec![LAST_RING; coarse.vertex_count()];
    for cell in fine.each_cell() {
        let [moved, rest] =
            [&mesh.positions, &base].map(|all| corners(cell).map(|at| all[fine.index(at)]));
        if moved.iter().zip(rest).any(|(moved, rest)| moved.distance(rest) > MOVED_M) {
            nodes.under(moved).chain(nodes.of_cell(cell / stride)).for_each(|node| rings[node] = 0);
        }
    }
    nodes.spread(&mut rings);
    let has_mesh =
        |rings: &[u8], cell: IVec2| nodes.of_cell(cell).iter().any(|&node| rings[node] < LAST_RING);
    // Each node's distance from protected ground.
    let mut clearances = vec![LAST_RING; rings.len()];
    let protection = &planet.surface().files.maps.protection;
    if let Some((_, mask)) = protection {
        let meshed = coarse.each_cell().filter(|&cell| has_mesh(&rings, cell)).collect();
        let painted = painted_cells(area, coarse, meshed, mask);
        painted
            .into_iter()
            .flat_map(|cell| nodes.of_cell(cell))
            .for_each(|node| clearances[node] = 0);
        nodes.spread(&mut clearances);
        rings
            .iter_mut()
            .zip(&clearances)
            .for_each(|(ring, clearance)| *ring = (*ring).max(LAST_RING - clearance));
    }
    let cells: Vec<_> = fine.each_cell().filter(|&cell| has_mesh(&rings, cell / stride)).collect();
    if cells.is_empty() {
        return Err(Error::Invalid(
            "nothing is displaced in this area, so it has no walls; try --view cliff, or lower \
             `displacement.mask.start_deg`"
                .to_owned(),
        ));
    }

    for at in fine.vertices() {
        let (rest, moved) = (base[fine.index(at)], &mut mesh.positions[fine.index(at)]);
        let among_nodes = at.as_vec2() / stride.as_vec2();
        let ring = nodes.between(among_nodes, |node| rings[node].into());
        let settled = (ring / SETTLED_RING).min(1.0);
        if ring > 0.0 {
            *moved = moved.xy().lerp(rest.xy(), settled).extend(moved.z);
            moved.z += (nodes.between(among_nodes, |node| ground.heights_m[node]) + GAP_M
                - moved.z)
                * settled;
            moved.z -= (ring - SETTLED_RING).max(0.0)
                * (0.5 * nodes.spacing_m.max_element() + 2.0 * GAP_M);
        }
        if protection.is_some() {
            *moved = nodes.stop_short([rest.xy(), moved.xy()], &clearances).extend(moved.z);
        }
    }
    for &cell in &cells {
        let points = corners(cell).map(|at| mesh.positions[fine.index(at)]);
        let under_m = points.iter().map(|point| point.z).fold(f32::MAX, f32::min) - GAP_M;
        // On a level of the user's own scale, so that rounding cannot lift it through the mesh.
        let under_m = ground.own_scale.map_or(under_m, |scale| {
            let level = (f64::from(under_m) + area.origin_m - scale.offset_m) / scale.step_m;
            (scale.metres(level.floor()) - area.origin_m) as f32
        });
        for node in nodes.under(points).filter(|&node| rings[node] <= 1) {
            ground.heights_m[node] = ground.heights_m[node].min(under_m);
        }
    }
    mesh.triangles = cells.into_iter().flat_map(|cell| fine.triangles(cell)).collect();
    mesh.drop_unused_vertices();
    Ok(ground)
}

/// The base surface; or for a footprint the file's own pixels, which is what the engine has.
fn ground(planet: &Planet, area: &Area, base: &[Vec3]) -> Result<Heightmap> {
    let scene = planet.scene();
    let last = area.footprint.as_ref().map(|_| read_elevation(&scene.elevation, scene.radius_m()));
    let Some((file, _)) = last.transpose()?.and_then(|mut all| all.pop()) else {
        let heights_m = base.iter().map(|position| position.z).collect();
        return Ok(Heightmap { grid: area.whole(), heights_m, own_scale: None });
    };
    let pixels = file.georeference.size.as_ivec2() - 1;
    let cells = if area.cells % pixels == IVec2::ZERO { pixels } else { area.cells };
    let grid = GridWindow { first: IVec2::ZERO, cells };
    let height_m = |at: IVec2| {
        file.metres.sample(file.georeference.pixel_at(at.as_dvec2() / cells.as_dvec2()))
    };
    let heights_m = grid.vertices().map(|at| (height_m(at) - area.origin_m) as f32).collect();
    // Floats have a scale only if they run from 0 to 1.
    let has_scale = match file.stored {
        Stored::Unsigned(bits) => bits <= 16,
        Stored::Float => file.scale.step_m > 1.0 && file.range_m[1] <= file.scale.metres(1.0),
        Stored::UpTo(_) => true,
        Stored::Signed(_) => false,
    };
    let step_m = file.scale.step_m * file.stored.span() / f64::from(u16::MAX);
    Ok(Heightmap {
        grid,
        heights_m,
        own_scale: (has_scale && step_m > 0.0).then_some(Scale { step_m, ..file.scale }),
    })
}

fn corners(cell: IVec2) -> [IVec2; 4] {
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| cell + step)
}

/// The heightmap's nodes, centred on the area's origin.
struct Nodes {
    grid: GridWindow,
    spacing_m: Vec2,
}

impl Nodes {
    fn of_cell(&self, cell: IVec2) -> [usize; 4] {
        corners(cell).map(|at| self.grid.index(at))
    }

    /// A point's column and row among them.
    fn locate(&self, point_m: Vec2) -> Vec2 {
        point_m / self.spacing_m + self.grid.cells.as_vec2() / 2.0
    }

    /// Those of every cell that lies under these points.
    fn under(&self, points: [Vec3; 4]) -> impl Iterator<Item = usize> + use<> {
        let (at, grid) = (points.map(|point| self.locate(point.xy())), self.grid);
        let low = (at.into_iter().fold(Vec2::MAX, Vec2::min) + 0.02)
            .floor()
            .as_ivec2()
            .clamp(IVec2::ZERO, grid.cells);
        let high = (at.into_iter().fold(Vec2::MIN, Vec2::max) - 0.02)
            .ceil()
            .as_ivec2()
            .clamp(low, grid.cells);
        GridWindow { first: low, cells: high - low }.vertices().map(move |at| grid.index(low + at))
    }

    /// Bilinear, by column and row.
    fn between(&self, at: Vec2, value: impl Fn(usize) -> f32) -> f32 {
        let cell = at.as_ivec2().clamp(IVec2::ZERO, self.grid.cells - 1);
        let across = (at - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let [a, b, c, d] = self.of_cell(cell).map(value);
        let [near, far] = [a + (b - a) * across.x, c + (d - c) * across.x];
        near + (far - near) * across.y
    }

    /// How far rock gets on its way from one point to another, if it keeps a node clear of protected ground.
    fn stop_short(&self, [from_m, to_m]: [Vec2; 2], clearances: &[u8]) -> Vec2 {
        let steps = (8.0 * ((to_m - from_m) / self.spacing_m).length()).ceil() as u32;
        let way =
            (1..=steps).map(|step| to_m + (from_m - to_m) * (1.0 - step as f32 / steps as f32));
        let is_clear =
            |at_m: &Vec2| self.between(self.locate(*at_m), |node| clearances[node].into()) >= 1.0;
        way.take_while(is_clear).last().unwrap_or(from_m)
    }

    /// Gives each node its distance in nodes from one that has 0, up to the last ring.
    fn spread(&self, distances: &mut [u8]) {
        let (grid, around) =
            (self.grid, GridWindow { first: IVec2::NEG_ONE, cells: IVec2::splat(2) });
        for distance in 1..LAST_RING {
            for at in grid.vertices() {
                if distances[grid.index(at)] == distance - 1 {
                    for step in around.vertices() {
                        let node =
                            grid.index((at + around.first + step).clamp(IVec2::ZERO, grid.cells));
                        distances[node] = distances[node].min(distance);
                    }
                }
            }
        }
    }
}
