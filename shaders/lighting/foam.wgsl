// Ripples that a river carries along, and foam: on crests, in the surf, at the foot of rock and in rapids.

#import frame/gbuffer.wgsl
#import lighting/swell.wgsl

// Ripples are carried for this many turns of the clock's angle before they fade into a fresh set: 2.4 s.
const RIPPLE_CYCLES = 500.0;
const RIPPLE_LIFE_S = 2.4;

// Crests break over this range of crowding, which noise ruffles.
const WHITECAP_CROWDING = vec2f(0.13, 0.24);
// Surf starts at this depth, and its lines are this much depth apart. One reaches the shore every 8 s.
const SURF_DEPTH_M = 2.6;
const SURF_LINE_M = 1.1;
const SURF_CYCLES = 150.0;
// Water this thin along the ray is at the shore, or against rock.
const SWASH_M = 0.22;
const BACKWASH_M = 4.5;
// The share of white between the strands of the thickest foam, and the depth of foam that is half white.
const MILKINESS = 0.3;
const HALF_WHITE_DEPTH = 0.28;
// A river breaks over this range of depth, where its bed has this range of slope as a sine.
const RAPIDS_DEPTH_M = vec2f(0.25, 1.2);
const RAPIDS_SINE = vec2f(0.1, 0.45);

// Two sets of noise, each carried downstream for a while, and crossfaded, after Vlachos, "Water Flow in Portal 2" (2010).
// Both also rise through the surface, so still water stirs.
fn carried_ripples(from_eye_m: vec3f, up: vec3f, flow: vec3f, octave: u32) -> vec4f {
    let age = fract(frame.clock_rad / TAU * RIPPLE_CYCLES + 0.37 * f32(octave) + vec2f(0.0, 0.5)) - 0.5;
    let carried_m = (flow * frame.cliff_scale + up * 0.3 * sqrt(macro_wavelength_m(octave))) * RIPPLE_LIFE_S;
    let first = hashed_macro_octave(from_eye_m - carried_m * age.x, octave);
    let second = hashed_macro_octave(from_eye_m - carried_m * age.y + up * 7.3 * macro_wavelength_m(octave), octave);
    return first * cos(PI * age.x) + second * cos(PI * age.y);
}

// The share of a pixel that is white, where foam is `thickness` from 0 to 1. Thin foam is a net around holes.
fn lace(thickness: f32, at_m: vec3f, pixel_m: f32) -> f32 {
    var net = 0.0;
    for (var octave = 0u; octave < 3u; octave++) {
        net += mix(0.8, abs(hashed_macro_octave(at_m, octave).w), macro_weight(octave, pixel_m)) * 0.42;
    }
    // Even thick foam is bubbles of uneven depth, and those under the surface make the holes milky.
    let depth = max(1.9 * thickness - net, 0.0);
    return mix(thickness * thickness, mix(MILKINESS * thickness, 1.0, depth / (depth + HALF_WHITE_DEPTH)), macro_weight(2u, pixel_m));
}

fn sea_foam(seen: GBufferSample, from_eye_m: vec3f, up: vec3f, swell: Swell, pixel_m: f32) -> f32 {
    let level_m = from_eye_m - up * swell.height_m;
    let patches = hashed_macro_octave(level_m, 4u).w * macro_weight(4u, pixel_m);
    var thickness = 0.75 * fade_in(WHITECAP_CROWDING, swell.crowding + 0.012 * patches);
    if seen.found {
        let depth_m = max(-seen.altitude_m, 0.0) / frame.cliff_scale;
        // Each line has a sharp front, and trails off behind.
        let line = fract(depth_m / SURF_LINE_M + frame.clock_rad / TAU * SURF_CYCLES + 0.22 * patches);
        let surf = saturate(1.0 - depth_m / SURF_DEPTH_M) * (0.2 + 0.8 * smoothstep(0.0, 0.06, line) * exp(-3.5 * line)) * (1.1 + 0.25 * patches) * smoothstep(0.85, 0.97, dot(seen.normal, up));
        let swash = 0.85 * saturate(1.0 - seen.water_depth_m / (SWASH_M * frame.cliff_scale));
        let is_wall = (1.0 - smoothstep(0.85, 0.97, dot(seen.normal, up))) * saturate(1.3 - depth_m / SURF_DEPTH_M);
        let backwash = is_wall * saturate(1.0 - (seen.distance_m - seen.water_m) * abs(dot(seen.ray, seen.normal)) / (BACKWASH_M * frame.cliff_scale));
        let by_shore = max(max(surf, swash), backwash * (0.9 + 0.2 * patches + 0.3 * swell.height_m / frame.cliff_scale));
        thickness = max(thickness, by_shore * min(frame.sea.waves, 1.0) * macro_weight(5u, pixel_m));
    }
    return lace(saturate(thickness), level_m - 0.8 * swell.slope * frame.cliff_scale, pixel_m);
}

// `crest` is that of its ripples.
fn river_foam(seen: GBufferSample, crest: f32, pixel_m: f32) -> f32 {
    let rapids = fade_in(RAPIDS_SINE, length(cross(seen.normal, seen.up))) * fade_out(RAPIDS_DEPTH_M * frame.cliff_scale, seen.water_depth_m);
    return smoothstep(0.3, 1.4, crest) * rapids * saturate(2.0 * length(seen.flow)) * min(frame.sea.waves, 1.0) * macro_weight(1u, pixel_m) * 0.7;
}
