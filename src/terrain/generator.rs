//! Runs the surface shader over batches of grids.

use super::batch::{BATCH_JOBS, BATCH_NODES, Batch};
use super::rock_map::rock_map;
use super::scene_files::SceneFiles;
use super::shared::{
    self, APRON_SIDE, Anchor, CACHE_COLUMNS, ChunkAnchor, GROUP_SIZE, Job, MAX_OVERLAYS, Measured,
    Overlay, SurfaceParams, Window,
};
use super::surface::Surface;
use super::user_shader::UserShader;
use crate::Result;
use crate::gpu::{Buffer, Fixed3, Gpu, Kernel, Readback, Texture};
use crate::sphere::CHUNK_VERTICES;
use glam::UVec4;
use image::RgbaImage;
use wgpu::{BufferUsages, CommandEncoder, ComputePass};

pub const SAMPLES_PER_JOB: usize = (APRON_SIDE * APRON_SIDE) as usize;

/// Where generated chunks are kept. It is textures because a storage buffer may be limited to
/// 128 MiB, which is less than a 1080p view needs.
pub struct VertexCache {
    /// Position, normal and slope mask: all that a rasteriser reads.
    pub vertices: Texture,
    /// What the materials need to know of the ground.
    pub traits: Texture,
    /// By slot.
    pub anchors: Buffer,
    pub capacity: usize,
}

impl VertexCache {
    /// The most chunks that this adapter's textures and dispatches allow.
    pub fn greatest_capacity(gpu: &Gpu) -> u32 {
        let rows = gpu.device.limits().max_texture_dimension_2d / CHUNK_VERTICES;
        (rows * CACHE_COLUMNS).min(u32::from(u16::MAX))
    }

    pub fn new(gpu: &Gpu, capacity: u32) -> Self {
        let size = [CACHE_COLUMNS, capacity.div_ceil(CACHE_COLUMNS)].map(|n| n * CHUNK_VERTICES);
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
        Self {
            vertices: gpu.target("vertices", size, wgpu::TextureFormat::Rgba32Uint, usage),
            traits: gpu.target("traits", size, wgpu::TextureFormat::Rgba8Unorm, usage),
            anchors: gpu.buffer::<ChunkAnchor>("anchors", capacity as usize, BufferUsages::STORAGE),
            capacity: capacity as usize,
        }
    }
}

pub struct Generator {
    gpu: Gpu,
    lattice: Kernel,
    generate: Kernel,
    store: Kernel,
    params: Buffer,
    jobs: Buffer,
    windows: Buffer,
    node_heights: Buffer,
    node_traits: Buffer,
    group_windows: Buffer,
    samples: Buffer,
    sample_traits: Buffer,
    anchors: Buffer,
    measured: Buffer,
    overlays: Buffer,
    points: Buffer,
    rock_map: Texture,
    sprite_map: Texture,
    /// What `params` and `overlays` hold.
    written: Option<Surface>,
}

impl Generator {
    pub fn new(gpu: &Gpu, shader: &UserShader) -> Result<Self> {
        let [lattice, generate] = surface_kernels(gpu, shader)?;
        let storage = BufferUsages::STORAGE;
        let groups = BATCH_NODES / GROUP_SIZE as usize;
        Ok(Self {
            gpu: gpu.clone(),
            lattice,
            generate,
            store: Kernel::new(&shared::declarations().pass(gpu, "store")?, "store"),
            params: gpu.buffer::<SurfaceParams>("surface", 1, BufferUsages::UNIFORM),
            jobs: gpu.buffer::<Job>("jobs", BATCH_JOBS, storage),
            windows: gpu.buffer::<Window>("windows", 12 * BATCH_JOBS, storage),
            node_heights: gpu.buffer::<f32>("lattice nodes", BATCH_NODES, storage),
            node_traits: gpu.buffer::<u32>("lattice traits", BATCH_NODES, storage),
            group_windows: gpu.buffer::<u32>("lattice groups", groups, storage),
            samples: gpu.buffer::<UVec4>("samples", BATCH_JOBS * SAMPLES_PER_JOB, storage),
            sample_traits: gpu.buffer::<u32>("traits", BATCH_JOBS * SAMPLES_PER_JOB, storage),
            anchors: gpu.buffer::<Anchor>("anchors", BATCH_JOBS, storage),
            measured: gpu.buffer::<Measured>("measured", BATCH_JOBS, storage),
            overlays: gpu.buffer::<Overlay>(
                "overlays",
                MAX_OVERLAYS as usize,
                BufferUsages::UNIFORM,
            ),
            points: gpu.buffer::<Fixed3>("points", 1, storage),
            rock_map: rock_map(gpu),
            sprite_map: upload_sprite_map(gpu, &RgbaImage::new(1, 1)),
            written: None,
        })
    }

    pub fn set_shader(&mut self, shader: &UserShader) -> Result<()> {
        [self.lattice, self.generate] = surface_kernels(&self.gpu, shader)?;
        Ok(())
    }

    pub fn set_sprite_map(&mut self, frame: &RgbaImage) {
        self.sprite_map = upload_sprite_map(&self.gpu, frame);
    }

    /// Fills the sample buffer, which is good until the next batch. Submit the encoder before then.
    pub fn generate(
        &mut self,
        pass: &mut ComputePass,
        (surface, files): (&Surface, &SceneFiles),
        batch: &Batch,
        displaced: bool,
    ) {
        let gpu = &self.gpu;
        if self.written.as_ref() != Some(surface) {
            gpu.write(&self.params, &[surface.params]);
            gpu.write(&self.overlays, &surface.overlays);
            self.written = Some(surface.clone());
        }
        gpu.make_room::<Fixed3>(&mut self.points, batch.points.len());
        gpu.write(&self.points, &batch.points);
        gpu.write(&self.jobs, &batch.jobs);
        gpu.write(&self.windows, &batch.windows);
        gpu.write(&self.group_windows, &batch.group_windows);

        let landforms = [
            (0, self.params.binding()),
            (2, self.windows.binding()),
            (3, self.node_heights.binding()),
            (1, self.jobs.binding()),
            (12, self.node_traits.binding()),
            (5, files.elevation.pool.binding()),
            (15, self.overlays.binding()),
            (16, files.maps.pool.binding()),
            (17, self.points.binding()),
        ];
        let resources = [&landforms[..], &[(4, self.group_windows.binding())]].concat();
        self.lattice.set(gpu, pass, &surface.landform_constants, &resources);
        pass.dispatch_workgroups(batch.group_windows.len() as u32, 1, 1);

        let vertices = [
            (6, self.rock_map.binding()),
            (11, self.sprite_map.binding()),
            (7, self.samples.binding()),
            (8, self.anchors.binding()),
            (13, self.sample_traits.binding()),
        ];
        self.generate.set(
            gpu,
            pass,
            &surface.constants(displaced),
            &[&landforms[..], &vertices].concat(),
        );
        let groups = (SAMPLES_PER_JOB as u32).div_ceil(GROUP_SIZE);
        pass.dispatch_workgroups(groups, batch.jobs.len() as u32, 1);
    }

    /// The anchors of the batch just generated, its samples, and their traits.
    pub fn read_samples(
        &self,
        encoder: &mut CommandEncoder,
        batch: &Batch,
    ) -> (Readback<Anchor>, Readback<UVec4>, Readback<u32>) {
        let count = batch.jobs.len() * SAMPLES_PER_JOB;
        let samples = Readback::of(&self.gpu, encoder, &self.samples, count);
        let anchors = Readback::of(&self.gpu, encoder, &self.anchors, batch.jobs.len());
        (anchors, samples, Readback::of(&self.gpu, encoder, &self.sample_traits, count))
    }

    /// Stores the batch just generated in a vertex cache, and measures it.
    pub fn store(&self, pass: &mut ComputePass, batch: &Batch, cache: &VertexCache) {
        let resources = [
            (1, self.jobs.binding()),
            (7, self.samples.binding()),
            (8, self.anchors.binding()),
            (9, self.measured.binding()),
            (11, cache.anchors.binding()),
            (10, cache.vertices.binding()),
            (13, self.sample_traits.binding()),
            (14, cache.traits.binding()),
        ];

        self.store.set(&self.gpu, pass, &Vec::new(), &resources);
        pass.dispatch_workgroups(4, batch.jobs.len() as u32, 1);
    }

    /// The measurements of the batch just stored.
    pub fn read_measured(&self, encoder: &mut CommandEncoder, batch: &Batch) -> Readback<Measured> {
        Readback::of(&self.gpu, encoder, &self.measured, batch.jobs.len())
    }
}

fn surface_kernels(gpu: &Gpu, shader: &UserShader) -> Result<[Kernel; 2]> {
    let module = |name| {
        gpu.compile(name, shader.joined_to(&format!("passes/{name}.wgsl"))?, shader.author())
    };
    Ok([
        Kernel::new(&module("lattice")?, "fill_lattice"),
        Kernel::new(&module("generate")?, "generate"),
    ])
}

fn upload_sprite_map(gpu: &Gpu, frame: &RgbaImage) -> Texture {
    let texels: &[[u8; 4]] = frame.as_chunks().0;
    gpu.upload(
        "sprite map",
        [frame.width(), frame.height(), 1],
        wgpu::TextureFormat::Rgba8Uint,
        &[texels],
    )
}
