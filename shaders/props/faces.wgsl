// The faces of props' meshes, and what a pixel finds on one.
//
// Edges are tested in homogeneous coordinates, after Olano and Greer, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates" (1997), so a branch that passes the eye needs no clipping.

#import props/instance.wgsl

var<storage, read> vertices: array<PropVertex>;
// Three corners, and the bits below.
var<storage, read> faces: array<vec4u>;
// The square root of the colour, and the alpha.
var foliage: texture_2d_array<f32>;
var foliage_sampler: sampler;

// Over this range of distance a card of leaves shrinks away, so that a camera in a crown can see out of it.
const CARD_SHRINKS_M = vec2f(0.5, 1.9);

struct Face {
    a: PropVertex,
    b: PropVertex,
    c: PropVertex,
    // 1 for the parallelogram with a fourth corner opposite `a`, and 0 for a triangle.
    card: f32,
    is_cut_out: bool,
}

fn face_at(index: u32) -> Face {
    let stored = faces[index];
    return Face(vertices[stored.x], vertices[stored.y], vertices[stored.z], f32((stored.w & CARD_BIT) != 0u), (stored.w & CUT_OUT_BIT) != 0u);
}

fn layer_of(face: Face) -> u32 {
    return face.a.facts & 255u;
}

fn stuff_of(face: Face) -> u32 {
    return face.a.facts >> 8u;
}

// From the eye.
fn blown_m(prop: Prop, vertex: PropVertex) -> vec3f {
    var at_m = vertex.position_m;
    if TARGET == PICTURE {
        let flutter = sin(frame.clock_rad * vec3f(910.0, 1130.0, 770.0) + prop.phase + at_m.yzx * (14.0 * inverseSqrt(prop.model.size_m)));
        at_m += prop.sway_m * bend(prop.model, at_m.z) + flutter * vertex.flutter_m * frame.plants.wind;
    }
    return prop.from_eye_m + prop.planet_from_model * at_m * prop.scale;
}

// As `project_prop` gives them.
fn corners_of(layer: u32, prop: Prop, face: Face) -> mat3x4f {
    var at_m = mat3x3f(blown_m(prop, face.a), blown_m(prop, face.b), blown_m(prop, face.c));
    if TARGET == PICTURE {
        let middle_m = 0.5 * (at_m[1] + at_m[2]);
        let shrunk = face.card * f32(stuff_of(face) == LEAF) * fade_out(CARD_SHRINKS_M * frame.cliff_scale, length(middle_m));
        at_m += mat3x3f(middle_m - at_m[0], middle_m - at_m[1], middle_m - at_m[2]) * shrunk;
    }
    return mat3x4f(project_prop(layer, prop.model, at_m[0]), project_prop(layer, prop.model, at_m[1]), project_prop(layer, prop.model, at_m[2]));
}

fn last_corner(face: Face, corners: mat3x4f) -> vec4f {
    return corners[2] + face.card * (corners[1] - corners[0]);
}

// The least pixel of the part of an edge that is in front of the eye, and minus the greatest.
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

fn box_of_face(layer: u32, prop: Prop, face: Face, corners: mat3x4f) -> Box {
    let last = last_corner(face, corners);
    let bounds = min(min(edge_bounds(corners[0], corners[1]), edge_bounds(corners[1], last)), min(edge_bounds(last, corners[2]), edge_bounds(corners[2], corners[0])));
    return box_of(layer, prop.model, bounds.xy, -bounds.zw);
}

struct Edges {
    // From a pixel and 1 to its sides: each corner's weight, over w. Their sum is 1 / w.
    sides: mat3x3f,
    // The mip level where w is 1.
    level: f32,
    has_area: bool,
}

fn uvs_of(words: vec3u) -> mat3x2f {
    return mat3x2f(unpack2x16float(words.x), unpack2x16float(words.y), unpack2x16float(words.z));
}

fn uv_words(face: Face) -> vec3u {
    return vec3u(face.a.uv, face.b.uv, face.c.uv);
}

// For pixels that are counted from a near one, where the numbers are small.
fn edges_of(face: Face, corners: mat3x4f, first: vec2i) -> Edges {
    let rows = transpose(corners);
    let w = rows[2];
    let x = rows[0] - f32(first.x) * w;
    let y = rows[1] - f32(first.y) * w;
    let at_first = cross(x, y);
    let volume = dot(at_first, w);
    let uvs = uvs_of(uv_words(face));
    let uv_area = abs(determinant(mat2x2f(uvs[1] - uvs[0], uvs[2] - uvs[0])));
    let level = 0.5 * log2(uv_area / abs(volume) + 1e-20) + log2(f32(textureDimensions(foliage).x)) + select(0.0, frame.texture_bias, TARGET == PICTURE);
    return Edges(mat3x3f(cross(y, w), cross(w, x), at_first) * (1.0 / volume), level, abs(volume) > 1e-12);
}

// Four numbers that are over 0 inside a face.
fn margins(sides: vec3f, card: f32) -> vec4f {
    return vec4f(sides.yz, sides.x + card * sides.yz) + 1e-6 * (sides.x + sides.y + sides.z);
}

// Gives a pixel to a point of a face, where its picture has this colour.
fn plot_face(word: u32, key: u32, prop: Prop, face: Face, weights: vec3f, texel: vec3f, dither: f32) {
    let colour = saturate(mat3x4f(unpack4x8unorm(face.a.colour), unpack4x8unorm(face.b.colour), unpack4x8unorm(face.c.colour)) * weights);
    let root = colour.rgb * texel;
    let normal = mat3x4f(unpack4x8snorm(face.a.normal), unpack4x8snorm(face.b.normal), unpack4x8snorm(face.c.normal)) * weights;
    let height_m = dot(weights, vec3f(face.a.position_m.z, face.b.position_m.z, face.c.position_m.z));
    plot(word, key, prop, PlantSample(stuff_of(face), root * root, colour.a, 0.0), normal.xyz, height_m, dither);
}
