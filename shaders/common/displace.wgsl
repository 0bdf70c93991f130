// Sources of displacement, for terrain and sprites alike. Terrain adds the offset to a vertex; a
// sprite adds it to the position that a pixel reads from, and its "metres" are pixels.

#import common/noise.wgsl

// Flattens the tops and bottoms of noise and steepens what lies between, keeping its RMS near 1.
// The smaller the softness, the sharper the step.
fn ledged(value: f32, softness: f32) -> f32 {
    return value * sqrt((1.0 + softness + softness * softness) / (value * value + softness * softness));
}

// A layer's fractal noise in metres, without the octaves that `footprint_m` cannot carry.
fn noise_offset_m(layer: LayerParams, first: Octave, footprint_m: f32) -> f32 {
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

// What one texel of a sprite's map asks for.
struct TexelDisplacement {
    offset: vec2f,
    // 0 cuts the pixel out, or holds the ground still.
    weight: f32,
}

// Space Station 14's encoding: red and green are 128 at rest and move by `size` at 255, blue is
// ignored and alpha is a mask.
fn texel_displacement(texel: vec4u, size: f32) -> TexelDisplacement {
    return TexelDisplacement((vec2f(texel.rg) - 128.0) * size / 127.0, f32(texel.a) / 255.0);
}

// A tiling sprite map between its texels, masked. Each is decoded before they are blended, because
// a cut texel's red and green mean nothing.
fn sprite_map_offset(map: texture_2d<u32>, uv: vec2u, size: f32) -> vec2f {
    let texels = textureDimensions(map);
    let at = fixed_offset(whole_times_fraction(vec3i(vec2i(texels), 0), vec3u(uv, 0u)), vec3f(-0.5));
    let across = smoothstep(vec2f(), vec2f(1.0), vec2f(at.fraction.xy) / FIXED_ONE);
    var sum = vec2f();
    for (var tap = 0u; tap < 4u; tap++) {
        let step = vec2u(tap & 1u, tap >> 1u);
        let texel = textureLoad(map, (bitcast<vec2u>(at.whole.xy) + step + texels) % texels, 0);
        let shares = select(1.0 - across, across, step == vec2u(1u));
        let displacement = texel_displacement(texel, size);
        sum += shares.x * shares.y * displacement.weight * displacement.offset;
    }
    return sum;
}
