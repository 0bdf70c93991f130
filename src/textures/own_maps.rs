//! The images that a scene names for its materials.

use super::MATERIALS;
use super::array::{by_level, to_bytes};
use super::tileable::mip_chain;
use crate::formats::sheet::decode;
use crate::gpu::{Gpu, Texture};
use crate::scene::{Colour, Materials};
use crate::{Error, Result};
use glam::{Vec3, Vec4};
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use std::path::Path;

/// Larger images are scaled down to this.
const GREATEST_SIDE: u32 = 2048;

/// All images in one array, as `materials/detail_texture.wgsl` reads it.
pub struct OwnMaps {
    pub texture: Texture,
    /// For each material, its first layer, and a bit each for albedo, normal and roughness.
    pub contents: [(u32, u32); MATERIALS],
}

impl OwnMaps {
    /// Each material's albedo, normal and roughness files; empty where it has none.
    pub fn files(materials: &Materials) -> [[&Path; 3]; MATERIALS] {
        materials.all().map(|one| one.images())
    }

    /// `None` if no material names an image.
    pub fn load(gpu: &Gpu, materials: &Materials) -> Result<Option<Self>> {
        let mut images = Vec::new();
        for [albedo, normal, roughness] in Self::files(materials) {
            images.push([read(albedo)?, read(normal)?, read(roughness)?]);
        }
        let sides =
            images.iter().flatten().flatten().map(|image| image.width().max(image.height()));
        let Some(side) = sides.max().map(|side| side.next_power_of_two().min(GREATEST_SIDE)) else {
            return Ok(None);
        };

        let (mut layers, mut contents) = (Vec::new(), [(0, 0); MATERIALS]);
        for (own, content) in images.into_iter().zip(&mut contents) {
            let bits = (0..3).map(|map| u32::from(own[map].is_some()) << map).sum();
            *content = (layers.len() as u32, bits);
            if bits != 0 {
                layers.extend(two_layers(side, own));
            }
        }
        let (size, format) = ([side, side, layers.len() as u32], wgpu::TextureFormat::Rgba8Unorm);
        Ok(Some(Self {
            texture: gpu.upload("own maps", size, format, &by_level(&layers)),
            contents,
        }))
    }
}

fn read(path: &Path) -> Result<Option<RgbaImage>> {
    if path.as_os_str().is_empty() {
        return Ok(None);
    }
    let file = std::fs::File::open(path)
        .map_err(|cause| Error::file(path, format!("cannot read the texture: {cause}")))?;
    decode(path, std::io::BufReader::new(file)).map(Some)
}

fn two_layers(side: u32, images: [Option<RgbaImage>; 3]) -> [Vec<Vec<[u8; 4]>>; 2] {
    let [albedo, normal, roughness] =
        images.map(|image| image.map(|image| resize(&image, side, side, FilterType::Triangle)));
    let texel = |image: &Option<RgbaImage>, x: usize, y: usize| {
        image.as_ref().map_or([128, 128, 255, 255], |image| image.get_pixel(x as u32, y as u32).0)
    };
    let colour = |x, y| Colour(texel(&albedo, x, y)).linear().extend(1.0);
    let shape = |x, y| {
        let [r, g, b, _] = texel(&normal, x, y).map(f32::from);
        Vec3::new(r, g, b).extend(texel(&roughness, x, y)[1].into()) / 255.0
    };
    [
        mip_chain(side as usize, colour, |linear: Vec4| to_bytes(linear.sqrt())),
        mip_chain(side as usize, shape, to_bytes),
    ]
}
