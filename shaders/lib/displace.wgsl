// Sources of displacement: each turns a position into an offset, and knows nothing of terrain.

#import lib/noise.wgsl

// Flattens the tops and bottoms of noise and steepens what lies between, keeping its RMS near 1.
// The smaller the softness, the sharper the step.
fn ledged(value: f32, softness: f32) -> f32 {
    return value * sqrt((1.0 + softness + softness * softness) / (value * value + softness * softness));
}

// A layer's fractal noise in metres, without the octaves that `footprint_m` cannot carry.
fn noise_offset_m(layer: Layer, first: Octave, footprint_m: f32) -> f32 {
    var octave = first;
    var cell_m = layer.wavelength_m;
    var amplitude_m = layer.first_octave_m;
    var sum_m = 0.0;
    for (var index = 0u; index < layer.octaves; index++) {
        let weight = octave_weight(cell_m, footprint_m);
        if weight == 0.0 {
            break;
        }
        // No step is narrower than about two vertices.
        let softness = max(layer.softness, 3.0 * footprint_m / cell_m);
        sum_m += amplitude_m * weight * ledged(noise(octave), softness);
        octave = next_octave(octave);
        cell_m *= 0.5;
        amplitude_m *= layer.roughness;
    }
    return sum_m;
}

// A tiling map's value at `uv` (32 bits across the map), as a quadratic B-spline of its texels.
// The sampler's filter would do 256 flat steps between texels, and those show at arm's length.
fn map_offset(map: texture_2d<f32>, uv: vec2u, level: u32) -> vec3f {
    let side_log2 = firstLeadingBit(textureDimensions(map).x) - level;
    let nearest = uv >> vec2u(32u - side_log2);
    let t = vec2f(uv << vec2u(side_log2)) / FIXED_ONE;
    let before = 0.5 * (1.0 - t) * (1.0 - t);
    let after = 0.5 * t * t;
    let across = vec3f(before.x, 1.0 - before.x - after.x, after.x);
    let down = vec3f(before.y, 1.0 - before.y - after.y, after.y);
    let wrap = vec3u((1u << side_log2) - 1u);
    let columns = (nearest.x + vec3u(0u, 1u, 2u) - 1u) & wrap;
    let rows = (nearest.y + vec3u(0u, 1u, 2u) - 1u) & wrap;
    var sum = vec3f();
    for (var row = 0; row < 3; row++) {
        sum += down[row] * (across.x * textureLoad(map, vec2u(columns.x, rows[row]), level).xyz
            + across.y * textureLoad(map, vec2u(columns.y, rows[row]), level).xyz
            + across.z * textureLoad(map, vec2u(columns.z, rows[row]), level).xyz);
    }
    return sum;
}
