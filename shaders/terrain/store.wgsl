// Stores generated grids as chunks: takes normals from the final positions, and measures each
// quarter, since displacement leaves a chunk's column and only the GPU knows where it went.

#import common/fixed.wgsl
#import common/slots.wgsl
#import common/vertex.wgsl
#import common/water.wgsl

var<storage, read> jobs: array<Job>;
var<storage, read> grids: array<GeneratedGrid>;
var<storage, read_write> measured: array<Measured>;
var vertex_cache: texture_storage_2d<rgba32uint, write>;
var<storage, read_write> chunk_anchors: array<ChunkAnchor>;
var attribute_cache: texture_storage_2d<rg32uint, write>;
var marking_cache: texture_storage_2d<r32uint, write>;

override MARKINGS = false;

const QUARTER_SIDE = CHUNK_CELLS / 2 + 1;

var<workgroup> partial: array<Quarter, GROUP_SIZE>;

fn sample_index(at: vec2i) -> u32 {
    return u32(at.y + 1) * APRON_SIDE + u32(at.x + 1);
}

fn sample_at(job: u32, at: vec2i) -> vec4u {
    return grids[job].samples[sample_index(at)];
}

fn between(start: vec4u, end: vec4u) -> vec3f {
    return vec3f(bitcast<vec3i>(end.xyz - start.xyz));
}

fn combine(a: Quarter, b: Quarter) -> Quarter {
    return Quarter(
        min(a.low_m, b.low_m), min(a.lowest_m, b.lowest_m),
        max(a.high_m, b.high_m), max(a.highest_m, b.highest_m),
        a.edge_moments + b.edge_moments, max(a.longest_edge_m, b.longest_edge_m), max(a.greatest_mask, b.greatest_mask),
        vec2f(min(a.ground_m.x, b.ground_m.x), max(a.ground_m.y, b.ground_m.y)), vec2f(),
    );
}

// Central differences, weighted 1, 4, 1 across their direction, which makes their error the same
// in all directions. Plain ones stripe any wall that runs askew to the grid.
fn normal_at(job: u32, at: vec2i) -> vec3f {
    let rising = between(sample_at(job, at - 1), sample_at(job, at + 1));
    let falling = between(sample_at(job, at + vec2i(-1, 1)), sample_at(job, at + vec2i(1, -1)));
    let across = between(sample_at(job, at - vec2i(1, 0)), sample_at(job, at + vec2i(1, 0)));
    let along = between(sample_at(job, at - vec2i(0, 1)), sample_at(job, at + vec2i(0, 1)));
    return cross(4.0 * across + (rising + falling), 4.0 * along + (rising - falling));
}

// Of the mask, the ground's depth and its altitude.
fn greatest_around(job: u32, at: vec2i) -> vec3f {
    var greatest = vec3f(0.0, vec2f(-1e30));
    for (var near = 0; near < 9; near++) {
        let index = sample_index(at + vec2i(near % 3, near / 3) - 1);
        greatest = max(greatest, vec3f(bitcast<f32>(grids[job].samples[index].w), vec2f(-1.0, 1.0) * grids[job].grounds_m[index]));
    }
    return greatest;
}

// Stores one vertex, and measures it and the cell that it starts.
fn store_vertex(index: u32, at: vec2i, starts_cell: bool) -> Quarter {
    let here = sample_at(index, at);
    let right = sample_at(index, at + vec2i(1, 0));
    let above = sample_at(index, at + vec2i(0, 1));
    let normal = normal_at(index, at);
    let centre = vec3f(grids[index].anchor.whole);
    let shading = pack_shading(select(centre, normal, any(normal != vec3f())), bitcast<f32>(here.w));
    let texel = slot_texel(jobs[index].slot) + vec2u(at);
    textureStore(vertex_cache, texel, vec4u(here.xyz, shading));
    let water = grids[index].waters[sample_index(at)];
    textureStore(attribute_cache, texel, vec4u(grids[index].attributes[sample_index(at)], pack_water(bitcast<f32>(water.x), water.y), 0u, 0u));
    if MARKINGS {
        textureStore(marking_cache, texel, vec4u(grids[index].markings[sample_index(at)]));
    }

    let quantum_m = ldexp(1.0, jobs[index].quantum_log2);
    let offset_m = between(sample_at(index, vec2i(CHUNK_CELLS / 2)), here) * quantum_m;
    let anchor = fixed_to_f32(grids[index].anchor);
    // Altitude over the anchor's, in a form that does not cancel.
    let climb_m = dot(2.0 * anchor + offset_m, offset_m) / (length(anchor + offset_m) + length(anchor));

    let diagonal = length(between(here, sample_at(index, at + 1)));
    let longest = max(diagonal, max(length(between(here, right)), length(between(here, above))));
    let edge_m = select(0.0, longest * quantum_m, starts_cell);
    let around = greatest_around(index, at);
    return Quarter(offset_m, climb_m, offset_m, climb_m, edge_m * vec2f(1.0, edge_m), edge_m, around.x, vec2f(-around.y, around.z), vec2f());
}

@compute @workgroup_size(GROUP_SIZE)
fn store(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let corner = vec2i(vec2u(group.x & 1u, group.x >> 1u)) * (CHUNK_CELLS / 2);
    var sum = Quarter(vec3f(1e30), 1e30, vec3f(-1e30), -1e30, vec2f(), 0.0, 0.0, vec2f(1e30, -1e30), vec2f());
    for (var vertex = i32(thread); vertex < QUARTER_SIDE * QUARTER_SIDE; vertex += GROUP_SIZE) {
        let at = vec2i(vertex % QUARTER_SIDE, vertex / QUARTER_SIDE);
        sum = combine(sum, store_vertex(group.y, corner + at, all(at < vec2i(QUARTER_SIDE - 1))));
    }
    partial[thread] = sum;
    workgroupBarrier();
    // In two rounds, since one thread alone would take longer than the vertices did.
    if thread < 8u {
        for (var other = thread + 8u; other < GROUP_SIZE; other += 8u) {
            sum = combine(sum, partial[other]);
        }
        partial[thread] = sum;
    }
    workgroupBarrier();
    if thread == 0u {
        for (var other = 1; other < 8; other++) {
            sum = combine(sum, partial[other]);
        }
        measured[group.y].quarters[group.x] = sum;
        if group.x == 0u {
            let anchor = grids[group.y].anchor;
            measured[group.y].anchor = anchor;
            chunk_anchors[jobs[group.y].slot] = ChunkAnchor(anchor, vec3f(), jobs[group.y].quantum_log2);
        }
    }
}
