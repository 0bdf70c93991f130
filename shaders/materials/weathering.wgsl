// What rock shows that no flat texture can: level beds, and stains that run down from its lips.

#import common/noise.wgsl
#import frame/gbuffer.wgsl
#import materials/macro_variation.wgsl

struct Weathering {
    tint: vec3f,
    slope: vec3f,
}

// Beds too thin for the mesh: a value (x) that steps from each to the next, and its slope (y).
fn thin_beds(beds: f32, beds_per_pixel: f32, seed: u32) -> vec2f {
    let random = vec4f(hash4(vec4u(bitcast<u32>(i32(floor(beds))) + vec2u(0u, 1u), 0u, 0u) * 0x2c1b3c6du + seed) >> vec4u(8u)) / 8388608.0 - 1.0;
    let width = clamp(1.5 * beds_per_pixel, 0.1, 0.5);
    let t = saturate((fract(beds) - 0.5 - (0.5 - width) * random.x * random.y) / (2.0 * width) + 0.5);
    let shown = saturate(2.0 - 4.0 * beds_per_pixel);
    return shown * vec2f(mix(random.x, random.y, t * t * (3.0 - 2.0 * t)), (random.y - random.x) * 4.0 * t * (1.0 - t));
}

fn weathering(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> Weathering {
    let level = dot(seen.normal, seen.up);
    let steep = sqrt(saturate(1.0 - level * level));
    let height_m = seen.altitude_m / frame.cliff_scale + 1.5 * pattern.tracts.x + 0.03 * pattern.clumps.x;
    var tone = (seen.rock_tone - 0.5) * 2.0;
    var lean = 0.0;
    var thickness_m = 47.0;
    for (var scale = 0u; scale < 5u; scale++) {
        let beds = thin_beds(height_m / thickness_m, pixel_m * max(steep, 0.3) / (thickness_m * frame.cliff_scale), frame.seed + scale);
        // Fine bedding comes and goes.
        let plain = select(saturate(0.6 + 0.5 * pattern.clumps.y), 1.0, scale < 2u) * steep;
        tone += beds.x * plain * select(0.2, 0.42, scale < 2u);
        lean += beds.y * plain * 0.3 * saturate(1.5 - thickness_m * frame.cliff_scale / (25.0 * pixel_m));
        thickness_m /= 4.3;
    }
    tone *= frame.banding;

    // Noise that hardly changes with altitude.
    let flattened_m = seen.from_eye_m - seen.up * seen.altitude_m * 0.94;
    var streaks = 0.5 * pattern.tracts.y + 0.25 * pattern.clumps.x;
    let stainable = smoothstep(0.75, 0.95, steep) * smoothstep(-0.45, -0.1, level) * saturate(1.3 - pixel_m / 10.0);
    for (var octave = 1u; octave < 5u && stainable > 0.0; octave++) {
        streaks += macro_octave(flattened_m, octave).w * macro_weight(octave, pixel_m) * 0.4;
    }
    let stain = smoothstep(0.0, 1.5, streaks) * stainable;
    // Hard beds are pale and soft ones rusty. Cracks hold dirt, and edges are worn clean.
    let tint = exp2(tone * vec3f(0.42, 0.58, 0.7) + (min(seen.convexity, 0.7) - 0.55) * 1.3 * seen.mask);
    return Weathering(tint * mix(vec3f(1.0), vec3f(0.48, 0.5, 0.56), stain), seen.up * lean * frame.banding);
}
