// The faces of props' meshes, and what a pixel finds on one.
//
// Edges are tested in homogeneous coordinates, after Olano and Greer, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates" (1997), so a branch that passes the eye needs no clipping.

#import props/instance.wgsl

var<storage, read> faces: array<PropFace>;
// The square root of the colour, and the alpha.
var foliage: texture_2d_array<f32>;
var foliage_sampler: sampler;

// Over this range of distance a card of leaves shrinks away, so that a camera in a crown can see out of it.
const CARD_SHRINKS_M = vec2f(0.5, 1.9);
// So does one that is seen so nearly edge-on that its leaves would be streaks.
const EDGE_ON_COSINE = vec2f(0.12, 0.3);

// As in `models/bark.rs`.
const BARK_SLOPE_ALPHA = vec2f(0.775, 0.22);

// 1 for a card, and 0 for a triangle.
fn card_of(facts: u32) -> f32 {
    return f32((facts & CARD_BIT) != 0u);
}

// Only the limbs of built-in models have it, which are tubes.
fn has_bark(face: PropFace) -> bool {
    return (face.facts & 255u) >= PICTURE_BARK && (face.facts & 255u) < PICTURE_LEAVES;
}

// From the eye.
fn blown_m(prop: Prop, corner_m: vec4f) -> vec3f {
    var at_m = corner_m.xyz;
    if TARGET == PICTURE {
        let flutter = sin(frame.clock_rad * vec3f(910.0, 1130.0, 770.0) + prop.phase + at_m.yzx * (14.0 * inverseSqrt(prop.model.size_m)));
        at_m += prop.sway_m * bend(prop.model, at_m.z) + flutter * corner_m.w * frame.plants.wind;
    }
    return prop.from_eye_m + prop.planet_from_model * at_m * prop.scale;
}

// As `project_prop` gives them.
fn corners_of(layer: u32, prop: Prop, face: PropFace) -> mat3x4f {
    var at_m = mat3x3f(blown_m(prop, face.corners_m[0]), blown_m(prop, face.corners_m[1]), blown_m(prop, face.corners_m[2]));
    if TARGET == PICTURE {
        let middle_m = 0.5 * (at_m[1] + at_m[2]);
        let normal = cross(at_m[1] - at_m[0], at_m[2] - at_m[0]);
        let facing = abs(dot(normal, middle_m)) * inverseSqrt(dot(normal, normal) * dot(middle_m, middle_m) + 1e-20);
        let shrunk = card_of(face.facts) * f32((face.facts >> STUFF_SHIFT) == LEAF && prop.model.sway_m > 0.0) * max(fade_out(CARD_SHRINKS_M * frame.cliff_scale, length(middle_m)), fade_out(EDGE_ON_COSINE, facing));
        // A built-in spray grows from there.
        let foot_m = 0.5 * (at_m[0] + at_m[2]);
        at_m += mat3x3f(foot_m - at_m[0], foot_m - at_m[1], foot_m - at_m[2]) * shrunk;
    }
    return mat3x4f(project_prop(layer, prop.model, at_m[0]), project_prop(layer, prop.model, at_m[1]), project_prop(layer, prop.model, at_m[2]));
}

fn last_corner(face: PropFace, corners: mat3x4f) -> vec4f {
    return corners[2] + card_of(face.facts) * (corners[1] - corners[0]);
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

fn box_of_face(layer: u32, prop: Prop, face: PropFace, corners: mat3x4f) -> Box {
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

// For pixels that are counted from a near one, where the numbers are small.
fn edges_of(face: PropFace, corners: mat3x4f, first: vec2i) -> Edges {
    let rows = transpose(corners);
    let w = rows[2];
    let x = rows[0] - f32(first.x) * w;
    let y = rows[1] - f32(first.y) * w;
    let at_first = cross(x, y);
    let volume = dot(at_first, w);
    let uvs = uvs_of(face.uvs);
    let uv_area = abs(determinant(mat2x2f(uvs[1] - uvs[0], uvs[2] - uvs[0])));
    let level = 0.5 * log2(uv_area / abs(volume) + 1e-20) + log2(f32(textureDimensions(foliage).x)) + select(0.0, frame.texture_bias, TARGET == PICTURE);
    return Edges(mat3x3f(cross(y, w), cross(w, x), at_first) * (1.0 / volume), level, abs(volume) > 1e-12);
}

// Four numbers that are over 0 inside a face.
fn margins(sides: vec3f, card: f32) -> vec4f {
    return vec4f(sides.yz, sides.x + card * sides.yz) + 1e-6 * (sides.x + sides.y + sides.z);
}

// Gives a pixel to a point of a face, where its picture has this colour.
fn plot_face(word: u32, key: u32, prop: Prop, face: PropFace, weights: vec3f, texel: vec4f, dither: f32) {
    let colour = saturate(mat3x4f(unpack4x8unorm(face.colours.x), unpack4x8unorm(face.colours.y), unpack4x8unorm(face.colours.z)) * weights);
    let root = colour.rgb * texel.rgb;
    var normal = (mat3x4f(unpack4x8snorm(face.normals.x), unpack4x8snorm(face.normals.y), unpack4x8snorm(face.normals.z)) * weights).xyz;
    // As on an upright stem. A level limb gets less relief, and is seen from farther off.
    normal -= vec3f(-normal.y, normal.x, 0.0) * select(0.0, (texel.a - BARK_SLOPE_ALPHA.x) / BARK_SLOPE_ALPHA.y, has_bark(face));
    let height_m = dot(weights, vec3f(face.corners_m[0].z, face.corners_m[1].z, face.corners_m[2].z));
    plot(word, key, prop, PlantSample(face.facts >> STUFF_SHIFT, root * root, colour.a, 0.0), normal, height_m, dither);
}
