// The drifts that wind leaves in snow.

#import materials/macro_variation.wgsl

// The octaves of macro variation that drift, from ripples to dunes.
const DRIFT_OCTAVES = vec2u(1u, 7u);
// Ridges are drawn out along the wind. Whole numbers keep the noise's period, and these give it a grain on any ground.
const DRIFT_GRAIN = vec3f(1.0, 2.0, 4.0);
// Each octave's rise over run on the windward side, and how many times steeper the lee is.
const DRIFT_SLOPE = 0.012;
const DRIFT_LEE = 3.0;

// In the planet's axes.
fn drift_slope(from_eye_m: vec3f, pixel_m: f32, pattern: MacroVariation) -> vec3f {
    var slope = vec3f();
    for (var octave = DRIFT_OCTAVES.y; octave >= DRIFT_OCTAVES.x && macro_weight(octave, 2.0 * pixel_m) > 0.0; octave--) {
        let at = macro_cells(from_eye_m, octave) * DRIFT_GRAIN / MACRO_VOLUME_CELLS;
        let sampled = textureSampleLevel(macro_volume, repeat_sampler, at, 0.0);
        let gradient = sampled.xyz * DRIFT_GRAIN;
        let lee = smoothstep(0.0, 3.0, dot(gradient, vec3f(0.3, 0.5, 0.8))) * smoothstep(-0.3, 0.5, sampled.w);
        // Large drifts are gentler.
        slope += gradient * mix(1.0, DRIFT_LEE, lee) * macro_weight(octave, 2.0 * pixel_m) * (1.15 - 0.12 * f32(octave));
    }
    return slope * DRIFT_SLOPE * saturate(0.75 + 0.35 * pattern.tracts.x);
}
