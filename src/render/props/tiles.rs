//! Draws props' meshes into the picture, tile by tile; see `props/tiles.wgsl`.

use super::listing::NearProp;
use super::shared::{self, Prop, PropCluster, PropJob, TILE_PX};
use crate::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Variant};
use crate::models::CLUSTER_FACES;
use crate::render::context::FrameContext;
use wgpu::BufferUsages;

const TILE_THREADS: u32 = TILE_PX * TILE_PX;
/// Over twice a 1080p forest's. The index of so many is 64 MiB in the largest picture, so more are drawn in turns.
const BATCH_CLUSTERS: u32 = 1 << 18;
/// Under the limit on a dispatch's side.
const BATCH_PROPS: usize = 1 << 15;

pub struct TileRasteriser {
    bound: Kernel,
    index: Kernel,
    draw: Kernel,
    pub batch_clusters: u32,
    batches: Vec<Batch>,
    /// One for each batch, since all are written before the first is drawn.
    jobs: Vec<Buffer>,
    props: Buffer,
    clusters: Buffer,
    tile_index: Buffer,
}

#[derive(Default)]
struct Batch {
    jobs: Vec<PropJob>,
    clusters: u32,
}

impl TileRasteriser {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let sorting = shared::shader(gpu, "props/clusters.wgsl")?;
        Ok(Self {
            bound: sorting.kernel("bound_clusters"),
            index: sorting.kernel("index_clusters"),
            draw: shared::shader(gpu, "props/tiles.wgsl")?.kernel("draw_tiles"),
            batch_clusters: BATCH_CLUSTERS,
            batches: Vec::new(),
            jobs: Vec::new(),
            props: gpu.buffer::<Prop>("near props", 1, BufferUsages::STORAGE),
            clusters: gpu.buffer::<PropCluster>("prop clusters", 1, BufferUsages::STORAGE),
            tile_index: gpu.buffer::<u32>("tile index", 1, BufferUsages::STORAGE),
        })
    }

    pub fn variants(&self) -> [Variant; 3] {
        [&self.draw, &self.bound, &self.index].map(|kernel| kernel.variant(&[]))
    }

    /// Takes the props that later frames draw.
    pub fn upload(&mut self, gpu: &Gpu, near: Vec<NearProp>) {
        self.batches = batches(near, self.batch_clusters);
        let new = || gpu.buffer::<PropJob>("mesh jobs", 1, BufferUsages::STORAGE);
        self.jobs.resize_with(self.batches.len(), new);
        for (Batch { jobs, clusters }, buffer) in self.batches.iter().zip(&mut self.jobs) {
            gpu.make_room::<PropJob>(buffer, jobs.len().next_power_of_two());
            gpu.make_room::<Prop>(&mut self.props, jobs.len().next_power_of_two());
            gpu.make_room::<PropCluster>(
                &mut self.clusters,
                clusters.next_multiple_of(1 << 14) as usize,
            );
            gpu.write(buffer, jobs);
        }
    }

    pub fn record(&mut self, context: &mut FrameContext, models: &[Binding]) -> Result<()> {
        let [across, down] = context.targets.size.map(|side| side.div_ceil(TILE_PX));
        for (Batch { jobs, clusters }, buffer) in self.batches.iter().zip(&self.jobs) {
            // Four to each of `index_steps` in `props/tile_index.wgsl`.
            let steps = clusters.div_ceil(u32::BITS * TILE_THREADS).next_multiple_of(4);
            let words = (across + down) * TILE_THREADS * steps;
            context.gpu.make_room::<u32>(&mut self.tile_index, words as usize);
            let bytes = *clusters as usize * size_of::<PropCluster>();
            let own = [
                ("jobs", buffer.binding()),
                ("props", self.props.binding()),
                ("clusters", self.clusters.first_bytes(bytes)),
                ("tile_index", self.tile_index.binding()),
            ];
            let own = [&own, models].concat();
            context.dispatch("props", &self.bound, &[], &own, [jobs.len() as u32, 1, 1])?;
            let lines = [(across + down).div_ceil(32), TILE_THREADS / 4, steps];
            context.dispatch("props", &self.index, &[], &own, lines)?;
            context.dispatch("props", &self.draw, &[], &own, [across, down, 1])?;
        }
        Ok(())
    }
}

/// The nearest come first, so that a tile soon knows what is hidden.
fn batches(mut near: Vec<NearProp>, most_clusters: u32) -> Vec<Batch> {
    near.sort_unstable_by_key(|prop| prop.distance_m.to_bits());
    let (mut all, mut batch) = (Vec::new(), Batch::default());
    for NearProp { job, .. } in near {
        batch.jobs.push(PropJob { first_group: batch.clusters, ..job });
        batch.clusters += job.count.div_ceil(CLUSTER_FACES as u32);
        if batch.clusters >= most_clusters || batch.jobs.len() == BATCH_PROPS {
            all.push(std::mem::take(&mut batch));
        }
    }
    all.extend((!batch.jobs.is_empty()).then_some(batch));
    all
}
