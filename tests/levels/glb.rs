//! A `.glb`, as the `gltf` crate reads it.

use overhang::glam::{DVec2, DVec3, Vec2, Vec3};
use std::path::Path;

/// In glTF's axes, with its node's translation.
pub struct Model {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<DVec2>,
    pub triangles: Vec<[usize; 3]>,
    /// Of its first texture, if it has any.
    pub texture_size: Option<DVec2>,
}

impl Model {
    pub fn open(path: &Path) -> Self {
        let (file, buffers, images) = gltf::import(path).unwrap();
        let node = file.nodes().next().unwrap();
        let origin = Vec3::from(node.transform().decomposed().0).as_dvec3();
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
        let indices: Vec<_> =
            reader.read_indices().unwrap().into_u32().map(|n| n as usize).collect();
        let uvs = reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32());
        Self {
            positions: reader
                .read_positions()
                .unwrap()
                .map(|at| origin + Vec3::from(at).as_dvec3())
                .collect(),
            uvs: uvs.map(|uv| Vec2::from(uv).as_dvec2()).collect(),
            triangles: indices.as_chunks().0.to_vec(),
            texture_size: images
                .first()
                .map(|image| DVec2::new(image.width.into(), image.height.into())),
        }
    }

    pub fn faces(&self) -> impl Iterator<Item = [DVec3; 3]> + Clone {
        self.triangles.iter().map(|corners| corners.map(|index| self.positions[index]))
    }
}
