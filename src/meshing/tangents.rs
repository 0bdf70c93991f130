//! Tangents by MikkTSpace, which is how engines read a normal map.

use super::atlas::Atlas;
use super::sheet::Sheet;
use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::Vec3;

struct Corners<'a> {
    sheet: &'a Sheet,
    normals: &'a [Vec3],
    atlas: &'a Atlas,
    tangents: Vec<Vec3>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.atlas.triangles[face][corner] as usize
    }

    fn source(&self, face: usize, corner: usize) -> usize {
        self.atlas.sources[self.vertex(face, corner)] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.atlas.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.sheet.vertices[self.source(face, corner)].position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.source(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        (self.atlas.texels[self.vertex(face, corner)] / self.atlas.size.as_vec2()).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let index = self.vertex(face, corner);
        self.tangents[index] = space.map_or(self.tangents[index], |space| space.tangent().into());
    }
}

/// For each vertex of the atlas, given the sheet's normals. No chart is mirrored, so the normal times the tangent
/// always points up the picture.
pub fn tangents(sheet: &Sheet, normals: &[Vec3], atlas: &Atlas) -> Vec<Vec3> {
    let tangents = vec![Vec3::ZERO; atlas.sources.len()];
    let mut corners = Corners { sheet, normals, atlas, tangents };
    // It fails only for a mesh with no triangles.
    let _ = generate_tangents(&mut corners);
    let squared = |(tangent, &source): (Vec3, &u32)| {
        let normal = normals[source as usize];
        tangent.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector())
    };
    corners.tangents.into_iter().zip(&atlas.sources).map(squared).collect()
}
