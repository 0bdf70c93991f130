// Draws chunks into shadow maps. Each texel keeps the surface that is nearest the light.

#import frame/chunk.wgsl

var<storage, read_write> shadow_texels: array<atomic<u32>>;
// Bound at the length in use.
var<storage, read> draw_items: array<DrawItem>;

// A triangle that may cover more texels than this is filled by the whole workgroup.
const SMALL_TEXELS = 96;

var<workgroup> corners: array<vec3f, 81>;
var<workgroup> large: array<u32, 128>;
var<workgroup> large_count: atomic<u32>;

struct Triangle {
    x: vec3f,
    y: vec3f,
    z: vec3f,
    low: vec2i,
    size: vec2i,
}

// Triangles are numbered by cell, and then by half.
fn triangle(index: u32, side: u32) -> Triangle {
    let first = index / 16u * 9u + index / 2u % 8u;
    let a = corners[first];
    let b = corners[first + 1u + (index & 1u) * 8u];
    let c = corners[first + 10u];
    let low = clamp(ceil(min(a.xy, min(b.xy, c.xy))), vec2f(), vec2f(f32(side)));
    let high = clamp(floor(max(a.xy, max(b.xy, c.xy))) + 1.0, vec2f(), vec2f(f32(side)));
    return Triangle(vec3f(a.x, b.x, c.x) - low.x, vec3f(a.y, b.y, c.y) - low.y, vec3f(a.z, b.z, c.z), vec2i(low), vec2i(high - low));
}

// Every `stride`th texel of the triangle's box. Both windings are drawn: levels of detail meet
// with cracks here, and light would have to find one on each side of a rock to get through.
fn fill(t: Triangle, map: ShadowMap, start: i32, stride: i32) {
    let edges = t.x.yzx * t.y.zxy - t.y.yzx * t.x.zxy;
    let area = edges.x + edges.y + edges.z;
    let count = select(0, t.size.x * t.size.y, abs(area) > 1e-6);
    for (var index = start; index < count; index += stride) {
        let row = i32((f32(index) + 0.5) / f32(t.size.x));
        let at = vec2i(index - row * t.size.x, row);
        let weights = (edges + (t.y.yzx - t.y.zxy) * f32(at.x) + (t.x.zxy - t.x.yzx) * f32(at.y)) / area;
        if all(weights >= vec3f(-1e-4)) && at.x >= 0 && at.x < t.size.x {
            let texel = vec2u(t.low + at);
            atomicMax(&shadow_texels[map.first + texel.y * map.side + texel.x], bitcast<u32>(max(dot(weights, t.z), 0.0)));
        }
    }
}

// One workgroup for each 8 x 8 cells of a chunk.
@compute @workgroup_size(64)
fn draw_casters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = min(group.z * CASTERS_PER_LAYER + group.y, arrayLength(&draw_items) - 1u);
    let draw = draws[index];
    let map = frame.shadow_maps[draw_items[index].map];
    let first_cell = first_cell_of(group.x);
    for (var corner = thread; corner < 81u; corner += 64u) {
        let vertex = chunk_vertex(draw, first_cell + vec2u(corner % 9u, corner / 9u));
        corners[corner] = map.eye + map.from_planet * fixed_to_f32(from_eye(draw, vertex));
    }
    atomicStore(&large_count, 0u);
    workgroupBarrier();

    for (var own = 2u * thread; own < 2u * thread + 2u; own++) {
        var small = triangle(own, map.side);
        if small.size.x * small.size.y > SMALL_TEXELS {
            large[atomicAdd(&large_count, 1u)] = own;
            small.size = vec2i();
        }
        fill(small, map, 0, 1);
    }
    workgroupBarrier();
    for (var next = 0u; next < atomicLoad(&large_count); next++) {
        fill(triangle(large[next], map.side), map, i32(thread), 64);
    }
}
