// What rock shows that no flat texture can: its kind's colour and grain, level beds, lichen, and stains that run down it.

#import frame/gbuffer.wgsl
#import materials/macro_variation.wgsl
#import rocks/all.wgsl

// Bands of colour, at scales this many times thinner than the last.
const THICKEST_BAND_M = 47.0;
const BAND_LACUNARITY = 4.3;
const BAND_SCALES = 5u;
// The thickest scales run on unbroken, and are bolder.
const THICK_BAND_SCALES = 2u;
const THICK_BAND_TONE = 0.42;
const THIN_BAND_TONE = 0.2;
// The rise over run that a thin bed's edge adds to the normal.
const BAND_LEAN = 0.3;
// How far bands stray from level, over tracts of country and over clumps of a few metres.
const BAND_WANDER_M = 1.5;
const BAND_RIPPLE_M = 0.03;

// Stops for each unit of convexity: cracks hold dirt, and edges are worn clean.
const WORN_EDGE_STOPS = 1.3;

// Streaks are noise with this share of the altitude taken out, so it hardly changes down a wall.
const STREAK_FLATTENING = 0.94;

// Water stains walls from 49 to 72 degrees and steeper, but drips off an overhang.
const STAINED_SINE = vec2f(0.75, 0.95);
const STAINED_COSINE = vec2f(-0.45, -0.1);
// Over this range of a pixel's size the streaks blur to their mean, which is this in a dry climate and in a wet one.
const STAINS_BLUR_PIXEL_M = vec2f(1.5, 8.0);
const MEAN_STAIN = vec2f(0.2, 0.75);

// On weathered rock streaks start under a lip: what all of its runoff adds to their noise, and what is taken off everywhere.
const STAIN_RUNOFF = vec2f(1.6, 0.75);

// As `GRAIN_FINENESS`, for a rock's single crystals.
const CRYSTAL_FINENESS = 71.0;

// Lichen's colours, as multiples of the brightness of the rock, and the moisture that it needs.
const PALE_LICHEN = vec3f(1.36, 1.33, 1.08);
const BLACK_LICHEN = vec3f(0.66, 0.62, 0.52);
const LICHEN_MOISTURE = vec2f(0.15, 0.6);

// Over this range of a pixel's size the mesh loses a kind's own cracks and edges, and this much of the texture's stand in for them.
const FAR_ROCK_PIXEL_M = vec2f(0.08, 0.6);
const FAR_FLAKING = 1.7;
// So they do on an outcrop that is no wall, and has none.
const OUTCROP_FLAKING = 1.25;

struct Weathering {
    // What multiplies the colour: for the kind of rock, in a dry climate and a wet one; and for all else.
    dry: vec3f,
    wet: vec3f,
    tint: vec3f,
    // Lichen's share, and its colour times that.
    lichen: vec4f,
    flaking: f32,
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

// The colour of the beds (x), from -1 if soft to 1 if hard, and how their faces lean (y).
fn bedding(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32, steep: f32, bands: f32) -> vec2f {
    let height_m = seen.altitude_m / frame.cliff_scale + BAND_WANDER_M * pattern.tracts.x + BAND_RIPPLE_M * pattern.clumps.x;
    var tone = (seen.rock_tone - 0.5) * 2.0;
    var lean = 0.0;
    var thickness_m = THICKEST_BAND_M;
    for (var scale = 0u; scale < BAND_SCALES && bands > 0.0; scale++) {
        let beds = thin_beds(height_m / thickness_m, pixel_m * max(steep, 0.3) / (thickness_m * frame.cliff_scale), frame.seed + scale);
        // Fine bedding comes and goes.
        let bold = select(saturate(0.6 + 0.5 * pattern.clumps.y), 1.0, scale < THICK_BAND_SCALES) * steep * bands;
        tone += beds.x * bold * select(THIN_BAND_TONE, THICK_BAND_TONE, scale < THICK_BAND_SCALES);
        // Beds many pixels thick get their relief from the mesh.
        lean += beds.y * bold * BAND_LEAN * saturate(1.5 - thickness_m * frame.cliff_scale / (25.0 * pixel_m));
        thickness_m /= BAND_LACUNARITY;
    }
    return vec2f(tone, lean);
}

// 1 where water has run down the wall. `level` and `steep` are the cosine and the sine of the slope.
fn stain(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32, level: f32, steep: f32, weathered: f32) -> f32 {
    let flattened_m = seen.from_eye_m - seen.up * seen.altitude_m * STREAK_FLATTENING;
    var streaks = 0.5 * pattern.tracts.y + 0.25 * pattern.clumps.x;
    let stainable = fade_in(STAINED_SINE, steep) * fade_in(STAINED_COSINE, level);
    for (var octave = 1u; octave < 5u && stainable > 0.0; octave++) {
        streaks += macro_octave(flattened_m, octave).w * macro_weight(octave, pixel_m) * 0.4;
    }
    streaks += weathered * seen.mask * (STAIN_RUNOFF.x * seen.debris - STAIN_RUNOFF.y);
    let mean = mix(MEAN_STAIN.x, MEAN_STAIN.y, fade_in(LICHEN_MOISTURE, seen.moisture + frame.added_moisture));
    return mix(smoothstep(0.0, 1.5, streaks), saturate(mean + 0.3 * streaks), fade_in(STAINS_BLUR_PIXEL_M, pixel_m)) * stainable;
}

// The look of the one or two kinds that a pixel has, with their settings.
fn look_at(rock: f32) -> RockLook {
    let kinds = min(u32(rock + 0.002) + vec2u(0u, 1u), vec2u(BRECCIA));
    let next = saturate(rock - f32(kinds.x));
    let a = look_of(kinds.x);
    let b = look_of(kinds.y);
    let own = mix(frame.rocks[kinds.x], frame.rocks[kinds.y], next);
    return RockLook(
        mix(a.dry, b.dry, next), mix(a.wet, b.wet, next), mix(a.tone_stops, b.tone_stops, next), mix(a.bands, b.bands, next) * own.y,
        mix(a.stain, b.stain, next), mix(1.0, mix(a.flaking, b.flaking, next), min(own.x, 1.0)), mix(a.grain, b.grain, next) * min(own.x, 1.0), mix(a.lichen, b.lichen, next) * own.x,
    );
}

// It grows in rosettes on damp rock, but not under a roof or where water runs.
fn lichen(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32, share: f32) -> vec4f {
    let wanted = share * fade_in(LICHEN_MOISTURE, seen.moisture + frame.added_moisture) * smoothstep(-0.4, 0.2, dot(seen.normal, seen.up));
    if wanted == 0.0 {
        return vec4f();
    }
    let rosettes = macro_octave(seen.from_eye_m, 0u).w * macro_weight(0u, pixel_m) + 0.45 * micro_octave(seen.from_eye_m, FRAYING_FINENESS, pixel_m);
    let crisp = smoothstep(-0.35, 0.35, rosettes + 0.7 * micro_octave(seen.from_eye_m, GRAIN_FINENESS, pixel_m) + 0.8 * pattern.clumps.y - 2.6 + 4.0 * wanted);
    let cover = mix(wanted * saturate(0.7 + 0.5 * pattern.clumps.y), crisp, macro_weight(0u, pixel_m));
    return cover * vec4f(mix(PALE_LICHEN, BLACK_LICHEN, smoothstep(0.5, 1.1, pattern.clumps.x)), 1.0);
}

fn weathering(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> Weathering {
    let look = look_at(seen.rock);
    let level = dot(seen.normal, seen.up);
    let steep = sqrt(saturate(1.0 - level * level));
    let beds = bedding(seen, pattern, pixel_m, steep, look.bands);
    var stops = beds.x * frame.banding * look.tone_stops + (min(seen.convexity, 0.7) - 0.55) * WORN_EDGE_STOPS * seen.mask;
    if macro_weight(0u, pixel_m * GRAIN_FINENESS) > 0.0 {
        let crystals = 0.6 * micro_octave(seen.from_eye_m, GRAIN_FINENESS, pixel_m) + 1.3 * micro_octave(seen.from_eye_m, CRYSTAL_FINENESS, pixel_m);
        stops += look.grain * clamp(crystals, -2.0, 1.0);
    }
    let weathered = min(frame.rocks[min(u32(seen.rock + 0.5), BRECCIA)].x, 1.0);
    let stained = stain(seen, pattern, pixel_m, level, steep, weathered);
    let is_outcrop = weathered * (1.0 - seen.mask) * f32(seen.convexity < 1.0);
    let flaking = mix(mix(look.flaking, OUTCROP_FLAKING, is_outcrop), FAR_FLAKING, weathered * fade_in(FAR_ROCK_PIXEL_M * frame.cliff_scale, pixel_m));
    let tint = exp2(stops) * mix(vec3f(1.0), look.stain, stained);
    return Weathering(look.dry, look.wet, tint, lichen(seen, pattern, pixel_m, look.lichen * (1.0 - stained)), flaking, seen.up * beds.y * frame.banding);
}
