//! A scene, ready on a GPU.

use super::batch::{BATCH_JOBS, Batch};
use super::generator::{Generator, SAMPLES_PER_JOB, VertexCache};
use super::grid::{Detail, Grid};
use super::nearest::NearTiles;
use super::results::{PendingChunks, Tile};
use super::scene_files::SceneFiles;
use super::surface::Surface;
use crate::elevation::{Georeference, Protection};
use crate::gpu::{Gpu, Timer};

use crate::materials::OwnMaps;
use crate::scene::Settings;

use crate::{NamedView, Place, Result, Scene, View};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// The terrain of a scene: draw it with a [`Renderer`](crate::Renderer), or ask it for meshes and
/// hits. Positions are in metres from its centre, with +Z north and +X through longitude 0.
pub struct Planet {
    pub(crate) gpu: Gpu,
    pub(super) scene: Scene,
    pub(super) files: SceneFiles,
    pub(crate) surface: Surface,
    /// Changes whenever the surface does, and differs between planets.
    pub(crate) revision: u64,
    /// The same, for the ground that the slope mask leaves out.
    pub(crate) flats_revision: u64,
    /// The same, for the scene's billboards.
    pub(crate) billboard_revision: u64,
    /// Changes whenever a file is read.
    pub(super) files_revision: u64,
    pub(crate) found_views: FoundViews,
    pub(super) near_tiles: NearTiles,
    generator: Generator,
}

/// The named views found so far on one base surface, since a search takes a while. Clones share them.
#[derive(Clone, Default)]
pub struct FoundViews(Arc<Mutex<Vec<(NamedView, View, Place)>>>);

impl FoundViews {
    pub fn get(&self, name: NamedView) -> Option<(View, Place)> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().find(|found| found.0 == name).map(|&(_, view, target)| (view, target))
    }

    pub fn add(&self, found: Vec<(NamedView, View, Place)>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(found);
    }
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
        Self::with_files(gpu, scene, SceneFiles::load(gpu, scene, None, &[])?)
    }

    pub(super) fn with_files(gpu: &Gpu, scene: &Scene, files: SceneFiles) -> Result<Self> {
        let mut generator = Generator::new(gpu, &files.shader)?;
        files.sprite_map.iter().for_each(|frame| generator.set_sprite_map(frame));
        let planet = Self {
            gpu: gpu.clone(),
            surface: Surface::new(&scene.settings, files.summary()),
            scene: scene.clone(),
            files,
            revision: next_revision(),
            flats_revision: next_revision(),
            billboard_revision: next_revision(),
            files_revision: next_revision(),
            found_views: FoundViews::default(),
            near_tiles: NearTiles::default(),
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
        self.reload(scene, &[])
    }

    /// The same, and reads these files again, since they have changed on disk.
    pub(crate) fn reload(&mut self, scene: &Scene, changed: &[PathBuf]) -> Result<()> {
        let (old, new) = (&self.scene.settings, &scene.settings);
        let files = SceneFiles::load(&self.gpu, scene, Some((&self.files, &self.scene)), changed)?;
        if !Arc::ptr_eq(&files.shader, &self.files.shader) {
            self.generator.set_shader(&files.shader)?;
        }
        if !Arc::ptr_eq(&files.sprite_map, &self.files.sprite_map) {
            files.sprite_map.iter().for_each(|frame| self.generator.set_sprite_map(frame));
        }

        if !self.has_base_of(new, &files) || changed.contains(&new.protect.file) {
            self.found_views = FoundViews::default();
        }
        if scene.billboards != self.scene.billboards
            || old.billboards.viewpoints != new.billboards.viewpoints
            || !changed.is_empty()
        {
            self.billboard_revision = next_revision();
        }
        let same_files = files.are_those_of(&self.files);
        if !same_files || !changed.is_empty() {
            self.files_revision = next_revision();
        }
        let surface = Surface::new(new, files.summary());
        if !same_files || surface != self.surface {
            self.revision = next_revision();
            if !same_files || !surface.has_flats_of(&self.surface) {
                self.flats_revision = self.revision;
            }
        }
        (self.scene, self.files, self.surface) = (scene.clone(), files, surface);
        self.gpu.check()
    }

    /// Whether these give the base surface that it has, and so the same named views.
    pub(super) fn has_base_of(&self, new: &Settings, files: &SceneFiles) -> bool {
        let old = &self.scene.settings;
        Arc::ptr_eq(&files.shader, &self.files.shader)
            && Arc::ptr_eq(&files.elevation, &self.files.elevation)
            && (old.planet, &old.terrain, &old.noise) == (new.planet, &new.terrain, &new.noise)
            && (old.sea.enabled, &old.protect) == (new.sea.enabled, &new.protect)
    }

    /// The scene's own material textures, if it has any.
    pub(crate) fn own_maps(&self) -> Option<&OwnMaps> {
        Option::as_ref(&self.files.materials)
    }

    pub(crate) fn protection(&self) -> Option<&Protection> {
        self.files.maps.protection.as_ref().map(|(_, mask)| mask)
    }

    /// Where the last elevation file lies.
    pub(crate) fn last_elevation(&self) -> Option<&Georeference> {
        self.files.elevation.places.last()
    }

    /// Where the last regional file lies, unless one of the whole planet covers it.
    pub(crate) fn region(&self) -> Option<Georeference> {
        self.last_elevation().filter(|last| !last.covers_planet()).cloned()
    }

    /// Makes renderers generate everything again, as a change of landform does.
    pub(crate) fn invalidate(&mut self) {
        (self.revision, self.flats_revision) = (next_revision(), next_revision());
    }

    /// Generates grids into their slots of a vertex cache. Does not wait for them.
    pub(crate) fn generate_chunks(
        &mut self,
        grids: &[Grid],
        vertex_cache: &VertexCache,
        timer: &mut Timer,
    ) -> Result<PendingChunks> {
        let surface = &self.surface;
        let plan = |grids| Batch::all(surface, grids, Detail::Spacing);
        // The GPU starts on the first while the rest are planned.
        let (first, rest) = grids.split_at(grids.len().min(BATCH_JOBS));
        let rest = std::iter::once_with(|| match rest {
            [] => Vec::new(),
            _ => rest.par_chunks(BATCH_JOBS).flat_map_iter(plan).collect(),
        });
        let mut pending = Vec::new();
        for batch in plan(first).into_iter().chain(rest.flatten()) {
            let mut encoder = self.gpu.encoder();
            let mut pass = timer.compute_pass(&mut encoder, "generate");
            self.generator.generate(&mut pass, (surface, &self.files), &batch, true);
            self.generator.store(&mut pass, &batch, vertex_cache);
            drop(pass);
            pending.push(self.generator.read_measured(&mut encoder, &batch));
            self.gpu.submit(encoder)?;
        }
        Ok(PendingChunks(pending))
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
            let mut pass = encoder.begin_compute_pass(&Default::default());
            self.generator.generate(
                &mut pass,
                (&self.surface, &self.files),
                &batch,
                detail != Detail::Base,
            );
            drop(pass);
            let (anchors, samples, traits) = self.generator.read_samples(&mut encoder, &batch);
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
