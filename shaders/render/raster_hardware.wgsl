// The hardware rasteriser: whole chunks, clusters of them, or just the triangles that the compute one passed on.

#import frame/screen.wgsl

var<storage, read> large_triangles: array<LargeTriangle>;
// A `Picked` of `render/clusters.wgsl`.
var<storage, read> picked: array<u32>;

struct Fragment {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(flat) id: u32,
}

// An index is a grid position and a half of the cell there. A triangle takes its id from its first
// vertex, which is its cell's corner, so no optional primitive-index feature is needed.
fn grid_corner(draw: u32, first_cell: vec2u, index: u32) -> Fragment {
    let at = first_cell + (vec2u(index >> 1u, index >> 7u) & vec2u(63u));
    return Fragment(clip_position(project(draws[draw], at)), triangle_id(draw, at, index & 1u));
}

@vertex
fn chunk_corner(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Fragment {
    return grid_corner(draw, vec2u(), index);
}

@vertex
fn cluster_corner(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let cluster = picked[5u + instance];
    return grid_corner(cluster / 16u, first_cell_of(cluster % 16u), index);
}

@vertex
fn large_corner(@builtin(vertex_index) index: u32) -> Fragment {
    let corner = large_triangles[min(index / 3u, arrayLength(&large_triangles) - 1u)].corners[index % 3u];
    let clip = bitcast<vec3f>(corner.xyz);
    return Fragment(vec4f(clip.xy, frame.near_m, clip.z), corner.w);
}

// The same two words as the compute rasteriser's visibility buffer.
@fragment
fn write_visibility(fragment: Fragment) -> @location(0) vec2u {
    return vec2u(fragment.id, bitcast<u32>(fragment.position.z));
}

// Added up in an 8-bit target, to count layers of surface.
@fragment
fn count_one() -> @location(0) vec4f {
    return vec4f(1.0 / 255.0);
}
