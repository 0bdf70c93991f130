//! The kinds of prop, and the variants of each.

use super::mesh::Model;
use super::{boulder, crown, herbs, spruce};
use crate::drainage::Random;
use crate::names::choice;
use glam::IVec3;
use std::ops::Range;
use std::sync::OnceLock;

choice! {
    /// What stands at a site.
    pub enum Kind: "kind" {
        #[default]
        Conifer = "conifer",
        Pine = "pine",
        Broadleaf = "broadleaf",
        Birch = "birch",
        DeadTree = "dead-tree",
        DryShrub = "dry-shrub",
        Bush = "bush",
        Fern = "fern",
        Grass = "grass",
        Flowers = "flowers",
        Boulder = "boulder",
        RiverBoulder = "river-boulder",
        Pebbles = "pebbles",
    }
}

/// How many models each kind has, in the order of the kinds.
const VARIANTS: [usize; 13] = [3, 2, 3, 1, 1, 2, 1, 1, 2, 3, 3, 1, 1];
pub const MODELS: usize = 24;

impl Kind {
    /// The numbers of its models.
    pub fn models(self) -> Range<usize> {
        let first = VARIANTS[..self as usize].iter().sum();
        first..first + VARIANTS[self as usize]
    }

    pub fn of_model(index: usize) -> Self {
        Self::ALL.iter().copied().find(|kind| kind.models().contains(&index)).unwrap_or_default()
    }

    pub fn is_rock(self) -> bool {
        matches!(self, Self::Boulder | Self::RiverBoulder | Self::Pebbles)
    }

    /// Whether it is under a metre tall, and so never seen large for long.
    pub fn is_low(self) -> bool {
        matches!(self, Self::Fern | Self::Grass | Self::Flowers | Self::Pebbles)
    }
}

/// Grown on first use. It is the same on every planet.
pub fn model(index: usize) -> &'static Model {
    static GROWN: [OnceLock<Model>; MODELS] = [const { OnceLock::new() }; MODELS];
    GROWN[index].get_or_init(|| {
        let kind = Kind::of_model(index);
        let variant = index - kind.models().start;
        let random = &mut Random::at(kind as u32, IVec3::splat(variant as i32));
        let mesh = match kind {
            Kind::Conifer => spruce::grow(variant, random),
            Kind::Pine => crown::PINE.grow(random),
            Kind::Broadleaf => crown::BROADLEAVES[variant].grow(random),
            Kind::Birch => crown::BIRCH.grow(random),
            Kind::DeadTree => crown::SNAG.grow(random),
            Kind::DryShrub => crown::DRY_SHRUB.grow(random),
            Kind::Bush => crown::BUSH.grow(random),
            Kind::Fern => herbs::fern(random),
            Kind::Grass => herbs::grass(variant == 1, random),
            Kind::Flowers => herbs::flowers(variant, random),
            Kind::Boulder => boulder::angular(random),
            Kind::RiverBoulder => boulder::rounded(random),
            Kind::Pebbles => boulder::pebbles(random),
        };
        mesh.finish()
    })
}
