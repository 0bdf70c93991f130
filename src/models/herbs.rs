//! Tufts of grass, flowers and ferns.

use super::chance::{between, leaf_colour, level};
use super::foliage::Picture;
use super::mesh::Mesh;
use super::vertex::{ModelVertex, Stuff};
use crate::drainage::Random;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Tufts stand about 0.3 m apart, so these overlap into a sward.
const TUFT_RADIUS_M: f32 = 0.24;
/// What multiplies a green to make a dead blade, or a seed head.
const STRAW: Vec3 = Vec3::new(1.65, 1.3, 1.25);
const FROND: Vec3 = Vec3::new(0.95, 0.82, 0.7);
const DEAD_FROND: Vec3 = Vec3::new(1.65, 0.62, 0.8);
/// Daisy, buttercup and cranesbill.
const PETALS: [[f32; 3]; 3] = [[0.7, 0.7, 0.65], [0.75, 0.52, 0.02], [0.25, 0.13, 0.5]];

/// A leaf that leaves the ground at `lean_rad` from upright, and bends by `bend_rad` more along its length.
struct Blade {
    foot: Vec3,
    out: Vec3,
    length_m: f32,
    lean_rad: f32,
    bend_rad: f32,
}

impl Blade {
    fn within(radius_m: f32, length_m: f32, random: &mut Random) -> Self {
        let turn = TAU * random.share();
        Self {
            foot: level(turn) * radius_m * random.share().sqrt() - 0.03 * Vec3::Z,
            out: level(turn + 1.8 * random.signed()),
            length_m,
            lean_rad: between(random, 0.0, 0.4),
            bend_rad: between(random, 0.2, 1.5),
        }
    }

    /// With a width at each of its joints. Returns its tip.
    fn add(&self, mesh: &mut Mesh, widths_m: &[f32], leaf: ModelVertex) -> Vec3 {
        let (side, steps) = (Vec3::Z.cross(self.out), (widths_m.len() - 1) as f32);
        let (mut at, mut tip, mut rows) = (self.foot, self.foot, Vec::new());
        for (joint, width_m) in widths_m.iter().enumerate() {
            let t = joint as f32 / steps;
            let (sine, cosine) = (self.lean_rad + self.bend_rad * t).sin_cos();
            // Mostly up, so that a sward is lit as the ground that it fades into.
            let normal = (Vec3::Z * (0.9 + sine) - 0.7 * self.out * cosine).normalize();
            rows.extend([0.0, 1.0].map(|u| ModelVertex {
                position: at + side * width_m * (u - 0.5),
                normal,
                uv: Vec2::new(u, t),
                colour: leaf.colour * (0.7 + 0.3 * t),
                flutter_m: 0.06 * self.length_m * t * t,
                openness: 0.55 + 0.45 * t,
                ..leaf
            }));
            (tip, at) = (at, at + (self.out * sine + Vec3::Z * cosine) * self.length_m / steps);
        }
        mesh.sheet(2, rows);
        tip
    }
}

fn blade_stuff(colour: Vec3) -> ModelVertex {
    ModelVertex::new(Stuff::Leaf, Picture::Grey, colour * 1.15)
}

fn sward(blades: usize, random: &mut Random) -> Mesh {
    let mut mesh = Mesh::default();
    for _ in 0..blades {
        let blade = Blade::within(TUFT_RADIUS_M, between(random, 0.14, 0.36), random);
        let dead = if random.share() < 0.1 { STRAW } else { Vec3::ONE };
        let stuff = blade_stuff(leaf_colour(random, 0.2) * dead);
        blade.add(&mut mesh, &[0.008, 0.009, 0.007, 0.001], stuff);
    }
    mesh
}

pub(super) fn grass(is_in_seed: bool, random: &mut Random) -> Mesh {
    let mut mesh = sward(110, random);
    for _ in 0..if is_in_seed { 9 } else { 0 } {
        let stalk = Blade::within(0.15, between(random, 0.4, 0.6), random);
        let stuff = blade_stuff(leaf_colour(random, 0.1) * STRAW);
        let widths_m = [0.003, 0.003, 0.003, 0.002, 0.002, 0.002, 0.011, 0.002];
        Blade { bend_rad: 0.4 * stalk.bend_rad, ..stalk }.add(&mut mesh, &widths_m, stuff);
    }
    mesh
}

pub(super) fn flowers(variant: usize, random: &mut Random) -> Mesh {
    let mut mesh = sward(80, random);
    for _ in 0..7 {
        let stem = Blade::within(TUFT_RADIUS_M, between(random, 0.25, 0.42), random);
        let (stem, stuff) =
            (Blade { bend_rad: 0.2, ..stem }, blade_stuff(leaf_colour(random, 0.1)));
        let head = stem.add(&mut mesh, &[0.004; 3], stuff);
        let petal = ModelVertex::new(Stuff::Wood, Picture::White, PETALS[variant].into());
        let normal = (Vec3::Z + 0.8 * stem.out).normalize();
        for turn in (0..5).map(|n| TAU * n as f32 / 5.0) {
            let out = normal.any_orthonormal_vector().rotate_axis(normal, turn);
            let (side, rim) = (normal.cross(out) * 0.008, (out + 0.3 * normal) * 0.012);
            let corners = [Vec3::ZERO, rim + side, rim - side, 1.7 * rim];
            let flutter_m = 0.06 * stem.length_m;
            let vertex = |at| ModelVertex { position: head + at, normal, flutter_m, ..petal };
            mesh.sheet(2, corners.map(vertex));
        }
    }
    mesh
}

/// A full crown of fronds, a sparse one and a sprawling one. The lowest have died.
pub(super) fn fern(variant: usize, random: &mut Random) -> Mesh {
    let (mut mesh, (fronds, spread_m)) =
        (Mesh::default(), [(16, 0.04), (10, 0.14), (13, 0.4)][variant]);
    for frond in 0..fronds {
        let (length_m, is_dead) = (between(random, 0.45, 1.0), frond % 5 == 4);
        let blade = Blade {
            lean_rad: between(random, 0.25, 0.85) + 0.5 * f32::from(is_dead),
            bend_rad: between(random, 0.9, 1.8),
            ..Blade::within(spread_m, length_m, random)
        };
        let colour = leaf_colour(random, 0.28) * if is_dead { DEAD_FROND } else { FROND };
        let leaf = ModelVertex::new(Stuff::Leaf, Picture::Fern, colour);
        blade.add(&mut mesh, &[0.34 * length_m; 6], leaf);
    }
    mesh
}
