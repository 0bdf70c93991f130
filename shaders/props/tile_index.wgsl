// Which clusters of faces may touch each tile of the picture.
//
// Each column and each row of tiles has a bit for every cluster, so a tile's clusters are those that both its lines have.
// That needs no list that could overflow, and keeps them in their order, which is nearest first.

const TILE_THREADS = TILE_PX * TILE_PX;
// With a thread for each face.
const CLUSTERS_AT_ONCE = TILE_THREADS / CLUSTER_FACES;

fn tiles_in(size: vec2u) -> vec2u {
    return (size + TILE_PX - 1u) / TILE_PX;
}

// Each of a tile's threads reads a run of its lines, four words at a step.
const STEP_CLUSTERS = 128u;

fn index_steps(clusters: u32) -> u32 {
    return (clusters + STEP_CLUSTERS * TILE_THREADS - 1u) / (STEP_CLUSTERS * TILE_THREADS);
}

// Columns come before rows. What neighbouring threads read together lies together.
fn index_place(line: u32, thread: u32, step: u32, clusters: u32) -> u32 {
    return (line * index_steps(clusters) + step) * TILE_THREADS + thread;
}

// A span is 16 bits of the first tile, and 16 of the last.
const NO_SPAN = 0xffffu;

// The logarithm of the tiles in each strip of a cluster with this span.
fn strip_shift(span: u32) -> u32 {
    return firstLeadingBit(((span >> 16u) - (span & 0xffffu)) / CLUSTER_STRIPS * 2u + 1u);
}
