//! Just the displaced walls, to add to a heightfield that an engine already has.
//!
//! Around the walls lie three rings of the heightmap's nodes. Out to the first, the heightmap is
//! lowered until it is under all of the mesh. By the second, the mesh has settled onto the
//! heightmap. By the third it has dived below it. So the two cross once, and no edge shows.

use super::area::{Area, Window};
use crate::formats::mesh::Mesh;
use crate::terrain::Detail;
use crate::{Error, Planet, Result};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// A vertex that moved less than this is no part of a wall.
const MOVED_M: f32 = 0.01;
/// The gap that keeps the two surfaces from flickering where they run together.
const GAP_M: f32 = 0.03;
const LAST_RING: u8 = 3;

/// A grid of heights over the area's origin.
pub struct Heightmap {
    pub grid: Window,
    pub heights_m: Vec<f32>,
}

/// Cuts the area's displaced vertices down to its walls, and returns the heightmap to go under them.
pub fn keep_walls(planet: &mut Planet, area: &Area, mesh: &mut Mesh) -> Result<Heightmap> {
    let fine = area.whole();
    let base = area.sample(planet, fine, Detail::Base, None)?.positions;
    let mut ground = ground(planet, area, &base)?;
    let (coarse, stride) = (ground.grid, fine.cells / ground.grid.cells);
    let node_m = area.spacing_m.as_vec2() * stride.as_vec2();
    let corners =
        |cell: IVec2| [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| cell + step);
    // The nodes of every heightmap cell that lies under these points.
    let nodes_under = |points: [Vec3; 4]| {
        let at = points.map(|point| point.xy() / node_m + coarse.cells.as_vec2() / 2.0);
        let low = (at.into_iter().fold(Vec2::MAX, Vec2::min) + 0.02)
            .floor()
            .as_ivec2()
            .clamp(IVec2::ZERO, coarse.cells);
        let high = (at.into_iter().fold(Vec2::MIN, Vec2::max) - 0.02)
            .ceil()
            .as_ivec2()
            .clamp(low, coarse.cells);
        Window { first: low, cells: high - low }.vertices().map(move |at| coarse.index(low + at))
    };

    let mut rings = vec![LAST_RING; coarse.vertex_count()];
    for cell in fine.each_cell() {
        let [moved, rest] =
            [&mesh.positions, &base].map(|all| corners(cell).map(|at| all[fine.index(at)]));
        if moved.iter().zip(rest).any(|(moved, rest)| moved.distance(rest) > MOVED_M) {
            let own = corners(cell / stride).map(|at| coarse.index(at));
            nodes_under(moved).chain(own).for_each(|node| rings[node] = 0);
        }
    }
    spread_rings(&mut rings, coarse);
    let kept = |cell: &IVec2| {
        corners(*cell / stride).iter().any(|&at| rings[coarse.index(at)] < LAST_RING)
    };
    let cells: Vec<_> = fine.each_cell().filter(kept).collect();
    if cells.is_empty() {
        return Err(Error::Invalid(
            "nothing is displaced in this area, so it has no walls; try --view cliff, or lower \
             `displacement.mask.start_deg`"
                .to_owned(),
        ));
    }

    for at in fine.vertices() {
        let cell = (at / stride).min(coarse.cells - 1);
        let across = (at - cell * stride).as_vec2() / stride.as_vec2();
        let between = |value: &dyn Fn(usize) -> f32| {
            let [a, b, c, d] = corners(cell).map(|at| value(coarse.index(at)));
            let [near, far] = [a + (b - a) * across.x, c + (d - c) * across.x];
            near + (far - near) * across.y
        };
        let (ring, ground_m) =
            (between(&|node| rings[node].into()), between(&|node| ground.heights_m[node]));
        let height_m = &mut mesh.positions[fine.index(at)].z;
        *height_m += (ground_m + GAP_M - *height_m) * (ring / 2.0).min(1.0);
        *height_m -= (ring - 2.0).max(0.0) * (0.5 * node_m.max_element() + 2.0 * GAP_M);
    }
    for &cell in &cells {
        let points = corners(cell).map(|at| mesh.positions[fine.index(at)]);
        let under_m = points.iter().map(|point| point.z).fold(f32::MAX, f32::min) - GAP_M;
        for node in nodes_under(points).filter(|&node| rings[node] <= 1) {
            ground.heights_m[node] = ground.heights_m[node].min(under_m);
        }
    }
    mesh.triangles = cells.into_iter().flat_map(|cell| fine.triangles(cell)).collect();
    mesh.drop_unused_vertices();
    Ok(ground)
}

/// The base surface; or for a footprint the file's own pixels, which is what the engine has.
fn ground(planet: &mut Planet, area: &Area, base: &[Vec3]) -> Result<Heightmap> {
    let heights = |positions: &[Vec3]| positions.iter().map(|position| position.z).collect();
    let Some(file) = &area.footprint else {
        return Ok(Heightmap { grid: area.whole(), heights_m: heights(base) });
    };
    let pixels = file.size.as_ivec2() - 1;
    let mut own = area.clone();
    own.cells = if area.cells % pixels == IVec2::ZERO { pixels } else { area.cells };
    let scene = planet.scene().clone();
    let mut plain = scene.clone();
    plain.settings.terrain.detail = 0.0;
    planet.set_scene(&plain)?;
    let sampled = own.sample(planet, own.whole(), Detail::Base, None);
    planet.set_scene(&scene)?;
    Ok(Heightmap { grid: own.whole(), heights_m: heights(&sampled?.positions) })
}

/// Gives each node its distance in nodes from one of ring 0, up to the last ring.
fn spread_rings(rings: &mut [u8], grid: Window) {
    let around = Window { first: IVec2::NEG_ONE, cells: IVec2::splat(2) };
    for ring in 1..LAST_RING {
        for at in grid.vertices() {
            if rings[grid.index(at)] == ring - 1 {
                for step in around.vertices() {
                    let node =
                        grid.index((at + around.first + step).clamp(IVec2::ZERO, grid.cells));
                    rings[node] = rings[node].min(ring);
                }
            }
        }
    }
}
