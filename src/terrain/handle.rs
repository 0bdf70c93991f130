//! A surface, with the generator that runs it.

use super::batch::{BATCH_JOBS, Batch};
use super::generator::Generator;
use super::grid::{Detail, Grid};
use super::inferred::{infer, needs_inference};
use super::invalidation::have_one_base;
use super::levels::Unfinished;
use super::results::{GridVertices, PendingChunks};
use super::scene_files::SceneFiles;
use super::surface::Surface;
use super::vertex_cache::VertexCache;
use crate::edits::{Changes, Sources};
use crate::gpu::{Timer, Variant};
use crate::{Gpu, Result, Scene};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The first of several batches is small, since the GPU waits while it is planned.
const FIRST_JOBS: usize = BATCH_JOBS / 2;

/// All that queries, searches and streaming need. It never changes, and clones share it.
#[derive(Clone)]
pub struct Terrain {
    pub surface: Arc<Surface>,
    generator: Arc<Generator>,
}

impl Terrain {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        Self::load(gpu, scene, Arc::new(Generator::new(gpu)?), None, &[])
    }

    /// The terrain of another scene, which shares this one's files unless they have `changed` on disk.
    pub fn with_scene(&self, scene: &Scene, changed: &[PathBuf]) -> Result<Self> {
        Self::load(
            &self.surface.gpu,
            scene,
            Arc::clone(&self.generator),
            Some(&self.surface),
            changed,
        )
    }

    fn load(
        gpu: &Gpu,
        scene: &Scene,
        generator: Arc<Generator>,
        old: Option<&Surface>,
        changed: &[PathBuf],
    ) -> Result<Self> {
        let mut files =
            SceneFiles::load(gpu, scene, old.map(|old| (&old.files, &old.scene)), changed)?;
        if scene.settings.displacement.model.is_named() {
            files.inferred = match old.filter(|old| !needs_inference(old, scene, changed)) {
                Some(old) => old.files.inferred.clone(),
                None => Some(infer(&Surface::new(gpu, scene, files.clone()), &generator)?.into()),
            };
        }
        Self::with_edits(Surface::new(gpu, scene, files), generator, old, changed)
    }

    /// Lays a surface's edits on it. That blocks if a road, a cliff or a flattened region is new, or its ground is.
    fn with_edits(
        mut surface: Surface,
        generator: Arc<Generator>,
        old: Option<&Surface>,
        changed: &[PathBuf],
    ) -> Result<Self> {
        let (old, none) = (old.filter(|old| old.radius_m == surface.radius_m), Sources::default());
        let known = old.map_or(&none, |old| &old.edit_sources);
        let mut sources =
            Sources::read(&surface.scene, known, &surface.files.masks.placed, changed)?;
        let on_same_ground = old.filter(|old| have_one_base(old, &surface)).map(|old| &old.edits);
        let edits = sources.drafts.lay_on(
            &mut Unfinished(&mut surface, &generator),
            on_same_ground.map(|edits| &**edits),
        )?;
        let same = old.map(|old| &old.edits).filter(|old| Changes::between(old, &edits).is_empty());
        (surface.edits, surface.edit_sources) =
            (same.cloned().unwrap_or_else(|| Arc::new(edits)), sources);
        surface.gpu.check().map(|()| Self { surface: Arc::new(surface), generator })
    }

    /// The altitude of the undisplaced ground over points of the sphere. Blocks.
    #[cfg(feature = "cli")]
    pub fn levels_m(&self, points: &[glam::DVec3]) -> Result<Vec<f64>> {
        super::levels::levels_m(&self.surface, &self.generator, points)
    }

    /// Compiles what the first edit would wait for. Blocks.
    #[cfg(feature = "viewer")]
    pub fn prepare_for_edits(&self) -> Result<()> {
        let of = |detail| Generator::edited_variants(&self.surface, detail, true);
        crate::gpu::compile_all([Detail::Spacing, Detail::Base].into_iter().flat_map(of).collect());
        self.surface.gpu.check()
    }

    /// The pipelines that finding a view and meshing its unedited ground take.
    pub fn variants(&self) -> Vec<Variant> {
        let of = |detail| Generator::variants(&self.surface, detail);
        let all = [Detail::Spacing, Detail::Base].into_iter().flat_map(of);
        all.chain([self.generator.store_variant(self.surface.is_marked())]).collect()
    }

    /// Generates grids into their slots of a vertex cache. Does not wait for them.
    pub fn generate_chunks(
        &self,
        grids: &[Grid],
        cache: &VertexCache,
        timer: &mut Timer,
    ) -> Result<PendingChunks> {
        let plan = |grids| Batch::all(&self.surface, grids, Detail::Spacing);
        // The GPU starts on each batch while the later ones are planned.
        let (first, rest) =
            grids.split_at(if grids.len() > BATCH_JOBS { FIRST_JOBS } else { grids.len() });
        let later: Vec<_> = rest.chunks(BATCH_JOBS).map(|grids| (grids, OnceLock::new())).collect();
        let submit =
            |batch: &Batch| self.generator.generate_into(cache, &self.surface, batch, timer);
        rayon::in_place_scope_fifo(|scope| {
            for (grids, planned) in &later {
                scope.spawn_fifo(|_| _ = planned.get_or_init(|| plan(grids)));
            }
            let later =
                later.iter().flat_map(|(grids, planned)| planned.get_or_init(|| plan(grids)));
            plan(first).iter().chain(later).map(submit).collect::<Result<_>>().map(PendingChunks)
        })
    }

    /// As `Generator::map_grids`.
    pub fn map_grids<T: Send>(
        &self,
        grids: &[Grid],
        detail: Detail,
        map: impl Fn(usize, GridVertices) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.generator.map_grids(&self.surface, grids, detail, map)
    }

    /// Generates grids and hands each to `each` with its index. Blocks.
    pub fn generate_grids(
        &self,
        grids: &[Grid],
        detail: Detail,
        mut each: impl FnMut(usize, GridVertices),
    ) -> Result<()> {
        let mut done = 0;
        while done < grids.len() {
            let batch = Batch::take(&self.surface, &grids[done..], detail);
            let generated =
                self.generator.generate(&self.surface, &batch, detail)?.wait(&self.surface.gpu)?;
            for (job, grid) in batch.jobs.iter().zip(&generated) {
                each(done, GridVertices::decode(grid, job.quantum_log2));
                done += 1;
            }
        }
        Ok(())
    }
}
