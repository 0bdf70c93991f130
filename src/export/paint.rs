//! The look of points of the surface, from the same materials as the picture's.

use crate::gpu::{Buffer, Kernel};
use crate::render::material_textures::MaterialTextures;
use crate::render::shared::{self, Frame, Paint, PaintedVertex};
use crate::terrain::{GridVertices, Surface};
use crate::textures::MATERIALS;
use crate::{Place, Planet, Result, View};
use glam::{DVec3, Vec3};
use wgpu::BufferUsages;

/// Few enough that one submission is short on a slow adapter.
const BATCH_VERTICES: usize = 1 << 19;

/// A point of the surface, with what its materials go by.
#[derive(Clone, Copy, Default)]
pub struct SurfacePoint {
    /// From the planet's centre.
    pub position: DVec3,
    pub mask: f32,
    pub attributes: u32,
    pub markings: u32,
    pub inland_depth_m: f32,
}

impl SurfacePoint {
    pub fn of(surface: &Surface, tile: &GridVertices, at: (usize, usize)) -> Self {
        Self {
            position: tile.position(at),
            mask: tile.mask(at),
            attributes: tile.attributes(at),
            markings: tile.markings(at),
            inland_depth_m: tile.signed_water_depths_m(surface, at)[1],
        }
    }
}

impl Paint {
    /// Linear RGBA.
    pub fn colour(&self) -> [u16; 4] {
        let [red, green, blue, _] = bytemuck::cast(self.albedo_and_roughness);
        [red, green, blue, u16::MAX]
    }

    pub fn roughness(&self) -> u8 {
        (self.albedo_and_roughness.y >> 24) as u8
    }

    /// With the materials' own bumps, in the planet's axes.
    pub fn bumped_normal(&self) -> Vec3 {
        let [x, y, z, _] = bytemuck::cast::<_, [i16; 4]>(self.normal).map(f32::from);
        Vec3::new(x, y, z).normalize_or(Vec3::Z)
    }

    /// In the order of `Materials::all`.
    pub fn weights(&self) -> [u8; MATERIALS] {
        let all: [u8; 8] = bytemuck::cast(self.shares);
        std::array::from_fn(|material| all[material])
    }
}

pub struct Painter {
    kernel: Kernel,
    frame: Buffer,
    materials: MaterialTextures,
    /// Patterns are exact near here.
    eye: DVec3,
}

impl Painter {
    /// For points around `centre`.
    pub fn new(planet: &Planet, centre: Place) -> Result<Self> {
        let gpu = planet.gpu();
        let view = View::new(centre, planet.surface().radius_m, 0.0, 0.0);
        let frame = gpu.buffer::<Frame>("frame", 1, BufferUsages::UNIFORM);
        gpu.write(&frame, &[Frame::new(planet.surface(), &view, [1024; 2])]);
        let (kernel, materials) = (
            shared::shader(gpu, "export/paint.wgsl")?.kernel("paint"),
            MaterialTextures::new(gpu)?,
        );
        // Made now, or every thread that paints would make its own.
        materials.bindings(planet.surface())?;
        Ok(Self { kernel, frame, materials, eye: view.eye })
    }

    /// Under the open sky, and without what is finer than `spacing_m`.
    pub fn describe(&self, point: &SurfacePoint, normal: DVec3, spacing_m: f64) -> PaintedVertex {
        PaintedVertex {
            from_eye_m: (point.position - self.eye).as_vec3(),
            altitude_m: (point.position.length() - self.eye.length()) as f32,
            normal: normal.as_vec3(),
            mask: point.mask,
            attributes: point.attributes,
            spacing_m: spacing_m as f32,
            inland_depth_m: point.inland_depth_m,
            overhead: 1.0,
            markings: point.markings,
            padding: [0; 3],
        }
    }

    /// Blocks.
    pub fn paint(&self, planet: &Planet, described: &[PaintedVertex]) -> Result<Vec<Paint>> {
        let gpu = planet.gpu();
        let overrides = MaterialTextures::overrides(planet.surface(), 1);
        let textures = self.materials.bindings(planet.surface())?;
        let mut all = Vec::new();
        for batch in described.chunks(BATCH_VERTICES) {
            let vertices =
                gpu.buffer::<PaintedVertex>("vertices", batch.len(), BufferUsages::STORAGE);
            let paints = gpu.buffer::<Paint>("paints", batch.len(), BufferUsages::STORAGE);
            gpu.write(&vertices, batch);
            let own = [
                ("frame", self.frame.binding()),
                ("vertices", vertices.binding()),
                ("paints", paints.binding()),
            ];
            let workgroups = [batch.len().div_ceil(64) as u32, 1, 1];
            self.kernel.submit(&overrides, &[&own, &textures], workgroups)?;
            all.extend(gpu.read_buffer::<Paint>(&paints, batch.len())?);
        }
        Ok(all)
    }
}
