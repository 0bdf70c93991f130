//! Colours for an exported mesh, from the same materials as the picture's.

use crate::gpu::{Buffer, Kernel};
use crate::render::material_textures::MaterialTextures;
use crate::render::shared::{self, Frame, PaintedVertex};
use crate::terrain::GridVertices;
use crate::{Place, Planet, Result, View};
use glam::DVec3;
use wgpu::BufferUsages;

/// Few enough that one submission is short on a slow adapter.
const BATCH_VERTICES: usize = 1 << 19;

pub struct Painter {
    kernel: Kernel,
    frame: Buffer,
    materials: MaterialTextures,
    /// Patterns are exact near here.
    eye: DVec3,
    radius_m: f64,
    spacing_m: f64,
    waiting: Vec<PaintedVertex>,
}

impl Painter {
    /// For a mesh around `centre`, without what is finer than its spacing.
    pub fn new(planet: &Planet, centre: Place, spacing_m: f64) -> Result<Self> {
        let (gpu, radius_m) = (planet.gpu(), planet.surface().radius_m);
        let view = View::new(centre, radius_m, 0.0, 0.0);
        let frame = gpu.buffer::<Frame>("frame", 1, BufferUsages::UNIFORM);
        gpu.write(&frame, &[Frame::new(planet.surface(), &view, [1024; 2])]);
        Ok(Self {
            kernel: shared::shader(gpu, "export/paint.wgsl")?.kernel("paint")?,
            frame,
            materials: MaterialTextures::new(gpu)?,
            eye: view.eye,
            radius_m,
            spacing_m,
            waiting: Vec::new(),
        })
    }

    pub fn add(&mut self, tile: &GridVertices, at: (usize, usize), normal: DVec3) {
        self.waiting.push(PaintedVertex {
            from_eye_m: (tile.position(at) - self.eye).as_vec3(),
            altitude_m: (tile.position(at).length() - self.radius_m) as f32,
            normal: normal.as_vec3(),
            mask: tile.mask(at),
            attributes: tile.attributes(at),
            spacing_m: self.spacing_m as f32,
            ..PaintedVertex::default()
        });
    }

    /// Linear RGBA for each vertex that was added since the last call, in order. Blocks.
    pub fn take_colours(&mut self, planet: &Planet) -> Result<Vec<[u16; 4]>> {
        let gpu = planet.gpu();
        let (overrides, textures) = self.materials.inputs(planet.surface(), 1)?;
        let mut all = Vec::new();
        for batch in std::mem::take(&mut self.waiting).chunks(BATCH_VERTICES) {
            let vertices =
                gpu.buffer::<PaintedVertex>("vertices", batch.len(), BufferUsages::STORAGE);
            let colours = gpu.buffer::<[u16; 4]>("colours", batch.len(), BufferUsages::STORAGE);
            gpu.write(&vertices, batch);
            let own = [
                ("frame", self.frame.binding()),
                ("vertices", vertices.binding()),
                ("colours", colours.binding()),
            ];
            self.kernel.submit(
                &overrides,
                &[&own, &textures],
                [batch.len().div_ceil(64) as u32, 1, 1],
            )?;
            all.extend(gpu.read_buffer::<[u16; 4]>(&colours, batch.len())?);
        }
        Ok(all)
    }
}
