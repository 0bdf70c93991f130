// Noise that is fixed to the planet, at wavelengths a third of one another. It lays out patches,
// which must stay where they are however near the camera comes.

#import common/noise.wgsl
#import frame/frame.wgsl

var repeat_sampler: sampler;
var macro_volume: texture_3d<f32>;

fn macro_wavelength_m(octave: u32) -> f32 {
    return 1.0 / frame.macro_origins[octave].w;
}

fn macro_cells(from_eye_m: vec3f, octave: u32) -> vec3f {
    let origin = frame.macro_origins[octave];
    return origin.xyz + from_eye_m * origin.w;
}

// The gradient (xyz, per cell) and the value (w). A pixel reads up to 18 octaves, and hashing each
// would take longer than all the rest of its shading.
fn macro_octave(from_eye_m: vec3f, octave: u32) -> vec4f {
    return textureSampleLevel(macro_volume, repeat_sampler, macro_cells(from_eye_m, octave) / MACRO_VOLUME_CELLS, 0.0);
}

// As `macro_octave`, but not from a texture, whose texels a mirror would show.
fn hashed_macro_octave(from_eye_m: vec3f, octave: u32) -> vec4f {
    let at = macro_cells(from_eye_m, octave);
    let cell = vec3i(floor(at)) & vec3i(MACRO_PERIOD - 1);
    let fraction = vec3u(fract(at) * 16777215.0) << vec3u(8u);
    return noise_with_gradient(Octave(Fixed3(cell, fraction), MACRO_PERIOD, frame.seed + octave * 0x9e3779b9u));
}

// 1 if a pixel of this size can show the octave, and 0 if it would shimmer.
fn macro_weight(octave: u32, pixel_m: f32) -> f32 {
    return saturate(macro_wavelength_m(octave) / pixel_m * 0.4 - 0.6);
}

// How many times finer than the finest octave the edges of patches are, and the grain of rock.
const FRAYING_FINENESS = 5.0;
const GRAIN_FINENESS = 23.0;
// What each adds to the clumps. Without them, patches at arm's length are blobs of paint.
const FRAYING_RMS = vec2f(0.32, 0.2);

// As `macro_octave`, a whole number of times finer than the finest.
fn micro_octave(from_eye_m: vec3f, fineness: f32, pixel_m: f32) -> f32 {
    let at = macro_cells(from_eye_m, 0u) * fineness / MACRO_VOLUME_CELLS;
    return textureSampleLevel(macro_volume, repeat_sampler, at, 0.0).w * macro_weight(0u, pixel_m * fineness);
}

// A pattern with an RMS of up to 1, from a hand's width to a pace.
fn crumbs(from_eye_m: vec3f, pixel_m: f32) -> f32 {
    var sum = 0.0;
    if macro_weight(1u, pixel_m) > 0.0 {
        sum = 0.4 * macro_octave(from_eye_m, 1u).w * macro_weight(1u, pixel_m) + 0.5 * macro_octave(from_eye_m, 0u).w * macro_weight(0u, pixel_m);
        sum += 0.55 * micro_octave(from_eye_m, FRAYING_FINENESS, pixel_m) + 0.5 * micro_octave(from_eye_m, GRAIN_FINENESS, pixel_m);
    }
    return sum;
}

// Patches shimmer less than slopes do, so their patterns are read as if pixels were this much smaller. Otherwise all would be ovals of one size.
const PATTERN_SHARPNESS = 0.52;

struct MacroVariation {
    // Two unrelated patterns with an RMS of about 1: mostly clumps of up to 10 m, and mostly tracts.
    clumps: vec2f,
    tracts: vec2f,
    // The RMS of what the pixel is too large to show of the clumps.
    blur: f32,
    // The slopes of hummocks, and of creased ridges, that are too small for the mesh.
    slope: vec3f,
    creases: vec3f,
    // About 1 along those ridges, and -1 between them.
    crests: f32,
    // Two more patterns, for stands of trees and the glades between them, and the RMS of what is too fine of those.
    stands: vec2f,
    stands_blur: f32,
    // The part of the first that changes within the length of a tree's shadow.
    fine_stands: f32,
}

// Octave 0 is the finest. Each sum takes a band of the octaves, and its gain brings its RMS to about 1.
fn clump_share(octave: u32) -> f32 {
    return 0.47 * saturate(2.2 - 0.36 * f32(octave));
}

// From 16 m to 100 km, and most at some 5 km. With no large tracts of forest and of open land, woods would look like camouflage from the air.
const STAND_OCTAVES = vec2u(4u, 13u);
const FINE_STANDS_END = 8u;

fn stand_share(octave: u32) -> f32 {
    return min(0.04 * exp2(0.41 * f32(octave)), 1.1 - 0.065 * f32(octave)) * f32(octave >= STAND_OCTAVES.x && octave < STAND_OCTAVES.y) * select(1.0, -1.0, octave % 2u == 0u);
}

// 1 for an octave under about 12 pixels long, which the mesh has lost, and 0 from about 50.
fn unmeshed_share(octave: u32, pixel_m: f32) -> f32 {
    return saturate(1.3 - macro_wavelength_m(octave) / (pixel_m * 40.0));
}

fn macro_variation(from_eye_m: vec3f, pixel_m: f32) -> MacroVariation {
    var sum = MacroVariation();
    var shown = vec2f();
    // From the coarsest down. Past 0 the index wraps around, which ends the loop.
    for (var octave = u32(MACRO_OCTAVES - 1); octave < MACRO_OCTAVES && macro_weight(octave, PATTERN_SHARPNESS * pixel_m) > 0.0; octave--) {
        let weight = macro_weight(octave, PATTERN_SHARPNESS * pixel_m);
        let sampled = macro_octave(from_eye_m, octave) * weight;
        // The gradient is a second pattern for nothing.
        let pair = vec2f(sampled.w, dot(sampled.xyz, vec3f(0.2)));
        sum.clumps += pair * clump_share(octave);
        sum.tracts += pair * 0.36 * saturate(0.22 * f32(octave) - 0.1) * saturate(2.4 - 0.15 * f32(octave));
        sum.stands += vec2f(sampled.w, dot(sampled.xyz, vec3f(0.25, -0.25, 0.0))) * stand_share(octave);
        sum.fine_stands += sampled.w * stand_share(octave) * f32(octave < FINE_STANDS_END);
        let unmeshed = unmeshed_share(octave, pixel_m) * macro_weight(octave, pixel_m) / weight;
        sum.slope += sampled.xyz * unmeshed * saturate(1.5 - 0.15 * f32(octave));
        sum.creases -= sampled.xyz * clamp(sampled.w * 4.0, -1.0, 1.0) * unmeshed * saturate(0.4 * f32(octave) - 0.7);
        sum.crests += (0.8 * weight - abs(sampled.w)) * unmeshed;
        let shares = vec2f(clump_share(octave), stand_share(octave)) * weight;
        shown += shares * shares;
    }
    if macro_weight(0u, pixel_m * FRAYING_FINENESS) > 0.0 {
        sum.clumps += dot(FRAYING_RMS, vec2f(micro_octave(from_eye_m, FRAYING_FINENESS, pixel_m), micro_octave(from_eye_m, GRAIN_FINENESS, pixel_m)));
    }
    sum.blur = sqrt(max(1.05 - shown.x, 0.0));
    sum.stands_blur = sqrt(max(1.0 - shown.y, 0.0));
    return sum;
}
