// The hardware rasteriser: whole chunks, or just the triangles that the compute one passed on.

#import lib/screen.wgsl

@group(0) @binding(5) var<storage, read> large_triangles: array<LargeTriangle>;

struct Fragment {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(flat) id: u32,
}

// An index is a grid position and a half of the cell there. A triangle takes its id from its first
// vertex, which is its cell's corner, so no optional primitive-index feature is needed.
@vertex
fn chunk_corner(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Fragment {
    let at = vec2u(index >> 1u, index >> 7u) & vec2u(63u);
    return Fragment(clip_position(project(draws[draw], at)), triangle_id(draw, at, index & 1u));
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
