//! A scene, ready on a GPU.

use super::generator::{Generator, SAMPLES_PER_JOB};
use super::grid::{Batch, Detail, Grid};
use super::shared::{APRON_SIDE, Anchor, Quarter};
use super::surface::{Surface, Survey};
use crate::elevation::FaceGrids;
use crate::gpu::{Gpu, Readback, Texture, Timer};
use crate::lod::{Extent, Measurement};
use crate::sphere::{CHUNK_VERTICES, FixedVec};
use crate::{Result, Scene};
use glam::{DVec3, UVec4};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The terrain of a scene: draw it with a [`Renderer`](crate::Renderer), or ask it for meshes and
/// hits. Positions are in metres from its centre, with +Z north and +X through longitude 0.
pub struct Planet {
    pub(crate) gpu: Gpu,
    scene: Scene,
    survey: Option<Survey>,
    pub(crate) surface: Surface,
    /// Changes whenever the surface does, and differs between planets.
    pub(crate) revision: u64,
    generator: Generator,
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

impl Planet {
    /// Reads the scene's elevation files and prepares its shaders.
    ///
    /// # Errors
    /// If a file cannot be read, or the GPU fails.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let blank = Scene::default();
        let mut planet = Self {
            gpu: gpu.clone(),
            surface: Surface::new(&blank.settings, None),
            scene: blank,
            survey: None,
            revision: next_revision(),
            generator: Generator::new(gpu)?,
        };
        planet.set_scene(scene)?;
        Ok(planet)
    }

    /// The scene that the planet now shows.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Switches to another scene. Renderers rebuild their chunks only if the surface differs.
    ///
    /// # Errors
    /// If a file cannot be read. The planet is then unchanged.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<()> {
        if scene.elevation != self.scene.elevation || scene.radius_m() != self.scene.radius_m() {
            let grids = FaceGrids::load(&scene.elevation, scene.radius_m())?;
            self.generator.set_elevation(grids.as_ref());
            self.survey = grids.as_ref().map(Survey::from);
            self.invalidate();
        }
        let surface = Surface::new(&scene.settings, self.survey);
        if surface != self.surface {
            self.surface = surface;
            self.invalidate();
        }
        self.scene = scene.clone();
        self.gpu.check()
    }

    /// Makes renderers generate everything again, as a change of setting does.
    pub(crate) fn invalidate(&mut self) {
        self.revision = next_revision();
    }

    /// Generates grids into a vertex cache. Does not wait for them.
    pub(crate) fn generate_chunks(
        &mut self,
        mut grids: &[Grid],
        vertex_cache: &Texture,
        timer: &mut Timer,
    ) -> Result<PendingChunks> {
        let mut batches = Vec::new();
        while !grids.is_empty() {
            let batch = Batch::take(&self.surface, grids, Detail::Spacing);
            let mut encoder = self.gpu.encoder();
            let anchors = self.generator.generate(&mut encoder, timer, &self.surface, &batch, true);
            batches
                .push((anchors, self.generator.store(&mut encoder, timer, &batch, vertex_cache)));
            self.gpu.submit(encoder)?;
            grids = &grids[batch.jobs.len()..];
        }
        Ok(PendingChunks(batches))
    }

    /// Generates grids and hands each to `each` with its index. Blocks.
    pub(crate) fn generate_tiles(
        &mut self,
        grids: &[Grid],
        detail: Detail,
        mut each: impl FnMut(usize, Tile),
    ) -> Result<()> {
        let mut done = 0;
        while done < grids.len() {
            let batch = Batch::take(&self.surface, &grids[done..], detail);
            let mut encoder = self.gpu.encoder();
            let (timer, displaced) = (&mut Timer::default(), detail != Detail::Base);
            let anchors =
                self.generator.generate(&mut encoder, timer, &self.surface, &batch, displaced);
            let samples = self.generator.read_samples(&mut encoder, &batch);
            self.gpu.submit(encoder)?;

            let (anchors, samples) = (anchors.wait(&self.gpu)?, samples.wait(&self.gpu)?);
            let tiles = batch.jobs.iter().zip(anchors).zip(samples.chunks(SAMPLES_PER_JOB));
            for ((job, anchor), samples) in tiles {
                each(done, Tile::decode(anchor.position.into(), job.quantum_log2, samples));
                done += 1;
            }
        }
        Ok(())
    }
}

/// Chunks that are being generated, whose measurements are on their way.
pub(crate) struct PendingChunks(Vec<(Readback<Anchor>, Readback<[Quarter; 4]>)>);

impl PendingChunks {
    pub fn is_ready(&self) -> bool {
        self.0.iter().all(|(anchors, quarters)| anchors.is_ready() && quarters.is_ready())
    }

    /// In the order of the grids.
    pub fn wait(self, gpu: &Gpu) -> Result<Vec<Measurement>> {
        let mut all = Vec::new();
        for (anchors, quarters) in self.0 {
            let chunks = anchors.wait(gpu)?.into_iter().zip(quarters.wait(gpu)?);
            all.extend(chunks.map(|(anchor, quarters)| measurement(anchor, &quarters)));
        }
        Ok(all)
    }
}

fn measurement(anchor: Anchor, quarters: &[Quarter; 4]) -> Measurement {
    let anchor = FixedVec::from(anchor.position);
    let at = anchor.to_f64();
    let moments =
        quarters.iter().map(|quarter| quarter.edge_moments.as_dvec2()).sum::<glam::DVec2>();
    Measurement {
        anchor,
        quarters: quarters.map(|quarter| Extent {
            low: at + quarter.low_m.as_dvec3(),
            high: at + quarter.high_m.as_dvec3(),
            least_radius_m: at.length() + f64::from(quarter.lowest_m),
            greatest_radius_m: at.length() + f64::from(quarter.highest_m),
        }),
        typical_edge_m: moments.y / moments.x.max(f64::MIN_POSITIVE),
        longest_edge_m: quarters.iter().map(|q| f64::from(q.longest_edge_m)).fold(0.0, f64::max),
    }
}

/// The vertices of one grid on the CPU, by row and column.
pub(crate) struct Tile {
    positions: Vec<DVec3>,
    masks: Vec<f32>,
}

impl Tile {
    fn decode(anchor: FixedVec, quantum_log2: i32, samples: &[UVec4]) -> Self {
        let (anchor, quantum_m) = (anchor.quantise(quantum_log2), 2_f64.powi(quantum_log2));
        let rows = samples.chunks(APRON_SIDE as usize).skip(1).take(CHUNK_VERTICES as usize);
        let (positions, masks) = rows
            .flat_map(|row| &row[1..=CHUNK_VERTICES as usize])
            .map(|sample| {
                let offset = sample.truncate().wrapping_sub(anchor.as_uvec3()).as_ivec3();
                ((anchor + offset.as_i64vec3()).as_dvec3() * quantum_m, f32::from_bits(sample.w))
            })
            .unzip();
        Self { positions, masks }
    }

    pub fn position(&self, (i, j): (usize, usize)) -> DVec3 {
        self.positions[j * CHUNK_VERTICES as usize + i]
    }

    pub fn mask(&self, (i, j): (usize, usize)) -> f32 {
        self.masks[j * CHUNK_VERTICES as usize + i]
    }
}
