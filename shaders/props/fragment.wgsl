// A pixel of a prop, and the three words that hold it.
//
// Each word has the same 18 bits of nearness over 14 bits of the rest, so the greatest of each is the nearest
// prop's, in whatever order they come. That needs no 64-bit atomics, and no second look at the triangle.

#import common/vertex.wgsl
#import frame/foliage.wgsl

const PAYLOAD_BITS = 14u;
const PAYLOAD_MASK = (1u << PAYLOAD_BITS) - 1u;
const NEARNESS_STEPS = 262142.0;
// Nearness is the logarithm of the distance along the view, over this range: a step is 5 mm at 100 m.
const NEAREST_PROP_M = 0.03;
const PROP_DEPTH_DOUBLINGS = 18.0;

// From 0 to 1.
fn nearness_at(depth_m: f32) -> f32 {
    return saturate(1.0 - log2(depth_m / NEAREST_PROP_M) / PROP_DEPTH_DOUBLINGS);
}

fn depth_at_m(nearness: f32) -> f32 {
    return NEAREST_PROP_M * exp2((1.0 - nearness) * PROP_DEPTH_DOUBLINGS);
}

// No prop has 0.
fn pack_nearness(nearness: f32) -> u32 {
    return u32(nearness * NEARNESS_STEPS + 1.5) << PAYLOAD_BITS;
}

fn unpack_nearness(word: u32) -> f32 {
    return (f32(word >> PAYLOAD_BITS) - 1.0) / NEARNESS_STEPS;
}

// Octahedral, in 7 + 7 bits.
fn pack_normal(normal: vec3f) -> u32 {
    let p = normal.xy / (abs(normal.x) + abs(normal.y) + abs(normal.z) + 1e-9);
    let bits = vec2u(round(select(p, fold_octahedron(p), normal.z < 0.0) * 63.0) + 63.0);
    return bits.x | (bits.y << 7u);
}

fn unpack_normal(word: u32) -> vec3f {
    let p = vec2f(vec2u(word, word >> 7u) & vec2u(127u)) / 63.0 - 1.0;
    let z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3f(select(p, fold_octahedron(p), z < 0.0), z));
}

// The second and third words: 2 bits of stuff, 4 of openness, 6 of blue and 2 of shelter; and 7 each of red and green.
fn pack_look(plant: PlantSample, dither: f32) -> vec2u {
    let steps = vec4u(sqrt(saturate(vec4f(plant.albedo, plant.openness))) * vec4f(127.0, 127.0, 63.0, 15.0) + vec4f(0.5, 0.5, dither, dither));
    return vec2u(plant.stuff | (steps.a << 2u) | (steps.b << 6u) | (u32(3.0 * plant.shelter + dither) << 12u), steps.r | (steps.g << 7u));
}

fn unpack_look(words: vec2u) -> PlantSample {
    let roots = vec4f(vec4u(words.y, words.y >> 7u, words.x >> 6u, words.x >> 2u) & vec4u(127u, 127u, 63u, 15u)) / vec4f(127.0, 127.0, 63.0, 15.0);
    return PlantSample(words.x & 3u, roots.rgb * roots.rgb, roots.a * roots.a, f32((words.x >> 12u) & 3u) / 3.0);
}
