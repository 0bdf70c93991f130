// Finds where in the picture each cluster of the listed meshes lies, for `tiles.wgsl`.

#import props/faces.wgsl
#import props/tile_index.wgsl

var<storage, read_write> props: array<Prop>;
// Bound at the length in use.
var<storage, read_write> clusters: array<PropCluster>;
var<storage, read_write> tile_index: array<u32>;

// The first tile and minus the last, and the least w.
var<workgroup> face_tiles: array<vec4i, TILE_THREADS>;
var<workgroup> face_depths_m: array<f32, TILE_THREADS>;

const NO_TILE = 0xffff;

// A workgroup for each job, which is a whole prop.
@compute @workgroup_size(TILE_THREADS)
fn bound_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = jobs[group.x];
    let prop = prop_of(Task(job, 0u, 0u, 0u), job.instance);
    if thread == 0u {
        props[group.x] = prop;
    }
    for (var first = 0u; first < job.count; first += TILE_THREADS) {
        let face = face_at(job.first_face + min(first + thread, job.count - 1u));
        let corners = corners_of(0u, prop, face);
        let box = box_of_face(0u, prop, face, corners);
        let shows = all(box.size > vec2i()) && prop.scale * prop.mesh_share > 0.0;
        face_tiles[thread] = select(vec4i(NO_TILE), vec4i(box.low, 1 - box.low - box.size) / TILE_PX, shows);
        face_depths_m[thread] = least_of(vec4f(transpose(corners)[2], last_corner(face, corners).z));
        workgroupBarrier();
        let start = first + thread * CLUSTER_FACES;
        if thread < CLUSTERS_AT_ONCE && start < job.count {
            var tiles = vec4i(NO_TILE);
            var nearest_m = 1e30;
            for (var step = 0u; step < CLUSTER_FACES; step++) {
                // Each starts elsewhere, in another bank of the memory.
                let other = thread * CLUSTER_FACES + (step + thread) % CLUSTER_FACES;
                tiles = min(tiles, face_tiles[other]);
                nearest_m = min(nearest_m, face_depths_m[other]);
            }
            let spans = vec2u(tiles.xy) | (vec2u(max(-tiles.zw, vec2i())) << vec2u(16u));
            clusters[job.first_group + start / CLUSTER_FACES] = PropCluster(spans, 1.0 / max(nearest_m, NEAREST_PROP_M), group.x, job.first_face + start, job.count - start);
        }
        workgroupBarrier();
    }
}

// A thread for each line (x), and each of its words: a tile's thread (y) and its step (z).
@compute @workgroup_size(32, 4)
fn index_clusters(@builtin(global_invocation_id) thread: vec3u) {
    let tiles = tiles_in(frame.size);
    if thread.x >= tiles.x + tiles.y {
        return;
    }
    let is_row = thread.x >= tiles.x;
    let place = thread.x - select(0u, tiles.x, is_row);
    let count = arrayLength(&clusters);
    let first = 32u * (thread.y * words_per_thread(count) + thread.z);
    var word = 0u;
    for (var cluster = first; cluster < min(first + 32u, count); cluster++) {
        let spans = clusters[cluster].spans;
        let span = select(spans.x, spans.y, is_row);
        word |= u32((span & 0xffffu) <= place && place <= span >> 16u) << (cluster - first);
    }
    tile_index[index_word(thread.x, thread.y, thread.z, count)] = word;
}
