//! Runs a surface's shaders over batches of grids.
//!
//! Any number of threads may share a generator. Each holds its buffers only from writing a batch to
//! submitting it, and the queue's order does the rest, so none waits for another's results.

use super::batch::{BATCH_JOBS, BATCH_NODES, Batch};
use super::edit_buffers::EditBuffers;
use super::grid::{Detail, Grid};
use super::rasters::Rasters;
use super::results::GridVertices;
use super::shared::{
    self, FIRST_MASK, GROUP_SIZE, GeneratedGrid, Job, MAX_OVERLAYS, Measured, Node, Overlay,
    SAMPLES_PER_GRID, SurfaceParams, Window,
};
use super::surface::Surface;
use super::vertex_cache::VertexCache;
use crate::Result;
use crate::drainage::DrainageTexel;
use crate::gpu::{
    Binding, Buffer, Commands, Fixed3, Gpu, Kernel, Override, Readback, Shader, Texture, Timer,
    Variant, compile_all,
};
use crate::progress::check_cancelled;
use crate::sync::lock;
use rayon::prelude::*;
use std::sync::Mutex;
use wgpu::BufferUsages;

/// Their vertices wait for the CPU in 48 MiB.
const GRIDS_IN_FLIGHT: usize = 1024;
/// Two of these hold a grid. On an H100 the vertex kernel then takes about a fifth less time, probably
/// because so large a workgroup leaves each thread fewer registers, and more warps hide each other's latency.
const LARGE_GROUP_SIZE: u32 = 640;
pub(super) const NVIDIA: u32 = 0x10de;

/// Other drivers may refuse a large workgroup of so large a shader, as Metal does.
pub(super) fn vertex_group_size(gpu: &Gpu) -> u32 {
    let is_large = gpu.vendor == NVIDIA && gpu.largest_group >= LARGE_GROUP_SIZE;
    if is_large { LARGE_GROUP_SIZE } else { GROUP_SIZE }
}

fn vertex_overrides(surface: &Surface, detail: Detail) -> Vec<Override> {
    let mut overrides = surface.vertex_overrides(detail != Detail::Base);
    overrides.push(("VERTEX_GROUP_SIZE", vertex_group_size(&surface.gpu)));
    overrides
}

fn edited_overrides(surface: &Surface, detail: Detail) -> Vec<Override> {
    let mut overrides = surface.edited_overrides(detail != Detail::Base);
    overrides.push(("VERTEX_GROUP_SIZE", vertex_group_size(&surface.gpu)));
    overrides
}

pub struct Generator {
    store: Kernel,
    rock_map: Texture,
    /// Stands in for the texels of a planet with no network.
    no_texels: Buffer,
    /// And for the pages of a batch with no model near.
    no_pages: Texture,
    buffers: Mutex<Buffers>,
}

struct Buffers {
    params: Buffer,
    overlays: Buffer,
    jobs: Buffer,
    points: Buffer,
    windows: Buffer,
    group_windows: Buffer,
    rasters: Buffer,
    nodes: Buffer,
    grids: Buffer,
    measured: Buffer,
    /// From the first batch that has any.
    edits: Option<EditBuffers>,
}

impl Generator {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (storage, uniform) = (BufferUsages::STORAGE, BufferUsages::UNIFORM);
        Ok(Self {
            store: Shader::new(gpu, &shared::declarations(), "terrain/store.wgsl")?.kernel("store"),
            rock_map: crate::textures::rock_map(gpu),
            no_texels: gpu.buffer::<DrainageTexel>("drainage texels", 1, storage),
            no_pages: gpu.upload("no pages", [1; 3], wgpu::TextureFormat::R32Float, &[[0_f32]]),
            buffers: Mutex::new(Buffers {
                params: gpu.buffer::<SurfaceParams>("surface", 1, uniform),
                overlays: gpu.buffer::<Overlay>("overlays", MAX_OVERLAYS as usize, uniform),
                jobs: gpu.buffer::<Job>("jobs", BATCH_JOBS, storage),
                points: gpu.buffer::<Fixed3>("points", 1, storage),
                windows: gpu.buffer::<Window>("windows", 12 * BATCH_JOBS, storage),
                group_windows: gpu.buffer::<u32>(
                    "lattice groups",
                    BATCH_NODES / GROUP_SIZE as usize,
                    storage,
                ),
                rasters: gpu.buffer::<shared::Raster>("rasters", 1, storage),
                nodes: gpu.buffer::<Node>("lattice nodes", BATCH_NODES, storage),
                grids: gpu.buffer::<GeneratedGrid>("grids", BATCH_JOBS, storage),
                measured: gpu.buffer::<Measured>("measured", BATCH_JOBS, storage),
                edits: None,
            }),
        })
    }

    /// Submits a batch, whose vertices come back to the CPU.
    pub fn generate(
        &self,
        surface: &Surface,
        batch: &Batch,
        detail: Detail,
    ) -> Result<Readback<GeneratedGrid>> {
        check_cancelled()?;
        if batch.model_pages.is_full() {
            // Or those of many batches would be on the GPU at once.
            surface.gpu.wait()?;
        }
        self.submit(surface, batch, detail, &mut Timer::default(), |commands, buffers| {
            Ok(Readback::of(&surface.gpu, commands.encoder(), &buffers.grids, batch.jobs.len()))
        })
    }

    /// Generates grids, and has all cores make something of each. Blocks.
    pub fn map_grids<T: Send>(
        &self,
        surface: &Surface,
        grids: &[Grid],
        detail: Detail,
        map: impl Fn(usize, GridVertices) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut all = Vec::with_capacity(grids.len());
        for round in grids.chunks(GRIDS_IN_FLIGHT) {
            let plan = |grids| Batch::all(surface, grids, detail);
            let batches: Vec<_> = round.par_chunks(BATCH_JOBS / 4).flat_map_iter(plan).collect();
            let submit = |batch| self.generate(surface, batch, detail);
            let pending: Vec<_> = batches.iter().map(submit).collect::<Result<_>>()?;
            for (batch, pending) in batches.iter().zip(pending) {
                let first = all.len();
                pending.wait_for_bytes(&surface.gpu, |bytes| {
                    let stored = bytes.par_chunks(size_of::<GeneratedGrid>()).zip(&batch.jobs);
                    all.par_extend(stored.enumerate().map(|(index, (bytes, job))| {
                        let grid = bytemuck::pod_read_unaligned(bytes);
                        map(first + index, GridVertices::decode(&grid, job.quantum_log2))
                    }));
                })?;
            }
        }
        Ok(all)
    }

    /// Submits a batch, whose vertices go into a cache. Only their measurements come back.
    pub fn generate_into(
        &self,
        cache: &VertexCache,
        surface: &Surface,
        batch: &Batch,
        timer: &mut Timer,
    ) -> Result<Readback<Measured>> {
        self.submit(surface, batch, Detail::Spacing, timer, |commands, buffers| {
            let quarters = [4, batch.jobs.len() as u32, 1];
            self.store.dispatch(
                commands.compute("generate"),
                &[cache.markings_override()],
                &[&buffers.bindings(), &cache.bindings()],
                quarters,
            )?;
            Ok(Readback::of(&surface.gpu, commands.encoder(), &buffers.measured, batch.jobs.len()))
        })
    }

    /// The pipelines that every batch needs.
    pub fn variants(surface: &Surface, detail: Detail) -> Vec<Variant> {
        let shader = &surface.files.shader;
        vec![
            shader.generate.variant(&vertex_overrides(surface, detail)),
            shader.fill_lattice.variant(&surface.landform_overrides),
        ]
    }

    pub fn store_variant(&self, is_marked: bool) -> Variant {
        self.store.variant(&[VertexCache::override_with(is_marked)])
    }

    /// Those that only a batch with edits needs.
    pub fn edited_variants(surface: &Surface, detail: Detail, moves_rock: bool) -> Vec<Variant> {
        let (shader, of_base) = (&surface.files.shader, surface.edited_base_overrides());
        let mut all = vec![
            shader.generate_edited.variant(&edited_overrides(surface, detail)),
            shader.edit_bases.variant(&of_base),
        ];
        all.extend(moves_rock.then(|| shader.finish_rock.variant(&of_base)));
        all
    }

    fn submit<T>(
        &self,
        surface: &Surface,
        batch: &Batch,
        detail: Detail,
        timer: &mut Timer,
        then: impl FnOnce(&mut Commands, &Buffers) -> Result<T>,
    ) -> Result<T> {
        let (gpu, shader) = (&surface.gpu, &surface.files.shader);
        let (landforms, group_size) = (&surface.landform_overrides, vertex_group_size(gpu));
        let vertices = &vertex_overrides(surface, detail);
        let has_edits = !batch.edits.is_empty();
        let moves_rock = detail != Detail::Base && batch.edits.any_moves_rock(&surface.edits);
        let mut variants = Self::variants(surface, detail);
        if has_edits {
            variants.extend(Self::edited_variants(surface, detail, moves_rock));
        }
        // Before the lock is taken, since it can take seconds.
        compile_all(variants);

        let model = surface.files.inferred.as_ref().filter(|_| !batch.model_pages.is_empty());
        let pages = model.map(|model| batch.model_pages.upload(gpu, model)).transpose()?;

        let mut buffers = lock(&self.buffers);
        buffers.write(surface, batch);
        let texels = batch.drainage.as_ref().map_or(&self.no_texels, |own| &own.texels);
        let bindings: [&[Binding]; 3] = [
            &buffers.bindings(),
            &surface.files.bindings(),
            &[
                ("rock_map", self.rock_map.binding()),
                ("drainage_texels", texels.binding()),
                ("model_pages", pages.as_ref().unwrap_or(&self.no_pages).binding()),
            ],
        ];
        let mut commands = Commands::new(gpu, timer, None);
        let over_nodes = [batch.group_windows.len() as u32, 1, 1];
        let over_vertices =
            |size: u32| [(SAMPLES_PER_GRID as u32).div_ceil(size), batch.jobs.len() as u32, 1];
        shader.fill_lattice.dispatch(
            commands.compute("generate"),
            landforms,
            &bindings,
            over_nodes,
        )?;
        let edits = buffers.edits.as_ref().filter(|_| has_edits).map(EditBuffers::bindings);
        let with_edits = edits.as_ref().map(|edits| [bindings[0], bindings[1], bindings[2], edits]);
        let of_base = &surface.edited_base_overrides();
        if let Some(bindings) = &with_edits {
            let (pass, groups) = (commands.compute("edits"), batch.edit_groups.count);
            shader.edit_bases.dispatch(pass, of_base, bindings, [groups, 1, 1])?;
        }
        let pass = commands.compute("generate");
        shader.generate.dispatch(pass, vertices, &bindings, over_vertices(group_size))?;
        // Only the vertices that an edit touches come from other pipelines, so all the rest keep their bits.
        if let Some(bindings) = &with_edits {
            let (pass, edited) = (commands.compute("edits"), &edited_overrides(surface, detail));
            shader.generate_edited.dispatch(pass, edited, bindings, over_vertices(group_size))?;
            if moves_rock {
                let groups = batch.edit_groups.of_vertices;
                shader.finish_rock.dispatch(pass, of_base, bindings, [groups, 1, 1])?;
            }
        }
        let result = then(&mut commands, &buffers)?;
        commands.finish().map(|()| result)
    }
}

impl Buffers {
    fn write(&mut self, surface: &Surface, batch: &Batch) {
        let gpu = &surface.gpu;
        gpu.write(&self.params, &[surface.params]);
        gpu.write(&self.overlays, &surface.overlays);
        gpu.make_room::<Fixed3>(&mut self.points, batch.points.len());
        gpu.write(&self.points, &batch.points);
        if let Some(Rasters { rasters, .. }) = &batch.drainage {
            gpu.make_room::<shared::Raster>(&mut self.rasters, rasters.len().next_power_of_two());
            gpu.write(&self.rasters, rasters);
        }
        if !batch.edits.is_empty() {
            self.edits.get_or_insert_with(|| EditBuffers::new(gpu)).write(
                gpu,
                &surface.edits,
                batch,
            );
            let first_mask = u64::from(FIRST_MASK) * size_of::<Overlay>() as u64;
            gpu.queue.write_buffer(
                &self.overlays.raw,
                first_mask,
                bytemuck::cast_slice(&surface.files.masks.overlays),
            );
        }
        gpu.write(&self.jobs, &batch.jobs);
        gpu.write(&self.windows, &batch.windows);
        gpu.write(&self.group_windows, &batch.group_windows);
    }

    fn bindings(&self) -> [Binding<'_>; 10] {
        [
            ("planet", self.params.binding()),
            ("overlays", self.overlays.binding()),
            ("jobs", self.jobs.binding()),
            ("points", self.points.binding()),
            ("windows", self.windows.binding()),
            ("group_windows", self.group_windows.binding()),
            ("rasters", self.rasters.binding()),
            ("nodes", self.nodes.binding()),
            ("grids", self.grids.binding()),
            ("measured", self.measured.binding()),
        ]
    }
}
