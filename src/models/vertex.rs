//! A point of a model's surface.

use super::foliage::Picture;
use glam::{Vec2, Vec3};

/// How a surface is shaded. The shaders have the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuff {
    /// In its own colour, and opaque.
    Wood = 1,
    /// In the colour of its instance, and translucent.
    Leaf = 2,
    /// As the terrain's rock is there.
    Rock = 3,
}

#[derive(Clone, Copy, Debug)]
pub struct ModelVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear, and multiplies the picture.
    pub colour: Vec3,
    /// Of the texture.
    pub layer: u8,
    pub stuff: Stuff,
    /// Of the built-in limb that it is on, and otherwise infinite.
    pub thickness_m: f32,
    /// How far it flutters in the wind.
    pub flutter_m: f32,
    /// The share of the sky that the rest of the model leaves it.
    pub openness: f32,
}

impl ModelVertex {
    pub(super) fn new(stuff: Stuff, picture: Picture, colour: Vec3) -> Self {
        let (position, normal, uv) = (Vec3::ZERO, Vec3::Z, Vec2::ZERO);
        Self {
            position,
            normal,
            uv,
            colour,
            layer: picture as u8,
            stuff,
            flutter_m: 0.0,
            openness: 1.0,
            thickness_m: f32::INFINITY,
        }
    }
}
