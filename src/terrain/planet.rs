//! A scene, ready on a GPU.

use super::generator::{Generator, SAMPLES_PER_JOB, VertexCache};
use super::grid::{Batch, Detail, Grid};
use super::results::{PendingChunks, Tile};
use super::scene_files::SceneFiles;
use super::surface::Surface;
use crate::elevation::Georeference;
use crate::gpu::{Gpu, Timer};
use crate::materials::OwnMaps;
use crate::{NamedView, Place, Result, Scene, View};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The terrain of a scene: draw it with a [`Renderer`](crate::Renderer), or ask it for meshes and
/// hits. Positions are in metres from its centre, with +Z north and +X through longitude 0.
pub struct Planet {
    pub(crate) gpu: Gpu,
    scene: Scene,
    files: SceneFiles,
    pub(crate) surface: Surface,
    /// Changes whenever the surface does, and differs between planets.
    pub(crate) revision: u64,
    /// The same, for the scene's billboards.
    pub(crate) billboard_revision: u64,
    /// The named views found so far on this base surface, since a search takes a while.
    pub(crate) found_views: Vec<(NamedView, View, Place)>,
    pub(crate) own_maps: Option<OwnMaps>,
    generator: Generator,
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

impl Planet {
    /// Reads the scene's files and prepares its shaders.
    ///
    /// # Errors
    /// If a file cannot be read, or the GPU fails.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let files = SceneFiles::load(gpu, scene, None)?;
        let mut generator = Generator::new(gpu, &files.shader)?;
        files.sprite_map.iter().for_each(|frame| generator.set_sprite_map(frame));
        let planet = Self {
            gpu: gpu.clone(),
            surface: Surface::new(&scene.settings, files.summary()),
            scene: scene.clone(),
            files,
            billboard_revision: next_revision(),
            found_views: Vec::new(),
            own_maps: OwnMaps::load(gpu, &scene.settings.materials)?,
            revision: next_revision(),
            generator,
        };
        gpu.check().map(|()| planet)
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
        let (old, new) = (&self.scene.settings, &scene.settings);
        let files = SceneFiles::load(&self.gpu, scene, Some((&self.files, &self.scene)))?;
        if OwnMaps::files(&old.materials) != OwnMaps::files(&new.materials) {
            self.own_maps = OwnMaps::load(&self.gpu, &new.materials)?;
        }
        if !Arc::ptr_eq(&files.shader, &self.files.shader) {
            self.generator.set_shader(&files.shader)?;
        }
        if !Arc::ptr_eq(&files.sprite_map, &self.files.sprite_map) {
            files.sprite_map.iter().for_each(|frame| self.generator.set_sprite_map(frame));
        }

        if scene.elevation != self.scene.elevation
            || (
                old.planet,
                &old.terrain,
                &old.noise,
                old.sea.enabled,
                &old.protect,
                &old.shader.file,
            ) != (
                new.planet,
                &new.terrain,
                &new.noise,
                new.sea.enabled,
                &new.protect,
                &new.shader.file,
            )
        {
            self.found_views.clear();
        }
        if scene.billboards != self.scene.billboards
            || old.billboards.viewpoints != new.billboards.viewpoints
        {
            self.billboard_revision = next_revision();
        }
        let surface = Surface::new(new, files.summary());
        if !files.are_those_of(&self.files) || surface != self.surface {
            self.surface = surface;
            self.invalidate();
        }
        (self.scene, self.files) = (scene.clone(), files);
        self.gpu.check()
    }

    /// Where the last elevation file lies.
    pub(crate) fn last_elevation(&self) -> Option<&Georeference> {
        self.files.elevation.places.last()
    }

    /// Where the last regional file lies, unless one of the whole planet covers it.
    pub(crate) fn region(&self) -> Option<Georeference> {
        self.last_elevation().filter(|last| !last.covers_planet()).cloned()
    }

    /// Makes renderers generate everything again, as a change of setting does.
    pub(crate) fn invalidate(&mut self) {
        self.revision = next_revision();
    }

    /// Generates grids into a vertex cache. Does not wait for them.
    pub(crate) fn generate_chunks(
        &mut self,
        mut grids: &[Grid],
        vertex_cache: &VertexCache,
        timer: &mut Timer,
    ) -> Result<PendingChunks> {
        let mut batches = Vec::new();
        while !grids.is_empty() {
            let batch = Batch::take(&self.surface, grids, Detail::Spacing);
            let mut encoder = self.gpu.encoder();
            let anchors = self.generator.generate(
                &mut encoder,
                timer,
                (&self.surface, &self.files),
                &batch,
                true,
            );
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
            let anchors = self.generator.generate(
                &mut encoder,
                timer,
                (&self.surface, &self.files),
                &batch,
                displaced,
            );
            let (samples, traits) = self.generator.read_samples(&mut encoder, &batch);
            self.gpu.submit(encoder)?;

            let (anchors, samples) = (anchors.wait(&self.gpu)?, samples.wait(&self.gpu)?);
            let traits = traits.wait(&self.gpu)?;
            let by_job = samples.chunks(SAMPLES_PER_JOB).zip(traits.chunks(SAMPLES_PER_JOB));
            for ((job, anchor), (samples, traits)) in batch.jobs.iter().zip(anchors).zip(by_job) {
                each(done, Tile::decode(anchor.position.into(), job.quantum_log2, samples, traits));
                done += 1;
            }
        }
        Ok(())
    }
}
