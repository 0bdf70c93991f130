// The grain of a meadow past its drawn blades.
//
// Tufts stand upright, so each stays as tall as it is wide however aslant the ground. A texture that
// is filtered for flat ground would leave smooth streaks there, and a line where the blades end.

#import materials/macro_variation.wgsl

// From a tuft's size to a tussock's.
const SWARD_OCTAVES = 3u;
// An octave fades in over the first two of its wavelength in pixels, and out over the last two.
const SWARD_GRAIN_PX = vec4f(0.9, 1.8, 3.5, 9.0);
// The RMS of its brightness, and the least that is left in the gaps. Lit tips are yellower.
const SWARD_GRAIN = vec3f(0.5, 0.45, 0.4);
const DARKEST_GAP = 1.5;
// It wears off over this range of doublings of the blades' reach.
const SWARD_GRAIN_DOUBLINGS = vec2f(0.5, 3.5);

// What multiplies the colour of the blades. Its mean is 1.
fn sward_grain(from_eye_m: vec3f, distance_m: f32) -> vec3f {
    let width_m = distance_m / frame.focal_px;
    var sum = 0.0;
    for (var octave = 0u; octave < SWARD_OCTAVES; octave++) {
        let pixels = macro_wavelength_m(octave) / width_m;
        sum += macro_octave(from_eye_m, octave).w * fade_in(SWARD_GRAIN_PX.xy, pixels) * fade_out(SWARD_GRAIN_PX.zw, pixels);
    }
    sum += micro_octave(from_eye_m, 2.0, 0.5 * width_m);
    let near = fade_out(SWARD_GRAIN_DOUBLINGS, log2(distance_m / max(frame.plants.blades_m, 1e-3)));
    return 1.0 + SWARD_GRAIN * near * clamp(sum, -DARKEST_GAP, DARKEST_GAP);
}
