//! Boulders and pebbles: balls with flat faces broken off them, and their edges worn.

use super::chance::{any_direction, between, level, within};
use super::foliage::Picture;
use super::mesh::Mesh;
use super::vertex::{ModelVertex, Stuff};
use crate::drainage::{Random, noise};
use crate::sphere::{Face, cell_triangles};
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use std::f32::consts::TAU;

/// A stone's centre lies this share of its half-height over the ground, so it is sunk, and still overhangs.
const PROUD: f32 = 0.45;
/// Patches of gravel lie about 0.3 m apart, so these overlap.
const GRAVEL_RADIUS_M: f32 = 0.26;
const CHIPS: usize = 44;

struct Stone {
    centre: Vec3,
    half_m: Vec3,
    /// Cells along a side of the cube that it is meshed from.
    cells: usize,
    /// The larger, the sharper its edges.
    sharpness: i32,
    /// The RMS of its lumps, as a share of its radius.
    roughness: f32,
}

pub(super) fn angular(random: &mut Random) -> Mesh {
    let half_m = Vec3::new(0.62, between(random, 0.42, 0.56), between(random, 0.36, 0.52));
    one(Stone { centre: Vec3::ZERO, half_m, cells: 20, sharpness: 44, roughness: 0.012 }, random)
}

pub(super) fn rounded(random: &mut Random) -> Mesh {
    let half_m = Vec3::new(0.66, 0.52, 0.4);
    one(Stone { centre: Vec3::ZERO, half_m, cells: 14, sharpness: 7, roughness: 0.006 }, random)
}

pub(super) fn pebbles(random: &mut Random) -> Mesh {
    let mut mesh = Mesh::default();
    for number in 0..8 {
        let size_m = 0.075 / (1.0 + 0.55 * number as f32);
        Stone {
            centre: level(2.4 * number as f32) * 0.075 * (number as f32).sqrt(),
            half_m: size_m * Vec3::new(between(random, 0.7, 1.2), between(random, 0.7, 1.2), 0.65),
            cells: if number < 2 { 5 } else { 3 },
            sharpness: 16,
            roughness: 0.0,
        }
        .add(&mut mesh, random);
    }
    mesh
}

/// Chips of a finger's width or less, each an uneven octahedron.
pub(super) fn gravel(random: &mut Random) -> Mesh {
    let mut mesh = Mesh::default();
    for number in 0..CHIPS {
        let size_m = 0.03 / (1.0 + 0.3 * number as f32).sqrt();
        let centre = within(GRAVEL_RADIUS_M, random);
        let (turn, first) = (TAU * random.share(), mesh.vertices.len() as u32);
        let around = (0..4).map(|side| level(turn + TAU * side as f32 / 4.0) + 0.25 * Vec3::Z);
        for out in around.chain([0.9 * Vec3::Z, -0.7 * Vec3::Z]) {
            let out = out * between(random, 0.6, 1.25) + 0.3 * any_direction(random);
            let rock = ModelVertex::new(Stuff::Rock, Picture::White, Vec3::ONE);
            let (position, normal) = (centre + out * size_m, (out + 0.3 * Vec3::Z).normalize());
            mesh.vertices.push(ModelVertex { position, normal, ..rock });
        }
        let halves = (0..4).flat_map(|n| [[n, (n + 1) % 4, 4], [(n + 1) % 4, n, 5]]);
        mesh.triangles.extend(halves.map(|corners| corners.map(|n| first + n)));
    }
    mesh
}

fn one(stone: Stone, random: &mut Random) -> Mesh {
    let mut mesh = Mesh::default();
    stone.add(&mut mesh, random);
    mesh
}

impl Stone {
    /// A closed mesh, every point of which can be seen from its centre.
    fn add(&self, mesh: &mut Mesh, random: &mut Random) {
        // A few broad fractures, and many chips off their corners.
        let plane = |n: usize| {
            let depth =
                if n < 11 { between(random, 0.58, 0.8) } else { between(random, 0.8, 0.98) };
            any_direction(random) / depth
        };
        let (planes, seed): (Vec<_>, _) = ((0..40).map(plane).collect(), random.share().to_bits());
        let centre = self.centre + Vec3::Z * PROUD * self.half_m.z;
        let point = |toward: Vec3| {
            let toward = toward.normalize();
            let cuts = planes.iter().map(|plane| plane.dot(toward).max(0.0).powi(self.sharpness));
            let radius = (1.0 + cuts.sum::<f32>()).powf(-1.0 / self.sharpness as f32);
            let lumps = |per_radius: f32| noise(seed, (toward * per_radius).as_dvec3());
            let rough = self.roughness * (1.4 * lumps(2.1) + lumps(4.7) + 0.5 * lumps(9.3));
            centre + toward * radius * (1.0 + rough) * self.half_m
        };
        let mut known = FxHashMap::<IVec3, u32>::default();
        for (face, cell) in
            Face::ALL.iter().flat_map(|f| (0..self.cells.pow(2)).map(move |n| (f, n)))
        {
            let mut vertex = |(i, j): (usize, usize)| {
                let side = self.cells as f64;
                let on_cube = face.compose(2.0 * i as f64 - side, 2.0 * j as f64 - side, side);
                *known.entry(on_cube.as_ivec3()).or_insert_with(|| {
                    let toward = on_cube.normalize().as_vec3();
                    let (u, v) = toward.any_orthonormal_pair();
                    let across =
                        |way: Vec3| point(toward + way * 0.02) - point(toward - way * 0.02);
                    let (position, normal) =
                        (point(toward), across(u).cross(across(v)).normalize());
                    let rock = ModelVertex::new(Stuff::Rock, Picture::White, Vec3::ONE);
                    mesh.vertices.push(ModelVertex { position, normal, ..rock });
                    mesh.vertices.len() as u32 - 1
                })
            };
            let halves = cell_triangles(cell % self.cells, cell / self.cells);
            let halves = halves.map(|corners| corners.map(&mut vertex));
            mesh.triangles.extend(halves);
        }
    }
}
