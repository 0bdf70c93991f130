// Ice on the sea, lakes and rivers.

#import materials/splat.wgsl

// Water freezes this far over the snow line: inland, and at sea.
const INLAND_FREEZES_M = 250.0;
const SEA_FREEZES_M = 600.0;
// The RMS of the edge's wandering, from this octave up, and the climb over which the floes close up: inland, and at sea.
const FLOE_WANDER_M = 70.0;
const FINEST_WANDER_OCTAVE = 7u;
const FLOES_CLOSE_M = vec2f(12.0, 75.0);
// Floes are the cells of every other octave in this range. Smaller ones lie in the gaps between the larger.
const FLOE_OCTAVES = vec2u(3u, 9u);
// The share of each size's cells that are ice when the pack has closed, and the width of the leads between them, in cells.
const CLOSED_FLOES = 0.85;
const LEAD_CELLS = vec2f(0.14, 0.015);
// Floes differ by this many stops. Slush covers up to this much of the water between them.
const FLOE_STOPS = 0.22;
const SLUSH = 0.15;
const FINEST_DRIFT_OCTAVE = 2u;
// The sea's ice lies under snow. Wind bares that of a lake or a river in patches, over this range of their pattern.
const BARE_ICE_TINT = vec3f(0.42, 0.55, 0.62);
const BARE_ICE = vec2f(-0.7, 1.2);
const ICE_STOPS = 0.07;

// Of the Voronoi cell that a point is in: its two random numbers, and about the distance to its edge.
fn floe_cell(at: vec3f, octave: u32) -> vec3f {
    let first = floor(at - 0.5);
    var nearest = vec3f(0.0, 0.0, 9.0);
    var second = 9.0;
    for (var index = 0u; index < 8u; index++) {
        let cell = first + vec3f(vec3u(index, index >> 1u, index >> 2u) & vec3u(1u));
        let random = random4(dot(vec3u(vec3i(cell) & vec3i(MACRO_PERIOD - 1)), PRIMES) + octave + frame.seed);
        let away = distance(cell + 0.2 + 0.6 * random.xyz, at);
        second = min(second, max(away, nearest.z));
        nearest = select(nearest, vec3f(random.w, fract(61.0 * random.w), away), away < nearest.z);
    }
    return vec3f(nearest.xy, second - nearest.z);
}

// The floes' brightness times their cover (x), and that cover (y). `closed` is 1 in a solid pack.
fn floes(from_eye_m: vec3f, closed: f32, pixel_m: f32) -> vec2f {
    var sum = vec2f();
    for (var step = 0u; step <= FLOE_OCTAVES.y - FLOE_OCTAVES.x; step += 2u) {
        let octave = FLOE_OCTAVES.y - step;
        let lead = mix(LEAD_CELLS.x, LEAD_CELLS.y, closed);
        let share = CLOSED_FLOES * closed * closed;
        var own = vec2f(share * (1.0 - 2.0 * lead));
        let weight = macro_weight(octave, PATTERN_SHARPNESS * pixel_m);
        if weight > 0.0 {
            let cell = floe_cell(macro_cells(from_eye_m, octave), octave);
            let cover = smoothstep(0.0, 0.03, share - cell.x) * saturate(0.5 + (cell.z - lead) * macro_wavelength_m(octave) / (2.0 * pixel_m));
            own = mix(own, cover * vec2f(exp2(FLOE_STOPS * (1.0 - 2.0 * cell.y)), 1.0), weight);
        }
        sum += own * (1.0 - sum.y);
    }
    return sum;
}

// The albedo (rgb) and the cover (a) of the ice on water at this level.
fn ice_at(from_eye_m: vec3f, up: vec3f, level_m: f32, is_inland: bool, pixel_m: f32) -> vec4f {
    let frost_m = level_m / frame.relief_scale - frame.snow_line_m + polar_fall_m(up) - select(SEA_FREEZES_M, INLAND_FREEZES_M, is_inland);
    if frame.sea.has_rivers == 0u || frost_m < -5.0 * FLOE_WANDER_M {
        return vec4f();
    }
    var wander = 0.0;
    var bared = 0.0;
    for (var octave = FINEST_DRIFT_OCTAVE; octave < MACRO_OCTAVES; octave++) {
        let own = 0.4 * macro_octave(from_eye_m, octave).w * macro_weight(octave, pixel_m);
        wander += own * f32(octave >= FINEST_WANDER_OCTAVE) * saturate(0.2 * f32(octave) - 1.1);
        bared += own * saturate(1.4 - 0.08 * f32(octave));
    }
    let frozen = (frost_m + FLOE_WANDER_M * wander) / select(FLOES_CLOSE_M.y, FLOES_CLOSE_M.x, is_inland);
    let closed = smoothstep(-1.0, 1.0, frozen);
    let pack = floes(from_eye_m, closed, pixel_m);
    // Deep in the cold the leads freeze over too.
    let between = (1.0 - pack.y) * max(SLUSH * closed, smoothstep(1.0, 3.0, frozen));
    let albedo = frame.materials[SNOW].dry_colour * mix(vec3f(0.9), BARE_ICE_TINT, f32(is_inland) * fade_in(BARE_ICE, bared));
    return vec4f(albedo * exp2(ICE_STOPS * bared * vec3f(1.4, 1.0, 0.7)) * (pack.x + between * BARE_ICE_TINT) / (pack.y + between + 1e-6), pack.y + between);
}
