//! A sheet that rays and points can be held against.

use super::sheet::Sheet;
use glam::Vec3;
use parry3d_f64::query::{PointQuery, Ray, RayCast};
use parry3d_f64::shape::TriMesh;

/// It is empty if the sheet is.
pub struct Solid(Option<TriMesh>);

impl Solid {
    pub fn of(sheet: &Sheet) -> Self {
        let positions = sheet.vertices.iter().map(|vertex| vertex.position.as_dvec3());
        Self(TriMesh::new(positions.collect(), sheet.triangles.clone()).ok())
    }

    /// How far a ray goes before it meets the sheet, if that is under `reach_m`.
    pub fn cast(&self, from: Vec3, toward: Vec3, reach_m: f32) -> Option<f32> {
        let ray = Ray::new(from.as_dvec3(), toward.as_dvec3());
        Some(self.0.as_ref()?.cast_local_ray(&ray, reach_m.into(), false)? as f32)
    }

    pub fn distance_m(&self, point: Vec3) -> f32 {
        let distance = |mesh: &TriMesh| mesh.distance_to_local_point(point.as_dvec3(), false).abs();
        self.0.as_ref().map_or(f32::INFINITY, |mesh| distance(mesh) as f32)
    }
}
