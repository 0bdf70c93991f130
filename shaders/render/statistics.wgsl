// Numbers from a finished frame: the depth of each pixel, and counts of what is on screen.

#import frame/figures.wgsl

var depth_m: texture_storage_2d<r32float, write>;

// The twin of `PixelCounts` in `render/statistics.rs`.
struct PixelCounts {
    terrain: atomic<u32>,
    steep: atomic<u32>,
    overhanging: atomic<u32>,
    folded: atomic<u32>,
    edge_px: array<atomic<u32>, HISTOGRAM_BINS>,
    steep_stretch: array<atomic<u32>, HISTOGRAM_BINS>,
}

var<storage, read_write> counts: PixelCounts;

// Writes -1 where there is no terrain, since WGSL has no infinity.
@compute @workgroup_size(8, 8)
fn write_depth(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < frame.size) {
        let seen = visible_at(thread.xy);
        textureStore(depth_m, thread.xy, vec4f(select(-1.0, seen.distance_m, seen.found)));
    }
}

// Pixels go in. The normal of each comes out, with its distance or -1.
var<storage, read_write> probed: array<vec4f>;

@compute @workgroup_size(1)
fn probe_pixels(@builtin(global_invocation_id) thread: vec3u) {
    let seen = visible_at(min(vec2u(probed[thread.x].xy), frame.size - 1u));
    probed[thread.x] = vec4f(seen.normal, select(-1.0, seen.distance_m, seen.found));
}

fn bin(value: f32) -> u32 {
    return u32(clamp(log2(max(value, 1.0)) * BINS_PER_DOUBLING, 0.0, HISTOGRAM_BINS - 1.0));
}

@compute @workgroup_size(8, 8)
fn count_pixels(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = visible_at(thread.xy);
    if !seen.found {
        return;
    }
    atomicAdd(&counts.terrain, 1u);
    if draws[seen.draw].finest == 0u {
        let edges = edges_px(corners_px(seen));
        atomicAdd(&counts.edge_px[bin(max(edges.x, max(edges.y, edges.z)))], 1u);
    }
    let up = vertical_at(seen.ray * seen.distance_m).up;
    if is_steep(seen, up) {
        atomicAdd(&counts.steep, 1u);
        atomicAdd(&counts.overhanging, u32(is_overhanging(seen, up)));
        atomicAdd(&counts.steep_stretch[bin(triangle_stretch(seen))], 1u);
    }
    if all(textureDimensions(front_faces) == frame.size) && rock_entries(thread.xy) != 1u {
        atomicAdd(&counts.folded, 1u);
    }
}
