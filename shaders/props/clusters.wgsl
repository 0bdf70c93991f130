// Finds where in the picture each cluster of the listed meshes lies, for `tiles.wgsl`.

#import props/faces.wgsl
#import props/tile_index.wgsl

var<storage, read_write> props: array<Prop>;
// Bound at the length in use.
var<storage, read_write> clusters: array<PropCluster>;
var<storage, read_write> tile_index: array<u32>;

// Across and down, and the least w.
var<workgroup> face_spans: array<u32, 2 * TILE_THREADS>;
var<workgroup> face_depths_m: array<f32, TILE_THREADS>;

// A thread for each strip of each of the clusters that the workgroup has just bounded the faces of.
fn describe_cluster(thread: u32, prop: u32, job: PropJob, first: u32) {
    let cluster = thread / (2u * CLUSTER_STRIPS);
    let axis = thread / CLUSTER_STRIPS % 2u;
    let start = cluster * CLUSTER_FACES;
    if cluster >= CLUSTERS_AT_ONCE || first + start >= job.count {
        return;
    }
    var least = NO_SPAN;
    var greatest = 0u;
    var nearest_m = 1e30;
    for (var face = start; face < start + CLUSTER_FACES; face++) {
        least = min(least, face_spans[2u * face + axis] & 0xffffu);
        greatest = max(greatest, face_spans[2u * face + axis]);
        nearest_m = min(nearest_m, face_depths_m[face]);
    }
    let whole = least | (greatest & 0xffff0000u);
    let shift = strip_shift(whole);
    let low = least + ((thread % CLUSTER_STRIPS) << shift);
    var members = 0u;
    for (var face = 0u; face < CLUSTER_FACES; face++) {
        let span = face_spans[2u * (start + face) + axis];
        members |= u32((span & 0xffffu) < low + (1u << shift) && low <= (span >> 16u)) << face;
    }
    let number = job.first_group + (first + start) / CLUSTER_FACES;
    clusters[number].strips[thread % (2u * CLUSTER_STRIPS)] = members;
    if thread % CLUSTER_STRIPS == 0u {
        clusters[number].spans[axis] = whole;
    }
    if thread % (2u * CLUSTER_STRIPS) == 0u {
        clusters[number].per_m = 1.0 / max(nearest_m, NEAREST_PROP_M);
        clusters[number].prop = prop;
        clusters[number].first_face = job.first_face + first + start;
    }
}

// A workgroup for each job, which is a whole prop.
@compute @workgroup_size(TILE_THREADS)
fn bound_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = jobs[group.x];
    let prop = prop_of(Task(job, 0u, 0u, 0u), job.instance);
    if thread == 0u {
        props[group.x] = prop;
    }
    for (var first = 0u; first < job.count; first += TILE_THREADS) {
        let face = faces[job.first_face + min(first + thread, job.count - 1u)];
        let corners = corners_of(0u, prop, face);
        let box = box_of_face(0u, prop, face, corners);
        let is_far_side = has_bark(face) && determinant(mat3x3f(corners[0].xyz, corners[1].xyz, corners[2].xyz)) > 0.0;
        let shows = all(box.size > vec2i()) && !is_far_side && prop.scale * prop.mesh_share > 0.0 && first + thread < job.count;
        let spans = select(vec2u(NO_SPAN), vec2u(box.low / TILE_PX) | (vec2u((box.low + box.size - 1) / TILE_PX) << vec2u(16u)), shows);
        face_spans[2u * thread] = spans.x;
        face_spans[2u * thread + 1u] = spans.y;
        face_depths_m[thread] = least_of(vec4f(transpose(corners)[2], last_corner(face, corners).z));
        workgroupBarrier();
        describe_cluster(thread, group.x, job, first);
        workgroupBarrier();
    }
}

// A thread for each line (x), and each of its words: a tile's thread (y) and a quarter of its step (z).
@compute @workgroup_size(32, 4)
fn index_clusters(@builtin(global_invocation_id) thread: vec3u) {
    let tiles = tiles_in(frame.size);
    if thread.x >= tiles.x + tiles.y {
        return;
    }
    let is_row = thread.x >= tiles.x;
    let place = thread.x - select(0u, tiles.x, is_row);
    let count = arrayLength(&clusters);
    let first = STEP_CLUSTERS * thread.y * index_steps(count) + 32u * thread.z;
    var word = 0u;
    for (var cluster = first; cluster < min(first + 32u, count); cluster++) {
        let span = clusters[cluster].spans[u32(is_row)];
        word |= u32((span & 0xffffu) <= place && place <= span >> 16u) << (cluster - first);
    }
    tile_index[4u * index_place(thread.x, thread.y, thread.z / 4u, count) + thread.z % 4u] = word;
}
