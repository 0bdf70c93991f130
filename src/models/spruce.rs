//! Spruce and fir: one straight stem, with whorls of boughs that droop and turn up at their tips.

use super::chance::{any_direction, between, leaf_colour, level};
use super::foliage::Picture;
use super::mesh::{Card, Mesh};
use super::vertex::{ModelVertex, Stuff};
use crate::drainage::Random;
use glam::Vec3;
use std::f32::consts::TAU;

/// For each variant: its height, its longest bough, and the share of its stem that has shed its boughs, as it does in a forest.
const FORMS: [(f32, f32, f32); 3] = [(20.0, 4.2, 0.06), (21.0, 3.7, 0.22), (25.0, 3.9, 0.36)];
const BARK: Vec3 = Vec3::new(0.17, 0.135, 0.1);
const WHORL_GAP_M: f32 = 0.52;
const BOUGHS_IN_WHORL: usize = 5;
/// A spray of needles is this long, and a bough has a set of them at this step.
const SPRAY_M: f32 = 1.45;
const SPRAY_STEP_M: f32 = 0.66;

pub(super) fn grow(variant: usize, random: &mut Random) -> Mesh {
    let (height_m, spread_m, bare) = FORMS[variant];
    let (mut mesh, bark) =
        (Mesh::default(), ModelVertex::new(Stuff::Wood, Picture::PlatedBark, BARK));
    let ring = |step: i32| {
        let z = if step < 0 { -1.0 } else { height_m * (step as f32 / 14.0).powf(1.5) };
        let flare = 1.0 + 0.5 * (-2.0 * z.max(0.0)).exp();
        (Vec3::Z * z, 0.008 + 0.0105 * (height_m - z) * flare)
    };
    mesh.limb(&(-1..=14).map(ring).collect::<Vec<_>>(), bark);

    let mut z = 1.4;
    while z < height_m - 0.2 {
        let up = (z / height_m - bare) / (1.0 - bare);
        let (turn, fullness) = (TAU * random.share(), between(random, 0.85, 1.1));
        for bough in 0..BOUGHS_IN_WHORL {
            let around = (bough as f32 + 0.3 * random.signed()) / BOUGHS_IN_WHORL as f32;
            let (foot, out) = (Vec3::Z * (z + 0.2 * random.signed()), level(turn + TAU * around));
            if up >= 0.0 {
                let outline = (1.0 - up).powf(0.85) * (0.7 + 3.0 * up).min(1.0);
                let length_m = 0.2 + spread_m * outline * fullness * between(random, 0.7, 1.1);
                add_bough(&mut mesh, (foot, out), length_m, up, bark, random);
            } else if random.share() < 0.12 + 0.35 * z / (bare * height_m) {
                let stub = (out - 0.25 * Vec3::Z) * between(random, 0.3, 0.7 + 0.16 * z);
                let knee = foot + 0.55 * stub + 0.1 * any_direction(random);
                let tip = foot + stub + 0.15 * (any_direction(random) - Vec3::Z);
                mesh.limb(&[(foot, 0.022), (knee, 0.009), (tip, 0.002)], bark);
            }
        }
        z += WHORL_GAP_M * (1.1 - 0.4 * up.max(0.0));
    }
    for turn in [0.0, 1.05, 2.1] {
        let (foot, across) = (Vec3::Z * (height_m - 0.7), level(turn) * 0.45);
        let card = Card { foot, along: Vec3::Z * 1.2, across, outward: Vec3::Z };
        mesh.card(&card, ModelVertex::new(Stuff::Leaf, Picture::Frond, leaf_colour(random, 0.1)));
    }
    mesh
}

/// `up` runs from 0 at the crown's base to 1 at its top, where boughs are young and point upward.
fn add_bough(
    mesh: &mut Mesh,
    (foot, out): (Vec3, Vec3),
    length_m: f32,
    up: f32,
    bark: ModelVertex,
    random: &mut Random,
) {
    let pitch = -0.62 + 1.0 * up * up + 0.12 * random.signed();
    let point = |t: f32| foot + (out * t + Vec3::Z * t * (pitch + 0.27 * t * t)) * length_m;
    if length_m > 1.5 {
        // Only the lowest are seen from near.
        let joints: &[f32] =
            if up < 0.25 { &[0.0, 0.18, 0.36, 0.54, 0.72, 0.9] } else { &[0.0, 0.45, 0.9] };
        let joint = |&t: &f32| {
            (point(t) + 0.04 * t * any_direction(random), 0.0075 * length_m * (1.05 - t))
        };
        mesh.limb(&joints.iter().map(joint).collect::<Vec<_>>(), bark);
    }
    let (side, sets) = (Vec3::Z.cross(out), (length_m / SPRAY_STEP_M - 0.6).max(1.0) as usize);
    let size_m = SPRAY_M.min(0.35 + 0.9 * length_m);
    for set in 0..sets {
        let t = (1.0 - (0.75 * size_m + set as f32 * SPRAY_STEP_M) / length_m).max(0.0);
        let ahead = (point(t + 0.2) - point(t)).normalize();
        // The tip is one flat spray over a hanging one. Farther in, one hangs to each side.
        let sprays = match set {
            0 => [(ahead, side), (ahead - 0.45 * Vec3::Z, 0.75 * Vec3::Z + 0.3 * side)],
            _ => [1.0, -1.0].map(|way| {
                (
                    0.75 * ahead + 0.6 * way * side - 0.4 * Vec3::Z,
                    ahead - way * side + 0.5 * Vec3::Z,
                )
            }),
        };
        for (along, across) in sprays {
            let along = (along + 0.18 * any_direction(random)).normalize();
            let across = (across + 0.3 * any_direction(random)).reject_from(along).normalize();
            let card = Card {
                foot: point(t),
                along: along * size_m,
                across: across * size_m * 0.9,
                outward: (out + 0.75 * Vec3::Z).normalize(),
            };
            // The year's growth, at the tips, is paler.
            let colour = leaf_colour(random, 0.2) * if set == 0 { 1.15 } else { 0.85 };
            let needles = ModelVertex::new(Stuff::Leaf, Picture::Frond, colour);
            mesh.card(&card, ModelVertex { flutter_m: 0.03, ..needles });
        }
    }
}
