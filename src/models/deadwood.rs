//! What lies on a forest's floor: dead leaves, needles, sticks and logs.

use super::chance::{any_direction, between, leaf_colour, level, within};
use super::foliage::Picture;
use super::mesh::{Card, Mesh};
use super::vertex::{ModelVertex, Stuff};
use crate::drainage::Random;
use glam::Vec3;
use std::f32::consts::TAU;

/// Patches lie about 0.4 m apart, so these overlap.
const PATCH_RADIUS_M: f32 = 0.34;
const WEATHERED: Vec3 = Vec3::new(0.2, 0.17, 0.125);
/// Short enough to lie on rough ground without bridging it.
const LOG_M: f32 = 3.6;
const LOG_RADIUS_M: f32 = 0.19;

pub(super) fn litter(has_stick: bool, random: &mut Random) -> Mesh {
    let mut mesh = Mesh::default();
    for _ in 0..64 {
        let aside = within(PATCH_RADIUS_M, random);
        let centre = aside.with_z(between(random, 0.0, 0.045));
        let normal = (Vec3::Z + 0.55 * any_direction(random)).normalize();
        let along = level(TAU * random.share()).reject_from(normal) * between(random, 0.055, 0.11);
        let across = normal.cross(along) * between(random, 0.45, 0.75);
        // Last year's are dark.
        let colour = leaf_colour(random, 0.3) * between(random, 0.6, 1.3).powi(2);
        let card = Card { foot: centre - 0.5 * along, along, across, outward: Vec3::Z };
        mesh.card(&card, ModelVertex::new(Stuff::Leaf, Picture::FallenLeaf, colour));
    }
    if has_stick {
        let joint = |t: f32| (Vec3::new(0.4 * t, 0.05 * random.signed(), 0.03), 0.011 - 0.004 * t);
        mesh.limb(&[-1.0, -0.3, 0.4, 1.0].map(joint), bark());
    }
    mesh
}

/// The fallen needles of a conifer, with twigs.
pub(super) fn needles(has_cone: bool, random: &mut Random) -> Mesh {
    let mut mesh = Mesh::default();
    for _ in 0..9 {
        let normal = (Vec3::Z + 0.22 * any_direction(random)).normalize();
        let along = level(TAU * random.share()).reject_from(normal) * between(random, 0.3, 0.45);
        let foot =
            (within(PATCH_RADIUS_M, random) - 0.5 * along).with_z(between(random, -0.01, 0.04));
        let card = Card { foot, along, across: normal.cross(along), outward: Vec3::Z };
        let colour = leaf_colour(random, 0.15) * between(random, 0.85, 1.15);
        mesh.card(&card, ModelVertex::new(Stuff::Leaf, Picture::FallenNeedles, colour));
    }
    for _ in 0..4 {
        let (middle, way) = (
            within(PATCH_RADIUS_M, random),
            level(TAU * random.share()) * between(random, 0.08, 0.22),
        );
        let joint = |t: f32| (middle + way * t + 0.025 * (Vec3::Z + any_direction(random)), 0.005);
        mesh.limb(&[-1.0, 0.1, 1.0].map(joint), bark());
    }
    if has_cone {
        let (middle, way) =
            (within(PATCH_RADIUS_M, random).with_z(0.03), level(TAU * random.share()));
        let rings = [(-0.04, 0.002), (-0.03, 0.02), (0.01, 0.018), (0.045, 0.002)];
        mesh.limb(&rings.map(|(along_m, radius_m)| (middle + way * along_m, radius_m)), bark());
    }
    mesh
}

pub(super) fn log(random: &mut Random) -> Mesh {
    let (mut mesh, axis) = (Mesh::default(), |t: f32| Vec3::new(t * LOG_M / 2.0, 0.0, 0.07));
    // Its ends have broken to points, which closes them.
    let rings = [
        (-1.0, 0.05),
        (-0.93, 1.1),
        (-0.5, 1.0),
        (0.0, 0.95),
        (0.5, 0.85),
        (0.88, 0.75),
        (1.0, 0.05),
    ];
    let ring = |(t, share)| (axis(t) + 0.04 * any_direction(random), share * LOG_RADIUS_M);
    mesh.limb(&rings.map(ring), bark());
    for _ in 0..4 {
        let (foot, out) =
            (axis(0.8 * random.signed()), any_direction(random) + Vec3::new(0.5, 0.0, 0.8));
        mesh.limb(
            &[(foot, 0.05), (foot + out.normalize() * between(random, 0.4, 0.8), 0.012)],
            bark(),
        );
    }
    mesh
}

fn bark() -> ModelVertex {
    ModelVertex::new(Stuff::Wood, Picture::Bark, WEATHERED)
}
