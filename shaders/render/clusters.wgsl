// Occlusion culling for the hardware rasteriser, in clusters of 8 x 8 cells. Those that showed in the
// last frame are drawn first; then all are tested against that depth, and any more that may show are
// drawn too. After Haar and Aaltonen, "GPU-Driven Rendering Pipelines" (2015). Each cell is tested
// against the very pixels under it, which culls more than a depth pyramid would, for as little.

#import frame/screen.wgsl

// The arguments of an indexed indirect draw, and then each instance's draw times 16 plus its cluster.
struct Picked {
    indices: u32,
    count: atomic<u32>,
    rest_of_draw: array<u32, 3>,
    clusters: array<u32>,
}

var<storage, read_write> picked: Picked;
var hardware_visibility: texture_2d<u32>;
// Bound at the length in use.
var<storage, read> draw_items: array<DrawItem>;
// For each cluster of each cache slot. What another chunk has left there costs time at worst.
var<storage, read_write> showed: array<u32>;

// A cell over more pixels than this is taken to show.
const MOST_TESTED_PX = 400;

var<workgroup> corners: array<vec3f, 81>;
var<workgroup> shows: atomic<u32>;

fn pick(cluster: u32) {
    picked.clusters[atomicAdd(&picked.count, 1u)] = cluster;
}

fn flag_of(cluster: u32) -> u32 {
    return draw_items[cluster / 16u].slot * 16u + cluster % 16u;
}

@compute @workgroup_size(64)
fn pick_last_shown(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < 16u * arrayLength(&draw_items) && showed[flag_of(thread.x)] == 1u {
        pick(thread.x);
    }
}

fn may_show(cell: mat4x3f) -> bool {
    let axes = transpose(cell);
    let nearest_m = min(min(axes[2].x, axes[2].y), min(axes[2].z, axes[2].w));
    if nearest_m < frame.near_m {
        return any(axes[2] >= vec4f(frame.near_m));
    }
    let at = mat4x2f(cell[0].xy / cell[0].z, cell[1].xy / cell[1].z, cell[2].xy / cell[2].z, cell[3].xy / cell[3].z);
    let size = vec2f(frame.size);
    // The margins are for snapping, and for the rounding of depth.
    let low = vec2i(clamp(ceil(min(min(at[0], at[1]), min(at[2], at[3])) + 0.5 * size - 0.52), vec2f(), size));
    let end = vec2i(clamp(ceil(max(max(at[0], at[1]), max(at[2], at[3])) + 0.5 * size - 0.48), vec2f(), size));
    let depth = bitcast<u32>(frame.near_m / nearest_m * 1.0001);
    let count = (end.x - low.x) * (end.y - low.y);
    var found = count > MOST_TESTED_PX;
    for (var index = 0; index < count && !found; index++) {
        found = depth >= textureLoad(hardware_visibility, low + vec2i(index % (end.x - low.x), index / (end.x - low.x)), 0).y;
    }
    return found;
}

@compute @workgroup_size(64)
fn pick_newly_shown(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let draw = draws[group.y];
    for (var corner = thread; corner < 81u; corner += 64u) {
        corners[corner] = project(draw, first_cell_of(group.x) + vec2u(corner % 9u, corner / 9u));
    }
    atomicStore(&shows, 0u);
    workgroupBarrier();
    let first = thread / 8u * 9u + thread % 8u;
    if may_show(mat4x3f(corners[first], corners[first + 1u], corners[first + 9u], corners[first + 10u])) {
        atomicStore(&shows, 1u);
    }
    workgroupBarrier();
    if thread == 0u {
        let cluster = group.y * 16u + group.x;
        if atomicLoad(&shows) > showed[flag_of(cluster)] {
            pick(cluster);
        }
        showed[flag_of(cluster)] = atomicLoad(&shows);
    }
}
