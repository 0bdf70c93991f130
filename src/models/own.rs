//! A user's glTF file as a model.

use super::foliage::{BUILT_IN_PICTURES, Picture, own_picture};
use super::mesh::{Mesh, Model};
use super::vertex::{ModelVertex, Stuff};
use crate::formats::gltf::{self, Primitive};
use crate::scene::Species;
use crate::{Error, Result};
use glam::Vec3;

/// The flutter of a cut-out leaf, as a share of the model's height.
const FLUTTER: f32 = 0.002;
/// A model that is larger could reach into the picture from a tile that is not planted.
const GREATEST_SIZE_M: f32 = 100.0;
const LEAST_SIZE_M: f32 = 0.01;

/// Its images are added to `pictures`, each with its mip levels.
pub(super) fn read(species: &Species, pictures: &mut Vec<Vec<Vec<[u8; 4]>>>) -> Result<Model> {
    let file = gltf::read(&species.file)?;
    let first = BUILT_IN_PICTURES + pictures.len();
    pictures.extend(file.images.iter().map(own_picture));
    let positions = file.primitives.iter().flat_map(|primitive| &primitive.positions);
    let top_m = positions.map(|position| position.z).fold(0.0, f32::max);
    if top_m <= 0.0 {
        return Err(Error::file(
            &species.file,
            "has nothing above its origin, which is where it meets the ground",
        ));
    }
    let scale = if species.height_m > 0.0 { species.height_m as f32 / top_m } else { 1.0 };
    // A boulder with no colour of its own is of the local rock.
    let is_local_rock = species.like.is_rock() && !file.primitives.iter().any(|one| one.has_colour);
    let mut mesh = Mesh::default();
    for primitive in &file.primitives {
        let Primitive { is_cut_out, image, .. } = *primitive;
        let stuff = match (is_local_rock, is_cut_out && !species.like.is_rock()) {
            (true, _) => Stuff::Rock,
            (_, true) => Stuff::Leaf,
            _ => Stuff::Wood,
        };
        let start = mesh.vertices.len() as u32;
        mesh.triangles.extend(primitive.triangles.iter().map(|corners| corners.map(|n| start + n)));
        mesh.vertices.extend((0..primitive.positions.len()).map(|n| ModelVertex {
            position: primitive.positions[n] * scale,
            normal: primitive.normals[n],
            uv: primitive.uvs[n],
            layer: image.map_or(Picture::White as usize, |image| first + image) as u8,
            flutter_m: f32::from(stuff == Stuff::Leaf) * FLUTTER * top_m * scale,
            ..ModelVertex::new(
                stuff,
                Picture::White,
                primitive.colours[n].clamp(Vec3::ZERO, Vec3::ONE),
            )
        }));
    }
    let model = mesh.finish(species.like);
    if !(LEAST_SIZE_M..=GREATEST_SIZE_M).contains(&model.size_m()) {
        let cause = format!(
            "is {} m across, and a model may be from {LEAST_SIZE_M} to {GREATEST_SIZE_M} m; set its `height_m`, and put its foot at its origin",
            model.size_m()
        );
        return Err(Error::file(&species.file, cause));
    }
    Ok(Model { has_own_colours: !is_local_rock, ..model })
}
