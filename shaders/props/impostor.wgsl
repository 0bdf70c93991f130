// The layout of an impostor: a model's pictures from all around, in a buffer, coarsest mip level first.

#import props/fragment.wgsl

var<uniform> models: array<PropModel, MODELS>;

const IMPOSTOR_VIEWS = IMPOSTOR_AZIMUTHS * IMPOSTOR_ELEVATIONS;
const AZIMUTH_STEP = TAU / IMPOSTOR_AZIMUTHS;
// From level, so the last looks down at 75 degrees.
const ELEVATION_STEP = 0.436;

// In the model's axes.
struct ImpostorView {
    // From metres around the model's middle to the picture, which runs from -1 to 1.
    right: vec3f,
    up: vec3f,
    toward_eye: vec3f,
}

fn turned(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// Each angle is a cosine and a sine. The picture just holds the model's cylinder.
fn impostor_view(model: PropModel, azimuth: vec2f, elevation: vec2f) -> ImpostorView {
    let half_height_m = 0.5 * (model.top_m - model.foot_m) * elevation.x + model.radius_m * elevation.y;
    return ImpostorView(
        vec3f(-azimuth.y, azimuth.x, 0.0) / model.radius_m,
        vec3f(-azimuth * elevation.y, elevation.x) / half_height_m,
        vec3f(azimuth * elevation.x, elevation.y),
    );
}

fn middle_m(model: PropModel) -> vec3f {
    return vec3f(0.0, 0.0, 0.5 * (model.foot_m + model.top_m));
}

// Depth runs this far each way from the middle.
fn depth_reach_m(model: PropModel) -> f32 {
    return 0.71 * model.size_m;
}

// Those of all levels that are coarser than one with this side.
fn texels_before(side: u32) -> u32 {
    return IMPOSTOR_VIEWS * (side * side - LEAST_IMPOSTOR_SIDE * LEAST_IMPOSTOR_SIDE) / 3u;
}

struct ImpostorTexel {
    look: PlantSample,
    cover: f32,
    normal: vec3f,
    // From -1 at the back to 1 at the front.
    nearness: f32,
}

// Colour and cover in the first word; in the second, the normal, 9 bits of nearness, 7 of openness and the stuff.
fn pack_texel(texel: ImpostorTexel) -> vec2u {
    let steps = vec2u(round(vec2f(0.5 + 0.5 * texel.nearness, texel.look.openness) * vec2f(511.0, 127.0)));
    return vec2u(pack4x8unorm(vec4f(sqrt(texel.look.albedo), texel.cover)), pack_normal(texel.normal) | (steps.x << 14u) | (steps.y << 23u) | (texel.look.stuff << 30u));
}

fn unpack_texel(words: vec2u) -> ImpostorTexel {
    let colour = unpack4x8unorm(words.x);
    let look = PlantSample(words.y >> 30u, colour.rgb * colour.rgb, f32((words.y >> 23u) & 127u) / 127.0, 0.0);
    return ImpostorTexel(look, colour.a, unpack_normal(words.y), f32((words.y >> 14u) & 511u) / 255.5 - 1.0);
}
