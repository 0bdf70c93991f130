// Branching gullies without a simulation, after Rune Skovbo Johansen, "Fast and Gorgeous Erosion
// Filter" (2026).
//
// Each octave lays stripes down the slope that the octaves before it left, so small gullies run
// into large ones. Where a slope levels out it has no direction, so there the stripes fade to a
// crest or a floor, which also keeps small gullies from notching the ridges between large ones.

#import landforms/land.wgsl

// The first octave's share of the convexity, and each further octave's over the last's.
const GULLY_CONVEXITY = 0.42;
const GULLY_CONVEXITY_GAIN = 0.88;
// What is left of a crest for the next octave: each that misses it adds less to its edge.
const CREST_CARRY = 0.6;
// How far a gully's flanks turn the next octave's gullies. At 1 they would meet it at their true angle.
const GULLY_BRANCHING = 0.7;

// A wave across a slope, as its cosine and sine. Each corner of the cell has a phase of its own.
fn stripes(octave: Octave, across: vec3f) -> vec2f {
    let corners = cell_corners(octave);
    let t = corners.from_middle;
    let fade = 0.5 + t * (1.5 - 2.0 * t * t);
    let weights = vec2f(1.0 - fade.x, fade.x).xyxy * vec2f(1.0 - fade.y, fade.y).xxyy;
    let turns = dot(t, across) + across.x * CORNER_X + across.y * CORNER_Y;
    let low = TAU * (turns + 0.5 * across.z + 0.5 * signed_unit(corners.low, 0u));
    let high = TAU * (turns - 0.5 * across.z + 0.5 * signed_unit(corners.high, 0u));
    let wave = vec2f(dot(weights, mix(cos(low), cos(high), fade.z)), dot(weights, mix(sin(low), sin(high), fade.z)));
    // Out of phase the corners cancel. That is where a gully forks, and it stays a little shallower.
    return wave * inverseSqrt(dot(wave, wave) + 0.06);
}

struct Erosion {
    cells_per_m: f32,
    octaves: u32,
    // The first octave's depth over its wavelength, and each further octave's depth over the last's.
    depth: f32,
    gain: f32,
    // Ground gentler than this has shallower gullies.
    full_slope: f32,
    // How round the ridges between gullies are, from 0.2 for a knife edge.
    blunt: f32,
    seed: u32,
}

// Middling gullies, as yet with no depth.
fn erosion_at(cells_per_m: f32, octaves: u32, seed: u32) -> Erosion {
    return Erosion(cells_per_m, octaves, 0.0, 0.5, 0.5, 0.5, seed);
}

// 1 on a gully's flank, and 0 along its floor and on the crest beside it.
fn on_flank(sine: f32, blunt: f32) -> f32 {
    return ease_out(2.0 * (sqrt(sine * sine + 0.1 * blunt * blunt) - 0.3 * blunt));
}

// What erosion adds to a surface with this gradient. `level` is what level ground counts as, from
// -1 in a valley to 1 on a peak.
fn gullies(spot: Spot, erosion: Erosion, gradient: vec3f, level: f32) -> Land {
    var octave = endless_noise(spot.point, erosion.cells_per_m, erosion.seed);
    var cell_m = 1.0 / erosion.cells_per_m;
    var depth = erosion.depth;
    var slope = gradient;
    var sloping = ease_out(length(gradient) / erosion.full_slope);
    var shape = level;
    var land = Land();
    var convexity_share = GULLY_CONVEXITY;
    for (var index = 0u; index < erosion.octaves; index++) {
        let weight = octave_weight(0.95 * cell_m, spot.footprint_m);
        if weight == 0.0 {
            break;
        }
        let across = cross(spot.up, slope) * inverseSqrt(dot(slope, slope) + 1e-6);
        let wave = stripes(octave, across);
        shape = mix(shape, wave.x, sloping);
        land.height_m += weight * depth * cell_m * shape;
        land.convexity += weight * convexity_share * shape;
        shape *= CREST_CARRY;
        // As if the flanks were planar, so that side gullies run straight into the main one.
        slope -= across * (GULLY_BRANCHING * TAU * depth * sloping * wave.y * inverseSqrt(wave.y * wave.y + erosion.blunt * erosion.blunt));
        sloping = ease_out(0.8 * sloping) * on_flank(wave.y, erosion.blunt);

        octave = next_octave(octave);
        cell_m *= 0.5;
        depth *= 2.0 * erosion.gain;
        convexity_share *= GULLY_CONVEXITY_GAIN;
    }
    return land;
}
