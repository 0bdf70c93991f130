// The compute rasteriser. Terrain triangles are a few pixels wide, where the hardware is at its
// worst, so one thread fills each and a 64-bit atomic keeps the nearest depth and its id.
// Large triangles are listed instead: for the hardware if any in the frame may need clipping, and
// otherwise for a second dispatch, since even an empty render pass costs 0.5 ms on an H100.

#import frame/screen.wgsl

// The arguments of the hardware's indirect draw, and then a count of the triangles that are
// only of medium size.
struct LargeCounts {
    vertices: atomic<u32>,
    rest_of_draw: array<u32, 3>,
    medium: atomic<u32>,
}

var<storage, read_write> compute_visibility: array<atomic<u64>>;
var<storage, read_write> large_counts: LargeCounts;
var<storage, read_write> large_triangles: array<LargeTriangle>;

// Past this width in pixels, a triangle would hold up the rest of its workgroup.
const SMALL_PX = 32;
// Past this, its edge functions would overflow 32 bits.
const MEDIUM_PX = 120;

// Bits 0 to 4 are set outside the left, top, right, bottom and near planes.
const OUTSIDE = 31u;
const UNSNAPPED = 32u;

struct Corner {
    projected: vec3f,
    flags: u32,
    // Subpixels from the centre of the top left pixel.
    snapped: vec2i,
}

var<workgroup> corners: array<Corner, 81>;

fn make_corner(projected: vec3f) -> Corner {
    let limit = 0.5 * vec2f(frame.size) * projected.z;
    let outside = vec4u(vec4(-limit > projected.xy, projected.xy > limit)) << vec4u(0u, 1u, 2u, 3u);
    let flags = outside.x | outside.y | outside.z | outside.w
        | (u32(projected.z < frame.near_m) << 4u) | (u32(!can_snap(projected)) * UNSNAPPED);
    return Corner(projected, flags, vec2i(snap(projected)) + vec2i(frame.size) * 128 - 128);
}

// Clip coordinates for the hardware. Otherwise the snapped place and the depth along the view, if all of its triangle's corners have one.
fn listed(corner: Corner, id: u32, unsnapped: bool) -> vec4u {
    if frame.hardware_raster == 1u {
        return vec4u(bitcast<vec3u>(clip_position(corner.projected).xyw), id);
    } else if unsnapped {
        return vec4u(bitcast<vec3u>(corner.projected), id);
    }
    return vec4u(bitcast<vec2u>(corner.snapped), bitcast<u32>(corner.projected.z), id);
}

// Without the hardware, the second corner says in place of the id whether they are unsnapped.
fn list_as_large(a: Corner, b: Corner, c: Corner, id: u32, unsnapped: bool) {
    let slot = atomicAdd(&large_counts.vertices, 3u) / 3u;
    if slot < arrayLength(&large_triangles) {
        large_triangles[slot] = LargeTriangle(array(listed(a, id, unsnapped), listed(b, select(u32(unsnapped), id, frame.hardware_raster == 1u), unsnapped), listed(c, id, unsnapped)));
    }
}

// The least that an edge function may be inside its triangle: 0 on a top or left edge, or else 1.
fn fill_rule(per_x: vec3i, per_y: vec3i) -> vec3i {
    return vec3i(!((per_x > vec3i()) | ((per_x == vec3i()) & (per_y > vec3i()))));
}

fn keep_nearest(pixel: vec2i, weights: vec3f, depths: vec3f, id: u32) {
    let depth = dot(weights, depths) / (weights.x + weights.y + weights.z);
    atomicMax(&compute_visibility[u32(pixel.y) * frame.size.x + u32(pixel.x)], (u64(bitcast<u32>(depth)) << 32u) | u64(id));
}

// Edge functions with the top-left fill rule, after Pineda, "A Parallel Algorithm for Polygon
// Rasterization" (1988). Both windings are drawn, since a fold shows its back.
fn fill(a: Corner, b: Corner, c: Corner, low: vec2i, high: vec2i, id: u32) {
    let x = vec3i(a.snapped.x, b.snapped.x, c.snapped.x) - low.x * 256;
    let y = vec3i(a.snapped.y, b.snapped.y, c.snapped.y) - low.y * 256;
    let signed_edges = x.yzx * y.zxy - y.yzx * x.zxy;
    let signed_area = signed_edges.x + signed_edges.y + signed_edges.z;
    if signed_area == 0 {
        return;
    }
    let winding = sign(signed_area);
    let per_x = (y.yzx - y.zxy) * winding;
    let per_y = (x.zxy - x.yzx) * winding;
    var least = fill_rule(per_x, per_y);
    if (a.flags | b.flags | c.flags) != 0u {
        // The hardware may clip a neighbour at the picture's edge and snap it anew, so overlap it.
        least = -abs(per_x) - abs(per_y);
    }
    let depths = frame.near_m / vec3f(a.projected.z, b.projected.z, c.projected.z);

    // One loop rather than two, so that wide and tall triangles in a workgroup wait less on each other.
    var pixel = low;
    while pixel.y <= high.y {
        let at = (pixel - low) * 256;
        let edges = signed_edges * winding + per_x * at.x + per_y * at.y;
        if all(edges >= least) {
            keep_nearest(pixel, vec3f(max(edges, vec3i())), depths, id);
        }
        pixel = select(vec2i(pixel.x + 1, pixel.y), vec2i(low.x, pixel.y + 1), pixel.x == high.x);
    }
}

// For a pixel's place from the middle of the picture, and a 1, each gives a corner's weight over the depth along the view.
// After Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates" (1997).
fn unclipped_edges(corners: mat3x3f) -> mat3x3f {
    let steps = mat3x3f(corners[2] - corners[1], corners[0] - corners[2], corners[1] - corners[0]);
    let edges = mat3x3f(cross(corners[1], steps[0]), cross(corners[2], steps[1]), cross(corners[0], steps[2]));
    let volume = dot(corners[0], cross(steps[1], steps[2]));
    return edges * (1.0 / select(volume, 1e-9, volume == 0.0));
}

// Whether some of the picture lies within each edge.
fn may_show(a: vec3f, b: vec3f, c: vec3f) -> bool {
    let edges = unclipped_edges(mat3x3f(a, b, c));
    return all(vec3f(0.5 * vec2f(frame.size), 1.0) * mat3x3f(vec3f(abs(edges[0].xy), edges[0].z), vec3f(abs(edges[1].xy), edges[1].z), vec3f(abs(edges[2].xy), edges[2].z)) >= vec3f());
}

fn rasterise(a: Corner, b: Corner, c: Corner, id: u32) {
    let unsnapped = ((a.flags | b.flags | c.flags) & UNSNAPPED) != 0u;
    if (a.flags & b.flags & c.flags & OUTSIDE) != 0u || (unsnapped && frame.hardware_raster == 0u && !may_show(a.projected, b.projected, c.projected)) {
        return;
    }
    let least = min(a.snapped, min(b.snapped, c.snapped));
    let most = max(a.snapped, max(b.snapped, c.snapped));
    let low = max((least + 255) >> vec2u(8u), vec2i());
    let high = min(most >> vec2u(8u), vec2i(frame.size) - 1);
    let width_px = max(most.x - least.x, most.y - least.y) >> 8u;

    var large = unsnapped || width_px > MEDIUM_PX;
    if !large && width_px > SMALL_PX {
        // These can be filled here if need be, so they get only half of the list.
        large = atomicAdd(&large_counts.medium, 1u) < arrayLength(&large_triangles) / 2u;
    }
    if large {
        list_as_large(a, b, c, id, unsnapped);
    } else if all(low <= high) {
        fill(a, b, c, low, high, id);
    }
}

// One workgroup for each 8 x 8 cells of a chunk.
@compute @workgroup_size(64)
fn raster_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first_cell = first_cell_of(group.x);
    let draw = draws[group.y];
    for (var corner = thread; corner < 81u; corner += 64u) {
        corners[corner] = make_corner(project(draw, first_cell + vec2u(corner % 9u, corner / 9u)));
    }
    workgroupBarrier();

    let cell = vec2u(thread % 8u, thread / 8u);
    let first = cell.y * 9u + cell.x;
    let start = corners[first];
    let end = corners[first + 10u];
    for (var upper = 0u; upper < 2u; upper++) {
        rasterise(start, corners[first + 1u + upper * 8u], end, triangle_id(group.y, first_cell + cell, upper));
    }
}

// Only a frame whose ground has just been moved meets such a triangle without the hardware. It overlaps its neighbours by half a pixel.
fn fill_unsnapped(listed: array<vec4u, 3>, thread: vec2u) {
    let edges = unclipped_edges(mat3x3f(bitcast<vec3f>(listed[0].xyz), bitcast<vec3f>(listed[1].xyz), bitcast<vec3f>(listed[2].xyz)));
    let least = -0.5 * vec3f(length(edges[0].xy), length(edges[1].xy), length(edges[2].xy));
    for (var row = thread.y; row < frame.size.y; row += 16u) {
        for (var column = thread.x; column < frame.size.x; column += 16u) {
            let weights = vec3f(vec2f(vec2u(column, row)) + 0.5 - 0.5 * vec2f(frame.size), 1.0) * edges;
            let depth = frame.near_m * (weights.x + weights.y + weights.z);
            if all(weights >= least) && depth > 0.0 && depth <= 1.0 {
                keep_nearest(vec2i(vec2u(column, row)), vec3f(1.0), vec3f(depth), listed[0].w);
            }
        }
    }
}

// A whole workgroup fills each listed triangle, by the same rule in 64 bits.
@compute @workgroup_size(16, 16)
fn raster_large(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let count = min(atomicLoad(&large_counts.vertices) / 3u, arrayLength(&large_triangles));
    for (var index = group.x; index < count; index += groups.x) {
        let listed = large_triangles[index].corners;
        if listed[1].w == 1u {
            fill_unsnapped(listed, thread.xy);
            continue;
        }
        let x = bitcast<vec3i>(vec3u(listed[0].x, listed[1].x, listed[2].x));
        let y = bitcast<vec3i>(vec3u(listed[0].y, listed[1].y, listed[2].y));
        let depths = frame.near_m / bitcast<vec3f>(vec3u(listed[0].z, listed[1].z, listed[2].z));
        let low = max((vec2i(min(x.x, min(x.y, x.z)), min(y.x, min(y.y, y.z))) + 255) >> vec2u(8u), vec2i());
        let high = min(vec2i(max(x.x, max(x.y, x.z)), max(y.x, max(y.y, y.z))) >> vec2u(8u), vec2i(frame.size) - 1);

        let at_origin = vec3<i64>(x.yzx) * vec3<i64>(y.zxy) - vec3<i64>(y.yzx) * vec3<i64>(x.zxy);
        let area = at_origin.x + at_origin.y + at_origin.z;
        let winding = select(-1, 1, area > 0li);
        let per_x = (y.yzx - y.zxy) * winding;
        let per_y = (x.zxy - x.yzx) * winding;
        for (var row = low.y + i32(thread.y); row <= high.y && area != 0li; row += 16) {
            for (var column = low.x + i32(thread.x); column <= high.x; column += 16) {
                let edges = at_origin * i64(winding) + vec3<i64>(per_x) * i64(column * 256) + vec3<i64>(per_y) * i64(row * 256);
                if all(edges >= vec3<i64>(fill_rule(per_x, per_y))) {
                    keep_nearest(vec2i(column, row), vec3f(edges), depths, listed[0].w);
                }
            }
        }
    }
}
