// The drifts that wind leaves in snow, and the streaks that slides do.

#import materials/macro_variation.wgsl

// The octaves of macro variation that drift, from ripples to dunes.
const DRIFT_OCTAVES = vec2u(1u, 7u);
// Ridges are drawn out along the wind. Whole numbers keep the noise's period, and these give it a grain on any ground.
const DRIFT_GRAIN = vec3f(1.0, 2.0, 4.0);
// Each octave's rise over run on the windward side, and how many times steeper the lee is.
const DRIFT_SLOPE = 0.012;
const DRIFT_LEE = 1.8;
const CRUST_SLOPE = 0.05;
// The wind also cuts the lee of the finer ones into steps, or sastrugi: so many to a unit of the noise, each this high and this wide in those units.
const SCARP_OCTAVES_END = 4u;
const SCARPS_PER_UNIT = 0.6;
const SCARP_RISE = 0.55;
const SCARP_WIDTH = 0.16;
// Streaks are noise of these octaves with this share of the altitude taken out, so they run down a slope.
const STREAK_OCTAVES = vec2u(3u, 6u);
const STREAKS_FLATTENED = 0.9;

// With an RMS of up to 1. `flattened_m` is the point, less that share.
fn snow_streaks(flattened_m: vec3f, pixel_m: f32) -> f32 {
    var sum = 0.0;
    for (var octave = STREAK_OCTAVES.y; octave >= STREAK_OCTAVES.x && macro_weight(octave, pixel_m) > 0.0; octave--) {
        sum += 0.5 * macro_octave(flattened_m, octave).w * macro_weight(octave, pixel_m);
    }
    return sum;
}

// In the planet's axes.
fn drift_slope(from_eye_m: vec3f, pixel_m: f32, pattern: MacroVariation) -> vec3f {
    var slope = vec3f();
    for (var octave = DRIFT_OCTAVES.y; octave >= DRIFT_OCTAVES.x && macro_weight(octave, 2.0 * pixel_m) > 0.0; octave--) {
        let at = macro_cells(from_eye_m, octave) * DRIFT_GRAIN / MACRO_VOLUME_CELLS;
        let sampled = textureSampleLevel(macro_volume, repeat_sampler, at, 0.0);
        let gradient = sampled.xyz * DRIFT_GRAIN;
        let lee = smoothstep(0.0, 3.0, dot(gradient, vec3f(0.3, 0.5, 0.8))) * smoothstep(-0.3, 0.5, sampled.w);
        let scarp_width = SCARP_WIDTH + 5.0 * pixel_m / macro_wavelength_m(octave);
        let scarp = SCARP_RISE / scarp_width * saturate(1.0 - abs(fract(SCARPS_PER_UNIT * (sampled.w + 0.1 * pattern.clumps.x)) - 0.5) / (SCARPS_PER_UNIT * scarp_width)) * smoothstep(0.0, 1.5, dot(gradient, vec3f(0.3, 0.5, 0.8)));
        // Large drifts are gentler.
        slope += gradient * (mix(0.7, DRIFT_LEE, lee) + scarp * f32(octave < SCARP_OCTAVES_END)) * macro_weight(octave, 2.0 * pixel_m) * (1.15 - 0.12 * f32(octave));
    }
    // Its crust is grainy, or up close it would look like wax.
    let grain = vec3f(micro_octave(from_eye_m, GRAIN_FINENESS, pixel_m), micro_octave(from_eye_m, 2.0 * GRAIN_FINENESS + 1.0, pixel_m), micro_octave(from_eye_m, 2.0 * FRAYING_FINENESS + 1.0, pixel_m));
    return slope * DRIFT_SLOPE * clamp(0.5 + 0.3 * pattern.tracts.x + 0.25 * pattern.clumps.y, 0.12, 1.0) + CRUST_SLOPE * (grain + grain.yzx);
}
