// Rasterises props' triangles, with their leaves cut out.
//
// Edges are tested in homogeneous coordinates, after Olano and Greer, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates" (1997), so a branch that passes the eye needs no clipping.

#import props/instance.wgsl

var<storage, read> vertices: array<PropVertex>;
var<storage, read> indices: array<u32>;
// The square root of the colour, and the alpha.
var foliage: texture_2d_array<f32>;
var foliage_sampler: sampler;

// Leaves this near the eye dissolve, so that a camera in a crown can see out of it.
const DISSOLVES_M = vec2f(0.5, 1.3);
// Sprays of leaves are drawn denser than life, so that a crown looks full. This share of them casts no shadow, which lets flecks of sun through.
const SHADOWLESS_LEAVES = 0.45;

fn corner_of(task: Task, prop: Prop, vertex: PropVertex) -> vec4f {
    var at_m = vertex.position_m;
    if TARGET == PICTURE {
        let flutter = sin(frame.clock_rad * vec3f(910.0, 1130.0, 770.0) + prop.phase + at_m.yzx * (14.0 / sqrt(prop.model.size_m)));
        at_m += prop.sway_m * bend(prop.model, at_m.z) + flutter * vertex.flutter_m * frame.plants.wind;
    }
    return project_prop(task, prop.model, prop.from_eye_m + prop.planet_from_model * at_m * prop.scale);
}

// The least and the greatest pixel of the part of an edge that is in front of the eye.
fn edge_bounds(a: vec4f, b: vec4f) -> vec4f {
    if TARGET != PICTURE || a.z >= NEAREST_PROP_M && b.z >= NEAREST_PROP_M {
        return vec4f(a.xy, -a.xy) / a.z;
    }
    if max(a.z, b.z) < NEAREST_PROP_M {
        return vec4f(1e9);
    }
    let cut = mix(a.xy, b.xy, (NEAREST_PROP_M - a.z) / (b.z - a.z)) / NEAREST_PROP_M;
    let start = select(cut, a.xy / a.z, a.z >= NEAREST_PROP_M);
    return vec4f(min(start, cut), -max(start, cut));
}

@compute @workgroup_size(GROUP_THREADS)
fn draw_meshes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let task = task_of(group, thread);
    let prop = prop_of(task, task.job.instance);
    if task.thing >= task.job.count || prop.scale * prop.mesh_share == 0.0 {
        return;
    }
    let first = 3u * (task.job.first_triangle + task.thing);
    let own = array(vertices[indices[first]], vertices[indices[first + 1u]], vertices[indices[first + 2u]]);
    if TARGET == SHADOW_MAP && own[0].facts >> 8u == LEAF && fract(0.618034 * f32(task.thing / 2u)) < SHADOWLESS_LEAVES {
        return;
    }
    let a = corner_of(task, prop, own[0]);
    let b = corner_of(task, prop, own[1]);
    let c = corner_of(task, prop, own[2]);
    let bounds = min(edge_bounds(a, b), min(edge_bounds(b, c), edge_bounds(c, a)));
    let box = box_of(task, prop.model, bounds.xy, -bounds.zw);

    // From the box's corner, where the numbers are small.
    let w = vec3f(a.z, b.z, c.z);
    let x = vec3f(a.x, b.x, c.x) - f32(box.low.x) * w;
    let y = vec3f(a.y, b.y, c.y) - f32(box.low.y) * w;
    let at_corner = cross(x, y);
    let volume = dot(at_corner, w);
    let edges = mat3x3f(cross(y, w), cross(w, x), at_corner) * (1.0 / volume);

    let uvs = mat3x2f(unpack2x16float(own[0].uv), unpack2x16float(own[1].uv), unpack2x16float(own[2].uv));
    let uv_area = abs(determinant(mat2x2f(uvs[1] - uvs[0], uvs[2] - uvs[0])));
    // Times w cubed, it is the area of the picture that a pixel covers.
    let texels_log2 = log2(uv_area / abs(volume) + 1e-20) + 2.0 * log2(f32(textureDimensions(foliage).x));
    let count = select(0, box.size.x * box.size.y, abs(volume) > 1e-12);
    let depths = vec3f(a.w, b.w, c.w);
    let depth_range = vec2f(min(a.w, min(b.w, c.w)), max(a.w, max(b.w, c.w)));
    let nearest_key = depth_key(select(depth_range.y, max(depth_range.x, NEAREST_PROP_M), TARGET == PICTURE));
    for (var index = task.start; index < count; index += task.stride) {
        // First to the next pixel that may show, so that neighbouring threads shade theirs together.
        var at = vec2i();
        var sides = vec3f();
        for (; index < count; index += task.stride) {
            at = pixel_in(box, index);
            sides = edges * vec3f(vec2f(at), 1.0);
            if all(sides >= vec3f(-1e-6 * (sides.x + sides.y + sides.z))) && !is_hidden(word_in(box, at), nearest_key) {
                break;
            }
        }
        if index >= count {
            break;
        }

        let weights = sides / (sides.x + sides.y + sides.z);
        let depth = clamp(dot(weights, depths), depth_range.x, depth_range.y);
        let word = word_in(box, at);
        let key = depth_key(depth);
        let dither = dither_at(box.low + at);
        var share = prop.mesh_share;
        if TARGET == PICTURE {
            share *= select(f32(depth > NEAREST_PROP_M), fade_in(DISSOLVES_M * frame.cliff_scale, depth), own[0].facts >> 8u == LEAF);
        }
        if dither >= share || is_hidden(word, key) {
            continue;
        }
        let level = 0.5 * texels_log2 + 1.5 * log2(dot(weights, w)) + select(0.0, frame.texture_bias, TARGET == PICTURE);
        let texel = textureSampleLevel(foliage, foliage_sampler, uvs * weights, own[0].facts & 255u, level);
        if texel.a >= 0.5 {
            let colour = mat3x4f(unpack4x8unorm(own[0].colour), unpack4x8unorm(own[1].colour), unpack4x8unorm(own[2].colour)) * weights;
            let root = colour.rgb * texel.rgb;
            let normal = mat3x4f(unpack4x8snorm(own[0].normal), unpack4x8snorm(own[1].normal), unpack4x8snorm(own[2].normal)) * weights;
            let height_m = dot(weights, vec3f(own[0].position_m.z, own[1].position_m.z, own[2].position_m.z));
            plot(word, key, prop, PlantSample(own[0].facts >> 8u, root * root, colour.a, 0.0), normal.xyz, height_m, dither);
        }
    }
}
