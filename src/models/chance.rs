//! Random sizes, directions and colours.

use crate::drainage::Random;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

pub(super) fn between(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * random.share()
}

pub(super) fn any_direction(random: &mut Random) -> Vec3 {
    let z = random.signed();
    (Vec2::from_angle(TAU * random.share()) * (1.0 - z * z).sqrt()).extend(z)
}

/// A level direction, by its angle from x.
pub(super) fn level(angle_rad: f32) -> Vec3 {
    Vec2::from_angle(angle_rad).extend(0.0)
}

/// Anywhere on a level disc around the origin.
pub(super) fn within(radius_m: f32, random: &mut Random) -> Vec3 {
    level(TAU * random.share()) * radius_m * random.share().sqrt()
}

/// Leaves differ a little in brightness and in hue, about a mean of `LEAF_GREY`.
pub(super) fn leaf_colour(random: &mut Random, variety: f32) -> Vec3 {
    let (tone, hue) = (1.0 + variety * random.signed(), 0.6 * variety * random.signed());
    LEAF_GREY * tone * Vec3::new(1.0 + hue, 1.0, 1.0 - 0.5 * hue)
}

/// The mean of a leaf's vertex colour, and of its picture. The shader divides by their product.
pub(super) const LEAF_GREY: f32 = 0.6;
