//! A scene's models by number: the variants of each built-in kind, and then its own species.

use super::foliage::foliage_levels;
use super::mesh::Model;
use super::{boulder, crown, deadwood, herbs, own, spruce};
use crate::Result;
use crate::drainage::{Random, mix};
use crate::scene::{Kind, MAX_SPECIES, Species};
use glam::IVec3;
use std::ops::Range;
use std::sync::OnceLock;

/// How many models each kind has, in the order of the kinds.
const VARIANTS: [usize; 17] = [3, 2, 3, 1, 1, 2, 1, 3, 2, 3, 3, 2, 1, 3, 1, 1, 2];
pub const BUILT_IN_MODELS: usize = 34;
pub const MODELS: usize = BUILT_IN_MODELS + MAX_SPECIES;

/// The numbers of a kind's built-in models.
pub fn variants_of(kind: Kind) -> Range<usize> {
    let first = VARIANTS[..kind as usize].iter().sum();
    first..first + VARIANTS[kind as usize]
}

/// One of them, by a lot from 0 to 1. `shelter` is 1 in a closed forest, where a tree grows tall and bare.
pub fn variant_by_lot(kind: Kind, shelter: f32, lot: f32) -> usize {
    let all = variants_of(kind);
    let share = match kind {
        Kind::Broadleaf | Kind::Conifer => mix(0.5 * lot, 0.27 + 0.73 * lot, shelter),
        _ => lot,
    };
    all.start + (share * all.len() as f32) as usize % all.len()
}

#[derive(Default)]
pub struct Models {
    own: Vec<Model>,
    /// The layers that they add to the texture, each with its mip levels.
    pictures: Vec<Vec<Vec<[u8; 4]>>>,
}

impl Models {
    pub fn load(species: &[Species]) -> Result<Self> {
        let mut pictures = Vec::new();
        let own = species.iter().map(|one| own::read(one, &mut pictures)).collect::<Result<_>>()?;
        Ok(Self { own, pictures })
    }

    pub fn count(&self) -> usize {
        BUILT_IN_MODELS + self.own.len()
    }

    /// Without growing it.
    pub fn kind(&self, index: usize) -> Kind {
        let built_in = Kind::ALL.iter().copied().find(|&kind| variants_of(kind).contains(&index));
        built_in.unwrap_or_else(|| self.own[index - BUILT_IN_MODELS].kind)
    }

    /// A built-in one is grown on first use, and is the same on every planet.
    pub fn get(&self, index: usize) -> &Model {
        static GROWN: [OnceLock<Model>; BUILT_IN_MODELS] =
            [const { OnceLock::new() }; BUILT_IN_MODELS];
        match GROWN.get(index) {
            Some(grown) => grown.get_or_init(|| grow(self.kind(index), index)),
            None => &self.own[index - BUILT_IN_MODELS],
        }
    }

    /// For each mip level, all the layers of the texture: the square root of the colour, and the alpha.
    pub fn texture_levels(&self) -> Vec<Vec<[u8; 4]>> {
        crate::textures::by_level(&[foliage_levels(), &self.pictures].concat())
    }
}

fn grow(kind: Kind, index: usize) -> Model {
    let variant = index - variants_of(kind).start;
    let random = &mut Random::at(kind as u32, IVec3::splat(variant as i32));
    let mesh = match kind {
        Kind::Conifer => spruce::grow(variant, random),
        Kind::Pine => crown::PINE.grow(random),
        Kind::Broadleaf => crown::BROADLEAVES[variant].grow(random),
        Kind::Birch => crown::BIRCH.grow(random),
        Kind::DeadTree => crown::SNAG.grow(random),
        Kind::DryShrub => crown::DRY_SHRUB.grow(random),
        Kind::Bush => crown::BUSH.grow(random),
        Kind::Fern => herbs::fern(variant, random),
        Kind::Grass => herbs::grass(variant == 1, random),
        Kind::Flowers => herbs::flowers(variant, random),
        Kind::Litter => deadwood::litter(variant == 0, random),
        Kind::Needles => deadwood::needles(variant == 0, random),
        Kind::Log => deadwood::log(random),
        Kind::Boulder => boulder::angular(random),
        Kind::RiverBoulder => boulder::rounded(random),
        Kind::Pebbles => boulder::pebbles(random),
        Kind::Gravel => boulder::gravel(random),
    };
    mesh.finish(kind)
}
