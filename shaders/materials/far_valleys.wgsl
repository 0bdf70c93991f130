// The side valleys and spurs that a distant mesh has lost, given back as shading.
//
// Noise is smeared down the slope, and folded so that it has a sharp floor where it was 0. Each octave runs down the
// sides of the last, so they branch.

#import frame/gbuffer.wgsl
#import materials/macro_variation.wgsl

// The finest octave, which is about as wide as the river network's smallest valleys.
const FINEST_VALLEY_OCTAVE = 6u;
// The mesh has all the real ones in pixels under this range of size.
const VALLEYS_LOST_PIXEL_M = vec2f(12.0, 45.0);
// They reach up to larger octaves than its creases do, as if pixels were this much smaller.
const VALLEYS_PIXEL_SHARE = 0.6;
// The taps of the smear are this many wavelengths apart. On less slope than this it has no direction.
const VALLEY_SMEAR = 0.45;
const LEAST_VALLEY_FALL = 0.015;
// Their sides are this steep against the mesh's slope, and this much more for a range's debris; but no steeper than this.
const VALLEY_SIDES = 1.0;
const VALLEY_SIDES_IN_RANGES = 0.25;
const STEEPEST_VALLEY_SIDES = 0.42;
// The mean of the folded noise, and what a unit of it adds to the convexity.
const MEAN_FOLD = 0.75;
const VALLEY_CONVEXITY = 0.34;
// Ground that is more convex than this is taken for a loose stone.
const SHARPEST_SPUR = 0.9;
// Even a plain's washes show in its plants: by a quarter at a slope of 0, and wholly at this one.
const VALLEYS_SHOW = 0.05;

fn with_far_valleys(meshed: GBufferSample, from_eye_m: vec3f, pixel_m: f32) -> GBufferSample {
    let level = dot(meshed.normal, meshed.up);
    var fall = along_ground(meshed.normal, meshed.up) / max(level, 0.3);
    let rugged = VALLEY_SIDES * length(fall) + VALLEY_SIDES_IN_RANGES * meshed.debris;
    let depth = frame.erosion * fade_in(VALLEYS_LOST_PIXEL_M, pixel_m) * smoothstep(0.5, 0.8, level);
    let sides = depth * min(rugged, STEEPEST_VALLEY_SIDES);
    var added = vec4f();
    for (var octave = u32(MACRO_OCTAVES - 1); octave >= FINEST_VALLEY_OCTAVE; octave--) {
        let share = macro_weight(octave, pixel_m) * unmeshed_share(octave, VALLEYS_PIXEL_SHARE * pixel_m);
        if share > 0.0 {
            let downhill = fall / (length(fall) + LEAST_VALLEY_FALL);
            let step_m = downhill * VALLEY_SMEAR * macro_wavelength_m(octave);
            let smeared = 0.42 * (macro_octave(from_eye_m - step_m, octave) + macro_octave(from_eye_m, octave) + macro_octave(from_eye_m + step_m, octave));
            let rise = along_ground(smeared.xyz - 0.6 * downhill * dot(smeared.xyz, downhill), meshed.up);
            // A floor is as wide as a pixel, and the sides are straight up to a sharp spur.
            let side = clamp(smeared.w * macro_wavelength_m(octave) / (1.5 * pixel_m), -1.0, 1.0);
            let own = -side * rise / (length(rise) + 0.5) * sides * share;
            fall += own;
            added += vec4f(own, share * (min(abs(smeared.w), 2.0 * MEAN_FOLD) - MEAN_FOLD));
        }
    }
    var seen = meshed;
    seen.normal = normalize(meshed.normal + added.xyz * level);
    let convexity = meshed.convexity + VALLEY_CONVEXITY * added.w * depth * smoothstep(-0.5 * VALLEYS_SHOW, VALLEYS_SHOW, rugged);
    seen.convexity = clamp(convexity, 0.0, max(meshed.convexity, SHARPEST_SPUR));
    return seen;
}
