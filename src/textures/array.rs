//! Texture arrays with a layer or two for each material.

use glam::Vec4;

/// Rock, scree, soil, grass, sand and snow.
pub const MATERIALS: usize = 7;

pub fn to_bytes(texel: Vec4) -> [u8; 4] {
    texel.to_array().map(|value| (value * 255.0).round() as u8)
}

/// From each layer's mip levels to each level's layers, as a texture array is uploaded.
pub fn by_level(layers: &[Vec<Vec<[u8; 4]>>]) -> Vec<Vec<[u8; 4]>> {
    let level = |level: usize| layers.iter().flat_map(|layer| &layer[level]).copied().collect();
    (0..layers.first().map_or(0, Vec::len)).map(level).collect()
}
