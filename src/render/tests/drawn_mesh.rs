//! Reads back every vertex of the tree through the shader function that the rasterisers use.

use crate::Renderer;
use crate::gpu::{Fixed3, test_gpu, test_kernel};
use crate::lod::Leaf;
use crate::render::draws::DrawList;
use crate::render::shared::{self, DrawItem, Frame};
use crate::sphere::{ChunkId, FixedVec};
use glam::DVec3;
use rustc_hash::FxHashMap;

const SHADER: &str = "#import frame/chunk.wgsl
var<storage, read_write> positions: array<Fixed3>;
@compute @workgroup_size(33) fn main(@builtin(global_invocation_id) id: vec3u) {
    positions[(id.z * 33u + id.y) * 33u + id.x] = from_eye(draws[id.z], chunk_vertex(draws[id.z], id.xy));
}";

pub struct DrawnMesh {
    pub leaves: Vec<Leaf>,
    positions: Vec<Fixed3>,
}

impl DrawnMesh {
    pub fn read(renderer: &Renderer) -> Self {
        let gpu = test_gpu();
        let leaves = renderer.chunks.tree.leaves();
        let mut list = DrawList::new(gpu).unwrap();
        list.items = leaves.iter().map(|&leaf| DrawItem::new(leaf, 0)).collect();
        list.upload(gpu);
        let at_centre = gpu.buffer::<Frame>("", 1, wgpu::BufferUsages::UNIFORM);
        let count = leaves.len() * 33 * 33;
        let positions = gpu.buffer::<Fixed3>("", count, wgpu::BufferUsages::STORAGE);

        let own = [("frame", at_centre.binding()), ("positions", positions.binding())];
        let bindings =
            [&own[..], &list.bindings(), &renderer.chunks.vertex_cache.bindings()].concat();
        let mut encoder = gpu.encoder();
        list.expand(&mut encoder.begin_compute_pass(&Default::default()), &bindings).unwrap();
        gpu.submit(encoder).unwrap();
        let kernel = test_kernel(&shared::declarations(), SHADER);
        kernel.submit(&[], &[&bindings], [1, 33, leaves.len() as u32]).unwrap();
        Self { leaves, positions: gpu.read_buffer(&positions, count).unwrap() }
    }

    fn vertex(&self, leaf: usize, (i, j): (usize, usize)) -> FixedVec {
        self.positions[(leaf * 33 + j) * 33 + i].into()
    }

    /// Border edges that no other chunk runs along the other way, between the very same bits.
    pub fn open_edges(&self) -> usize {
        let sides: [fn(usize) -> (usize, usize); 4] =
            [|n| (n, 0), |n| (32, n), |n| (32 - n, 32), |n| (0, 32 - n)];
        let mut balance = FxHashMap::default();
        for leaf in 0..self.leaves.len() {
            for (side, n) in sides.iter().flat_map(|side| (0..32).map(move |n| (side, n))) {
                let [from, to] = [n, n + 1].map(|n| self.vertex(leaf, side(n)).0.to_array());
                *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            }
        }
        balance.values().filter(|&&sum| sum != 0).count()
    }

    /// The farthest that a vertex lies from the vertex or the edge that it has in another mesh,
    /// where that mesh is the same or one level coarser, as an angle from the eye.
    pub fn greatest_angle_from(&self, other: &Self, eye: DVec3) -> f64 {
        let others: FxHashMap<ChunkId, usize> =
            other.leaves.iter().enumerate().map(|(n, leaf)| (leaf.id, n)).collect();
        let mut greatest: f64 = 0.0;
        for (leaf, Leaf { id, .. }) in self.leaves.iter().enumerate() {
            let parent =
                ChunkId { level: id.level.saturating_sub(1), x: id.x / 2, y: id.y / 2, ..*id };
            for (i, j) in (0..33).flat_map(|j| (0..33).map(move |i| (i, j))) {
                let [start, end] = match (others.get(id), others.get(&parent)) {
                    (Some(&same), _) => [other.vertex(same, (i, j)); 2],
                    (_, Some(&coarser)) => {
                        let (i, j) = (i + id.x as usize % 2 * 32, j + id.y as usize % 2 * 32);
                        [(i / 2, j / 2), (i.div_ceil(2), j.div_ceil(2))]
                            .map(|at| other.vertex(coarser, at))
                    }
                    _ => continue,
                };
                let (vertex, edge) = (self.vertex(leaf, (i, j)), (end - start).to_f64());
                let offset = (vertex - start).to_f64();
                let along = (offset.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0);
                greatest =
                    greatest.max(offset.distance(edge * along) / vertex.to_f64().distance(eye));
            }
        }
        greatest
    }
}
